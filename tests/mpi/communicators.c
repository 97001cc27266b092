/* Creating, naming and freeing communicators, and their attributes.
 * Arguments: how many to keep alive at once, and how many to create and free in turn. */
#include "tests/mpi/support/world.h"

#include <malloc.h>

static void check_contexts(int live_count, int cycle_count)
{
    MPI_Comm *comms = calloc((size_t)live_count, sizeof *comms);
    CHECK(comms != NULL);
    /* The ranks' tables differ, and so do their contexts for one communicator. */
    for (int i = 0; i < world_rank; i++)
        duplicate_comm(MPI_COMM_SELF);
    for (int i = 0; i < live_count; i++)
        comms[i] = duplicate_comm(WORLD);
    for (int i = 0; i < live_count; i++)
        send_int(i, (world_rank + 1) % world_size, 0, comms[i]);
    for (int i = live_count - 1; i >= 0; i--) {
        CHECK_EQUAL(receive_int(MPI_ANY_SOURCE, MPI_ANY_TAG, comms[i]), i);
        MPI_Comm_free(&comms[i]);
        CHECK_EQUAL(comms[i], MPI_COMM_NULL);
    }
    free(comms);

    size_t in_use = mallinfo().uordblks;
    for (int i = 0; i < cycle_count; i++) {
        MPI_Comm comm = duplicate_comm(WORLD);
        MPI_Comm_free(&comm);
    }
    CHECK(mallinfo().uordblks < in_use + 4096);
}

static void check_free(void)
{
    /* A receive outlives its communicator. */
    MPI_Comm comm = duplicate_comm(WORLD);
    MPI_Request request;
    int value = -1;
    MPI_Irecv(&value, 1, MPI_INT, (world_rank + 1) % world_size, 1, comm, &request);
    send_int(world_rank, (world_rank + world_size - 1) % world_size, 1, comm);
    send_int(0, world_rank, 2, comm);
    MPI_Probe(world_rank, 2, comm, MPI_STATUS_IGNORE);
    MPI_Comm_free(&comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_EQUAL(value, (world_rank + 1) % world_size);
    /* The message that was left over does not pass to its successor. */
    CHECK(!has_message(MPI_ANY_SOURCE, MPI_ANY_TAG, duplicate_comm(WORLD)));
}

static void check_subsets(void)
{
    MPI_Comm part = split_comm(WORLD, world_rank % 2, -world_rank);
    CHECK_EQUAL(get_size(part), (world_size + 1 - world_rank % 2) / 2);
    CHECK_EQUAL(get_rank(part), get_size(part) - 1 - world_rank / 2);
    CHECK_EQUAL(split_comm(WORLD, MPI_UNDEFINED, 0), MPI_COMM_NULL);

    MPI_Group group;
    MPI_Comm created;
    int result;
    MPI_Comm_group(part, &group);
    MPI_Comm_create(WORLD, group, &created);
    MPI_Comm_compare(part, created, &result);
    CHECK_EQUAL(result, MPI_CONGRUENT);
    if (world_rank % 2 == 0) {
        MPI_Comm_create_group(WORLD, group, 5, &created);
        MPI_Comm_compare(part, created, &result);
        CHECK_EQUAL(result, MPI_CONGRUENT);
    }
    MPI_Comm_create(WORLD, MPI_GROUP_EMPTY, &created);
    CHECK_EQUAL(created, MPI_COMM_NULL);
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, -world_rank, MPI_INFO_NULL, &created);
    CHECK_EQUAL(get_rank(created), world_size - 1 - world_rank);
}

