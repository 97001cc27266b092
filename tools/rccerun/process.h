/* Child processes. Unless detached, each is killed when rccerun ends, for any reason. */
#ifndef TOOLS_RCCERUN_PROCESS_H
#define TOOLS_RCCERUN_PROCESS_H

#include <glib.h>

struct process {
    /* Set by the caller. */
    bool interactive; /* shares the terminal and Ctrl-C; otherwise its output is logged */
    bool is_detached; /* has its own session, and is left to exit at the end of its input */
    int stdio_socket; /* if not 0, its stdin and stdout, and only stderr is logged */

    const char *name;
    GPid id; /* 0 once it has ended */
    int wait_status;
    int log;
    gint64 log_offset;
};

/* The child inherits the listed descriptors under the same numbers. */
void process_start(struct process *process, const char *const *arguments, const int *descriptors,
                   size_t descriptor_count);
bool process_is_running(struct process *process);

/* Kills the process if it does not end within a second of an interrupt. */
void process_wait_for_exit(struct process *process);
void process_terminate(struct process *process, int signal_number);

/* Returns what `process` has printed since the last call. */
char *process_take_log(struct process *process);

/* Returns how `process` ended, with the last line of `log`. */
char *process_describe_end(const struct process *process, char *log);

/* Waits for `process` to end, and fails with that description. */
[[noreturn]] void process_fail(struct process *process);

void create_socket_pair(int sockets[2]);

/* Returns a file with `content` that has no name, and so cannot be left behind. */
int create_anonymous_file(const void *content, size_t bytes);

/* Under this name, rccerun and a child that inherits the descriptor can open the file again. */
char *get_descriptor_path(int descriptor);

#endif
