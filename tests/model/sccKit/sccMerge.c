/* sccMerge [-m GB] [-n CORES] [-o DIRECTORY] [-noimage] [-lut_default] [-force] [-broadcast]
 * [-1slot]
 *          [-single_mc] [-tolerant] FILE.mt
 * Like the original, it deletes DIRECTORY first, takes .obj paths from the current directory,
 * leaves an /origin line in any but the exact form where it is, and without -force does nothing if
 * the arguments and the .mt file are as last time, even if an .obj file has changed. */
#include "tests/model/sccKit/kit.h"
#include "tools/sccmodel/layout.h"

#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORDS_PER_ROW = 4 };

static struct layout layout = {.controller_gigabytes = 16};
static const char *directory = "./obj";
static const char *mt_path;
static bool no_image, force, broadcast, tolerant;

[[noreturn]] static void fail(const char *subject, const char *cause)
{
    g_printerr("Error: %s: %s\n", subject, cause);
    exit(1);
}

static unsigned parse_count(const char *text, unsigned maximum)
{
    guint64 number = 0;
    if (!text || !g_ascii_string_to_unsigned(text, 10, 1, maximum, &number, NULL))
        fail("-m and -n", "they take 1 to 16 and 1 to 48");
    return (unsigned)number;
}

static bool parse_switch(const char *argument)
{
    const struct {
        const char *name;
        bool *value;
    } switches[] = {{"-noimage", &no_image},
                    {"-force", &force},
                    {"-broadcast", &broadcast},
                    {"-tolerant", &tolerant},
                    {"-lut_default", &layout.fill_lut},
                    {"-1slot", &layout.boots_from_slot_0},
                    {"-single_mc", &layout.shares_own_controller}};
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++) {
        if (!strcmp(argument, switches[i].name)) {
            *switches[i].value = true;
            return true;
        }
    }
    return false;
}

static void parse_arguments(char **arguments)
{
    for (; *arguments; arguments++) {
        if (is_option(*arguments, "-m", "--memsize"))
            layout.controller_gigabytes = parse_count(*++arguments, 16);
        else if (is_option(*arguments, "-n", "--numcores"))
            layout.controller_cores = parse_count(*++arguments, CORES);
        else if (!strcmp(*arguments, "-o") && arguments[1])
            directory = *++arguments;
        else if (g_str_has_suffix(*arguments, ".mt"))
            mt_path = *arguments;
        else if (!parse_switch(*arguments))
            fail(*arguments, "neither an option nor a .mt file");
    }
    if (!mt_path)
        fail("arguments", "no .mt file is named");
    if (!no_image)
        fail("gen_mem_img.pl", "only Intel's simulator has it; use -noimage");
}

static char *read_text(const char *path)
{
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : NULL;
}

static void write_output(const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(directory, name, NULL);
    GError *error = NULL;
    if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, &error))
        fail(path, error->message);
}

static bool is_output_equal(const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(directory, name, NULL);
    g_autofree char *old = read_text(path);
    return old && !g_strcmp0(old, text);
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *position G_GNUC_UNUSED)
{
    return remove(path);
}

static GArray *read_image_file(const char *path, image_parser *parser)
{
    GError *error = NULL;
    GArray *parsed = image_read(path, parser, &error);
    if (!parsed)
        fail("cannot merge", error->message);
    return parsed;
}

static void append_core(GString *text, const struct placement *placement)
{
    if (!g_str_has_suffix(placement->obj_path, ".obj"))
        fail(placement->obj_path, "the name does not end in .obj");
    g_autoptr(GArray) segments = read_image_file(placement->obj_path, image_parse_obj);
    for (unsigned i = 0; i < segments->len; i++) {
        const struct segment *segment = &g_array_index(segments, struct segment, i);
        uint64_t address = segment->address;
        if (!segment->loose_origin && !layout_relocate(&layout, placement, segment, &address) &&
            !tolerant)
            fail(placement->obj_path, "a segment lies outside private memory");
        g_string_append_printf(text, "/origin %08" PRIx64 "\n", address / 4);
        for (unsigned word = 0, words = segment->bytes->len / 4; word < words; word++) {
            uint32_t value = 0;
            memcpy(&value, segment->bytes->data + sizeof value * word, sizeof value);
            bool ends_row = (word + 1) % WORDS_PER_ROW == 0 || word + 1 == words;
            g_string_append_printf(text, "%08x%c", value, ends_row ? '\n' : ' ');
        }
    }
}

static void write_controller(const GArray *placements, unsigned controller)
{
    g_autoptr(GString) text = g_string_new(NULL);
    unsigned cores = 0;
    for (unsigned i = 0; i < placements->len; i++) {
        const struct placement *placement = &g_array_index(placements, struct placement, i);
        if (placement->controller != controller)
            continue;
        if (++cores > layout.controller_cores)
            fail(mt_path, "a controller has more cores than -n allows");
        if (!broadcast || controller == 0)
            append_core(text, placement);
    }
    unsigned route = get_controller_route(controller);
    g_autofree char *name = g_strdup_printf("mch_%u_%u.32.obj", route % 16, route / 16);
    if (cores)
        write_output(name, g_string_append(text, "/eof\n")->str);
}

static void write_luts(const GArray *placements)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < placements->len; i++) {
        const struct placement *placement = &g_array_index(placements, struct placement, i);
        for (unsigned slot = 0; slot < LUT_ENTRIES; slot++) {
            uint32_t entry = 0;
            if (layout_get_lut_entry(&layout, placement, slot, &entry))
                g_string_append_printf(text, "%02x 2 %08x %08x\n",
                                       get_tile_route(placement->core / 2),
                                       LUT0 * (1 + placement->core % 2) + 8 * slot, entry);
        }
    }
    write_output("lut_init.dat", text->str);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    parse_arguments(argv + 1);
    g_autofree char *arguments = g_strjoinv(" ", argv + 1);
    g_autofree char *table = read_text(mt_path);
    if (!force && is_output_equal("arguments.txt", arguments) &&
        is_output_equal("testcase.txt", table)) {
        puts("Nothing has changed since the last call; use -force");
        return 0;
    }

    g_autoptr(GArray) placements = read_image_file(mt_path, image_parse_mt);
    if (!layout.controller_cores)
        layout.controller_cores = g_array_index(placements, struct placement, 0).five_columns
                                      ? CORES
                                      : CORES / CONTROLLERS;
    nftw(directory, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    g_mkdir_with_parents(directory, 0777);
    for (unsigned controller = 0; controller < CONTROLLERS; controller++)
        write_controller(placements, controller);
    write_luts(placements);
    write_output("arguments.txt", arguments);
    write_output("testcase.txt", table);
    return 0;
}
