#include "tools/common/unwind.h"

enum {
    MAX_FRAMES = 4096, /* after a stack overflow there may be a million */
    MAX_LINES = 40,
    THREAD_ID = 1,
};

/* libdw attaches to an image once, so the attachment refers to this for every core in turn. */
static struct {
    Dwfl *symbols;
    const uint32_t *registers;
    unwind_reader *read_word;
    void *context;
    GArray *addresses;
} current;

static pid_t get_next_thread(Dwfl *, void *, void **thread)
{
    bool is_first = *thread == NULL;
    *thread = &current;
    return is_first ? THREAD_ID : 0;
}

static bool read_memory(Dwfl *, Dwarf_Addr address, Dwarf_Word *result, void *)
{
    uint32_t word = 0;
    bool is_readable =
        address <= UINT32_MAX && current.read_word(current.context, (uint32_t)address, &word);
    *result = word;
    return is_readable;
}

static bool set_registers(Dwfl_Thread *thread, void *)
{
    Dwarf_Word registers[UNWIND_REGISTERS];
    for (size_t i = 0; i < UNWIND_REGISTERS; i++)
        registers[i] = current.registers[i];
    return dwfl_thread_state_registers(thread, 0, UNWIND_REGISTERS, registers);
}

static int record_frame(Dwfl_Frame *frame, void *)
{
    Dwarf_Addr address = 0;
    bool is_activation = false;
    if (!dwfl_frame_pc(frame, &address, &is_activation))
        return DWARF_CB_ABORT;
    /* A return address may already belong to the line after the call. */
    address -= !is_activation;
    g_array_append_val(current.addresses, address);
    bool is_main = g_strcmp0(source_map_get_function(current.symbols, address), "main") == 0;
    return is_main || current.addresses->len == MAX_FRAMES ? DWARF_CB_ABORT : DWARF_CB_OK;
}

static void append_frame_line(GString *text, const char *description)
{
    g_string_append(text, text->len == 0 ? "\n    in " : "\n    from ");
    for (; *description != '\0'; description++)
        g_string_append_c(text, g_ascii_iscntrl(*description) ? '?' : *description);
}

/* Appends the name of the outermost of the runtime's frames at the top of the stack, or of the top
 * frame if that has no source line. Returns the number of frames that this line replaces. */
static unsigned append_entry_point(GString *text, const Dwarf_Addr *addresses, unsigned count)
{
    unsigned depth = 0;
    while (depth < count && source_map_is_runtime(current.symbols, addresses[depth]))
        depth++;
    if (depth == 0 && count > 0 && source_map_get_unit_name(current.symbols, addresses[0]) == NULL)
        depth = 1;
    const char *name =
        depth > 0 ? source_map_get_function(current.symbols, addresses[depth - 1]) : NULL;
    if (name == NULL)
        return 0;
    append_frame_line(text, name);
    return depth;
}

static char *format_frames(const Dwarf_Addr *addresses, unsigned count, enum unwind_style style)
{
    GString *text = g_string_new(NULL);
    unsigned frame = style == UNWIND_PROGRAM_ONLY ? append_entry_point(text, addresses, count) : 0;
    for (unsigned line_count = 0; frame < count && line_count < MAX_LINES;) {
        g_auto(GStrv) lines = source_map_describe(current.symbols, addresses[frame]);
        for (char **line = lines; *line != NULL; line++, line_count++)
            append_frame_line(text, *line);
        unsigned first = frame++;
        while (frame < count && addresses[frame] == addresses[first])
            frame++;
        if (frame > first + 1)
            g_string_append_printf(text, ", %u times%s", frame - first,
                                   frame == MAX_FRAMES ? " or more" : "");
    }
    if (frame < count || count == MAX_FRAMES)
        g_string_append(text, "\n    ...");
    return g_string_free(text, FALSE);
}

char *unwind_format(Dwfl *symbols, const uint32_t registers[UNWIND_REGISTERS],
                    unwind_reader *read_word, void *context, enum unwind_style style)
{
    static const Dwfl_Thread_Callbacks callbacks = {.next_thread = get_next_thread,
                                                    .memory_read = read_memory,
                                                    .set_initial_registers = set_registers};
    if (dwfl_pid(symbols) != THREAD_ID)
        dwfl_attach_state(symbols, NULL, THREAD_ID, &callbacks, NULL);
    g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(Dwarf_Addr));
    current = (typeof(current)){symbols, registers, read_word, context, addresses};
    dwfl_getthread_frames(symbols, THREAD_ID, record_frame, NULL);
    return format_frames((const Dwarf_Addr *)addresses->data, addresses->len, style);
}
