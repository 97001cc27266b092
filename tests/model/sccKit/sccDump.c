/* sccDump [-f FILE] -d|-m ROUTE ADDRESS BYTES [1|2|4|8], -c ROUTE [REGISTER], or -s ADDRESS.
 * Like the original, it cuts a request down to 1 MB, starts at a whole line, pads a file to whole
 * lines, skips the two arguments after a memory range, and exits with 0 when out of range. */
#include "tests/model/sccKit/kit.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_BYTES = 1 << 20, ROW_BYTES = 8, SKIPPED_ARGUMENTS = 2 };

static void print_rows(uint64_t address, const uint8_t *data, size_t bytes, size_t group)
{
    for (size_t row = 0; row < bytes; row += ROW_BYTES) {
        printf("%016" PRIx64 " | ", address + row);
        for (size_t index = row; index < row + ROW_BYTES; index += group) {
            uint64_t value = 0;
            memcpy(&value, data + index, group);
            printf("%0*" PRIx64 " ", 2 * (int)group, value);
        }
        printf(" | ");
        for (size_t index = row; index < row + ROW_BYTES; index++)
            putchar(g_ascii_isprint(data[index]) ? data[index] : '.');
        putchar('\n');
    }
}

static void dump_memory(struct location location, uint64_t requested_bytes, size_t group,
                        FILE *file)
{
    if (requested_bytes > MAX_BYTES)
        puts("INFO: only the first megabyte is dumped");
    size_t bytes = MIN(requested_bytes, MAX_BYTES) + location.address % LINE_BYTES;
    bytes = (bytes + LINE_BYTES - 1) / LINE_BYTES * LINE_BYTES;
    location.address -= location.address % LINE_BYTES;
    if (location.port == SCC_PORT_MPB && location.address < TILE_MPB_BYTES)
        bytes = MIN(bytes, TILE_MPB_BYTES - location.address);

    g_autofree uint8_t *data = g_malloc(bytes);
    if (!board_read(location, data, bytes))
        puts("INFO: the address is out of range");
    else if (file)
        fwrite(data, 1, bytes, file);
    else
        print_rows(location.address, data, bytes, group);
}

/* Only this form gives back the locks that it takes by reading them. */
static void dump_tile(unsigned route, FILE *file)
{
    for (unsigned offset = 0x10; offset < LAST_REGISTER; offset += 8) {
        bool is_lock = offset == LOCK0 || offset == LOCK1;
        if (offset > 0x28 && offset < LUT0 && (offset & (offset - 1)))
            continue;
        uint32_t value = board_read_register(route, offset);
        fprintf(file, "0x%04x = 0x%08x\n", offset, value);
        if (is_lock && value)
            board_write_register(route, offset, 0);
    }
}

static void dump_register(struct location location, FILE *file)
{
    uint32_t value = 0;
    if (board_read(location, &value, sizeof value))
        fprintf(file, "Register 0x%04x = 0x%08x\n", (unsigned)location.address, value);
    else
        puts("ERROR: the read failed");
}

struct options {
    struct location location;
    uint64_t bytes;
    size_t group;
    const char *path;
};

/* Returns how many arguments it took, or skipped. */
static int parse_arguments(char **arguments, struct options *options)
{
    if (is_option(arguments[0], "-f", "--file") && arguments[1] && !options->path) {
        options->path = arguments[1];
        return 2;
    }
    int consumed = kit_parse_location(arguments, &options->location);
    if (!consumed)
        kit_fail("'%s' is not a valid argument here", arguments[0]);
    if (is_register(&options->location))
        return consumed + (options->location.port == SCC_PORT_REGISTERS);
    options->bytes = kit_parse_number(arguments[consumed++]);
    const char *group = arguments[consumed];
    if (group && strlen(group) == 1 && strchr("1248", *group)) {
        options->group = kit_parse_number(group);
        consumed++;
    }
    return consumed + SKIPPED_ARGUMENTS;
}

int main(int argc, char **argv)
{
    struct options options = {.group = 1};
    bool whole_tile = argc >= 3 && is_option(argv[argc - 2], "-c", "--crb");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)argv);
    if (whole_tile)
        g_strv_builder_add(builder, "0");
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    for (int index = 1; index < argc;)
        index += parse_arguments(arguments + index, &options);
    if (!options.location.port)
        kit_fail("say what to dump");

    puts("INFO: sccDump's mock");
    FILE *file = options.path ? fopen(options.path, "w") : NULL;
    if (options.path && !file)
        puts("ERROR: cannot open the file, so the dump goes to the screen");
    if (whole_tile)
        dump_tile(options.location.route, file ? file : stdout);
    else if (is_register(&options.location))
        dump_register(options.location, file ? file : stdout);
    else if (options.bytes)
        dump_memory(options.location, options.bytes, options.group, file);
    return file && fclose(file);
}
