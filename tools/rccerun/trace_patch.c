#include "tools/rccerun/trace_parts.h"

#include "tools/common/source_map.h"

enum { NOP = 0x90, CALL = 0xE8, SHORT_JUMP = 0xEB };
enum { PATCH_BYTES = CREEK_TRACE_CALL_BYTES + CREEK_TRACE_JUMP_BYTES };

static bool is_public(const char *name)
{
    return g_regex_match_simple("^((i?RCCE|MPI)_\\w+|creek_kernel_(run|check))$", name, 0, 0);
}

/* -DGORY gives three calls other parameters, and so other symbols. */
static char *get_source_name(const char *symbol)
{
    static const char gory[] = "creek_gory_";
    return g_str_has_prefix(symbol, gory) ? g_strconcat("RCCE_", symbol + strlen(gory), NULL)
                                          : g_strdup(symbol);
}

/* The file's bytes for the NOPs of a function, or NULL: the program may bring one of its own. */
static guint8 *find_nops(GByteArray *file, Elf *elf, uint32_t function)
{
    uint32_t address = function - CREEK_TRACE_CALL_BYTES;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment) != NULL; i++) {
        uint64_t offset = segment.p_offset + address - segment.p_vaddr;
        if (segment.p_type != PT_LOAD || address < segment.p_vaddr ||
            address - segment.p_vaddr >= segment.p_filesz || offset + PATCH_BYTES > file->len)
            continue;
        for (int cursor = 0; cursor < PATCH_BYTES; cursor++)
            if (file->data[offset + (unsigned)cursor] != NOP)
                return NULL;
        return file->data + offset;
    }
    return NULL;
}

static void patch_function(guint8 *nops, uint32_t function, uint32_t target)
{
    uint32_t distance = GUINT32_TO_LE(target - function);
    nops[0] = CALL;
    memcpy(nops + 1, &distance, sizeof distance);
    nops[CREEK_TRACE_CALL_BYTES] = SHORT_JUMP;
    nops[CREEK_TRACE_CALL_BYTES + 1] = (guint8)-PATCH_BYTES;
}

/* Of a function's several names, a public one wins. */
static GHashTable *list_functions(Dwfl_Module *module, uint32_t *traced_call)
{
    GHashTable *functions = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (int i = 1; i < dwfl_module_getsymtab(module); i++) {
        GElf_Sym symbol;
        GElf_Addr address = 0;
        const char *name = dwfl_module_getsym_info(module, i, &symbol, &address, NULL, NULL, NULL);
        if (name == NULL || GELF_ST_TYPE(symbol.st_info) != STT_FUNC)
            continue;
        if (g_str_equal(name, "creek_traced_call"))
            *traced_call = (uint32_t)address;
        if (!g_hash_table_contains(functions, GUINT_TO_POINTER(address)) || is_public(name))
            g_hash_table_insert(functions, GUINT_TO_POINTER(address), get_source_name(name));
    }
    return functions;
}

GHashTable *trace_patch(struct image *image)
{
    Dwfl *symbols = source_map_open(image_open_copy(image));
    Dwfl_Module *module = dwfl_addrmodule(symbols, CREEK_IMAGE_BASE);
    uint32_t traced_call = 0;
    g_autoptr(GHashTable) functions = list_functions(module, &traced_call);
    GByteArray *file = g_bytes_unref_to_array(g_bytes_ref(image->file));

    GHashTableIter iterator;
    gpointer address = NULL;
    gpointer name = NULL;
    GElf_Addr bias = 0;
    g_hash_table_iter_init(&iterator, functions);
    while (g_hash_table_iter_next(&iterator, &address, &name)) {
        guint8 *nops =
            find_nops(file, dwfl_module_getelf(module, &bias), GPOINTER_TO_UINT(address));
        if (nops != NULL && is_public(name))
            patch_function(nops, GPOINTER_TO_UINT(address), traced_call);
    }
    dwfl_end(symbols);

    g_autoptr(GBytes) patched = g_byte_array_free_to_bytes(file);
    image_clear(image);
    return traced_call != 0 && image_parse(image, patched, NULL) ? g_steal_pointer(&functions)
                                                                 : NULL;
}
