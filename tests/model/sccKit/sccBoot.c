/* sccBoot -g DIRECTORY pulls all resets, then loads DRAM and the LUTs from sccMerge's files. It
 * clears nothing and releases nothing. */
#include "tests/model/sccKit/kit.h"
#include "tools/sccmodel/layout.h"

#include <stdio.h>

static void append_line(void *lines, uint64_t address G_GNUC_UNUSED, const uint8_t line[LINE_BYTES])
{
    g_byte_array_append(lines, line, LINE_BYTES);
}

static void load_object(const char *path, unsigned controller)
{
    unsigned route = get_controller_route(controller);
    GError *error = NULL;
    g_autoptr(GArray) segments = image_read(path, image_parse_obj, &error);
    if (!segments)
        kit_fail("%s", error->message);

    uint8_t line[LINE_BYTES] = {0};
    for (unsigned i = 0; i < segments->len; i++) {
        const struct segment *segment = &g_array_index(segments, struct segment, i);
        g_autoptr(GByteArray) lines = g_byte_array_new();
        layout_load(segment->address, segment->bytes, line, append_line, lines);
        struct location location = {route, get_controller_port(controller),
                                    segment->address / LINE_BYTES * LINE_BYTES};
        if (!board_write(location, lines->data, lines->len))
            kit_fail("%s: line %u: the board has no memory there", path, segment->line);
    }
}

/* Like the original, it rewrites every _DIGIT_DIGIT in the whole path for each controller. If that
 * names no file, it loads the first controller alone, and only warns. */
static void load_controllers(const char *directory)
{
    g_autofree char *first_path = g_build_filename(directory, "mch_0_0.32.obj", NULL);
    g_autoptr(GRegex) coordinates = g_regex_new("_\\d_\\d", 0, 0, NULL);
    bool has_found_file = false;
    for (unsigned controller = 0; controller < CONTROLLERS; controller++) {
        unsigned route = get_controller_route(controller);
        g_autofree char *suffix = g_strdup_printf("_%u_%u", route % 16, route / 16);
        g_autofree char *path =
            g_regex_replace_literal(coordinates, first_path, -1, 0, suffix, 0, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS)) {
            load_object(path, controller);
            has_found_file = true;
        }
    }
    if (!has_found_file) {
        load_object(first_path, 0);
        printf("WARNING: File %s could not be loaded. Aborting...\n", first_path);
    }
}

static void load_luts(const char *directory)
{
    g_autofree char *path = g_build_filename(directory, "lut_init.dat", NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        kit_fail("cannot read %s", path);
    for (char *rest = text; *rest && rest[1];) {
        const char *start = rest;
        unsigned columns[4];
        for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
            columns[i] = (unsigned)g_ascii_strtoull(rest, &rest, 16);
        if (rest == start || columns[1] != SCC_PORT_REGISTERS)
            kit_fail("%s is malformed", path);
        board_write_register(columns[0], columns[2], columns[3]);
    }
}

int main(int argc, char **argv)
{
    if (argc != 3 || !is_option(argv[1], "-g", "--generic"))
        kit_fail("the mock knows only -g DIRECTORY");
    board_send_request((struct scc_request){.command = SCC_PULL, .argument = ALL_CORES}, NULL);
    load_controllers(argv[2]);
    load_luts(argv[2]);
    puts("INFO: loaded; the resets are still pulled");
    return 0;
}
