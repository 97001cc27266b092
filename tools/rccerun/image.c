#include "tools/rccerun/image.h"

#include "abi/qemu_layout.h"
#include "tools/rccerun/failure.h"
#include "tools/rccerun/process.h"

#include <gelf.h>

#define DAMAGED "the file is truncated or damaged"
#define FOREIGN "not a Creekbed image; build it with rccecc"

/* One limit for all machines, so that a program that loads on one loads on the others. */
#define INITIALISED_MAX_BYTES (CREEK_QEMU_MPB - CREEK_IMAGE_BASE)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)

static const guint8 *get_file_range(GBytes *file, uint64_t offset, uint64_t bytes)
{
    return g_bytes_get_region(file, 1, offset, bytes);
}

static Elf_Scn *find_section(Elf *elf, const char *name, GElf_Shdr *header)
{
    size_t names_index = 0;
    if (elf_getshdrstrndx(elf, &names_index) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) != NULL;)
        if (gelf_getshdr(section, header) != NULL &&
            g_strcmp0(elf_strptr(elf, names_index, header->sh_name), name) == 0)
            return section;
    return NULL;
}

static bool read_boot_block(struct image *image, Elf *elf, GError **error)
{
    GElf_Shdr section;
    if (find_section(elf, ".boot_block", &section) == NULL)
        return set_error(error, FOREIGN);
    const guint8 *content = get_file_range(image->file, section.sh_offset, section.sh_size);
    if (content == NULL)
        return set_error(error, DAMAGED);

    struct creek_boot_block block = {0};
    memcpy(&block, content, MIN(sizeof block, section.sh_size));
    if (block.magic != CREEK_BOOT_MAGIC)
        return set_error(error, FOREIGN);
    if (block.version != CREEK_ABI_VERSION)
        return set_error(
            error, "its boot block is version %u, and this rccerun supports version %u; rebuild it",
            block.version, CREEK_ABI_VERSION);
    if (section.sh_size < sizeof block || block.launch_address % CREEK_PAGE_BYTES != 0)
        return set_error(error, DAMAGED);
    image->boot_block_address = (uint32_t)section.sh_addr;
    image->launch_address = block.launch_address;
    return true;
}

static bool load_segment(struct image *image, const GElf_Phdr *segment, GError **error)
{
    const guint8 *content = get_file_range(image->file, segment->p_offset, segment->p_filesz);
    if (content == NULL || segment->p_paddr < CREEK_IMAGE_BASE + image->memory->len ||
        segment->p_filesz > segment->p_memsz ||
        segment->p_paddr + segment->p_memsz > image->launch_address)
        return set_error(error, DAMAGED);
    uint64_t start = segment->p_paddr - CREEK_IMAGE_BASE;
    if (start + segment->p_filesz > INITIALISED_MAX_BYTES)
        return set_error(error, "its code and initialised data exceed the limit of %d MiB",
                         INITIALISED_MAX_BYTES >> 20);

    guint loaded = image->memory->len;
    g_byte_array_set_size(image->memory, (guint)(start + segment->p_filesz));
    memset(image->memory->data + loaded, 0, start - loaded);
    memcpy(image->memory->data + start, content, segment->p_filesz);
    return true;
}

static bool load_segments(struct image *image, Elf *elf, int count, GError **error)
{
    image->memory = g_byte_array_new();
    for (int i = 0; i < count; i++) {
        GElf_Phdr segment;
        if (gelf_getphdr(elf, i, &segment) == NULL)
            return set_error(error, DAMAGED);
        bool is_reset_stub = segment.p_paddr > UINT32_MAX - CREEK_SLOT_BYTES;
        if (segment.p_type == PT_LOAD && segment.p_filesz > 0 && !is_reset_stub &&
            !load_segment(image, &segment, error))
            return false;
    }
    if (image->boot_block_address < CREEK_IMAGE_BASE ||
        image->boot_block_address + sizeof(struct creek_boot_block) >
            CREEK_IMAGE_BASE + image->memory->len)
        return set_error(error, DAMAGED);
    return true;
}

static bool load_reset_stub(struct image *image, Elf *elf, GError **error)
{
    GElf_Shdr section;
    if (find_section(elf, ".reset", &section) == NULL || section.sh_size == 0 ||
        section.sh_size > CREEK_SLOT_BYTES ||
        get_file_range(image->file, section.sh_offset, section.sh_size) == NULL)
        return set_error(error, "it has no reset vector (section .reset)");
    image->reset_stub = g_bytes_new_from_bytes(image->file, section.sh_offset, section.sh_size);
    return true;
}

bool image_parse(struct image *image, GBytes *file, GError **error)
{
    *image = (struct image){.file = g_bytes_ref(file)};
    const guint8 *magic = get_file_range(file, 0, SELFMAG);
    if (magic == NULL || memcmp(magic, ELFMAG, SELFMAG) != 0)
        return set_error(error, FOREIGN);

    elf_version(EV_CURRENT);
    g_autoptr(Elf) elf = elf_memory((char *)magic, g_bytes_get_size(file));
    GElf_Ehdr header;
    if (elf == NULL || gelf_getehdr(elf, &header) == NULL)
        return set_error(error, DAMAGED);
    if (header.e_ident[EI_CLASS] != ELFCLASS32 || header.e_ident[EI_DATA] != ELFDATA2LSB ||
        header.e_machine != EM_386)
        return set_error(error, FOREIGN);
    if (header.e_type != ET_EXEC)
        return set_error(error, "not a linked program; link it with rccecc");
    if (get_file_range(file, header.e_shoff, header.e_shnum * sizeof(Elf32_Shdr)) == NULL)
        return set_error(error, DAMAGED);
    return read_boot_block(image, elf, error) && load_segments(image, elf, header.e_phnum, error) &&
           load_reset_stub(image, elf, error);
}

int image_has_symbol(const struct image *image, const char *name)
{
    size_t bytes = 0;
    const char *file = g_bytes_get_data(image->file, &bytes);
    g_autoptr(Elf) elf = elf_memory((char *)file, bytes);
    GElf_Shdr header = {};
    Elf_Data *table = elf_getdata(find_section(elf, ".symtab", &header), NULL);
    if (table == NULL)
        return -1;
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(table, i, &symbol) != NULL; i++)
        if (symbol.st_shndx != SHN_UNDEF &&
            g_strcmp0(elf_strptr(elf, header.sh_link, symbol.st_name), name) == 0)
            return 1;
    return 0;
}

int image_open_copy(const struct image *image)
{
    return create_anonymous_file(g_bytes_get_data(image->file, NULL),
                                 g_bytes_get_size(image->file));
}

void image_clear(struct image *image)
{
    g_clear_pointer(&image->file, g_bytes_unref);
    g_clear_pointer(&image->memory, g_byte_array_unref);
    g_clear_pointer(&image->reset_stub, g_bytes_unref);
}
