/* A POSIX shell on the management PC, which runs sccKit's commands in a temporary directory. It is
 * a child process, or the far end of one ssh connection. It removes the directory when its input
 * ends, whatever ended rccerun or the connection.
 *
 * Each function returns false with `error` if the shell is lost, or if it does not reply within a
 * few seconds of an interrupt. */
#ifndef TOOLS_RCCERUN_KIT_SHELL_H
#define TOOLS_RCCERUN_KIT_SHELL_H

#include <glib.h>

/* A command may write binary data to this file. */
#define KIT_SHELL_DATA_FILE "data"

struct kit_reply {
    int status;
    char *log;    /* stdout and stderr */
    GBytes *data; /* the content of KIT_SHELL_DATA_FILE */
};

void kit_reply_clear(struct kit_reply *reply);

/* `host` is ssh's destination, or NULL for this computer. */
void kit_shell_start(const char *host);
void kit_shell_stop(void);

/* Runs `script` in the shell itself. */
bool kit_shell_evaluate(const char *script, struct kit_reply *reply, GError **error);

/* Creates the temporary directory and makes it the working directory. */
bool kit_shell_enter_directory(struct kit_reply *reply, GError **error);

/* Writes `content`, which must be text that ends in a newline, to the file `name`. */
bool kit_shell_write_file(const char *name, const GString *content, struct kit_reply *reply,
                          GError **error);

/* Runs `command` as a job, which the next call or the end of the shell terminates. */
bool kit_shell_run(const char *command, struct kit_reply *reply, GError **error);

#endif
