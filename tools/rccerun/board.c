/* A real board, driven through the commands of sccKit 1.4.2. */
#include "abi/host_channel.h"
#include "tools/rccerun/board_layout.h"
#include "tools/rccerun/console.h"
#include "tools/rccerun/failure.h"
#include "tools/rccerun/flash.h"
#include "tools/rccerun/interrupt.h"
#include "tools/rccerun/kit_shell.h"
#include "tools/rccerun/machine.h"
#include "tools/rccerun/wall_clock.h"

#include <inttypes.h>
#include <stdlib.h>

/* The driver admits one process. Every command prints this if it cannot open the device. */
#define BUSY_MESSAGE "Unable to connect to PCIe driver"

enum { DUMP_MAX_BYTES = 1 << 20, BUSY_ATTEMPTS = 12, BUSY_DELAY_MICROSECONDS = 250000 };
static constexpr double MAX_POLL_INTERVAL_SECONDS = 0.1;

static const struct launch *current_launch;
static struct kit_reply reply; /* of the last command */
static bool may_be_running;

[[noreturn]] static void fail_with_error(const GError *error)
{
    const char *host = current_launch->options->remote_host;
    fail("%s%s%s", host ?: "", host != NULL ? ": " : "", error->message);
}

/* Returns the line that shows that the last command failed, or NULL. After most errors sccKit's
 * commands still exit with 0, and a memory image that is loaded in part gets only a warning. */
static const char *find_error_line(const char *command_name)
{
    bool is_loader = g_str_equal(command_name, "sccMerge") || g_str_equal(command_name, "sccBoot");
    const char *line = strcasestr(reply.log, "error: ");
    return line == NULL && is_loader ? strcasestr(reply.log, "warning: ") : line;
}

static bool check_reply(const char *command_name, GError **error)
{
    if (strstr(reply.log, BUSY_MESSAGE) != NULL)
        return set_error(error,
                         "%s cannot open the board's device: close sccGui and any other sccKit "
                         "program, and check that the PCIe driver is loaded",
                         command_name);
    const char *line = find_error_line(command_name);
    if (line == NULL && reply.status == 0)
        return true;
    const char *last_newline = strrchr(g_strchomp(reply.log), '\n');
    line = line ?: last_newline != NULL ? last_newline + 1 : reply.log;
    g_autofree char *message = make_printable(line, strcspn(line, "\n"));
    if (*message == '\0')
        return set_error(error, "%s failed with status %d", command_name, reply.status);
    return set_error(error, "%s failed: %s", command_name, message);
}

static bool try_command(const char *command, GError **error)
{
    g_autofree char *name = g_strndup(command, strcspn(command, " "));
    for (int attempt = 1;; attempt++) {
        if (!kit_shell_run(command, &reply, error)) {
            g_prefix_error(error, "lost contact during %s: ", name);
            return false;
        }
        if (attempt == BUSY_ATTEMPTS || strstr(reply.log, BUSY_MESSAGE) == NULL)
            return check_reply(name, error);
        g_usleep(BUSY_DELAY_MICROSECONDS);
    }
}

G_GNUC_PRINTF(1, 2) static void run_command(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    GError *error = NULL;
    if (!try_command(command, &error))
        fail_with_error(error);
}

static void write_file(const char *name, const GString *content)
{
    GError *error = NULL;
    if (!kit_shell_write_file(name, content, &reply, &error) || !check_reply("cat", &error))
        fail_with_error(error);
}

static void prepare_shell(void)
{
    GError *error = NULL;
    if (!kit_shell_evaluate("for name in sccReset sccMerge sccBoot sccDump sccWrite; do\n"
                            "    command -v $name >/dev/null || printf ', %s' $name\n"
                            "done",
                            &reply, &error))
        fail_with_error(error);
    if (*reply.log != '\0') {
        set_error(&error, "a board needs sccKit 1.4 in PATH, which lacks%s",
                  make_printable(reply.log + 1, strlen(reply.log + 1)));
        fail_with_error(error);
    }
    if (!kit_shell_enter_directory(&reply, &error) || !check_reply("mkdir", &error))
        fail_with_error(error);
}

