#include "tests/stress/steps/collectives.h"

#include "tests/stress/steps/buffer.h"
#include "tests/stress/steps/random.h"

#include <string.h>

#define COMMUNICATORS_PER_INTERFACE 4
#define MAX_COLORS                  4
#define VARIANT_COUNT               12
/* The maximum bytes in one collective, summed over the chip. */
#define MAX_TOTAL_BYTES (256U * 1024)

/* The first communicator of each interface is always the world. */
static struct communicator communicators[2 * COMMUNICATORS_PER_INTERFACE];
static int communicator_count;

void add_world_communicator(const struct communicator *world)
{
    CHECK(communicator_count < (int)COUNT_OF(communicators));
    for (int index = 0; index < COMMUNICATORS_PER_INTERFACE; index++)
        communicators[communicator_count++] = *world;
}

static void run_split(void)
{
    int colors[RCCE_MAXNP];
    int color_count = 1 + next_shared_random(MAX_COLORS);
    int is_skewed = next_shared_random(2); /* whether one communicator gets most of the cores */
    for (int ue = 0; ue < UES; ue++)
        colors[ue] = is_skewed && next_shared_random(4) ? 0 : next_shared_random(color_count);
    int interface = next_shared_random(communicator_count / COMMUNICATORS_PER_INTERFACE);
    struct communicator *communicator =
        &communicators[interface * COMMUNICATORS_PER_INTERFACE + 1 +
                       next_shared_random(COMMUNICATORS_PER_INTERFACE - 1)];
    communicator->color = colors[ME];
    communicator->collective_ops->run_split(communicator, colors, next_local_random(100));
}

/* The random parameters of a collective. */
struct collective_call {
    struct communicator *communicator; /* NULL if this core's communicator skips the step */
    uint32_t key;
    size_t bytes;
    int root, variant;
    bool is_extended;
};

static struct collective_call generate_call(size_t limit)
{
    struct communicator *communicator = &communicators[next_shared_random(communicator_count)];
    struct collective_call call = {.key = generate_key() + (uint32_t)communicator->color};
    call.bytes = generate_length(limit);
    call.root = next_shared_random(RCCE_MAXNP * RCCE_MAXNP) % communicator->size;
    call.variant = next_shared_random(VARIANT_COUNT);
    call.is_extended = next_shared_random(3) == 0 && communicator->collective_ops->has_extensions;
    if (next_shared_random(2 * MAX_COLORS) != communicator->color) {
        call.communicator = communicator;
        inject_random_delay();
    }
    return call;
}

/* No rank may leave before the last has entered: each counts its entries in shared DRAM. */
static void run_barrier(void)
{
    static volatile uint32_t *entry_counts;
    static uint32_t entry_count;
    if (entry_counts == NULL) {
        entry_counts = (volatile uint32_t *)RCCE_shmalloc(RCCE_MAXNP * sizeof *entry_counts);
        entry_counts[ME] = 0;
        OK(RCCE_barrier(&RCCE_COMM_WORLD));
    }
    struct collective_call call = generate_call(0);
    entry_counts[ME] = ++entry_count;
    if (call.communicator == NULL)
        return;
    call.communicator->collective_ops->run_barrier(call.communicator, call.variant);
    for (int rank = 0; rank < call.communicator->size; rank++)
        CHECK(entry_counts[call.communicator->comm.member[rank]] >= entry_count);
}

static void run_broadcast(void)
{
    struct collective_call call = generate_call(MAX_TOTAL_BYTES / (size_t)UES);
    if (call.communicator == NULL)
        return;
    struct buffer buffer = allocate_buffer(call.bytes);
    if (call.communicator->rank == call.root)
        fill_buffer(buffer.data, call.bytes, call.key);
    call.communicator->collective_ops->run_broadcast(call.communicator, buffer.data, call.bytes,
                                                     call.root, call.variant);
    expect_filled(buffer.data, call.bytes, call.key);
    free_buffer(&buffer);
}

