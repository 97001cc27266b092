/* All ranks flood rank 0, which takes in whatever comes long before it receives any of it.
 * Arguments: messages from each sender, and ints in each. */
#include "tests/mpi/support/world.h"

#include <malloc.h>

/* The eager credit, and the records of the offers. */
#define BOUND_PER_SENDER (320u << 10)
#define QUIET_PROBES     200

enum { FLOOD, LAST };

static int messages, length;

static void send_all(int *data, bool blocking)
{
    MPI_Request *requests = calloc((size_t)messages, sizeof *requests);
    CHECK(requests != NULL);
    for (int i = 0; i < messages; i++) {
        data[i] = i;
        if (blocking)
            MPI_Send(data + i, length, MPI_INT, 0, FLOOD, WORLD);
        else
            MPI_Isend(data + i, length, MPI_INT, 0, FLOOD, WORLD, &requests[i]);
    }
    if (world_rank == 1 && !blocking)
        send_int(world_rank, 0, LAST, WORLD);
    MPI_Waitall(messages, requests, MPI_STATUSES_IGNORE);
    free(requests);
}

static void receive_all(int *data, bool blocking)
{
    int expected[MAX_RANKS] = {0};
    size_t in_use = 0;
    for (int quiet = 0; quiet < QUIET_PROBES; quiet++) {
        CHECK(!has_message(0, MPI_ANY_TAG, WORLD));
        if (mallinfo().uordblks != in_use)
            quiet = 0;
        in_use = mallinfo().uordblks;
    }
    /* A message can be had from behind all those that its sender holds back. */
    if (!blocking)
        CHECK_EQUAL(receive_int(1, LAST, WORLD), 1);
    for (int i = 0; i < messages * (world_size - 1); i++) {
        MPI_Status status;
        MPI_Recv(data, length, MPI_INT, MPI_ANY_SOURCE, FLOOD, WORLD, &status);
        CHECK_EQUAL(data[0], expected[status.MPI_SOURCE]++);
    }
    CHECK(in_use < (size_t)world_size * BOUND_PER_SENDER);
    if (blocking)
        CHECK(mallinfo().arena < (size_t)world_size * BOUND_PER_SENDER);
}

int main(int argc, char **argv)
{
    CHECK_EQUAL(argc, 3);
    messages = (int)strtol(argv[1], NULL, 10);
    length = (int)strtol(argv[2], NULL, 10);
    int *data = calloc((size_t)messages + (size_t)length, sizeof *data);
    CHECK(data != NULL);
    init_world();
    for (int blocking = 1; blocking >= 0; blocking--) {
        (world_rank == 0 ? receive_all : send_all)(data, blocking);
        MPI_Barrier(WORLD);
    }
    free(data);
    return MPI_Finalize();
}
