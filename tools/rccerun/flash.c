#include "tools/rccerun/flash.h"

#include "tools/rccerun/board_layout.h"
#include "tools/rccerun/failure.h"

#include <errno.h>

enum { WORD_BYTES = 4, ROW_WORDS = 4, NAME_MAX_BYTES = 100 };

/* GCBCFG with both cores in reset at 400 MHz, which is safe at RCCE's lowest voltage. */
enum { GCBCFG_OFFSET = 0x80, GCBCFG_SAFE_CLOCK = 0xE0E3FF };

static void append_word(GString *object, uint32_t word, char separator)
{
    for (int shift = 28; shift >= 0; shift -= 4)
        g_string_append_c(object, "0123456789abcdef"[word >> shift & 0xF]);
    g_string_append_c(object, separator);
}

/* sccKit's loader writes whole lines, and fills a partial one with stale words (sccExtApi.cpp), so
 * a segment is padded at both ends. Its origin counts words. */
static void append_segment(GString *object, uint32_t address, const void *content, size_t bytes)
{
    size_t leading_bytes = address % CREEK_LINE_BYTES;
    size_t lines = (leading_bytes + bytes + CREEK_LINE_BYTES - 1) / CREEK_LINE_BYTES;
    g_autofree uint32_t *words = g_malloc0_n(lines, CREEK_LINE_BYTES);
    memcpy((char *)words + leading_bytes, content, bytes);

    g_string_append_printf(object, "/origin %08zx\n", (address - leading_bytes) / WORD_BYTES);
    for (size_t i = 0; i < lines * CREEK_LINE_BYTES / WORD_BYTES; i++)
        append_word(object, words[i], i % ROW_WORDS == ROW_WORDS - 1 ? '\n' : ' ');
}

GString *flash_format_object(const struct program *program)
{
    const struct image *image = &program->image;
    g_autofree char *memory = g_memdup2(image->memory->data, image->memory->len);
    memcpy(memory + (image->boot_block_address - CREEK_IMAGE_BASE), &program->block,
           sizeof program->block);
    size_t stub_bytes = 0;
    const void *stub = g_bytes_get_data(image->reset_stub, &stub_bytes);

    GString *object = g_string_new(NULL);
    append_segment(object, CREEK_IMAGE_BASE, memory, image->memory->len);
    append_segment(object, image->launch_address, program->data->data, program->data->len);
    append_segment(object, (uint32_t)-stub_bytes, stub, stub_bytes);
    return g_string_append(object, "/eof\n");
}

GString *flash_format_core_table(const struct launch *launch, char *const object_paths[])
{
    GString *table = g_string_new("# core route port position object\n");
    for (uint32_t ue = 0; ue < launch->block.ue_count; ue++) {
        int core = launch->block.core_of_ue[ue];
        int controller = creek_get_controller(core);
        g_string_append_printf(
            table, "0x%02x 0x%02x %u 0x%02x %s\n", core, board_get_controller_route(controller),
            board_get_controller_port(controller), creek_get_controller_position(core),
            object_paths[launch_get_program(launch, (int)ue)->block.program_index]);
    }
    return table;
}

/* sccMerge splits names at spaces and passes them to a shell unquoted. */
static char *get_base_name(const struct program *program)
{
    g_autofree char *name = g_path_get_basename(program->command[0]);
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-", '_');
    if (name[0] == '-')
        name[0] = '_';
    return g_strndup(name, NAME_MAX_BYTES);
}

/* sccBoot finds each controller's file by rewriting every _DIGIT_DIGIT in its path (loadOBJ in
 * sccExtApi.cpp). So the directory's name has no such part, and the path is relative. */
static char *get_merged_directory(const char *base_name)
{
    g_autoptr(GRegex) separator = g_regex_new("(?<=_\\d)_(?=\\d)", 0, 0, NULL);
    g_autofree char *name = g_regex_replace_literal(separator, base_name, -1, 0, "-", 0, NULL);
    return g_strconcat(name, ".merged", NULL);
}

