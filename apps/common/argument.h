/* The one optional number that an example takes. */
#ifndef APPS_COMMON_ARGUMENT_H
#define APPS_COMMON_ARGUMENT_H

#include <RCCE.h>

struct argument {
    const char *program, *name;
    long minimum, maximum, default_value;
};

/* Call after RCCE_init. Anything but a number in range ends the run. */
static inline long read_argument(int argc, char **argv, struct argument argument)
{
    if (argc < 2)
        return argument.default_value;
    char *end;
    long long value = strtoll(argv[1], &end, 10);
    if (argc == 2 && end != argv[1] && *end == '\0' && value >= argument.minimum &&
        value <= argument.maximum)
        return (long)value;
    if (RCCE_ue() == 0)
        fprintf(stderr, "usage: %s [%s], where %s is %ld to %ld\n", argument.program, argument.name,
                argument.name, argument.minimum, argument.maximum);
    RCCE_finalize();
    exit(2);
}

#endif
