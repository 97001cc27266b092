#include "tools/sccmodel/findings.h"

#include "tools/sccmodel/core.h"
#include "tools/sccmodel/scheduler.h"
#include "tools/sccmodel/symbols.h"

#include <inttypes.h>

static uint64_t finding_count;
static GHashTable *reported_instructions;

/* Returns whether the instruction is new to `*set`. */
static bool add_instruction(GHashTable **set, unsigned core, uint32_t pc)
{
    if (!*set)
        *set = g_hash_table_new(NULL, NULL);
    uint64_t image = core == HOST ? HOST : symbols_get_image(core);
    return g_hash_table_add(*set, GSIZE_TO_POINTER(image << 32 | pc));
}

bool findings_add(unsigned core, uint32_t pc)
{
    finding_count++;
    return add_instruction(&reported_instructions, core, pc);
}

static void append_access(GString *text, const struct access *access)
{
    if (!access->verb || access->core == HOST)
        return;
    g_string_append_printf(text, "\n    %s by core %u", access->verb, access->core);
    if (access->address) {
        g_autofree char *address = symbols_describe_data(access->core, access->address);
        g_string_append_printf(text, " at %s", address);
    }
    if (access->core != scheduler_get_current() || access->pc != cores[access->core].pc) {
        g_autofree char *source = symbols_describe(access->core, access->pc);
        g_string_append_printf(text, " in %s", source);
    }
}

void findings_report(unsigned core, struct access first, struct access second, const char *format,
                     ...)
{
    g_autoptr(GString) text = g_string_new("sccmodel: check: ");
    if (core != HOST)
        g_string_append_printf(text, "core %u: ", core);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);

    unsigned current = scheduler_get_current();
    if (current != HOST) {
        g_autofree char *backtrace = symbols_describe_stack(&cores[current]);
        g_string_append(text, backtrace);
    }
    append_access(text, &first);
    append_access(text, &second);
    g_printerr("%s\n", text->str);
    if (board.is_debugged)
        debug_raise_signal(DEBUG_SIGBUS);
}

void findings_warn(unsigned core, const char *format, ...)
{
    static GHashTable *warned_instructions;
    if (!add_instruction(&warned_instructions, core, cores[core].pc))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *backtrace = symbols_describe_stack(&cores[core]);
    g_printerr("sccmodel: check: core %u: warning: %s%s\n", core, message, backtrace);
}

bool findings_print_total(void)
{
    if (finding_count)
        g_printerr("sccmodel: check: %" PRIu64 " finding(s) at %u instruction(s)\n", finding_count,
                   g_hash_table_size(reported_instructions));
    return finding_count;
}
