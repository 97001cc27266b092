/* sccmodel, as a separate process that is driven in lockstep. It is given the same .obj and .mt
 * that a board would be. */
#include "abi/host_channel.h"
#include "tools/rccerun/board_layout.h"
#include "tools/rccerun/console.h"
#include "tools/rccerun/debugger.h"
#include "tools/rccerun/failure.h"
#include "tools/rccerun/flash.h"
#include "tools/rccerun/machine.h"
#include "tools/rccerun/process.h"
#include "tools/rccerun/wall_clock.h"
#include "tools/sccmodel/control.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

/* A slice is a quarter of the idle time before it. It depends on modelled events alone, so that
 * runs repeat exactly. */
enum { MIN_SLICE_NS = 10000, MAX_SLICE_NS = 500000, IDLE_TIME_PER_SLICE = 4 };
enum { TIMEOUT_SECONDS = 5 };
static const double PROGRESS_DELAY_SECONDS = 2;
static const double PROGRESS_INTERVAL_SECONDS = 0.25;

static const struct launch *current_launch;
static struct process model;
static int control;
static struct scc_reply reply;
static double wall_start;

static void relay_reports(void)
{
    g_autofree char *log = process_take_log(&model);
    console_relay(log);
}

/* An interrupted run still gets a few seconds to finish its slice and be reported. */
static void transfer_bytes(bool is_sending, void *buffer, size_t bytes)
{
    for (int seconds_left = TIMEOUT_SECONDS; bytes > 0;) {
        ssize_t moved = is_sending ? write(control, buffer, bytes) : read(control, buffer, bytes);
        if (moved > 0) {
            buffer = (char *)buffer + moved;
            bytes -= (size_t)moved;
        } else if (moved == 0 || errno != EINTR) {
            process_fail(&model);
        } else if (--seconds_left == 0) {
            fail("%s does not reply", model.name);
        }
    }
}

static void send_request(struct scc_request request, void *payload)
{
    transfer_bytes(true, &request, sizeof request);
    if (request.command != SCC_READ)
        transfer_bytes(true, payload, request.bytes);
    transfer_bytes(false, &reply, sizeof reply);
    if (reply.status == SCC_REFUSED) {
        relay_reports();
        fail("%s refused request %u", model.name, request.command);
    }
    if (request.command == SCC_READ)
        transfer_bytes(false, payload, request.bytes);
}

static void access_dram(enum scc_command command, struct dram_address address, void *buffer,
                        size_t bytes)
{
    for (size_t done = 0; done < bytes; done += SCC_CONTROL_MAX_BYTES)
        send_request(
            (struct scc_request){.command = command,
                                 .argument = address.offset + done,
                                 .bytes = (uint32_t)MIN(bytes - done, SCC_CONTROL_MAX_BYTES),
                                 .route = board_get_controller_route(address.controller),
                                 .port = board_get_controller_port(address.controller)},
            (char *)buffer + done);
}

static char *find_model(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *directory = g_path_get_dirname(self);
    char *path = g_build_filename(directory, "sccmodel", NULL);
    if (access(path, X_OK) != 0)
        fail("the chip model %s is missing; `make model` builds it", path);
    return path;
}

/* Adds `descriptor` to those that the model inherits, and returns the path that opens it. */
static char *inherit_file(GArray *inherited, int descriptor)
{
    g_array_append_val(inherited, descriptor);
    return get_descriptor_path(descriptor);
}

static char *inherit_text(GArray *inherited, GString *text)
{
    char *path = inherit_file(inherited, create_anonymous_file(text->str, text->len));
    g_string_free(text, TRUE);
    return path;
}

static void add_option(GStrvBuilder *command, const char *name, char *allocated_value)
{
    g_strv_builder_add_many(command, name, allocated_value, NULL);
    g_free(allocated_value);
}

static GStrv build_command(const struct launch *launch, int control_socket, GArray *inherited)
{
    const struct options *options = launch->options;
    g_autofree char *path = find_model();
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, path, "-clock", options->preset->name, NULL);
    g_array_append_val(inherited, control_socket);
    add_option(command, "-control", g_strdup_printf("%d", control_socket));
    add_option(command, "-seed", g_strdup_printf("%u", options->seed));
    add_option(command, "-board", g_strdup_printf("%u", options->board_gb));
    for (int i = 0; i < launch->program_count; i++) {
        const struct program *program = &launch->programs[i];
        g_autofree char *elf_path = inherit_file(inherited, image_open_copy(&program->image));
        if (launch->program_count == 1)
            g_strv_builder_add_many(command, "-elf", elf_path, NULL);
        else
            add_option(command, "-core-elf",
                       g_strdup_printf("%" PRIu64 ":%s", launch_get_cores(launch, program->ues),
                                       elf_path));
    }
    for (guint i = 0; i < options->model_parameters->len; i++)
        g_strv_builder_add_many(command, "-model-param", options->model_parameters->pdata[i], NULL);
    if (options->gdb) {
        int gdb_socket = fcntl(debugger_start(launch), F_DUPFD_CLOEXEC, 0);
        g_array_append_val(inherited, gdb_socket);
        add_option(command, "-gdb", g_strdup_printf("%d", gdb_socket));
    }
    if (options->check)
        g_strv_builder_add(command, "-check");
    if (options->profile)
        g_strv_builder_add(command, "-profile");
    return g_strv_builder_end(command);
}

