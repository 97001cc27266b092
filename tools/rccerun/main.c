/* rccerun: runs an image on QEMU, the chip model or a board. See docs/running.md. */
#include "tools/rccerun/console.h"
#include "tools/rccerun/files.h"
#include "tools/rccerun/flash.h"
#include "tools/rccerun/interrupt.h"
#include "tools/rccerun/mpiexec.h"
#include "tools/rccerun/run.h"
#include "tools/rccerun/sandbox.h"
#include "tools/rccerun/trace.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

static void prepare_process(void)
{
    /* If a standard descriptor were closed, the next file opened would get its number. */
    int spare = 0;
    while ((spare = open("/dev/null", O_RDONLY)) >= 0 && spare <= STDERR_FILENO)
        continue;
    close(spare);

    /* write reports the first two as errors. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    (void)signal(SIGCHLD, SIG_DFL);

    /* All cores' files are open in this one process. */
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = MAX(files.rlim_cur, MIN(files.rlim_max, 2 * CREEK_MAX_CORES * FILES_PER_CORE));
    setrlimit(RLIMIT_NOFILE, &files);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    static const struct machine *const machines[] = {[CREEK_MACHINE_QEMU] = &qemu_machine,
                                                     [CREEK_MACHINE_MODEL] = &model_machine,
                                                     [CREEK_MACHINE_SCC] = &board_machine};
    static struct options options;
    static struct launch launch;

    prepare_process();
    options_parse(&options, mpiexec_is_invoked(argv[0]) ? mpiexec_translate(argv + 1) : argv + 1);
    launch_prepare(&launch, &options);
    if (options.emit_directory != NULL) {
        flash_emit(&launch, options.emit_directory);
        return 0;
    }

    if (options.trace_path != NULL)
        trace_prepare(&launch);
    sandbox_configure(options.working_directory, options.allowed);
    files_set_input(options.gdb ? -1 : STDIN_FILENO);
    console_configure(options.tag);
    interrupt_arm(options.timeout_seconds);
    return run_job(&launch, machines[options.machine]);
}
