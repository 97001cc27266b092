#include "tools/rccerun/debugger.h"

#include "tools/rccerun/failure.h"
#include "tools/rccerun/interrupt.h"
#include "tools/rccerun/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static struct process gdb = {.interactive = true};
static int connection;
static bool has_script;
static int program_count;

/* The socket's name is removed at once; gdb connects through an inherited descriptor. */
static int listen_on_unlinked_socket(int *socket_file)
{
    GError *error = NULL;
    g_autofree char *directory = g_dir_make_tmp("rccerun-XXXXXX", &error);
    if (directory == NULL)
        fail("cannot make a socket for gdb: %s", error->message);
    int parent = open(directory, O_PATH | O_CLOEXEC);
    g_autofree char *short_directory = get_descriptor_path(parent);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_snprintf(address.sun_path, sizeof address.sun_path, "%s/gdb", short_directory);

    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool listening = listener >= 0 &&
                     bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
                     listen(listener, 1) == 0 &&
                     (*socket_file = open(address.sun_path, O_PATH | O_CLOEXEC)) >= 0;
    int cause = errno;
    unlink(address.sun_path);
    close(parent);
    rmdir(directory);
    if (!listening)
        fail("cannot make a socket for gdb: %s", g_strerror(cause));
    return listener;
}

static void accept_connection(int listener)
{
    enum { POLL_MILLISECONDS = 100 };
    struct pollfd request = {.fd = listener, .events = POLLIN};
    while (poll(&request, 1, POLL_MILLISECONDS) <= 0)
        if (!process_is_running(&gdb) || interrupt_get_signal() != 0)
            fail("gdb did not connect");
    connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (connection < 0)
        fail("gdb did not connect: %s", g_strerror(errno));
}

/* The model shows each program as a process, which gdb makes an inferior. */
static void add_inferiors(GStrvBuilder *command, const struct launch *launch)
{
    g_strv_builder_add_many(command, "-ex", "set schedule-multiple on", NULL);
    for (int i = 1; i < launch->program_count; i++) {
        g_autofree char *path = g_shell_quote(launch->programs[i].command[0]);
        g_autofree char *add = g_strconcat("add-inferior -exec ", path, NULL);
        g_strv_builder_add_many(command, "-ex", add, NULL);
    }
}

int debugger_start(const struct launch *launch)
{
    const struct options *options = launch->options;
    if (launch->program_count > 1 && options->machine == CREEK_MACHINE_QEMU)
        fail("QEMU cannot show gdb %d different programs; add -machine model",
             launch->program_count);
    int socket_file = -1;
    int listener = listen_on_unlinked_socket(&socket_file);
    g_autofree char *socket_path = get_descriptor_path(socket_file);
    g_autofree char *connect = g_strconcat("target remote ", socket_path, NULL);
    g_autofree char *symbols = g_strconcat("--se=", launch->programs[0].command[0], NULL);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, "gdb", "-quiet", symbols, "-ex", "set remotetimeout 60", NULL);
    add_inferiors(command, launch);
    g_strv_builder_add_many(command, "-ex", connect, "-ex", "tbreak main", "-ex", "continue", NULL);
    if (options->gdb_script != NULL)
        g_strv_builder_add_many(command, "-batch", "-x", options->gdb_script, NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(command);
    process_start(&gdb, (const char *const *)arguments, &socket_file, 1);
    accept_connection(listener);
    program_count = launch->program_count;
    has_script = options->gdb_script != NULL;
    close(listener);
    close(socket_file);

    /* At gdb's prompt, Ctrl-C stops the cores; it does not end the run. */
    if (options->gdb_script == NULL)
        (void)signal(SIGINT, SIG_IGN);
    return connection;
}

bool debugger_running(void)
{
    return process_is_running(&gdb);
}

void debugger_interrupt(void)
{
    if (process_is_running(&gdb))
        kill(gdb.id, SIGINT);
}

/* A script that resumes the cores is interrupted again. SIGINT would abort a command that gdb is
 * executing, so the interval leaves time for those. */
void debugger_stop_cores(bool (*advance)(bool is_busy))
{
    enum { MAX_INTERRUPTS = 3, INTERVAL_MICROSECONDS = 5 * G_USEC_PER_SEC };
    if (interrupt_get_signal() != SIGALRM || !has_script)
        return;
    for (int count = 0; count < MAX_INTERRUPTS; count++) {
        debugger_interrupt();
        gint64 deadline = g_get_monotonic_time() + INTERVAL_MICROSECONDS;
        while (g_get_monotonic_time() < deadline)
            if (!advance(false))
                return;
    }
}

/* A packet's checksum is the sum of the bytes between $ and #. The + acknowledges gdb's packet. */
static void send_packet(const char *payload)
{
    unsigned checksum = 0;
    for (const char *character = payload; *character != '\0'; character++)
        checksum += (uint8_t)*character;
    dprintf(connection, "+$%s#%02x", payload, checksum % 256);
}

/* With several inferiors gdb stays connected after one has exited. Reports one more exit each time
 * it resumes them, and refuses to read their state, until gdb disconnects. */
static void report_inferior_exits(int status)
{
    char input[BUFSIZ] = "$vCont;";
    int exit_count = 0;
    for (ssize_t bytes = (ssize_t)strlen(input); bytes > 0;
         bytes = read(connection, input, sizeof input - 1)) {
        input[bytes] = '\0';
        const char *packet = strchr(input, '$');
        if (packet != NULL && g_str_has_prefix(packet, "$vCont;")) {
            g_autofree char *reply =
                g_strdup_printf("W%02x;process:%x", (uint8_t)status, ++exit_count);
            send_packet(reply);
        } else if (packet != NULL) {
            send_packet(packet[1] == 'q' ? "" : strchr("gGmM", packet[1]) ? "E01" : "OK");
        }
    }
}

int debugger_finish(int status)
{
    g_autofree char *reply = g_strdup_printf("W%02x", (uint8_t)status);
    if (program_count > 1)
        report_inferior_exits(status);
    else
        send_packet(reply);
    shutdown(connection, SHUT_WR);
    /* gdb 13 crashes on SIGTERM within a script. A script ends by itself once the program has. */
    if (interrupt_get_signal() != 0 && !has_script)
        process_terminate(&gdb, SIGTERM);
    process_wait_for_exit(&gdb);
    return gdb.wait_status == 0 ? 0 : STATUS_LAUNCHER;
}
