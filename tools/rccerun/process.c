#include "tools/rccerun/process.h"

#include "tools/rccerun/failure.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t launcher_id;

static void prepare_child(gpointer data)
{
    const struct process *process = data;
    sigset_t blocked;
    sigemptyset(&blocked);
    if (process->is_detached) {
        setsid();
    } else {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != launcher_id)
            _exit(STATUS_LAUNCHER);
    }
    /* The child stays in rccerun's process group, so that Ctrl-Z stops it. But rccerun handles the
     * signals that end a run, and still needs the child afterwards, to read the trace. */
    if (!process->interactive && !process->is_detached) {
        sigaddset(&blocked, SIGINT);
        sigaddset(&blocked, SIGTERM);
        sigaddset(&blocked, SIGHUP);
    }
    sigprocmask(SIG_SETMASK, &blocked, NULL);
}

void process_start(struct process *process, const char *const *arguments, const int *descriptors,
                   size_t descriptor_count)
{
    launcher_id = getpid();
    g_autofree char *name = g_path_get_basename(arguments[0]);
    process->name = g_intern_string(name);
    process->log = process->interactive ? -1 : create_anonymous_file(NULL, 0);
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD;
    if (process->interactive)
        flags |= G_SPAWN_CHILD_INHERITS_STDIN;
    int input = process->stdio_socket > 0 ? process->stdio_socket : -1;
    int output = process->stdio_socket > 0 ? process->stdio_socket : process->log;
    GError *error = NULL;
    if (!g_spawn_async_with_pipes_and_fds(NULL, arguments, NULL, flags, prepare_child, process,
                                          input, output, process->log, descriptors, descriptors,
                                          descriptor_count, &process->id, NULL, NULL, NULL, &error))
        fail("cannot start %s: %s", process->name,
             error->code == G_SPAWN_ERROR_NOENT ? "it is not installed" : error->message);
}

bool process_is_running(struct process *process)
{
    if (process->id != 0 && waitpid(process->id, &process->wait_status, WNOHANG) != 0)
        process->id = 0;
    return process->id != 0;
}

void process_wait_for_exit(struct process *process)
{
    for (int interruptions = 0; process->id != 0; interruptions++) {
        if (interruptions > 1)
            kill(process->id, SIGKILL);
        if (waitpid(process->id, &process->wait_status, 0) > 0 || errno != EINTR)
            process->id = 0;
    }
}

void process_terminate(struct process *process, int signal_number)
{
    if (process_is_running(process))
        kill(process->id, signal_number);
    process_wait_for_exit(process);
}

char *process_take_log(struct process *process)
{
    GString *text = g_string_new(NULL);
    char chunk[BUFSIZ];
    for (ssize_t bytes; (bytes = pread(process->log, chunk, sizeof chunk, process->log_offset)) > 0;
         process->log_offset += bytes)
        g_string_append_len(text, chunk, bytes);
    return g_string_free(text, FALSE);
}

char *process_describe_end(const struct process *process, char *log)
{
    const char *newline = strrchr(g_strchomp(log), '\n');
    const char *last_line = newline != NULL ? newline + 1 : log;
    g_autofree char *message = make_printable(last_line, strlen(last_line));
    const char *separator = *message != '\0' ? ": " : "";
    if (WIFSIGNALED(process->wait_status))
        return g_strdup_printf("%s died (%s)%s%s", process->name,
                               g_strsignal(WTERMSIG(process->wait_status)), separator, message);
    return g_strdup_printf("%s ended with status %d%s%s", process->name,
                           WEXITSTATUS(process->wait_status), separator, message);
}

void process_fail(struct process *process)
{
    process_wait_for_exit(process);
    fail("%s", process_describe_end(process, process_take_log(process)));
}

void create_socket_pair(int sockets[2])
{
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        fail("cannot create a socket pair: %s", g_strerror(errno));
}

int create_anonymous_file(const void *content, size_t bytes)
{
    int descriptor = memfd_create("rccerun", MFD_CLOEXEC);
    if (descriptor < 0 || (bytes > 0 && write(descriptor, content, bytes) != (ssize_t)bytes))
        fail("cannot create a file in memory: %s", g_strerror(errno));
    return descriptor;
}

char *get_descriptor_path(int descriptor)
{
    return g_strdup_printf("/proc/self/fd/%d", descriptor);
}
