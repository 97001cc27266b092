/* Mistakes that return a code and leave the library usable. Two cores. */
#include "tests/pattern.h"

#include <RCCE.h>

static void test_invalid_arguments(int my_ue)
{
    char data[8];
    int found;
    RCCE_COMM comm = RCCE_COMM_WORLD;
    CHECK_EQUAL(RCCE_send(data, 1, my_ue), RCCE_ERROR_ID);
    CHECK_EQUAL(RCCE_send(data, 1, 2), RCCE_ERROR_ID);
    CHECK_EQUAL(RCCE_recv(data, 1, my_ue), RCCE_ERROR_ID);
    CHECK_EQUAL(RCCE_recv(data, 1, -1), RCCE_ERROR_ID);
    CHECK_EQUAL(RCCE_recv_test(data, 1, 48, &found), RCCE_ERROR_ID);
    CHECK_EQUAL(RCCE_bcast(data, 1, 2, comm), RCCE_ERROR_ID);
    CHECK_EQUAL(RCCE_reduce(data, data, 1, RCCE_INT, RCCE_SUM, -1, comm), RCCE_ERROR_ID);
    CHECK_EQUAL(RCCE_allreduce(data, data, 1, RCCE_SUM, RCCE_SUM, comm), RCCE_ERROR_ILLEGAL_TYPE);
    CHECK_EQUAL(RCCE_allreduce(data, data, 1, RCCE_INT, RCCE_INT, comm), RCCE_ERROR_ILLEGAL_OP);
    CHECK_EQUAL(RCCE_allreduce(data, data, -1, RCCE_INT, RCCE_SUM, comm),
                RCCE_ERROR_MESSAGE_LENGTH);
    CHECK_EQUAL(RCCE_alltoall(data, data + 1, 2, comm), RCCE_ERROR_DATA_OVERLAP);
    CHECK_EQUAL(RCCE_barrier(NULL), RCCE_ERROR_COMM_UNDEFINED);
    CHECK(RCCE_comm_rank(comm, &found) == RCCE_SUCCESS && found == my_ue);
    CHECK(RCCE_comm_size(comm, &found) == RCCE_SUCCESS && found == 2);
    CHECK_EQUAL(RCCE_comm_free(&comm), RCCE_SUCCESS);
    CHECK_EQUAL(RCCE_comm_free(&comm), RCCE_ERROR_COMM_INITIALIZED);
    CHECK_EQUAL(RCCE_comm_size(comm, &found), RCCE_ERROR_COMM_INITIALIZED);
    CHECK_EQUAL(RCCE_barrier(&comm), RCCE_ERROR_COMM_UNDEFINED);
}

static void test_short_messages_are_delivered(int my_ue)
{
    for (size_t bytes = 3; bytes <= 3000; bytes *= 10) {
        char *data = allocate_guarded(bytes, 0);
        if (my_ue == 0) {
            fill_pattern(data, bytes, 1);
            CHECK_EQUAL(RCCE_send(data, bytes, 1), RCCE_SUCCESS);
        } else {
            CHECK_EQUAL(RCCE_recv(data, bytes + 9, 0), RCCE_ERROR_MESSAGE_LENGTH);
        }
        check_pattern(data, bytes, 1);
        free_guarded(data, bytes, 0);
    }
}

static void test_error_texts(void)
{
    char text[RCCE_MAX_ERROR_STRING];
    int length;
    for (int code = RCCE_ERROR_TARGET; code <= RCCE_ERROR_NO_MULTICAST_SUPPORT; code++) {
        CHECK_EQUAL(RCCE_error_string(code, text, &length), RCCE_SUCCESS);
        CHECK(length > 0 && length < RCCE_MAX_ERROR_STRING && strlen(text) == (size_t)length);
    }
    CHECK_EQUAL(RCCE_error_string(RCCE_ERROR_BASE, text, &length), RCCE_ERROR_INVALID_ERROR_CODE);
    CHECK_EQUAL(RCCE_debug_set(7), RCCE_ERROR_DEBUG_FLAG);
    CHECK_EQUAL(RCCE_debug_set(RCCE_DEBUG_COMM), RCCE_SUCCESS);
    RCCE_send(text, 1, -1);
    CHECK_EQUAL(RCCE_debug_unset(RCCE_DEBUG_ALL), RCCE_SUCCESS);
}

int main(void)
{
    int argc = 1000;
    char **invalid_pointer = (char **)0x7BADF00D;
    CHECK_EQUAL(RCCE_send(NULL, 0, 0), RCCE_ERROR_ID);
    CHECK_EQUAL(RCCE_init(&argc, &invalid_pointer), RCCE_SUCCESS);
    CHECK_EQUAL(argc, 1000);
    test_invalid_arguments(RCCE_ue());
    test_short_messages_are_delivered(RCCE_ue());
    test_error_texts();
    return RCCE_finalize();
}