static void start_model(const struct launch *launch)
{
    current_launch = launch;
    wall_start = wall_clock_get_seconds();
    int sockets[2];
    create_socket_pair(sockets);
    control = sockets[0];

    g_autoptr(GArray) inherited = g_array_new(FALSE, FALSE, sizeof(int));
    g_auto(GStrv) object_paths = g_new0(char *, CREEK_MAX_CORES + 1);
    for (int i = 0; i < launch->program_count; i++)
        object_paths[i] = inherit_text(inherited, flash_format_object(&launch->programs[i]));
    g_autofree char *table_path =
        inherit_text(inherited, flash_format_core_table(launch, object_paths));
    g_auto(GStrv) command = build_command(launch, sockets[1], inherited);
    process_start(&model, (const char *const *)command, &g_array_index(inherited, int, 0),
                  inherited->len);
    for (guint i = 0; i < inherited->len; i++)
        close(g_array_index(inherited, int, i));

    send_request((struct scc_request){.command = SCC_LOAD, .bytes = (uint32_t)strlen(table_path)},
                 table_path);
    send_request((struct scc_request){.command = SCC_RELEASE,
                                      .argument = launch_get_cores(launch, UINT64_MAX)},
                 NULL);
}

static double get_seconds(void)
{
    return (double)reply.nanoseconds / 1e9;
}

static void show_progress(void)
{
    static double due = PROGRESS_DELAY_SECONDS;
    double elapsed = wall_clock_get_seconds() - wall_start;
    if (elapsed < due || current_launch->options->gdb)
        return;
    due = elapsed + PROGRESS_INTERVAL_SECONDS;
    g_autofree char *text =
        g_strdup_printf("%.1f ms modelled in %.0f s; cores running: %d", get_seconds() * 1e3,
                        elapsed, __builtin_popcountll(reply.running));
    console_show_progress(text);
}

static bool has_faulted, has_halted, is_paused, is_killed;

static bool advance_model(bool is_busy)
{
    static uint64_t last_busy_ns;
    static bool was_busy;
    /* A pause under gdb must not change the slices, so activity counts at the end of its slice. */
    was_busy |= is_busy;
    if (was_busy && !is_paused) {
        last_busy_ns = reply.nanoseconds;
        was_busy = false;
    }
    uint64_t slice = (reply.nanoseconds - last_busy_ns) / IDLE_TIME_PER_SLICE;
    has_halted = reply.running == 0;
    send_request((struct scc_request){.command = SCC_RUN,
                                      .argument = CLAMP(slice, MIN_SLICE_NS, MAX_SLICE_NS)},
                 NULL);
    has_faulted = reply.status == SCC_FAULT;
    is_paused = reply.status == SCC_PAUSED;
    is_killed = reply.status == SCC_KILLED;
    relay_reports();
    show_progress();
    return !has_faulted && !has_halted && !is_killed &&
           (!current_launch->options->gdb || debugger_running());
}

static void read_channel(size_t offset, void *buffer, size_t bytes)
{
    access_dram(SCC_READ, board_get_channel_address(current_launch->options->board_gb, offset),
                buffer, bytes);
}

static void write_channel(size_t offset, const uint64_t *words, size_t count)
{
    g_autofree struct creek_host_word *spread = g_new0(struct creek_host_word, count);
    for (size_t i = 0; i < count; i++)
        memcpy(&spread[i], &words[i], sizeof words[i]);
    access_dram(SCC_WRITE, board_get_channel_address(current_launch->options->board_gb, offset),
                spread, count * sizeof *spread);
}

static void read_private(int ue, uint32_t address, void *buffer, size_t bytes)
{
    int core = current_launch->block.core_of_ue[ue];
    access_dram(SCC_READ,
                board_get_private_address(current_launch->options->board_gb, core, address), buffer,
                bytes);
}

static void send_nmi(uint64_t ues)
{
    for (; ues != 0; ues &= ues - 1) {
        int core = current_launch->block.core_of_ue[__builtin_ctzll(ues)];
        uint32_t value = BOARD_GLCFG_WITH_LINT1;
        send_request((struct scc_request){.command = SCC_WRITE,
                                          .argument = board_get_glcfg_offset(core),
                                          .bytes = sizeof value,
                                          .route = board_get_tile_route(core),
                                          .port = SCC_PORT_REGISTERS},
                     &value);
    }
}

static int stop_model(int status)
{
    bool is_debugged = current_launch->options->gdb;
    if (is_debugged)
        debugger_stop_cores(advance_model);
    send_request((struct scc_request){.command = SCC_FINISH}, NULL);
    process_wait_for_exit(&model);
    relay_reports();
    if (has_halted)
        console_print_notice("the cores halted before all had exited");
    int model_status =
        has_faulted || has_halted || reply.status != SCC_OK ? STATUS_MODEL_FINDING : 0;
    int gdb_status = is_debugged ? debugger_finish(status ?: model_status) : 0;
    return model_status ?: gdb_status;
}

const struct machine model_machine = {
    .grace_seconds = 0.002,
    .start = start_model,
    .advance = advance_model,
    .get_seconds = get_seconds,
    .read_channel = read_channel,
    .write_channel = write_channel,
    .read_private = read_private,
    .send_nmi = send_nmi,
    .stop = stop_model,
};
