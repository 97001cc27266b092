/* Every rank sends to the next: all modes, at each length where the protocol changes. */
#include "tests/mpi/support/world.h"

#define LONGEST 70000

typedef int start_send(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);

static const int lengths[] = {0, 1, 8, 20, 21, 64, 65, 1024, 1025, 5000, 65536, LONGEST};
static unsigned char out[LONGEST], in[LONGEST + 1], attached[2 * (LONGEST + MPI_BSEND_OVERHEAD)];
static int next, previous;

static void fill(int bytes, int salt)
{
    for (int i = 0; i < bytes; i++)
        out[i] = (unsigned char)(i + i / 251 + salt + world_rank);
    memset(in, 0, (size_t)bytes + 1);
}

static void verify(const MPI_Status *status, int bytes, int salt)
{
    CHECK(status->MPI_SOURCE == previous && status->MPI_TAG == salt);
    CHECK_EQUAL(get_count(status, MPI_BYTE), bytes);
    for (int i = 0; i < bytes; i++)
        CHECK(in[i] == (unsigned char)(i + i / 251 + salt + previous));
    CHECK(in[bytes] == 0);
}

static void check_modes(int bytes)
{
    static start_send *const modes[] = {MPI_Isend, MPI_Issend, MPI_Ibsend, MPI_Irsend};
    MPI_Request requests[2];
    MPI_Status statuses[2];
    for (int mode = 0; mode < 4; mode++) {
        fill(bytes, mode);
        MPI_Irecv(in, bytes + 1, MPI_BYTE, mode % 2 ? MPI_ANY_SOURCE : previous, mode, WORLD,
                  requests);
        MPI_Barrier(WORLD);
        modes[mode](out, bytes, MPI_BYTE, next, mode, WORLD, &requests[1]);
        MPI_Waitall(2, requests, statuses);
        CHECK(requests[0] == MPI_REQUEST_NULL && requests[1] == MPI_REQUEST_NULL);
        verify(statuses, bytes, mode);
    }
    for (int mode = 0; mode < 3; mode++) {
        fill(bytes, mode);
        modes[mode](out, bytes, MPI_BYTE, next, mode, WORLD, requests);
        MPI_Probe(previous, MPI_ANY_TAG, WORLD, statuses);
        CHECK_EQUAL(get_count(statuses, MPI_BYTE), bytes);
        MPI_Recv(in, bytes, MPI_BYTE, previous, MPI_ANY_TAG, WORLD, statuses);
        MPI_Wait(requests, MPI_STATUS_IGNORE);
        verify(statuses, bytes, mode);
    }
    fill(bytes, 5);
    MPI_Sendrecv(out, bytes, MPI_BYTE, next, 5, in, bytes, MPI_BYTE, previous, 5, WORLD, statuses);
    verify(statuses, bytes, 5);
    memcpy(in, out, (size_t)bytes);
    MPI_Sendrecv_replace(in, bytes, MPI_BYTE, next, 5, previous, 5, WORLD, statuses);
    verify(statuses, bytes, 5);
}

static void check_truncation(int bytes)
{
    MPI_Status status;
    fill(bytes, 6);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    CHECK_EQUAL(MPI_Sendrecv(out, bytes, MPI_BYTE, next, 6, in, bytes / 2, MPI_BYTE, previous, 6,
                             WORLD, &status),
                bytes == 0 ? MPI_SUCCESS : MPI_ERR_TRUNCATE);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
    verify(&status, bytes / 2, 6);
}

static bool cancel(MPI_Request *request)
{
    MPI_Status status;
    int flag;
    MPI_Cancel(request);
    MPI_Wait(request, &status);
    MPI_Test_cancelled(&status, &flag);
    return flag;
}

