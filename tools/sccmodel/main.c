/* sccmodel: boots an sccKit image on a model of the SCC. It links Unicorn, so the program as a
 * whole is under the GPL, version 2. */
#include "tools/sccmodel/board.h"
#include "tools/sccmodel/gdb_packet.h"
#include "tools/sccmodel/scheduler.h"
#include "tools/sccmodel/server.h"
#include "tools/sccmodel/symbols.h"

#include <err.h>
#include <getopt.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { STATUS_UNFINISHED = 4, NO_SOCKET = -1 };

#define MILLISECOND (1000 * MICROSECOND)

static const char usage[] =
    "usage: sccmodel [OPTION]... FILE.mt\n"
    "       sccmodel [OPTION]... -control FD\n"
    "Boots an sccKit image on a model of Intel's SCC and runs until every core has halted.\n"
    "  -board GB     16, 32 (the default) or 64\n"
    "  -clock C/M/D  core, mesh and DDR clocks: 533/800/800 (the default), 800/800/800,\n"
    "                800/800/1066, 800/1600/800 or 800/1600/1066\n"
    "  -seed N       perturb start times and latencies, unless N is 0\n"
    "  -check        report stale reads, lost, stranded and unflushed stores, and overclocking\n"
    "  -profile      print cycles and stalls per function\n"
    "  -elf FILE     take function names and source lines from FILE\n"
    "  -core-elf MASK:FILE\n"
    "                use FILE for the cores in the decimal bit mask MASK only\n"
    "  -model-param NAME=VALUE\n"
    "                override a timing parameter; `-model-param list` prints them\n"
    "  -time MS      stop after this many modelled milliseconds\n"
    "  -no-skip      execute every iteration of a waiting loop\n"
    "  -gdb FD       with -control, serve gdb on this socket\n"
    "  -control FD   take requests from another program on this socket\n";

static const struct preset {
    const char *name;
    unsigned core, mesh, memory;
} presets[] = {
    {"533/800/800", 3, 2, 4},  {"800/800/800", 2, 2, 4},   {"800/800/1066", 2, 2, 3},
    {"800/1600/800", 2, 1, 4}, {"800/1600/1066", 2, 1, 3},
};

static int control_socket = NO_SOCKET;
static ticks time_limit = NEVER;

static void set_clocks(const char *name)
{
    for (const struct preset *preset = presets; preset < presets + G_N_ELEMENTS(presets);
         preset++) {
        if (!strcmp(name, preset->name)) {
            board.core_divider = preset->core;
            board.mesh_divider = preset->mesh;
            board.memory_divider = preset->memory;
            return;
        }
    }
    errx(SCC_REFUSED, "-clock %s is not one of the five presets; see -help", name);
}

static uint64_t parse_number(const char *option, uint64_t maximum)
{
    guint64 value = 0;
    g_autoptr(GError) error = NULL;
    if (!g_ascii_string_to_unsigned(optarg, 10, 0, maximum, &value, &error))
        errx(SCC_REFUSED, "-%s takes a whole number up to %" G_GUINT64_FORMAT ", not '%s'", option,
             maximum, optarg);
    return value;
}

static void open_core_symbols(const char *argument)
{
    g_auto(GStrv) parts = g_strsplit(argument, ":", 2);
    guint64 core_mask = 0;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, ALL_CORES, &core_mask, NULL))
        errx(SCC_REFUSED, "-core-elf takes MASK:FILE, with a decimal bit mask of cores, not '%s'",
             argument);
    if (!symbols_open(parts[1], core_mask))
        exit(SCC_REFUSED);
}

static void apply_option(int letter, const char *name)
{
    switch (letter) {
    case 'b':
        board.gigabytes = (unsigned)parse_number(name, UINT32_MAX);
        if (board.gigabytes != 16 && board.gigabytes != 32 && board.gigabytes != 64)
            errx(SCC_REFUSED, "-board takes 16, 32 or 64");
        break;
    case 'c':
        set_clocks(optarg);
        break;
    case 's':
        board.seed = parse_number(name, UINT64_MAX);
        break;
    case 'k':
        board.check = true;
        break;
    case 'p':
        board.profile = true;
        break;
    case 'e':
        if (!symbols_open(optarg, ALL_CORES))
            exit(SCC_REFUSED);
        break;
    case 'E':
        open_core_symbols(optarg);
        break;
    case 'm':
        if (!strcmp(optarg, "list"))
            exit(!parameters_print(stdout));
        if (!parameters_assign(optarg))
            exit(SCC_REFUSED);
        break;
    case 't':
        time_limit = parse_number(name, UINT32_MAX) * MILLISECOND;
        break;
    case 'n':
        board.skip_waits = false;
        break;
    case 'f':
        control_socket = (int)parse_number(name, INT32_MAX);
        break;
    case 'g':
        gdb_set_socket((int)parse_number(name, INT32_MAX));
        board.is_debugged = true;
        break;
    case 'h':
        exit(fputs(usage, stdout) < 0);
    default:
        exit(SCC_REFUSED);
    }
}

