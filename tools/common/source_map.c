#include "tools/common/source_map.h"

#include <dwarf.h>
#include <stdlib.h>

/* libdw's own search may ask a debuginfod server. */
static int skip_separate_debug_file(Dwfl_Module *module G_GNUC_UNUSED, void **data G_GNUC_UNUSED,
                                    const char *name G_GNUC_UNUSED, Dwarf_Addr base G_GNUC_UNUSED,
                                    const char *file G_GNUC_UNUSED, const char *link G_GNUC_UNUSED,
                                    GElf_Word checksum G_GNUC_UNUSED, char **found G_GNUC_UNUSED)
{
    return -1;
}

Dwfl *source_map_open(int descriptor)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = skip_separate_debug_file};
    Dwfl *symbols = dwfl_begin(&callbacks);
    dwfl_report_elf(symbols, "image", "image", descriptor, 0, true);
    dwfl_report_end(symbols, NULL, NULL);
    return symbols;
}

const char *source_map_get_function(Dwfl *symbols, Dwarf_Addr address)
{
    GElf_Off offset = 0;
    GElf_Sym symbol;
    const char *name = dwfl_module_addrinfo(dwfl_addrmodule(symbols, address), address, &offset,
                                            &symbol, NULL, NULL, NULL);
    return name != NULL && GELF_ST_TYPE(symbol.st_info) == STT_FUNC ? name : NULL;
}

const char *source_map_get_unit_name(Dwfl *symbols, Dwarf_Addr address)
{
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = dwfl_addrdie(symbols, address, &bias);
    return unit != NULL && dwarf_haspc(unit, address) == 1 ? dwarf_diename(unit) : NULL;
}

bool source_map_is_runtime(Dwfl *symbols, Dwarf_Addr address)
{
    const char *unit_name = source_map_get_unit_name(symbols, address);
    return unit_name != NULL &&
           g_regex_match_simple("^(arch|boot|libc_glue|rcce)/", unit_name, 0, 0);
}

struct source_line {
    const char *file;
    int line;
};

static void add_location(GStrvBuilder *locations, const char *function, struct source_line source,
                         Dwarf_Addr address)
{
    const char *name = function != NULL ? function : "??";
    g_autofree char *location = source.file != NULL
                                    ? g_strdup_printf("%s at %s:%d", name, source.file, source.line)
                                    : g_strdup_printf("%s at 0x%08x", name, (unsigned)address);
    g_strv_builder_add(locations, location);
}

static struct source_line get_call_site(Dwarf_Die *unit, Dwarf_Die *inlined)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file = 0;
    Dwarf_Word line = 0;
    Dwarf_Files *files = NULL;
    if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) != 0 ||
        dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) != 0 ||
        dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return (struct source_line){0};
    return (struct source_line){dwarf_filesrc(files, file, NULL, NULL), (int)line};
}

/* gcc may split a function in two and inline one part back, as if called from its own declaration.
 */
static bool is_split_part(Dwarf_Die *unit, Dwarf_Die *inlined)
{
    struct source_line call = get_call_site(unit, inlined);
    int declaration_line = 0;
    return dwarf_decl_line(inlined, &declaration_line) == 0 && call.line == declaration_line &&
           g_strcmp0(call.file, dwarf_decl_file(inlined)) == 0;
}

GStrv source_map_describe(Dwfl *symbols, Dwarf_Addr address)
{
    g_autoptr(GStrvBuilder) locations = g_strv_builder_new();
    const char *function = source_map_get_function(symbols, address);
    struct source_line source = {0};
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = function != NULL ? dwfl_addrdie(symbols, address, &bias) : NULL;
    if (unit != NULL && dwarf_haspc(unit, address) == 1)
        source.file =
            dwfl_lineinfo(dwfl_getsrc(symbols, address), NULL, &source.line, NULL, NULL, NULL);

    /* The first list follows an inlined function to its definition; the second, to its callers. */
    Dwarf_Die *lexical = NULL;
    Dwarf_Die *scopes = NULL;
    int count = source.file != NULL && dwarf_getscopes(unit, address, &lexical) > 0
                    ? dwarf_getscopes_die(lexical, &scopes)
                    : 0;
    for (int i = 0; i < count; i++) {
        if (dwarf_tag(&scopes[i]) == DW_TAG_inlined_subroutine) {
            if (is_split_part(unit, &scopes[i]))
                continue;
            add_location(locations, dwarf_diename(&scopes[i]), source, address);
            source = get_call_site(unit, &scopes[i]);
        } else if (dwarf_tag(&scopes[i]) == DW_TAG_subprogram) {
            function = dwarf_diename(&scopes[i]);
            break;
        }
    }
    free(lexical);
    free(scopes);
    add_location(locations, function, source, address);
    return g_strv_builder_end(locations);
}
