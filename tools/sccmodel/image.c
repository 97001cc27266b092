#include "tools/sccmodel/image.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_FIELDS = 5 };

G_DEFINE_QUARK(image, image_error)

struct span {
    const char *start;
    size_t length;
};

struct reader {
    struct span rest;
    unsigned line;
};

static struct reader start_reading(const char *text, size_t length)
{
    size_t mark = length >= 3 && !memcmp(text, "\xEF\xBB\xBF", 3) ? 3 : 0;
    return (struct reader){{text + mark, length - mark}, 0};
}

static struct span take_span(struct span *from, size_t length, size_t skipped)
{
    struct span taken = {from->start, length};
    from->start += length + skipped;
    from->length -= length + skipped;
    return taken;
}

/* A line keeps a carriage return that ends it, since one changes how sccMerge parses it. */
static bool read_line(struct reader *reader, struct span *line)
{
    if (!reader->rest.length)
        return false;
    const char *text = reader->rest.start;
    size_t length = 0;
    while (length < reader->rest.length && text[length] != '\n' &&
           (!length || text[length - 1] != '\r'))
        length++;
    *line = take_span(&reader->rest, length, length < reader->rest.length && text[length] == '\n');
    reader->line++;
    return true;
}

static struct span read_field(struct span *line)
{
    while (line->length && g_ascii_isspace(*line->start))
        take_span(line, 0, 1);
    size_t length = 0;
    while (length < line->length && !g_ascii_isspace(line->start[length]))
        length++;
    return take_span(line, length, 0);
}

static bool has_prefix(struct span span, const char *prefix)
{
    return span.length >= strlen(prefix) && !memcmp(span.start, prefix, strlen(prefix));
}

static bool parse_number(struct span field, unsigned base, uint32_t *number)
{
    uint64_t value = 0;
    if (has_prefix(field, "0x")) {
        take_span(&field, 0, 2);
        base = 16;
    }
    for (size_t i = 0; i < field.length; i++) {
        unsigned digit = (unsigned)g_ascii_xdigit_value(field.start[i]);
        value = value * base + digit;
        if (digit >= base || value > UINT32_MAX)
            return false;
    }
    *number = (uint32_t)value;
    return field.length;
}

static void clear_segment(void *segment)
{
    g_byte_array_unref(((struct segment *)segment)->bytes);
}

static bool add_segment(GArray *segments, struct span line, unsigned number)
{
    struct span rest = line;
    read_field(&rest);
    struct span digits = read_field(&rest);
    uint32_t word_address = 0;
    if (!parse_number(digits, 16, &word_address) || read_field(&rest).length)
        return false;
    bool exact = has_prefix(line, "/origin ") && !has_prefix(digits, "0x") &&
                 line.length == strlen("/origin ") + digits.length;
    struct segment segment = {4 * (uint64_t)word_address, g_byte_array_new(), !exact, number};
    g_array_append_val(segments, segment);
    return true;
}

static bool add_words(GArray *segments, struct span line)
{
    for (struct span field = read_field(&line); field.length; field = read_field(&line)) {
        uint32_t word = 0;
        if (field.length != 8 || has_prefix(field, "0x") || !parse_number(field, 16, &word) ||
            !segments->len)
            return false;
        word = GUINT32_TO_LE(word);
        g_byte_array_append(g_array_index(segments, struct segment, segments->len - 1).bytes,
                            (const uint8_t *)&word, sizeof word);
    }
    return true;
}

GArray *image_parse_obj(const char *text, size_t length, GError **error)
{
    g_autoptr(GArray) segments = g_array_new(FALSE, FALSE, sizeof(struct segment));
    g_array_set_clear_func(segments, clear_segment);
    struct reader reader = start_reading(text, length);
    for (struct span line; read_line(&reader, &line);) {
        struct span rest = line;
        struct span first = read_field(&rest);
        if (has_prefix(first, "/eof"))
            return g_steal_pointer(&segments);
        if (has_prefix(first, "/origin") ? !add_segment(segments, line, reader.line)
                                         : !add_words(segments, line)) {
            image_fail(error, "line %u: expected /origin and an address, then 8-digit hex words",
                       reader.line);
            return NULL;
        }
    }
    image_fail(error, "line %u: the file ends without /eof", reader.line);
    return NULL;
}

