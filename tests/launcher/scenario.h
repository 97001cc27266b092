/* A test program that holds several scenarios and runs the one that its first argument names. */
#ifndef TESTS_LAUNCHER_SCENARIO_H
#define TESTS_LAUNCHER_SCENARIO_H

#include "tests/check.h"

#include <RCCE.h>
#include <string.h>

static int ue;
static int number; /* the second argument, or 0 */

struct scenario {
    const char *name;
    void (*run)(void);
};

static inline int run_scenario(int argc, char **argv, const struct scenario *scenarios,
                               size_t count)
{
    RCCE_init(&argc, &argv);
    CHECK(argc >= 2);
    size_t i = 0;
    while (strcmp(scenarios[i].name, argv[1]) != 0)
        CHECK(++i < count);
    ue = RCCE_ue();
    number = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
    scenarios[i].run();
    return 0;
}

#endif
