/* The shell reads its script from the socket. With M a random marker and N a sequence number, each
 * reply is:
 *
 *   M begin N, a newline, the log, M status STATUS, a newline, the data, M end N, a newline
 *
 * Anything before the first marker, such as the output of a login script, is ignored. */
#include "tools/rccerun/kit_shell.h"

#include "tools/rccerun/failure.h"
#include "tools/rccerun/interrupt.h"
#include "tools/rccerun/process.h"
#include "tools/rccerun/wall_clock.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16, POLL_MILLISECONDS = 200 };
static constexpr double INTERRUPTED_TIMEOUT_SECONDS = 5;

/* A command runs in the background, so that the shell still notices the end of its input. */
static const char PRELUDE[] =
    "job= directory=\n"
    "cancel_job() { [ -z \"$job\" ] || { kill \"$job\"; wait \"$job\"; } 2>/dev/null; job=; }\n"
    "trap 'cancel_job; [ -z \"$directory\" ] || { cd / && rm -rf \"$directory\"; }' EXIT\n"
    "trap exit HUP INT PIPE TERM\n"
    "send_reply() {\n"
    "    echo \"$marker status $1\"\n"
    "    if [ -n \"$directory\" ] && [ -s " KIT_SHELL_DATA_FILE " ]; then\n"
    "        cat " KIT_SHELL_DATA_FILE "; : >" KIT_SHELL_DATA_FILE "\n"
    "    fi\n"
    "    echo \"$marker end $sequence\"\n"
    "}\n"
    "start_job() {\n"
    "    (trap 'kill $!; exit' TERM; \"$@\" </dev/null 2>&1 & wait $!; send_reply $?) &\n"
    "    job=$!\n"
    "}\n";

static struct process shell;
static int connection = -1;
static char *marker;
static unsigned sequence;

void kit_reply_clear(struct kit_reply *reply)
{
    g_clear_pointer(&reply->log, g_free);
    g_clear_pointer(&reply->data, g_bytes_unref);
}

void kit_shell_start(const char *host)
{
    int sockets[2];
    create_socket_pair(sockets);
    connection = sockets[0];
    marker = g_uuid_string_random();
    /* ssh needs the terminal for its prompts. When it is killed, the remote shell's input ends. */
    shell = (struct process){.is_detached = host == NULL, .stdio_socket = sockets[1]};
    const char *const local[] = {"/bin/sh", NULL};
    const char *const remote[] = {"ssh", "-T", "-o", "ServerAliveInterval=15",
                                  "--",  host, "sh", NULL};
    process_start(&shell, host != NULL ? remote : local, NULL, 0);
    close(sockets[1]);
}

/* Waits for `events` on the connection. `deadline` starts to run at an interrupt. */
static bool wait_for_connection(short events, double *deadline, GError **error)
{
    struct pollfd descriptor = {.fd = connection, .events = events};
    while (poll(&descriptor, 1, POLL_MILLISECONDS) <= 0) {
        double now = wall_clock_get_seconds();
        if (interrupt_get_signal() != 0)
            *deadline = MIN(*deadline, now + INTERRUPTED_TIMEOUT_SECONDS);
        if (now >= *deadline)
            return set_error(error, "no reply for %g s", INTERRUPTED_TIMEOUT_SECONDS);
    }
    return true;
}

static bool report_lost_shell(GError **error)
{
    close(connection);
    connection = -1;
    process_wait_for_exit(&shell);
    g_autofree char *log = process_take_log(&shell);
    g_autofree char *description = process_describe_end(&shell, log);
    return set_error(error, "%s", description);
}

static bool send_text(const char *text, size_t bytes, GError **error)
{
    if (connection < 0)
        return set_error(error, "the connection is closed");
    for (double deadline = INFINITY; bytes > 0;) {
        if (!wait_for_connection(POLLOUT, &deadline, error)) {
            shutdown(connection, SHUT_WR); /* the script cannot continue in mid-command */
            return false;
        }
        ssize_t sent = send(connection, text, bytes, MSG_DONTWAIT);
        if (sent < 0 && errno != EAGAIN && errno != EINTR)
            return report_lost_shell(error);
        text += MAX(sent, 0);
        bytes -= (size_t)MAX(sent, 0);
    }
    return true;
}

