/* MPI's requests, matching and flow control on two ranks: rank 0 sends, and rank 1 receives. */
#include "rcce/transport/transport.h"
#include "tests/mpi/support/world.h"

#include <malloc.h>

static void check_error_field_and_handler(void)
{
    int values[2] = {1, 2};
    MPI_Comm comm = duplicate_comm(WORLD);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    if (world_rank == 0) {
        MPI_Send(values, 1, MPI_INT, 1, 0, comm);
        MPI_Send(values, 2, MPI_INT, 1, 0, comm);
        MPI_Comm_free(&comm);
        return;
    }
    MPI_Request requests[2];
    MPI_Status statuses[2] = {{.MPI_ERROR = 77}, {.MPI_ERROR = 77}};
    MPI_Irecv(values, 1, MPI_INT, 0, 0, comm, &requests[0]);
    MPI_Irecv(values, 1, MPI_INT, 0, 0, comm, &requests[1]);
    MPI_Comm_free(&comm);
    for (int flag = false; !flag;)
        MPI_Request_get_status(requests[0], &flag, statuses);
    CHECK(statuses[0].MPI_ERROR == 77 && statuses[0].MPI_SOURCE == 0);
    CHECK_EQUAL(MPI_Waitall(2, requests, statuses), MPI_ERR_IN_STATUS);
    CHECK(statuses[0].MPI_ERROR == MPI_SUCCESS && statuses[1].MPI_ERROR == MPI_ERR_TRUNCATE);
}

