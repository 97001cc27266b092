/* What the calls that create communicators share. Every member announces its context for the new
 * communicator, and the leaders of two groups exchange what their members announced. */
#ifndef RCCE_MPI_CREATE_H
#define RCCE_MPI_CREATE_H

#include "rcce/mpi/coll/collective.h"
#include "rcce/mpi/comm/comm.h"

#define FAIL_TOO_MANY_COMMS() FAIL(MPI_ERR_OTHER, "a rank already has %d communicators", MAX_COMMS)

/* Collective over the local group of `comm`. Rank `leader` sends `local` and receives `remote` over
 * `bridge` and `route`, which only it needs, and then broadcasts `remote`. */
void creek_mpi_exchange_tables(const struct comm *comm, int leader, struct comm *bridge,
                               struct route route, const void *local, void *remote, size_t bytes);

/* The contexts that the members of a duplicate announced, by rank. */
struct context_tables {
    uint32_t local[CREEK_MAX_CORES], remote[CREEK_MAX_CORES];
};

/* Gives `created` the groups of `parent`. Returns false if a member announced NO_CONTEXT. */
bool creek_mpi_copy_groups(struct comm *created, const struct comm *parent,
                           const struct context_tables *tables);

/* Gives `created` the topology and attributes of `parent`. */
int creek_mpi_copy_properties(struct comm *created, const struct comm *parent);

#endif