static bool receive_until(GString *text, const char *suffix, GError **error)
{
    size_t suffix_bytes = strlen(suffix);
    for (double deadline = INFINITY;
         text->len < suffix_bytes ||
         memcmp(text->str + text->len - suffix_bytes, suffix, suffix_bytes) != 0;) {
        if (!wait_for_connection(POLLIN, &deadline, error))
            return false;
        char buffer[READ_BYTES];
        ssize_t bytes = recv(connection, buffer, sizeof buffer, MSG_DONTWAIT);
        if (bytes == 0 || (bytes < 0 && errno != EAGAIN && errno != EINTR))
            return report_lost_shell(error);
        g_string_append_len(text, buffer, MAX(bytes, 0));
    }
    g_string_truncate(text, text->len - suffix_bytes);
    return true;
}

/* Sends `script`, which must lead to a call of send_reply, and parses that reply. */
static bool exchange_script(const char *script, struct kit_reply *reply, GError **error)
{
    kit_reply_clear(reply);
    sequence++;
    g_autofree char *begin = g_strdup_printf("%s begin %u\n", marker, sequence);
    g_autofree char *middle = g_strdup_printf("%s status ", marker);
    g_autofree char *end = g_strdup_printf("%s end %u\n", marker, sequence);
    g_autofree char *request = g_strdup_printf(
        "%scancel_job; marker=%s sequence=%u; echo \"$marker begin $sequence\"\n%s\n",
        sequence == 1 ? PRELUDE : "", marker, sequence, script);
    g_autoptr(GString) text = g_string_new(NULL);
    if (!send_text(request, strlen(request), error) || !receive_until(text, end, error))
        return false;

    const char *text_end = text->str + text->len;
    const char *log = memmem(text->str, text->len, begin, strlen(begin));
    const char *log_end =
        log != NULL ? memmem(log, (size_t)(text_end - log), middle, strlen(middle)) : NULL;
    const char *newline = log_end != NULL ? strchr(log_end, '\n') : NULL;
    if (newline == NULL)
        return set_error(error, "the shell's reply is malformed");
    log += strlen(begin);
    reply->status = (int)strtol(log_end + strlen(middle), NULL, 10);
    reply->log = g_strndup(log, (size_t)(log_end - log));
    reply->data = g_bytes_new(newline + 1, (size_t)(text_end - newline - 1));
    return true;
}

bool kit_shell_evaluate(const char *script, struct kit_reply *reply, GError **error)
{
    g_autofree char *group = g_strdup_printf("{ %s\n} </dev/null 2>&1; send_reply $?", script);
    return exchange_script(group, reply, error);
}

bool kit_shell_enter_directory(struct kit_reply *reply, GError **error)
{
    return kit_shell_evaluate("path=${TMPDIR:-/tmp}/rccerun-$marker\n"
                              "mkdir -m 700 -- \"$path\" && cd -- \"$path\" && directory=$PWD",
                              reply, error);
}

bool kit_shell_write_file(const char *name, const GString *content, struct kit_reply *reply,
                          GError **error)
{
    g_autofree char *script =
        g_strdup_printf("cat >%s <<'%s'\n%s%s", name, marker, content->str, marker);
    return kit_shell_evaluate(script, reply, error);
}

bool kit_shell_run(const char *command, struct kit_reply *reply, GError **error)
{
    static const char reap_job[] = "wait; job=\n";
    g_autofree char *script = g_strconcat("start_job ", command, NULL);
    return exchange_script(script, reply, error) && send_text(reap_job, strlen(reap_job), error);
}

void kit_shell_stop(void)
{
    if (connection < 0)
        return;
    shutdown(connection, SHUT_WR);
    process_wait_for_exit(&shell);
    close(connection);
    connection = -1;
}