/* Returns false, and prints the command for it, if the cores could not be put in reset. */
static bool halt_cores(void)
{
    g_autofree char *command = flash_format_halt_command(current_launch);
    g_autoptr(GError) error = NULL;
    if (!may_be_running || try_command(command, &error))
        return true;
    const char *host = current_launch->options->remote_host;
    g_autofree char *quoted_host = g_shell_quote(host ?: "");
    g_autofree char *prefix = host != NULL ? g_strdup_printf("ssh %s ", quoted_host) : g_strdup("");
    console_print_notice("the cores may still be running (%s); reset them with: %s%s",
                         error->message, prefix, command);
    return false;
}

static int stop_board(int status G_GNUC_UNUSED)
{
    bool is_halted = halt_cores();
    may_be_running = false;
    kit_shell_stop();
    return is_halted ? 0 : STATUS_LAUNCHER;
}

static void stop_after_failure(void)
{
    stop_board(STATUS_LAUNCHER);
}

static void start_board(const struct launch *launch)
{
    current_launch = launch;
    kit_shell_start(launch->options->remote_host);
    (void)at_quick_exit(stop_after_failure);
    prepare_shell();
    flash_write_files(launch, write_file);

    g_autofree char *script = flash_format_commands(launch);
    g_auto(GStrv) commands = g_strsplit(script, "\n", -1);
    for (char **command = commands; *command != NULL; command++) {
        if (interrupt_get_signal() != 0)
            fail("interrupted while flashing");
        may_be_running = command[1] == NULL;
        run_command("%s", *command);
    }
}

static bool advance_board(bool is_busy)
{
    wall_clock_back_off(is_busy, MAX_POLL_INTERVAL_SECONDS);
    return true;
}

/* sccDump starts at a whole line, and reads numbers as decimal if it can. Its parser skips what
 * follows -d and its values, so -f comes first. */
static void read_dram(struct dram_address address, char *buffer, size_t bytes)
{
    while (bytes > 0) {
        size_t leading_bytes = address.offset % CREEK_LINE_BYTES;
        size_t part_bytes = MIN(bytes, DUMP_MAX_BYTES - leading_bytes);
        run_command("sccDump -f " KIT_SHELL_DATA_FILE " -d 0x%02x 0x%" PRIx64 " 0x%zx",
                    board_get_controller_route(address.controller), address.offset - leading_bytes,
                    leading_bytes + part_bytes);
        const void *data = g_bytes_get_region(reply.data, 1, leading_bytes, part_bytes);
        if (data == NULL)
            fail("sccDump wrote %zu of the %zu bytes requested", g_bytes_get_size(reply.data),
                 leading_bytes + part_bytes);
        memcpy(buffer, data, part_bytes);
        address.offset += part_bytes;
        buffer += part_bytes;
        bytes -= part_bytes;
    }
}

static void read_channel(size_t offset, void *buffer, size_t bytes)
{
    read_dram(board_get_channel_address(current_launch->options->board_gb, offset), buffer, bytes);
}

static void write_channel(size_t offset, const uint64_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++, offset += sizeof(struct creek_host_word)) {
        struct dram_address address =
            board_get_channel_address(current_launch->options->board_gb, offset);
        run_command("sccWrite -d 0x%02x 0x%" PRIx64 " 0x%" PRIx64,
                    board_get_controller_route(address.controller), address.offset, words[i]);
    }
}

static void read_private(int ue, uint32_t address, void *buffer, size_t bytes)
{
    int core = current_launch->block.core_of_ue[ue];
    read_dram(board_get_private_address(current_launch->options->board_gb, core, address), buffer,
              bytes);
}

static void send_nmi(uint64_t ues)
{
    for (; ues != 0; ues &= ues - 1) {
        int core = current_launch->block.core_of_ue[__builtin_ctzll(ues)];
        run_command("sccWrite -c 0x%02x 0x%x 0x%x", board_get_tile_route(core),
                    board_get_glcfg_offset(core), BOARD_GLCFG_WITH_LINT1);
    }
}

const struct machine board_machine = {
    .grace_seconds = 2,
    .start = start_board,
    .advance = advance_board,
    .get_seconds = wall_clock_get_seconds,
    .read_channel = read_channel,
    .write_channel = write_channel,
    .read_private = read_private,
    .send_nmi = send_nmi,
    .stop = stop_board,
};