/* Small integers, so that every type holds every partial result exactly. */
static int get_operand(const struct collective_call *call, enum reduction_op operation, int rank,
                       int index)
{
    uint32_t hash = hash_word(call->key + (uint32_t)(index * RCCE_MAXNP + rank) * MAX_COLORS);
    if (operation == PRODUCT && rank != index % call->communicator->size)
        return hash & 1 ? 1 : -1;
    return (int)(hash & 0xFFF) * 2 - 0xFFF;
}

static int apply_operation(enum reduction_op operation, int a, int b)
{
    if (operation == SUM || operation == PRODUCT)
        return operation == SUM ? a + b : a * b;
    return (a < b) == (operation == MINIMUM) ? a : b;
}

static size_t get_element_bytes(enum element_type type)
{
    return type == DOUBLES ? sizeof(double) : sizeof(int);
}

static void store_element(char *vector, enum element_type type, int index, int value)
{
    double as_double = value;
    float as_float = (float)value;
    char *element = vector + (size_t)index * get_element_bytes(type);
    if (type == DOUBLES)
        memcpy(element, &as_double, sizeof as_double);
    else
        memcpy(element, type == FLOATS ? (void *)&as_float : (void *)&value, sizeof value);
}

static void expect_results(const struct collective_call *call, const struct reduction *reduction,
                           const char *out, int first, int count)
{
    int ranks = reduction->prefix ? call->communicator->rank + 1 : call->communicator->size;
    size_t bytes = get_element_bytes(reduction->type);
    for (int index = 0; index < count; index++) {
        int result = get_operand(call, reduction->operation, 0, first + index);
        for (int rank = 1; rank < ranks; rank++)
            result = apply_operation(reduction->operation, result,
                                     get_operand(call, reduction->operation, rank, first + index));
        char expected[sizeof(double)];
        store_element(expected, reduction->type, 0, result);
        if (memcmp(out + (size_t)index * bytes, expected, bytes) != 0) {
            fprintf(stderr, "element %d of %d on %d ranks is not %d (type %d, operation %d)\n",
                    first + index, reduction->count, ranks, result, reduction->type,
                    reduction->operation);
            exit(1);
        }
    }
}

/* Returns the index of this rank's first element. */
static int distribute_counts(const struct collective_call *call, int count, int *receive_counts)
{
    int first = 0;
    for (int rank = 0, remaining = call->communicator->size; remaining > 0; rank++, remaining--) {
        uint32_t maximum = (uint32_t)(2 * count / remaining);
        receive_counts[rank] =
            remaining == 1 ? count : (int)(hash_word(call->key + maximum) % (maximum + 1));
        count -= receive_counts[rank];
        first += rank < call->communicator->rank ? receive_counts[rank] : 0;
    }
    return first;
}

static void run_reduce(void)
{
    struct collective_call call =
        generate_call(MAX_TOTAL_BYTES / (size_t)(UES * (UES + 7) / 8 * 2));
    struct reduction reduction = {.type = (enum element_type)next_shared_random(ELEMENT_TYPES),
                                  .root = ALL_RANKS};
    reduction.operation = (enum reduction_op)next_shared_random(OPERATIONS);
    if (call.communicator == NULL)
        return;
    size_t element_bytes = get_element_bytes(reduction.type);
    int count = reduction.count = (int)(call.bytes / element_bytes);
    int receive_counts[RCCE_MAXNP];
    int first = 0;
    if (call.variant % 4 == 0) {
        reduction.root = call.root;
        count = call.communicator->rank == call.root ? count : 0;
    } else if (call.variant % 4 == 1) {
        reduction.receive_counts = receive_counts;
        first = distribute_counts(&call, count, receive_counts);
        count = receive_counts[call.communicator->rank];
    } else {
        reduction.prefix = call.is_extended;
    }

    struct buffer in = allocate_buffer((size_t)reduction.count * element_bytes);
    struct buffer out = allocate_buffer((size_t)count * element_bytes);
    for (int index = 0; index < reduction.count; index++)
        store_element(in.data, reduction.type, index,
                      get_operand(&call, reduction.operation, call.communicator->rank, index));
    call.communicator->collective_ops->run_reduce(call.communicator, in.data, out.data, &reduction);
    expect_results(&call, &reduction, out.data, first, count);
    free_buffer(&in);
    free_buffer(&out);
}