void flash_write_files(const struct launch *launch,
                       void (*write_file)(const char *name, const GString *content))
{
    g_auto(GStrv) object_names = g_new0(char *, CREEK_MAX_CORES + 1);
    for (int i = 0; i < launch->program_count; i++) {
        g_autofree char *name = get_base_name(&launch->programs[i]);
        object_names[i] = launch->program_count == 1 ? g_strconcat(name, ".obj", NULL)
                                                     : g_strdup_printf("%s.%d.obj", name, i);
        g_autoptr(GString) object = flash_format_object(&launch->programs[i]);
        write_file(object_names[i], object);
    }
    g_autofree char *name = get_base_name(&launch->programs[0]);
    g_autofree char *table_name = g_strconcat(name, ".mt", NULL);
    g_autoptr(GString) table = flash_format_core_table(launch, object_names);
    write_file(table_name, table);
}

static void append_reset_command(GString *commands, const struct launch *launch, const char *option)
{
    g_string_append_printf(commands, "sccReset %s", option);
    for (uint32_t ue = 0; ue < launch->block.ue_count; ue++)
        g_string_append_printf(commands, " %d", launch->block.core_of_ue[ue]);
}

/* See CREEK_BOOT_RESTORE_POWER. */
static void append_safe_clock_commands(GString *commands, const struct creek_boot_block *block)
{
    for (uint32_t ue = 0; ue < block->ue_count; ue++) {
        unsigned route = board_get_tile_route(block->core_of_ue[ue]);
        if (ue == 0 || route != board_get_tile_route(block->core_of_ue[ue - 1]))
            g_string_append_printf(commands, "sccWrite -c 0x%02x 0x%x 0x%x\n", route, GCBCFG_OFFSET,
                                   GCBCFG_SAFE_CLOCK);
    }
}

/* Without -force, sccMerge ignores a changed .obj. It deletes its output directory first, so that
 * is not left at the default, obj. Only the run's cores have a LUT, so only they are released. */
char *flash_format_commands(const struct launch *launch)
{
    g_autofree char *name = get_base_name(&launch->programs[0]);
    g_autofree char *merged = get_merged_directory(name);
    GString *commands = g_string_new("sccReset -g\n");
    append_safe_clock_commands(commands, &launch->block);
    g_string_append_printf(commands,
                           "sccMerge -m %u -n %d -noimage -lut_default -force -o %s %s.mt\n"
                           "sccBoot -g %s\n",
                           board_get_controller_gb(launch->options->board_gb),
                           CREEK_CONTROLLER_CORES, merged, name, merged);
    append_reset_command(commands, launch, "-r");
    return g_string_free(commands, FALSE);
}

char *flash_format_halt_command(const struct launch *launch)
{
    GString *command = g_string_new(NULL);
    append_reset_command(command, launch, "-p");
    return g_string_free(command, FALSE);
}

static const char *emit_directory;

/* Replaces the file atomically. */
static void emit_file(const char *name, const GString *content)
{
    g_autofree char *path = g_build_filename(emit_directory, name, NULL);
    GError *error = NULL;
    if (!g_file_set_contents_full(path, content->str, (gssize)content->len,
                                  G_FILE_SET_CONTENTS_CONSISTENT,
                                  g_str_has_suffix(name, ".sh") ? 0777 : 0666, &error))
        fail("cannot write %s: %s", path, error->message);
}

void flash_emit(const struct launch *launch, const char *directory)
{
    if (g_mkdir_with_parents(directory, 0777) != 0)
        fail("cannot create the directory %s: %s", directory, g_strerror(errno));
    emit_directory = directory;
    flash_write_files(launch, emit_file);

    const struct clock_preset *preset = launch->options->preset;
    g_autofree char *commands = flash_format_commands(launch);
    g_autoptr(GString) script = g_string_new(NULL);
    g_string_printf(script,
                    "#!/bin/sh\n"
                    "# Flashes and starts a %u GB board that was initialised with\n"
                    "#   sccBmc -i Tile%u_Mesh%u_DDR%u\n"
                    "set -e\n"
                    "cd -- \"$(dirname -- \"$0\")\"\n"
                    "%s\n",
                    launch->options->board_gb, preset->core_mhz, preset->mesh_mhz,
                    preset->memory_mhz, commands);
    g_autofree char *name = get_base_name(&launch->programs[0]);
    g_autofree char *script_name = g_strconcat(name, ".flash.sh", NULL);
    emit_file(script_name, script);
}