static void parse_options(int argc, char **argv)
{
    static const struct option options[] = {
        {"board", required_argument, NULL, 'b'},    {"clock", required_argument, NULL, 'c'},
        {"seed", required_argument, NULL, 's'},     {"check", no_argument, NULL, 'k'},
        {"profile", no_argument, NULL, 'p'},        {"elf", required_argument, NULL, 'e'},
        {"core-elf", required_argument, NULL, 'E'}, {"model-param", required_argument, NULL, 'm'},
        {"time", required_argument, NULL, 't'},     {"no-skip", no_argument, NULL, 'n'},
        {"control", required_argument, NULL, 'f'},  {"gdb", required_argument, NULL, 'g'},
        {"help", no_argument, NULL, 'h'},           {0},
    };
    parameters_set_defaults();
    board.gigabytes = 32;
    board.skip_waits = true;
    set_clocks(presets[0].name);
    for (int index = 0, letter; (letter = getopt_long_only(argc, argv, "", options, &index)) != -1;)
        apply_option(letter, options[index].name);
    if (argc - optind != (control_socket == NO_SOCKET))
        errx(SCC_REFUSED, "give one .mt file, or -control; see -help");
    if (board.is_debugged && control_socket == NO_SOCKET)
        errx(SCC_REFUSED, "-gdb needs -control; use rccerun -machine model -gdb");
}

/* Once a second. The cursor stays at the start of the line, so other output overwrites it. */
static void show_progress(void)
{
    static int64_t due;
    int64_t now = g_get_monotonic_time();
    if (due && now >= due)
        g_printerr("\033[Ksccmodel: %.3f s modelled, %d cores running\r",
                   (double)ticks_to_nanoseconds(scheduler_get_time()) / 1e9,
                   __builtin_popcountll(board.running));
    if (now >= due)
        due = now + G_USEC_PER_SEC;
}

static int run_standalone(const char *mt_path)
{
    uint64_t listed = 0;
    bool on_terminal = isatty(STDERR_FILENO);
    if (!board_load(mt_path, &listed))
        return SCC_REFUSED;
    board_set_reset(listed, false);
    while (board.running && !board.faulted && scheduler_has_work() &&
           scheduler_get_time() < time_limit) {
        server_run(MILLISECOND);
        if (on_terminal)
            show_progress();
    }
    if (on_terminal)
        g_printerr("\033[K");

    enum scc_status status = server_finish();
    if (status != SCC_OK || !board.running)
        return (int)status;
    warnx("%d core(s) %s after %.3f modelled ms, the first being core %d",
          __builtin_popcountll(board.running), scheduler_has_work() ? "still run" : "wait for ever",
          (double)ticks_to_nanoseconds(scheduler_get_time()) / 1e6, __builtin_ctzll(board.running));
    return STATUS_UNFINISHED;
}

/* GLib reports a failed allocation as an error, and would then abort. */
[[noreturn]] static void report_glib_error(const char *, GLogLevelFlags, const char *message,
                                           void *)
{
    const char *cause = strstr(message, "failed to allocate");
    errx(SCC_FAULT, "%s%s", cause ? "out of host memory: " : "", cause ?: message);
}

int main(int argc, char **argv)
{
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, report_glib_error, NULL);
    parse_options(argc, argv);
    board_power_on();
    if (control_socket == NO_SOCKET)
        return run_standalone(argv[optind]);

    int is_listening = 0;
    socklen_t size = sizeof is_listening;
    if (getsockopt(control_socket, SOL_SOCKET, SO_ACCEPTCONN, &is_listening, &size))
        err(SCC_REFUSED, "-control %d", control_socket);
    if (!is_listening) {
        server_serve(control_socket);
        return SCC_OK;
    }
    for (int client; (client = accept4(control_socket, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        server_serve(client);
        close(client);
    }
    err(SCC_FAULT, "-control %d", control_socket);
}
