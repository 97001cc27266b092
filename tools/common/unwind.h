/* Backtraces of a core, from an image's call frame information. */
#ifndef TOOLS_COMMON_UNWIND_H
#define TOOLS_COMMON_UNWIND_H

#include "tools/common/source_map.h"

#include <stdint.h>

/* In DWARF's order: EAX, ECX, EDX, EBX, ESP, EBP, ESI, EDI, EIP. */
enum { UNWIND_REGISTERS = 9 };

enum unwind_style {
    UNWIND_ALL_FRAMES,
    /* Reduces the runtime's innermost frames to the name of the function that the program called,
     * so that cores which poll in the same call have equal backtraces. */
    UNWIND_PROGRAM_ONLY,
};

/* Reads the core's `word` at `address`, or returns false. */
typedef bool unwind_reader(void *context, uint32_t address, uint32_t *word);

/* Returns the frames up to main, each as a line that starts with its newline. The caller frees it.
 */
char *unwind_format(Dwfl *symbols, const uint32_t registers[UNWIND_REGISTERS],
                    unwind_reader *read_word, void *context, enum unwind_style style);

static inline char *unwind_describe(Dwfl *symbols, const uint32_t registers[UNWIND_REGISTERS],
                                    unwind_reader *read_word, void *context)
{
    return unwind_format(symbols, registers, read_word, context, UNWIND_ALL_FRAMES);
}

#endif
