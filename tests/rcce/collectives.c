/* Every collective, at lengths that reach each algorithm, on the world and on overlapping groups.
 */
#include "tests/pattern.h"

#include <RCCE.h>

static uint32_t key;

static void check_broadcast(RCCE_COMM *comm, size_t bytes, int root)
{
    size_t offset = (bytes + (size_t)comm->my_rank) % 5;
    char *data = allocate_guarded(bytes, offset);
    key++;
    if (comm->my_rank == root)
        fill_pattern(data, bytes, key);
    CHECK_EQUAL(RCCE_bcast(data, bytes, root, *comm), RCCE_SUCCESS);
    check_pattern(data, bytes, key);
    free_guarded(data, bytes, offset);
}

static int get_operand(int rank, int index)
{
    return (rank + 1) * (index + 3) + (int)key;
}

static void check_sums(const int *sums, int first, int count, int member_count)
{
    for (int index = 0; index < count; index++)
        CHECK_EQUAL(sums[index], member_count * (member_count + 1) / 2 * (first + index + 3) +
                                     member_count * (int)key);
}

static void check_reductions(RCCE_COMM *comm, int count, int root)
{
    size_t bytes = (size_t)count * sizeof(int);
    int *in = (int *)allocate_guarded(bytes, 4);
    int *out = (int *)allocate_guarded(bytes, 0);
    key++;
    for (int index = 0; index < count; index++)
        in[index] = get_operand(comm->my_rank, index);

    char *result = comm->my_rank == root ? (char *)out : NULL;
    CHECK_EQUAL(RCCE_reduce((char *)in, result, count, RCCE_INT, RCCE_SUM, root, *comm), 0);
    check_sums(out, 0, result != NULL ? count : 0, comm->size);

    int counts[RCCE_MAXNP];
    for (int rank = 0; rank < comm->size; rank++)
        counts[rank] = count * (rank + 1) / comm->size - count * rank / comm->size;
    CHECK_EQUAL(RCCE_reduce_scatter((char *)in, (char *)out, counts, RCCE_INT, RCCE_SUM, *comm), 0);
    check_sums(out, count * comm->my_rank / comm->size, counts[comm->my_rank], comm->size);

    for (int index = 0; index < count; index++)
        CHECK_EQUAL(in[index], get_operand(comm->my_rank, index));
    CHECK_EQUAL(RCCE_allreduce((char *)in, (char *)in, count, RCCE_LONG, RCCE_SUM, *comm), 0);
    check_sums(in, 0, count, comm->size);
    free_guarded((char *)in, bytes, 4);
    free_guarded((char *)out, bytes, 0);
}

static uint32_t get_block_key(int from, int to)
{
    return key + (uint32_t)(from * 50 + to);
}

static void check_blocks(RCCE_COMM *comm, size_t bytes, int root)
{
    int own_rank = comm->my_rank;
    size_t total = bytes * (size_t)comm->size;
    char *in = allocate_guarded(total, 1);
    char *out = allocate_guarded(total, 2);
    key++;
    for (int rank = 0; rank < comm->size; rank++)
        fill_pattern(in + (size_t)rank * bytes, bytes, get_block_key(own_rank, rank));

    CHECK_EQUAL(RCCE_scatter(own_rank == root ? in : NULL, out, bytes, root, *comm), RCCE_SUCCESS);
    check_pattern(out, bytes, get_block_key(root, own_rank));
    CHECK_EQUAL(
        RCCE_gather(in + (size_t)root * bytes, own_rank == root ? out : NULL, bytes, root, *comm),
        RCCE_SUCCESS);
    for (int rank = 0; own_rank == root && rank < comm->size; rank++)
        check_pattern(out + (size_t)rank * bytes, bytes, get_block_key(rank, root));
    CHECK_EQUAL(RCCE_allgather(in, out, bytes, *comm), RCCE_SUCCESS);
    for (int rank = 0; rank < comm->size; rank++)
        check_pattern(out + (size_t)rank * bytes, bytes, get_block_key(rank, 0));
    CHECK_EQUAL(RCCE_alltoall(in, out, bytes, *comm), RCCE_SUCCESS);
    for (int rank = 0; rank < comm->size; rank++)
        check_pattern(out + (size_t)rank * bytes, bytes, get_block_key(rank, own_rank));
    free_guarded(in, total, 1);
    free_guarded(out, total, 2);
}

/* No member may leave the barrier before `late_rank` has entered it. */
static void check_barrier(RCCE_COMM *comm, int late_rank)
{
    if (comm->my_rank == late_rank)
        for (double start = RCCE_wtime(); RCCE_wtime() < start + 2e-5;)
            continue;
    double entry_time = RCCE_wtime();
    CHECK_EQUAL(RCCE_barrier(comm), RCCE_SUCCESS);
    double exit_time = RCCE_wtime();
    RCCE_allreduce((char *)&entry_time, (char *)&entry_time, 1, RCCE_DOUBLE, RCCE_MAX, *comm);
    CHECK(exit_time >= entry_time);
}

static int get_remainder(int ue, void *divisor)
{
    return ue % *(int *)divisor;
}

static int get_quotient(int ue, void *divisor)
{
    return ue / *(int *)divisor;
}

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    CHECK_EQUAL(argc, 2);
    const size_t lengths[] = {0, 1, 28, 29, 48, 64, 190, 250, 1000, strtoul(argv[1], NULL, 10)};
    RCCE_COMM comms[3] = {RCCE_COMM_WORLD};
    CHECK_EQUAL(RCCE_comm_split(get_remainder, &(int){2}, &comms[1]), RCCE_SUCCESS);
    CHECK_EQUAL(RCCE_comm_split(get_quotient, &(int){5}, &comms[2]), RCCE_SUCCESS);
    CHECK_EQUAL(comms[1].my_rank, RCCE_ue() / 2);
    CHECK_EQUAL(comms[2].member[0], RCCE_ue() / 5 * 5);

    for (int step = 0; step < (int)COUNT_OF(lengths); step++) {
        for (RCCE_COMM *comm = comms; comm < comms + COUNT_OF(comms); comm++) {
            int root = step * 13 % comm->size;
            check_broadcast(comm, lengths[step], root);
            check_reductions(comm, (int)(lengths[step] + 3) / 4, root);
            check_blocks(comm,
                         lengths[step] <= 64 ? lengths[step] : lengths[step] / (size_t)comm->size,
                         root);
            check_barrier(comm, root);
        }
    }
    /* Short broadcasts do not synchronise, so a root can run ahead until the mailbox ring is full.
     */
    for (int root = 0; root < RCCE_num_ues(); root++)
        check_broadcast(comms, 8, root);
    for (int round = 0; round < 40; round++)
        check_broadcast(comms, 20 + (size_t)round * 13, 0);
    /* With the cache bypass, read directly and relayed; each call ends elsewhere in a piece. */
    if (RCCE_num_ues() <= 13)
        for (size_t extra = 0; extra < 2; extra++)
            check_broadcast(comms, 400 * 1024 + extra * 1001, RCCE_num_ues() / 2);
    RCCE_finalize();
    return 0;
}
