#include "tools/rccerun/core_list.h"

#include "tools/rccerun/failure.h"

#define UTF8_BOM       "\xEF\xBB\xBF"
#define NO_BREAK_SPACE "\xC2\xA0"
#define HOST_PREFIX    "rck"

enum { QUOTED_MAX_BYTES = 40 };

/* Returns `text` as UTF-8 with plain spaces and newlines, or NULL if it is binary. */
static char *normalise_text(const char *text, size_t bytes)
{
    g_autofree char *converted = NULL;
    if (bytes >= 2 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0))
        text = converted = g_convert(text, (gssize)bytes, "UTF-8", "UTF-16", NULL, &bytes, NULL);
    if (text == NULL || memchr(text, '\0', bytes) != NULL)
        return NULL;

    GString *plain = g_string_sized_new(bytes);
    g_autofree char *terminated = g_strndup(text, bytes);
    for (const char *c = terminated; *c != '\0'; c++) {
        if (strncmp(c, UTF8_BOM, strlen(UTF8_BOM)) == 0)
            c += strlen(UTF8_BOM) - 1;
        else if (strncmp(c, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0)
            c++, g_string_append_c(plain, ' ');
        else if (c[0] != '\r' || c[1] != '\n')
            g_string_append_c(plain, *c == '\r' ? '\n' : *c);
    }
    return g_string_free(plain, FALSE);
}

static bool parse_core(const char *text, int *core)
{
    if (g_ascii_strncasecmp(text, HOST_PREFIX, strlen(HOST_PREFIX)) == 0)
        text += strlen(HOST_PREFIX);
    guint64 number = 0;
    bool is_valid = g_ascii_string_to_unsigned(text, 10, 0, CREEK_MAX_CORES - 1, &number, NULL);
    *core = (int)number;
    return is_valid;
}

/* Removes the slot count of MPICH's "rck07:1" or Open MPI's "rck07 slots=1". A core has one. */
static void remove_slot_count(char *entry)
{
    if (g_str_has_suffix(entry, ":1"))
        entry[strlen(entry) - strlen(":1")] = '\0';
    else if (g_str_equal(entry, "slots=1") || g_str_equal(entry, "max_slots=1"))
        *entry = '\0';
}

static bool append_entry(struct core_list *list, const char *entry, int line,
                         int line_of_core[CREEK_MAX_CORES], GError **error)
{
    g_auto(GStrv) bounds = g_strsplit(entry, "-", 2);
    int first = 0;
    int last = 0;
    if (!parse_core(bounds[0], &first) || !parse_core(bounds[1] ?: bounds[0], &last) ||
        first > last) {
        g_autofree char *quoted = make_printable(entry, MIN(strlen(entry), QUOTED_MAX_BYTES));
        return set_error(error, "\"%s\" is not a core from 0 to %d or an ascending range of them",
                         quoted, CREEK_MAX_CORES - 1);
    }
    for (int core = first; core <= last; core++) {
        if (line_of_core[core] == line)
            return set_error(error, "core %d is listed twice", core);
        if (line_of_core[core] != 0)
            return set_error(error, "core %d is already on line %d", core, line_of_core[core]);
        line_of_core[core] = line;
        list->cores[list->count++] = (uint8_t)core;
    }
    return true;
}

bool core_list_parse(const char *text, size_t bytes, struct core_list *list, int *line,
                     GError **error)
{
    *line = 0;
    g_autofree char *plain = normalise_text(bytes > 0 ? text : "", bytes);
    if (plain == NULL)
        return set_error(error, "not a text file");

    int line_of_core[CREEK_MAX_CORES] = {};
    list->count = 0;
    for (char *rest = plain; rest != NULL;) {
        char *entries = strsep(&rest, "\n");
        entries[strcspn(entries, "#")] = '\0';
        ++*line;
        for (char *entry; (entry = strsep(&entries, ",; \t\f\v")) != NULL;) {
            remove_slot_count(entry);
            if (*entry != '\0' && !append_entry(list, entry, *line, line_of_core, error))
                return false;
        }
    }
    return true;
}
