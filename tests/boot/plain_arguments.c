#include "arch/machine.h"
#include "libc_glue/arguments.h"
#include "tests/check.h"

#include <string.h>

__attribute__((constructor)) static void select_plain_arguments(void)
{
    creek_use_plain_arguments();
}

int main(int argc, char **argv, char **envp)
{
    CHECK(argc == 2 && strstr(argv[0], "plain_arguments") && strcmp(argv[1], "only") == 0 &&
          !argv[2]);
    CHECK_EQUAL(creek_launch_arguments.count, 4 + creek_boot.ue_count);
    CHECK(strcmp(envp[0], "A=b") == 0 && !envp[1]);
    return 0;
}
