#include "tools/sccmodel/symbols.h"

#include "tools/common/source_map.h"
#include "tools/common/unwind.h"
#include "tools/sccmodel/engine.h"

#include <err.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static Dwfl *images[1 + CORES];
static unsigned image_count, core_images[CORES];

bool symbols_open(const char *path, uint64_t core_mask)
{
    char magic[SELFMAG];
    if (image_count == CORES) {
        warnx("%s: more than %d ELF files", path, CORES);
        return false;
    }
    int file = open(path, O_RDONLY | O_NONBLOCK);
    if (file < 0) {
        warn("%s", path);
        return false;
    }
    if (pread(file, magic, SELFMAG, 0) != SELFMAG || memcmp(magic, ELFMAG, SELFMAG) != 0) {
        warnx("%s: not an ELF file", path);
        close(file);
        return false;
    }
    images[++image_count] = source_map_open(file);
    while (core_mask)
        core_images[pop_lowest_bit(&core_mask)] = image_count;
    return true;
}

unsigned symbols_get_image(unsigned core)
{
    return core_images[core];
}

unsigned symbols_count_images(void)
{
    return image_count;
}

const char *symbols_get_function(unsigned image, uint32_t pc)
{
    return image ? source_map_get_function(images[image], pc) : NULL;
}

char *symbols_describe(unsigned core, uint32_t pc)
{
    if (!core_images[core])
        return g_strdup_printf("0x%08x", pc);
    g_auto(GStrv) frames = source_map_describe(images[core_images[core]], pc);
    return g_strjoinv(", from ", frames);
}

char *symbols_describe_data(unsigned core, uint32_t address)
{
    GElf_Off offset = 0;
    GElf_Sym symbol;
    const char *name = dwfl_module_addrinfo(dwfl_addrmodule(images[core_images[core]], address),
                                            address, &offset, &symbol, NULL, NULL, NULL);
    if (!name || GELF_ST_TYPE(symbol.st_info) != STT_OBJECT)
        return g_strdup_printf("0x%08x", address);
    return g_strdup_printf("0x%08x (%s + %u)", address, name, (unsigned)offset);
}

static bool read_stack_word(void *core, uint32_t address, uint32_t *word)
{
    return address % sizeof *word == 0 && paging_peek_data(core, address, word, sizeof *word);
}

char *symbols_describe_stack(const struct core *core)
{
    if (!core_images[core->id])
        return g_strdup_printf("\n    in 0x%08x", core->pc);
    uint32_t registers[UNWIND_REGISTERS] = {[GENERAL_REGISTERS] = core->pc};
    for (int number = 0; number < GENERAL_REGISTERS; number++)
        registers[number] = engine_get_general(core, number);
    return unwind_describe(images[core_images[core->id]], registers, read_stack_word,
                           &cores[core->id]);
}