/* Whatever has been matched before, all of the documented credit can be unmatched. */
static void check_eager_credit(int matched_count)
{
    enum { LENGTH = 896, UNMATCHED_COUNT = (256 << 10) / (LENGTH + 128) };
    static char data[LENGTH];
    for (int tag = 0; tag < matched_count; tag++) {
        if (world_rank == 0)
            MPI_Send(data, LENGTH, MPI_CHAR, 1, tag, WORLD);
        else
            MPI_Recv(data, LENGTH, MPI_CHAR, 0, tag, WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Barrier(WORLD);
    for (int tag = 0; world_rank == 0 && tag < UNMATCHED_COUNT; tag++)
        MPI_Send(data, LENGTH, MPI_CHAR, 1, tag, WORLD);
    MPI_Barrier(WORLD);
    for (int tag = UNMATCHED_COUNT - 1; world_rank == 1 && tag >= 0; tag--)
        MPI_Recv(data, LENGTH, MPI_CHAR, 0, tag, WORLD, MPI_STATUS_IGNORE);
}

/* Enough receives to grow the hash table, two for each tag, after one with wildcards. */
static void check_matching_order(void)
{
    enum { TAG_COUNT = 200, COUNT = 2 * TAG_COUNT };
    static MPI_Request requests[COUNT + 1];
    static int values[COUNT + 1];
    if (world_rank == 1) {
        MPI_Irecv(&values[COUNT], 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &requests[COUNT]);
        for (int index = 0; index < COUNT; index++)
            MPI_Irecv(&values[index], 1, MPI_INT, index % 3 == 0 ? MPI_ANY_SOURCE : 0,
                      TAG_COUNT - 1 - index / 2, WORLD, &requests[index]);
    }
    MPI_Barrier(WORLD);
    if (world_rank == 0) {
        send_int(-1, 1, 0, WORLD);
        for (int index = 0; index < COUNT; index++)
            send_int(index, 1, index / 2, WORLD);
        return;
    }
    MPI_Waitall(COUNT + 1, requests, MPI_STATUSES_IGNORE);
    CHECK_EQUAL(values[COUNT], -1);
    for (int index = 0; index < COUNT; index++)
        CHECK_EQUAL(values[index], (TAG_COUNT - 1 - index / 2) * 2 + index % 2);
}

enum { MAX_COUNT = 30001, SPARE_HEAP_BYTES = 4000 };
static int strided[2 * MAX_COUNT];

static void fill_strided(int count, int stride, int first_value)
{
    for (int index = 0; index < 2 * count; index++)
        strided[index] =
            first_value >= 0 && index % stride == 0 ? first_value + index / stride : -1;
}

static void check_strided(int count, int stride, int first_value, int received_count)
{
    for (int index = 0; index < 2 * count; index++)
        CHECK_EQUAL(strided[index], index % stride == 0 && index / stride < received_count
                                        ? first_value + index / stride
                                        : -1);
}

/* Neither side copies the message to the heap. The receive may be too short for it. */
static void check_strided_message(int count, bool is_send_strided, bool is_receive_strided,
                                  int missing_count)
{
    MPI_Datatype spaced = create_spaced_int();
    int stride = (world_rank == 0 ? is_send_strided : is_receive_strided) ? 2 : 1;
    MPI_Datatype type = stride == 2 ? spaced : MPI_INT;
    fill_strided(count, stride, world_rank == 0 ? 0 : -1);
    size_t heap_bytes = mallinfo().uordblks;
    MPI_Request request;
    if (world_rank == 1)
        MPI_Irecv(strided, count - missing_count, type, 0, 0, WORLD, &request);
    MPI_Barrier(WORLD);
    if (world_rank == 0)
        MPI_Isend(strided, count, type, 1, 0, WORLD, &request);
    MPI_Type_free(&spaced);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    int error = MPI_SUCCESS;
    for (int flag = false; !flag;) {
        error = MPI_Test(&request, &flag, MPI_STATUS_IGNORE);
        CHECK(mallinfo().uordblks < heap_bytes + SPARE_HEAP_BYTES);
    }
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
    CHECK_EQUAL(error, world_rank == 1 && missing_count != 0 ? MPI_ERR_TRUNCATE : MPI_SUCCESS);
    if (world_rank == 1)
        check_strided(count, stride, 0, count - missing_count);
}

/* One probe starts to read a stream from this rank, and the receive matches it before its end. */
static void check_match_while_arriving(int stride)
{
    enum { COUNT = 15000 };
    static int values[COUNT];
    for (int index = 0; index < COUNT; index++)
        values[index] = index;
    MPI_Datatype spaced = create_spaced_int();
    MPI_Request request;
    int flag;
    fill_strided(COUNT, stride, -1);
    MPI_Isend(values, COUNT, MPI_INT, world_rank, 0, WORLD, &request);
    MPI_Iprobe(world_rank, 1, WORLD, &flag, MPI_STATUS_IGNORE);
    MPI_Recv(strided, COUNT, stride == 2 ? spaced : MPI_INT, world_rank, 0, WORLD,
             MPI_STATUS_IGNORE);
    check_strided(COUNT, stride, 0, COUNT);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Type_free(&spaced);
}

/* With `is_late`, rank 1 receives only after its send, so rank 0 must save all of its message. */
static void check_replace(int count, int stride, bool is_late)
{
    MPI_Datatype spaced = create_spaced_int();
    MPI_Datatype type = stride == 2 ? spaced : MPI_INT;
    int other = 1 - world_rank;
    fill_strided(count, stride, world_rank * count);
    MPI_Barrier(WORLD);
    size_t arena_bytes = mallinfo().arena;
    if (is_late && world_rank == 1) {
        MPI_Ssend(strided, count, type, other, 0, WORLD);
        MPI_Recv(strided, count, type, other, 0, WORLD, MPI_STATUS_IGNORE);
    } else {
        MPI_Sendrecv_replace(strided, count, type, other, 0, other, 0, WORLD, MPI_STATUS_IGNORE);
    }
    CHECK(is_late || mallinfo().arena < arena_bytes + MAX_COUNT * sizeof(int) / 2);
    for (int index = 0; index < count; index++)
        CHECK_EQUAL(strided[index * stride], other * count + index);
    MPI_Type_free(&spaced);
}

/* The last sends are held back, since too many before them are unmatched. */
static void check_cancel_of_held_send(void)
{
    enum { LONG_BYTES = 70000, SEND_COUNT = 260 };
    static MPI_Request requests[SEND_COUNT];
    if (world_rank == 0) {
        for (int index = 0; index < SEND_COUNT; index++)
            MPI_Isend(strided, LONG_BYTES, MPI_BYTE, 1, index, WORLD, &requests[index]);
        for (int index = SEND_COUNT - 2; index < 2 * SEND_COUNT - 2; index++) {
            MPI_Status status;
            int flag;
            MPI_Cancel(&requests[index % SEND_COUNT]);
            MPI_Wait(&requests[index % SEND_COUNT], &status);
            MPI_Test_cancelled(&status, &flag);
            CHECK(flag);
        }
    }
    MPI_Barrier(WORLD);
    CHECK(world_rank == 0 || !has_message(0, MPI_ANY_TAG, WORLD));
    MPI_Barrier(WORLD);
}

static void check_matched_probe(int count, bool is_synchronous)
{
    static int values[20000];
    if (world_rank == 0) {
        MPI_Request request;
        values[count - 1] = count;
        (is_synchronous ? MPI_Issend : MPI_Isend)(values, count, MPI_INT, 1, 5, WORLD, &request);
        send_int(7, 1, 5, WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        return;
    }
    MPI_Message message;
    MPI_Status status;
    MPI_Request request;
    for (int flag = false; !flag;)
        MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &flag, &message, &status);
    CHECK(status.MPI_TAG == 5 && get_count(&status, MPI_INT) == count);
    CHECK_EQUAL(receive_int(0, 5, WORLD), 7);
    MPI_Imrecv(values, count, MPI_INT, &message, &request);
    MPI_Wait(&request, &status);
    CHECK(message == MPI_MESSAGE_NULL && status.MPI_SOURCE == 0 && values[count - 1] == count);

    MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &message, &status);
    CHECK_EQUAL(message, MPI_MESSAGE_NO_PROC);
    MPI_Mrecv(NULL, 0, MPI_INT, &message, &status);
    CHECK(message == MPI_MESSAGE_NULL && status.MPI_SOURCE == MPI_PROC_NULL);
}

struct call_counts {
    int query, free, cancel;
};

/* A far receive grants its pool. The message comes during each of its attempts in turn. */
static void check_grant_ends_with_message(void)
{
    for (int delay = 0; delay < 4000; delay += 200) {
        MPI_Barrier(WORLD);
        for (volatile int step = 0; world_rank == 0 && step < delay; step++)
            continue;
        if (world_rank == 0)
            MPI_Send(strided, 100, MPI_INT, 1, 0, WORLD);
        else
            MPI_Recv(strided, 100, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
        CHECK_EQUAL(creek_reservations.acquired_units, 0);
    }
}

static int query_request(void *counts, MPI_Status *status)
{
    status->MPI_TAG = 9;
    MPI_Status_set_cancelled(status, ((struct call_counts *)counts)->cancel);
    ((struct call_counts *)counts)->query++;
    return MPI_SUCCESS;
}

static int free_request(void *counts)
{
    ((struct call_counts *)counts)->free++;
    return MPI_SUCCESS;
}

static int cancel_request(void *counts, int is_complete)
{
    ((struct call_counts *)counts)->cancel += !is_complete;
    return MPI_SUCCESS;
}

static void check_generalized_requests(void)
{
    struct call_counts counts = {};
    MPI_Request request;
    MPI_Status status;
    int flag;
    MPI_Grequest_start(query_request, free_request, cancel_request, &counts, &request);
    MPI_Test(&request, &flag, &status);
    CHECK(!flag && counts.query == 0);
    MPI_Cancel(&request);
    MPI_Grequest_complete(request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &flag);
    CHECK(flag && status.MPI_TAG == 9 && counts.query == 1 && counts.free == 1);

    MPI_Grequest_start(query_request, free_request, cancel_request, &counts, &request);
    MPI_Request copy = request;
    MPI_Request_free(&request);
    CHECK_EQUAL(counts.free, 1);
    MPI_Grequest_complete(copy);
    CHECK(counts.free == 2 && counts.query == 1);
}

int main(void)
{
    init_world();
    /* Before rank 1 has sent, which would make it expect an exchange and grant nothing. */
    check_grant_ends_with_message();
    check_error_field_and_handler();
    /* Early, while the heap has no free space that a copy could use unseen. */
    check_replace(MAX_COUNT, 1, false);
    check_replace(MAX_COUNT, 2, true);
    check_replace(3000, 2, false);
    check_replace(100, 1, false);
    check_eager_credit(15);
    check_eager_credit(112);
    check_matching_order();
    for (int count = 4; count <= MAX_COUNT; count = count < 9000 ? 7 * count : count + 20397) {
        check_strided_message(count, true, true, 0);
        check_strided_message(count, true, false, 3);
        check_strided_message(count, false, true, 3);
    }
    check_match_while_arriving(1);
    check_match_while_arriving(2);
    check_cancel_of_held_send();
    check_matched_probe(1, true);
    check_matched_probe(3000, false);
    check_matched_probe(20000, false);
    check_generalized_requests();
    return MPI_Finalize();
}