static void clear_placement(void *placement)
{
    g_free(((struct placement *)placement)->obj_path);
}

/* Each quadrant of the chip uses the controller beside it. */
static void assign_default_controller(struct placement *placement)
{
    unsigned row = placement->core / 12;
    unsigned column = placement->core % 12;
    placement->controller = row / 2 * 2 + column / 6;
    placement->position = row % 2 * 6 + column % 6;
}

/* Returns what is wrong with a line's fields, or NULL. */
static const char *parse_placement(const struct span *fields, unsigned count,
                                   struct placement *placement)
{
    uint32_t numbers[MAX_FIELDS - 1] = {0};
    if (count != 2 && count != MAX_FIELDS)
        return "expected 'core file.obj' or 'core route port position file.obj'";
    for (unsigned i = 0; i < count - 1; i++)
        if (!parse_number(fields[i], 10, &numbers[i]))
            return "expected a decimal or 0x number";
    if (numbers[0] >= CORES)
        return "cores are numbered 0 to 47";
    placement->core = numbers[0];
    placement->five_columns = count == MAX_FIELDS;
    if (!placement->five_columns) {
        assign_default_controller(placement);
        return NULL;
    }
    placement->position = numbers[3];
    for (placement->controller = 0; placement->controller < CONTROLLERS; placement->controller++)
        if (numbers[1] == get_controller_route(placement->controller) &&
            numbers[2] == get_controller_port(placement->controller))
            return placement->position < CORES ? NULL : "positions are numbered 0 to 47";
    return "no memory controller has that route and port";
}

static const char *find_conflict(const GArray *placements, const struct placement *new)
{
    for (unsigned i = 0; i < placements->len; i++) {
        const struct placement *old = &g_array_index(placements, struct placement, i);
        if (old->core == new->core)
            return "the core is listed twice";
        if (old->five_columns != new->five_columns)
            return "lines of two and of five columns cannot be mixed";
        if (old->controller == new->controller && old->position == new->position)
            return "another core has that position";
    }
    return NULL;
}

GArray *image_parse_mt(const char *text, size_t length, GError **error)
{
    g_autoptr(GArray) placements = g_array_new(FALSE, FALSE, sizeof(struct placement));
    g_array_set_clear_func(placements, clear_placement);
    struct reader reader = start_reading(text, length);
    for (struct span line; read_line(&reader, &line);) {
        struct span fields[MAX_FIELDS + 1];
        unsigned count = 0;
        while (count <= MAX_FIELDS && (fields[count] = read_field(&line)).length)
            count++;
        if (!count || has_prefix(fields[0], "#") || has_prefix(fields[0], "//"))
            continue;

        struct placement placement = {.line = reader.line};
        const char *problem = parse_placement(fields, count, &placement);
        if (!problem)
            problem = find_conflict(placements, &placement);
        if (problem) {
            image_fail(error, "line %u: %s", reader.line, problem);
            return NULL;
        }
        placement.obj_path = g_strndup(fields[count - 1].start, fields[count - 1].length);
        g_array_append_val(placements, placement);
    }
    if (placements->len)
        return g_steal_pointer(&placements);
    image_fail(error, "no core is listed");
    return NULL;
}

GArray *image_read(const char *path, image_parser *parse, GError **error)
{
    struct stat status;
    g_autoptr(GMappedFile) file = NULL;
    GArray *parsed = NULL;
    if (stat(path, &status))
        image_fail(error, "%s", g_strerror(errno));
    else if (!S_ISREG(status.st_mode) || status.st_size > IMAGE_MAX_FILE_BYTES)
        image_fail(error, "not a regular file of at most 1 GiB");
    else
        file = g_mapped_file_new(path, FALSE, error);
    if (file)
        parsed = parse(status.st_size ? g_mapped_file_get_contents(file) : "",
                       g_mapped_file_get_length(file), error);
    if (!parsed)
        g_prefix_error(error, "%s: ", path);
    return parsed;
}
