/* Checks that a linked image holds only instructions that the SCC can run. The assembler refuses
 * the others in what rccecc compiles; this catches objects that were compiled elsewhere. */
#include "tools/common/p54c.h"
#include "tools/rccecc/link_map.h"

#include <err.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Sections with this prefix hold the 16-bit code that a core starts in. */
#define REAL_MODE_PREFIX ".reset"

struct image {
    const char *path;
    const char *map_path;
    Elf *elf;
};

struct code {
    const char *section;
    uint64_t address;
    const uint8_t *bytes;
    size_t size;
};

static const char *find_function(Elf *elf, uint64_t address)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB)
            continue;
        Elf_Data *symbols = elf_getdata(section, NULL);
        GElf_Sym symbol;
        for (int i = 0; gelf_getsym(symbols, i, &symbol); i++)
            if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC &&
                address - symbol.st_value < symbol.st_size)
                return elf_strptr(elf, header.sh_link, symbol.st_name);
    }
    return NULL;
}

/* Returns how many bytes to skip, so that each object is named once for each of its sections. */
static size_t report_instruction(const struct image *image, const struct code *code, size_t offset,
                                 const char *mnemonic)
{
    uint64_t address = code->address + offset;
    struct placement placement = link_map_find(image->map_path, code->section, address);
    const char *function = find_function(image->elf, address);
    warnx("%s: %s, in %s at 0x%jx, is not a P54C instruction; compile it with rccecc, or link with "
          "-no-audit if CPUID guards it",
          placement.object ? placement.object : image->path, mnemonic,
          function ? function : code->section, (uintmax_t)address);
    size_t skipped = placement.object ? placement.end - address : code->size - offset;
    free(placement.object);
    return skipped;
}

static bool audit_code(const struct image *image, const struct code *code)
{
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LEGACY_32, ZYDIS_STACK_WIDTH_32);
    bool is_valid = true;
    for (size_t offset = 0; offset < code->size;) {
        const uint8_t *bytes = code->bytes + offset;
        size_t remaining_bytes = code->size - offset;
        if (p54c_is_cl1invmb(bytes, remaining_bytes)) {
            offset += P54C_CL1INVMB_BYTES;
            continue;
        }
        ZydisDecodedInstruction instruction;
        bool decoded = ZYAN_SUCCESS(
            ZydisDecoderDecodeInstruction(&decoder, NULL, bytes, remaining_bytes, &instruction));
        if (decoded && p54c_has(&instruction)) {
            offset += instruction.length;
        } else if (bytes[0] == 0) {
            offset++; /* padding at the end of the section */
        } else {
            offset +=
                report_instruction(image, code, offset,
                                   decoded ? ZydisMnemonicGetString(instruction.mnemonic) : "data");
            is_valid = false;
        }
    }
    return is_valid;
}

static bool audit_section(const struct image *image, Elf_Scn *section)
{
    GElf_Shdr header;
    size_t names;
    if (!gelf_getshdr(section, &header) || elf_getshdrstrndx(image->elf, &names) != 0)
        errx(1, "%s: %s", image->path, elf_errmsg(-1));
    if (header.sh_type != SHT_PROGBITS || !(header.sh_flags & SHF_EXECINSTR))
        return true;
    const char *name = elf_strptr(image->elf, names, header.sh_name);
    const Elf_Data *data = elf_getdata(section, NULL);
    if (!name || !data)
        errx(1, "%s: %s", image->path, elf_errmsg(-1));
    return strncmp(name, REAL_MODE_PREFIX, strlen(REAL_MODE_PREFIX)) == 0 ||
           audit_code(image, &(struct code){name, header.sh_addr, data->d_buf, data->d_size});
}

int main(int argc, char **argv)
{
    bool discard = argc > 1 && strcmp(argv[1], "--delete") == 0;
    char **operands = argv + 1 + discard;
    int operand_count = argc - 1 - discard;
    if (operand_count < 1 || operand_count > 2)
        errx(2, "usage: rcceaudit [--delete] IMAGE [LINK_MAP]");
    struct image image = {operands[0], operand_count == 2 ? operands[1] : "", NULL};

    /* Build scripts probe for a function by linking to /dev/null. */
    if (discard && strcmp(image.path, "/dev/null") == 0)
        return 0;
    int file = open(image.path, O_RDONLY);
    if (file < 0)
        err(1, "%s", image.path);
    elf_version(EV_CURRENT);
    image.elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    if (!elf32_getehdr(image.elf))
        errx(1, "%s: not a 32-bit ELF image", image.path);

    bool is_valid = true;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(image.elf, section));)
        is_valid &= audit_section(&image, section);
    elf_end(image.elf);
    close(file);
    if (!is_valid && discard)
        unlink(image.path);
    return !is_valid;
}
