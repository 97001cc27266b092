/* UE 0 prints its arguments and environment as they arrive; every UE prints where it runs. */
#include <RCCE.h>
#include <stdio.h>

extern char **environ;

int main(int argc, char **argv)
{
    char **raw = argv;
    char *arguments[64] = {0};
    for (int i = 0; i < argc && i < 63; i++)
        arguments[i] = raw[i];
    RCCE_init(&argc, &argv);
    if (RCCE_ue() == 0) {
        for (char **argument = arguments + 1; *argument != NULL; argument++)
            printf("<%s>", *argument);
        printf("\n");
        for (char **variable = environ; *variable != NULL; variable++)
            printf("{%s}\n", *variable);
    }
    printf("UE %d\n", RCCE_ue());
    return RCCE_finalize();
}
