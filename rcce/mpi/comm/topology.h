#ifndef RCCE_MPI_TOPOLOGY_H
#define RCCE_MPI_TOPOLOGY_H

#include "rcce/mpi/comm/comm.h"

struct int_array {
    int count;
    const int *values;
};

#define TOPOLOGY_ARRAYS 4

struct topology {
    int kind;
    bool is_weighted;
    union {
        struct int_array arrays[TOPOLOGY_ARRAYS];
        struct {
            /* The alternatives belong to MPI_CART, MPI_GRAPH and MPI_DIST_GRAPH. */
            union {
                struct int_array dims, index, source_weights;
            };
            union {
                struct int_array periods, edges, destination_weights;
            };
            /* This member's neighbours, in the collectives' order; some may be MPI_PROC_NULL. */
            struct int_array sources, destinations;
        };
    };
};

/* Returns a copy of `topology` and its arrays in one allocation. */
struct topology *creek_mpi_copy_topology(const struct topology *topology);

/* Collective. Creates the communicator of `color` in which this member has rank `node`, or none
 * if that is MPI_UNDEFINED, with a copy of `topology`. */
int creek_mpi_create_topology(struct comm *comm, int color, int node,
                              const struct topology *topology, MPI_Comm *newcomm);

#define ENTER_TOPOLOGY(comm, object, handle, expected_kind)                                        \
    ENTER_COMM(comm, handle);                                                                      \
    const struct topology *const object = (comm)->topology;                                        \
    REQUIRE((object) != NULL && (object)->kind == (expected_kind), MPI_ERR_TOPOLOGY,               \
            "the communicator has no %s topology", #expected_kind)

/* Copies `source`, or its first `capacity` values, to the program's `array`. */
int creek_mpi_return_array(int array[], int capacity, struct int_array source);

#endif
