/* What the MPI tests share. Errors are fatal unless a test says otherwise. */
#ifndef TESTS_MPI_SUPPORT_WORLD_H
#define TESTS_MPI_SUPPORT_WORLD_H

#include "tests/check.h"

#include <mpi.h>
#include <string.h>

#define WORLD     MPI_COMM_WORLD
#define MAX_RANKS 48

static int world_rank, world_size;

static inline int get_rank(MPI_Comm comm)
{
    int rank = -1;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

static inline int get_size(MPI_Comm comm)
{
    int size = -1;
    MPI_Comm_size(comm, &size);
    return size;
}

static inline void init_world(void)
{
    MPI_Init(NULL, NULL);
    world_rank = get_rank(WORLD);
    world_size = get_size(WORLD);
}

static inline MPI_Comm split_comm(MPI_Comm comm, int color, int key)
{
    MPI_Comm part;
    MPI_Comm_split(comm, color, key, &part);
    return part;
}

static inline MPI_Comm duplicate_comm(MPI_Comm comm)
{
    MPI_Comm copy;
    MPI_Comm_dup(comm, &copy);
    return copy;
}

/* Joins the ranks below `first_high` and the rest. `reverse_low` and `reverse_high` reverse a
 * group's order. */
static inline MPI_Comm create_intercomm(int first_high, bool reverse_low, bool reverse_high)
{
    bool low = world_rank < first_high;
    bool reversed = low ? reverse_low : reverse_high;
    MPI_Comm side = split_comm(WORLD, low, reversed ? -world_rank : world_rank);
    MPI_Comm inter;
    MPI_Intercomm_create(side, reversed ? get_size(side) - 1 : 0, WORLD, low ? first_high : 0, 7,
                         &inter);
    MPI_Comm_free(&side);
    return inter;
}

static inline MPI_Datatype commit_type(MPI_Datatype type)
{
    MPI_Type_commit(&type);
    return type;
}

/* Returns the type of an int that is followed by a gap of the same size. */
static inline MPI_Datatype create_spaced_int(void)
{
    MPI_Datatype type;
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &type);
    return commit_type(type);
}

static inline int get_count(const MPI_Status *status, MPI_Datatype type)
{
    int count = -1;
    MPI_Get_count(status, type, &count);
    return count;
}

static inline void send_int(int value, int dest, int tag, MPI_Comm comm)
{
    MPI_Send(&value, 1, MPI_INT, dest, tag, comm);
}

static inline int receive_int(int source, int tag, MPI_Comm comm)
{
    int value = -1;
    MPI_Recv(&value, 1, MPI_INT, source, tag, comm, MPI_STATUS_IGNORE);
    return value;
}

static inline bool has_message(int source, int tag, MPI_Comm comm)
{
    int flag = -1;
    MPI_Iprobe(source, tag, comm, &flag, MPI_STATUS_IGNORE);
    return flag;
}

#endif