static void check_cancel(int bytes)
{
    MPI_Request request;
    MPI_Request receive;
    MPI_Irecv(in, bytes, MPI_BYTE, previous, 7, WORLD, &request);
    CHECK(cancel(&request));
    MPI_Barrier(WORLD);
    MPI_Isend(out, bytes, MPI_BYTE, next, 7, WORLD, &request);
    CHECK(cancel(&request));
    MPI_Irecv(in, bytes, MPI_BYTE, previous, 8, WORLD, &receive);
    MPI_Barrier(WORLD);
    CHECK(!has_message(previous, 7, WORLD));
    MPI_Issend(out, bytes, MPI_BYTE, next, 8, WORLD, &request);
    CHECK(!cancel(&request));
    MPI_Wait(&receive, MPI_STATUS_IGNORE);
}

static void check_synchrony(void)
{
    MPI_Request request;
    int done;
    MPI_Issend(&world_rank, 1, MPI_INT, next, 9, WORLD, &request);
    MPI_Probe(previous, 9, WORLD, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    CHECK(!done);
    MPI_Barrier(WORLD);
    CHECK_EQUAL(receive_int(previous, 9, WORLD), previous);
    while (!done)
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}

/* Receives match in the order of their posting, whether or not they name the source. */
static void check_order(void)
{
    int values[4];
    int indices[4];
    MPI_Request requests[4];
    for (int i = 0; i < 4; i++)
        MPI_Irecv(&values[i], 1, MPI_INT, i % 3 ? previous : MPI_ANY_SOURCE, 10, WORLD,
                  &requests[i]);
    for (int i = 0; i < 7; i++)
        send_int(i, next, i == 5 ? 11 : 10, WORLD);
    int done;
    MPI_Waitany(4, requests, &done, MPI_STATUS_IGNORE);
    CHECK_EQUAL(done, 0);
    for (int left = 3; left > 0; left -= done)
        MPI_Waitsome(4, requests, &done, indices, MPI_STATUSES_IGNORE);
    MPI_Testsome(4, requests, &done, indices, MPI_STATUSES_IGNORE);
    CHECK_EQUAL(done, MPI_UNDEFINED);
    for (int i = 0; i < 4; i++)
        CHECK_EQUAL(values[i], i);
    CHECK_EQUAL(receive_int(previous, 11, WORLD), 5);
    CHECK_EQUAL(receive_int(previous, MPI_ANY_TAG, WORLD), 4);
    CHECK_EQUAL(receive_int(MPI_ANY_SOURCE, 10, WORLD), 6);
}

static void check_persistence(void)
{
    MPI_Request requests[2];
    MPI_Status status;
    int flag = 0;
    MPI_Bsend_init(out, LONGEST, MPI_BYTE, next, 12, WORLD, &requests[0]);
    MPI_Recv_init(in, LONGEST, MPI_BYTE, previous, 12, WORLD, &requests[1]);
    fill(LONGEST, 12);
    for (int round = 0; round < 2; round++) {
        MPI_Start(&requests[0]);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    }
    for (int round = 0; round < 2; round++) {
        fill(LONGEST, 0);
        MPI_Startall(1, &requests[1]);
        MPI_Wait(&requests[1], &status);
        verify(&status, LONGEST, 12);
    }
    MPI_Testall(2, requests, &flag, MPI_STATUSES_IGNORE);
    CHECK(flag);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

int main(void)
{
    init_world();
    next = (world_rank + 1) % world_size;
    previous = (world_rank + world_size - 1) % world_size;
    MPI_Buffer_attach(attached, sizeof attached);
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        check_modes(lengths[i]);
        check_truncation(lengths[i]);
        check_cancel(lengths[i]);
    }
    check_synchrony();
    check_order();
    check_persistence();

    MPI_Status status;
    void *detached;
    int size;
    MPI_Sendrecv(out, 1, MPI_INT, MPI_PROC_NULL, 0, in, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD,
                 &status);
    CHECK(status.MPI_SOURCE == MPI_PROC_NULL && get_count(&status, MPI_INT) == 0);
    MPI_Buffer_detach(&detached, &size);
    CHECK(detached == attached && size == sizeof attached);
    return MPI_Finalize();
}
