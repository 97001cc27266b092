#include "tests/model/sccKit/kit.h"

#include <err.h>
#include <glib.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t start_process(char **command)
{
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execvp(command[0], command);
        warn("%s", command[0]);
        _exit(127);
    }
    if (child < 0)
        err(1, "cannot start %s", command[0]);
    return child;
}

static int wait_for_exit(pid_t child)
{
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static pid_t power_on(char **options)
{
    struct sockaddr_un address = board_get_address();
    int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, sizeof address) ||
        listen(listener, SOMAXCONN))
        err(1, "%s", address.sun_path);
    g_autofree char *number = g_strdup_printf("%d", listener);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "sccmodel", "-control", number, NULL);
    g_strv_builder_addv(builder, (const char **)options);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    pid_t model = start_process(command);
    close(listener);
    return model;
}

static char directory[] = "/tmp/board-XXXXXX";

static void remove_socket(void)
{
    unlink(board_get_address().sun_path);
    rmdir(directory);
}

int main(int argc, char **argv)
{
    int separator_index = 1;
    while (separator_index < argc && strcmp(argv[separator_index], "--") != 0)
        separator_index++;
    if (separator_index + 1 >= argc)
        errx(2, "usage: with-board [OPTION]... -- COMMAND [ARGUMENT]...");
    argv[separator_index] = NULL;

    if (!mkdtemp(directory))
        err(1, "%s", directory);
    g_autofree char *socket_path = g_build_filename(directory, "socket", NULL);
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *kit = g_path_get_dirname(self);
    g_autofree char *path = g_strdup_printf("%s:%s/../../../bin:%s", kit, kit, getenv("PATH"));
    setenv(BOARD_VARIABLE, socket_path, true);
    setenv("PATH", path, true);
    atexit(remove_socket);

    pid_t model = power_on(argv + 1);
    g_autofree char *clocks = g_strdup_printf("%u", board_read_register(0, GCBCFG));
    setenv(CLOCKS_VARIABLE, clocks, true);
    board_disconnect();
    int status = wait_for_exit(start_process(argv + separator_index + 1));
    board_send_request((struct scc_request){.command = SCC_FINISH}, NULL);
    int model_status = wait_for_exit(model);
    return status ? status : model_status;
}
