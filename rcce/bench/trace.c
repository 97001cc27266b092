#include <creekbed/trace.h>

#include "libc_glue/host/recorder.h"

#include <string.h>

/* From the linker script. What lies below never changes, and the launcher has a copy. */
extern char creek_data_start[];

static void record_name(const char *name)
{
    size_t length = strnlen(name, CREEK_TRACE_NAME_BYTES);
    for (size_t start = 0; start < length; start += CREEK_TRACE_TEXT_BYTES) {
        __attribute__((nonstring)) char text[CREEK_TRACE_TEXT_BYTES];
        strncpy(text, name + start, sizeof text);
        creek_record_text(text);
    }
}

void creek_trace_begin(const char *name)
{
    if (!creek_recording)
        return;
    bool is_constant = (uintptr_t)name < (uintptr_t)creek_data_start;
    if (!is_constant)
        record_name(name);
    creek_record_begin(is_constant ? name : NULL);
}

void creek_trace_end(void)
{
    creek_record_end();
}
