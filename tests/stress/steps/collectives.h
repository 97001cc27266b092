/* Collectives. All cores take each step, in disjoint communicators, some of which skip it. */
#ifndef TESTS_STRESS_STEPS_COLLECTIVES_H
#define TESTS_STRESS_STEPS_COLLECTIVES_H

#include "tests/stress/steps/schedule.h"

#define ALL_RANKS (-1) /* as a root */

enum element_type { INTS, LONGS, FLOATS, DOUBLES, ELEMENT_TYPES };
enum reduction_op { SUM, MINIMUM, MAXIMUM, PRODUCT, OPERATIONS };

struct communicator {
    const struct collective_operations *collective_ops;
    int size, rank, color;
    RCCE_COMM comm; /* every interface lists the members here */
    int handle;
};

struct reduction {
    enum element_type type;
    enum reduction_op operation;
    int count;
    int root;
    int *receive_counts; /* by rank for a reduce-scatter, or NULL */
    bool prefix;         /* over the ranks up to the caller's */
};

/* Blocks lie `stride` bytes apart, by rank. */
struct blocks {
    int root;
    int stride;
    bool is_regular;      /* all are `stride` long */
    int sent[RCCE_MAXNP]; /* in a gather, the same for all ranks */
    int received[RCCE_MAXNP];
};

/* An interface's collectives. `variant` selects one of equivalent calls, the same on all ranks. */
struct collective_operations {
    bool has_extensions; /* prefix reductions and v variants */
    void (*run_split)(struct communicator *communicator, int *colors, int key);
    void (*run_barrier)(struct communicator *communicator, int variant);
    void (*run_broadcast)(struct communicator *communicator, char *data, size_t bytes, int root,
                          int variant);
    void (*run_reduce)(struct communicator *communicator, char *in, char *out,
                       const struct reduction *reduction);
    void (*run_gather)(struct communicator *communicator, char *in, char *out,
                       struct blocks *blocks);
    void (*run_scatter)(struct communicator *communicator, char *in, char *out,
                        struct blocks *blocks);
};

void add_world_communicator(const struct communicator *world);

extern const struct step collective_steps[];

#endif
