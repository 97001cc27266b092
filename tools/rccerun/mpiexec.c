#include "tools/rccerun/mpiexec.h"

#include "tools/rccerun/command_line.h"
#include "tools/rccerun/failure.h"

enum action {
    RENAME,          /* has the same values as rccerun's option */
    SET_VARIABLE,    /* NAME VALUE, or NAME=VALUE */
    EXPORT_VARIABLE, /* NAME, or NAME=VALUE */
    EXPORT_LIST,     /* NAME,NAME... */
    EXPORT_ALL,
    SET_DEFAULT_COUNT, /* the chip is one node, so processes per node are processes */
    IGNORE,            /* a core always runs exactly one process, on the chip's one transport */
};

static const struct translation {
    const char *names; /* separated by spaces, without dashes */
    enum action action;
    int value_count;
    const char *replacement;
} translations[] = {
    {"n np c nue", RENAME, 1, "-nue"},
    {"host hosts H cpu-list cores", RENAME, 1, "-cores"},
    {"hostfile machinefile", RENAME, 1, "-f"},
    {"wd", RENAME, 1, "-wdir"},
    {"l prepend-rank tag-output", RENAME, 0, "-tag"},
    {"V", RENAME, 0, "-version"},
    {"env", SET_VARIABLE, 1, "-env"},
    {"genv", SET_VARIABLE, 1, "-genv"},
    {"x", EXPORT_VARIABLE, 1, "-genv"},
    {"envlist", EXPORT_LIST, 1, "-env"},
    {"genvlist", EXPORT_LIST, 1, "-genv"},
    {"envall", EXPORT_ALL, 0, "-env"},
    {"genvall", EXPORT_ALL, 0, "-genv"},
    {"ppn perhost N npernode", SET_DEFAULT_COUNT, 1, NULL},
    {"oversubscribe nooversubscribe allow-run-as-root use-hwthread-cpus q quiet envnone genvnone",
     IGNORE, 0, NULL},
    {"bind-to map-by launcher", IGNORE, 1, NULL},
    {"mca gmca", IGNORE, 2, NULL},
};

/* Static, since the result points into it for the rest of the run. */
static GPtrArray *result;
static char **input;
static const char *default_count = "1";

bool mpiexec_is_invoked(const char *program_path)
{
    g_autofree char *name = g_path_get_basename(program_path);
    return g_str_equal(name, "mpiexec") || g_str_equal(name, "mpirun");
}

static void emit_word(const char *word)
{
    g_ptr_array_add(result, g_strdup(word));
}

static void emit_assignment(const char *option, const char *name, const char *value)
{
    emit_word(option);
    g_ptr_array_add(result, value != NULL ? g_strconcat(name, "=", value, NULL) : g_strdup(name));
}

/* Copies each variable in `names` that rccerun's environment has. Frees `names`. */
static void export_variables(const char *option, GStrv names)
{
    for (char **name = names; *name != NULL; name++)
        if (g_getenv(*name) != NULL)
            emit_assignment(option, *name, g_getenv(*name));
    g_strfreev(names);
}

static const char *pop_value(const char *option)
{
    if (*input == NULL)
        fail("%s must be followed by a value", option);
    return *input++;
}

static const struct translation *find_translation(const char *option)
{
    for (size_t i = 0; i < G_N_ELEMENTS(translations); i++) {
        g_auto(GStrv) names = g_strsplit(translations[i].names, " ", -1);
        if (g_strv_contains((const char *const *)names, option + strspn(option, "-")))
            return &translations[i];
    }
    return NULL;
}

static void apply_translation(const struct translation *translation, const char *option,
                              const char *value)
{
    const char *replacement = translation->replacement;
    switch (translation->action) {
    case RENAME:
        emit_word(replacement);
        if (value != NULL)
            emit_word(value);
        break;
    case SET_VARIABLE:
        emit_assignment(replacement, value, strchr(value, '=') != NULL ? NULL : pop_value(option));
        break;
    case EXPORT_VARIABLE:
        if (strchr(value, '=') != NULL || g_getenv(value) != NULL)
            emit_assignment(replacement, value,
                            strchr(value, '=') != NULL ? NULL : g_getenv(value));
        break;
    case EXPORT_LIST:
        export_variables(replacement, g_strsplit(value, ",", -1));
        break;
    case EXPORT_ALL:
        export_variables(replacement, g_listenv());
        break;
    case SET_DEFAULT_COUNT:
        default_count = g_intern_string(value);
        break;
    case IGNORE:
        if (translation->value_count == 2)
            pop_value(option);
        break;
    }
}

/* Returns whether the option that it consumes selects the program's cores. */
static bool translate_option(void)
{
    g_auto(GStrv) parts = g_strsplit(*input++, "=", 2); /* --option=value */
    const char *option = parts[0];
    const struct translation *translation = find_translation(option);
    const struct translation native = {
        NULL, RENAME, translation == NULL && command_line_takes_value(option), option};
    translation = translation ?: &native;
    if (translation->value_count == 0 && parts[1] != NULL)
        fail("%s takes no value", option);
    apply_translation(translation, option,
                      translation->value_count > 0 ? parts[1] ?: pop_value(option) : NULL);
    return g_strcmp0(translation->replacement, "-nue") == 0 ||
           g_strcmp0(translation->replacement, "-cores") == 0;
}

char **mpiexec_translate(char **arguments)
{
    result = g_ptr_array_new();
    input = arguments;
    do {
        bool has_count = false;
        while (*input != NULL && **input == '-' && !g_str_equal(*input, "--"))
            has_count |= translate_option();
        if (!has_count) {
            emit_word("-nue");
            emit_word(default_count);
        }
        bool splits_at_colon = g_strcmp0(*input, "--") != 0;
        for (bool is_end = false; *input != NULL && !is_end; input++) {
            emit_word(*input);
            is_end = splits_at_colon && g_str_equal(*input, ":");
        }
    } while (*input != NULL);
    g_ptr_array_add(result, NULL);
    return g_memdup2(result->pdata, result->len * sizeof(char *));
}
