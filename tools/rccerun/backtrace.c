#include "tools/rccerun/backtrace.h"

enum { WINDOW_BYTES = 0x10000 };

/* Caches a part of one core's private memory, because on a board each read costs a process. */
struct memory_window {
    const struct machine *machine;
    int ue;
    uint32_t private_bytes;
    uint32_t address;
    uint32_t words[WINDOW_BYTES / sizeof(uint32_t)];
};

static bool read_word(void *context, uint32_t address, uint32_t *word)
{
    struct memory_window *window = context;
    if (address < CREEK_IMAGE_BASE || address >= window->private_bytes ||
        address % sizeof *word != 0)
        return false;
    if (address - address % WINDOW_BYTES != window->address) {
        window->address = address - address % WINDOW_BYTES;
        window->machine->read_private(window->ue, window->address, window->words, WINDOW_BYTES);
    }
    *word = window->words[address % WINDOW_BYTES / sizeof *word];
    return true;
}

char *backtrace_format(const struct launch *launch, const struct machine *machine, int ue,
                       const struct creek_crash *state, enum unwind_style style)
{
    static Dwfl *symbols_of_program[CREEK_MAX_CORES];
    const struct program *program = launch_get_program(launch, ue);
    Dwfl **symbols = &symbols_of_program[program->block.program_index];
    if (*symbols == NULL)
        *symbols = source_map_open(image_open_copy(&program->image));
    struct memory_window window = {
        .machine = machine, .ue = ue, .private_bytes = launch->block.private_bytes};
    return unwind_format(*symbols, state->registers, read_word, &window, style);
}
