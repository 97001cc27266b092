/* Communicators. Each member selects its own context for one, and senders address it by that, so
 * the members need not agree on a number. */
#ifndef RCCE_MPI_COMM_H
#define RCCE_MPI_COMM_H

#include "rcce/coll/coll.h"
#include "rcce/mpi/comm/group.h"

/* A context, from its low bits up: 4 bits for a packet's kind, a context offset, the handle's
 * index, and a serial number that keeps a message left over on a freed communicator from its
 * successor. */
#define CONTEXT_KIND_MASK    0xFu
#define CONTEXT_INDEX_SHIFT  6
#define CONTEXT_SERIAL_SHIFT 20
#define MAX_COMMS            (1 << (CONTEXT_SERIAL_SHIFT - CONTEXT_INDEX_SHIFT))

/* The context of a communicator beyond MAX_COMMS. Otherwise only MPI_COMM_WORLD has it. */
#define NO_CONTEXT 0u

/* Traffic that must not match the program's receives, or each other's. */
enum context_offset {
    USER_CONTEXT_OFFSET = 0x00,
    COLLECTIVE_CONTEXT_OFFSET = 0x10,
    LEADER_CONTEXT_OFFSET = 0x20
};

/* The destination of a message to one rank. */
struct target {
    struct peer *peer;
    uint32_t context;
};

/* peers.size, the next two fields and the first targets share a cache line. */
struct comm {
    struct group peers; /* addressed by rank: the remote group, or a copy of the local one */
    uint32_t context;   /* this member's */
    int references;     /* the handle and requests */
    struct target targets[CREEK_MAX_CORES]; /* by rank among `peers` */
    alignas(CREEK_LINE_BYTES) bool inter;
    MPI_Comm handle;
    struct creek_group members; /* `local`, as the collectives take it */
    unsigned schedule_count;    /* non-blocking collectives started so far */
    struct task_queue *queue;   /* of those collectives, or NULL */
    struct group local;
    uint32_t contexts[CREEK_MAX_CORES]; /* by UE */
    struct errhandler *errhandler;
    int error_handle; /* passed to `errhandler`: `handle`, or the owning window's or file's */
    struct attribute *attributes;
    struct topology *topology;
    char *name;
    void (*free_queue)(struct task_queue *queue); /* a pointer, so that only its users link it */
};

__attribute__((always_inline)) static inline struct comm *find_comm(MPI_Comm handle)
{
    return find_handle(&creek_mpi.comms, FIRST_COMM, handle);
}

#define FIND_COMM(object, handle)                                                                  \
    struct comm *const object = find_comm(handle);                                                 \
    REQUIRE_HANDLE((object) != NULL, handle, MPI_ERR_COMM, "communicator")

/* Also directs the call's errors to `object`. No handle is valid unless MPI is running. */
#define ENTER_COMM(object, handle)                                                                 \
    struct comm *const object = find_comm(handle);                                                 \
    if ((object) == NULL)                                                                          \
        return creek_mpi_reject_handle(CALL_NAME, handle, MPI_ERR_COMM, "communicator");           \
    creek_core.call = CALL_NAME;                                                                   \
    creek_mpi.error_comm = (object)

#define REQUIRE_INTRA(comm)                                                                        \
    REQUIRE(!(comm)->inter, MPI_ERR_COMM, "comm must be an intra-communicator")
#define REQUIRE_INTER(comm)                                                                        \
    REQUIRE((comm)->inter, MPI_ERR_COMM, "comm must be an inter-communicator")

void creek_mpi_init_comms(void);

/* Returns a communicator with a handle and a context, but no members yet. */
struct comm *creek_mpi_create_comm(struct errhandler *errhandler);

/* Sets the members of `comm`, whose `contexts` are filled in. `remote` is NULL for an
 * intra-communicator. */
void creek_mpi_set_groups(struct comm *comm, const struct group *local, const struct group *remote);

void creek_mpi_destroy_comm(struct comm *comm);

static inline void release_comm(struct comm *comm)
{
    if (--comm->references == 0)
        creek_mpi_destroy_comm(comm);
}

/* MPI_Comm_split, for calls that are built on it. */
int creek_mpi_split_comm(struct comm *comm, int color, int key, MPI_Comm *newcomm);

/* Collective. Duplicates `parent`, without attributes or topology. */
int creek_mpi_clone_comm(struct comm *parent, struct comm **clone);

/* Invalidates the handle of `comm`, and releases the handle's reference. */
void creek_mpi_free_comm(struct comm *comm);

/* Replaces `*object_name` by a copy of `name`, truncated to MPI_MAX_OBJECT_NAME. */
int creek_mpi_set_name(char **object_name, const char *name);

#endif