/* Two duplications are pending at once, and rank 0 starts them only after the others have. */
static void check_idup(MPI_Comm parent)
{
    MPI_Comm copies[2];
    MPI_Request requests[2];
    for (int rank = 1; world_rank == 0 && rank < world_size; rank++)
        receive_int(rank, 4, WORLD);
    for (int i = 0; i < 2; i++)
        MPI_Comm_idup(parent, &copies[i], &requests[i]);
    if (world_rank != 0)
        send_int(0, 0, 4, WORLD);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < 2; i++) {
        int result;
        MPI_Comm_compare(parent, copies[i], &result);
        CHECK_EQUAL(result, MPI_CONGRUENT);
        MPI_Allreduce(&i, &result, 1, MPI_INT, MPI_MAX, copies[i]);
        CHECK_EQUAL(result, i);
        MPI_Comm_free(&copies[i]);
    }
}

static void check_inter(void)
{
    MPI_Comm inter = create_intercomm(1, false, false);
    int flag;
    int remote;
    MPI_Status status;
    MPI_Comm_test_inter(inter, &flag);
    MPI_Comm_remote_size(inter, &remote);
    CHECK(flag);
    CHECK_EQUAL(remote, world_size - get_size(inter));
    if (world_rank != 0)
        send_int(world_rank, 0, 3, inter);
    for (int i = 0; world_rank == 0 && i < remote; i++) {
        int value;
        MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 3, inter, &status);
        CHECK_EQUAL(status.MPI_SOURCE, value - 1);
    }
    check_idup(inter);
    MPI_Comm merged;
    MPI_Intercomm_merge(inter, world_rank == 0, &merged);
    CHECK_EQUAL(get_rank(merged), (world_rank + world_size - 1) % world_size);
    MPI_Intercomm_merge(inter, false, &merged);
    CHECK_EQUAL(get_rank(merged), world_rank);
}

static void check_name(MPI_Comm comm, const char *expected)
{
    char name[MPI_MAX_OBJECT_NAME];
    int length;
    MPI_Comm_get_name(comm, name, &length);
    CHECK(strcmp(name, expected) == 0 && length == (int)strlen(expected));
}

static int deletions;

static int count_deletion(MPI_Comm, int, void *value, void *)
{
    deletions = deletions * 10 + *(int *)value;
    return MPI_SUCCESS;
}

static int *get_attribute(MPI_Comm comm, int key)
{
    int *value;
    int flag;
    MPI_Comm_get_attr(comm, key, &value, &flag);
    return flag ? value : NULL;
}

static void check_names_and_attributes(void)
{
    static int digits[] = {0, 1, 2, 3, 4};
    int copied_key;
    int uncopied_key;
    MPI_Comm comm = duplicate_comm(WORLD);
    check_name(WORLD, "MPI_COMM_WORLD");
    check_name(comm, "");
    MPI_Comm_set_name(comm, " rows ");
    check_name(comm, " rows");

    CHECK(*get_attribute(WORLD, MPI_TAG_UB) >= 32767);
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, count_deletion, &copied_key, NULL);
    MPI_Keyval_create(MPI_NULL_COPY_FN, count_deletion, &uncopied_key, NULL);
    MPI_Comm_set_attr(comm, copied_key, &digits[1]);
    MPI_Comm_set_attr(comm, copied_key, &digits[2]);
    MPI_Attr_put(comm, uncopied_key, &digits[3]);
    MPI_Comm copy = duplicate_comm(comm);
    CHECK(get_attribute(copy, copied_key) == &digits[2] &&
          get_attribute(copy, uncopied_key) == NULL);
    MPI_Comm_delete_attr(copy, copied_key);
    CHECK(get_attribute(copy, copied_key) == NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, uncopied_key, &digits[4]);
    MPI_Comm_free_keyval(&uncopied_key);
    MPI_Comm_free(&comm);
    CHECK_EQUAL(deletions, 1232);
}

int main(int argc, char **argv)
{
    CHECK_EQUAL(argc, 3);
    init_world();
    check_contexts((int)strtol(argv[1], NULL, 10), (int)strtol(argv[2], NULL, 10));
    check_free();
    check_subsets();
    check_idup(WORLD);
    if (world_size > 1)
        check_inter();
    check_names_and_attributes();
    MPI_Finalize();
    CHECK_EQUAL(deletions, 12324);
    return 0;
}