/* In a gather, a rank sends the same block to all ranks. */
static uint32_t get_block_key(const struct collective_call *call, bool is_gather, int from, int to)
{
    return call->key + (uint32_t)((from * RCCE_MAXNP + (is_gather ? 0 : to)) * MAX_COLORS);
}

static int get_block_bytes(const struct collective_call *call, uint32_t key)
{
    return (int)(call->is_extended ? hash_word(~key) % (call->bytes + 1) : call->bytes);
}

static void expect_block(const struct collective_call *call, const char *data, uint32_t key)
{
    size_t bytes = (size_t)get_block_bytes(call, key);
    expect_filled(data, bytes, key);
    expect_unwritten(data + bytes, call->bytes - bytes);
}

/* Gather and scatter, with or without a root. */
static void exchange_blocks(bool is_gather)
{
    struct collective_call call = generate_call(MAX_TOTAL_BYTES / (size_t)(UES * UES));
    if (call.communicator == NULL)
        return;
    int own_rank = call.communicator->rank;
    int size = call.communicator->size;
    bool has_root = call.variant % 2 == 0;
    struct blocks blocks = {
        has_root ? call.root : ALL_RANKS, (int)call.bytes, !call.is_extended, {0}, {0}};
    int peer_count = !has_root || own_rank == call.root ? size : 0;
    int blocks_in = is_gather ? 1 : peer_count;
    int blocks_out = has_root && !is_gather ? 1 : peer_count;
    int first_source = has_root && !is_gather ? call.root : 0;
    struct buffer in = allocate_buffer((size_t)blocks_in * call.bytes);
    struct buffer out = allocate_buffer((size_t)blocks_out * call.bytes);

    for (int rank = 0; rank < size; rank++) {
        uint32_t key = get_block_key(&call, is_gather, own_rank, rank);
        blocks.sent[rank] = get_block_bytes(&call, key);
        blocks.received[rank] =
            get_block_bytes(&call, get_block_key(&call, is_gather, rank, own_rank));
        if (rank < blocks_in)
            fill_buffer(in.data + (size_t)rank * call.bytes, (size_t)blocks.sent[rank], key);
    }
    (is_gather ? call.communicator->collective_ops->run_gather
               : call.communicator->collective_ops->run_scatter)(call.communicator, in.data,
                                                                 out.data, &blocks);
    for (int index = 0; index < blocks_out; index++)
        expect_block(&call, out.data + (size_t)index * call.bytes,
                     get_block_key(&call, is_gather, first_source + index, own_rank));
    free_buffer(&in);
    free_buffer(&out);
}

static void run_gather(void)
{
    exchange_blocks(true);
}

static void run_scatter(void)
{
    exchange_blocks(false);
}

/* Only a long run of one-line collectives lets a root wrap its collective mailboxes. */
static void run_broadcast_burst(void)
{
    struct communicator *communicator = &communicators[next_shared_random(communicator_count)];
    int root = next_shared_random(RCCE_MAXNP) % communicator->size;
    for (int remaining = next_shared_random(24); remaining > 0; remaining--) {
        uint32_t key = generate_key();
        uint32_t data = communicator->rank == root ? key : 0;
        inject_random_delay();
        communicator->collective_ops->run_broadcast(communicator, (char *)&data, sizeof data, root,
                                                    0);
        CHECK_EQUAL(data, key);
    }
}

const struct step collective_steps[] = {
    {"split", run_split, 1, 1},         {"barrier", run_barrier, 3, 1},
    {"broadcast", run_broadcast, 4, 1}, {"many broadcasts", run_broadcast_burst, 1, 1},
    {"reduce", run_reduce, 4, 1},       {"gather", run_gather, 2, 1},
    {"scatter", run_scatter, 2, 1},     {0},
};
