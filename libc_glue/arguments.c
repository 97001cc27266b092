#include "libc_glue/arguments.h"

#include "arch/machine.h"
#include "libc_glue/host/host.h"

#include <string.h>
#include <unistd.h>

enum { COUNT_AND_CLOCK = 2 };

struct creek_arguments creek_launch_arguments;
static bool uses_plain_arguments;

static void *allocate_lines(size_t bytes)
{
    void *memory = _sbrk((ptrdiff_t)((bytes + CREEK_LINE_BYTES - 1) & -(size_t)CREEK_LINE_BYTES));
    if (memory == (void *)-1)
        creek_fatal("no memory is left for the arguments and the environment");
    return memory;
}

/* Makes a vector of copies, since programs write to these strings, and moves `text` past them. */
static char **unpack_strings(const char **text, uint32_t count)
{
    const char *start = *text;
    for (uint32_t i = 0; i < count; i++)
        *text += strlen(*text) + 1;
    size_t bytes = (size_t)(*text - start);
    char **vector = allocate_lines((count + 1) * sizeof *vector + bytes);
    char *copy = memcpy(vector + count + 1, start, bytes);
    for (uint32_t i = 0; i < count; i++, copy += strlen(copy) + 1)
        vector[i] = copy;
    vector[count] = NULL;
    return vector;
}

void creek_use_plain_arguments(void)
{
    uses_plain_arguments = true;
}

void creek_unpack_arguments(void)
{
    const char *text = (const char *)creek_boot.launch_address +
                       creek_boot.staged_count * sizeof(struct creek_staged_file);
    uint32_t count = creek_boot.argument_count;
    char **launch_values = unpack_strings(&text, count);
    environ = unpack_strings(&text, creek_boot.environment_count);
    creek_launch_arguments = (struct creek_arguments){(int)count, launch_values};
}

struct creek_arguments creek_copy_main_arguments(void)
{
    uint32_t count = (uint32_t)creek_launch_arguments.count;
    char **launch_values = creek_launch_arguments.values;
    uint32_t skipped = uses_plain_arguments ? COUNT_AND_CLOCK + creek_boot.ue_count : 0;
    size_t bytes = (count - skipped + 1) * sizeof *launch_values;
    char **values = memcpy(allocate_lines(bytes), launch_values + skipped, bytes);
    values[0] = launch_values[0];
    return (struct creek_arguments){(int)(count - skipped), values};
}
