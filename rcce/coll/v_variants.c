/* Gather and scatter of blocks that differ in length, which a receiver need not know.
 *
 *   1. A source puts a record for each block: its length and, if it is short, its data.
 *   2. After a barrier the receivers read the records.
 *   3. The longer blocks follow by the regular algorithm, in as many steps as the longest needs. */
#include "rcce/coll/staging.h"

struct record {
    uint32_t bytes;
    char data[];
};

static size_t get_record_bytes(size_t max_block_bytes)
{
    return sizeof(struct record) + (max_block_bytes + 3) / 4 * 4;
}

/* The two-level algorithms use the scratch memory below this. A two-level gather uses less than
 * its first quarter. */
static char *get_records(void)
{
    return creek_executor.scratch + CREEK_MPB_BYTES / 2;
}

/* Writes the record of `block`, with its data if that is at most `max_short_bytes`. */
__attribute__((always_inline)) static inline void write_record(struct record *record,
                                                               const struct creek_packer *packer,
                                                               struct creek_span block,
                                                               size_t max_short_bytes)
{
    record->bytes = block.bytes;
    if (block.bytes > max_short_bytes)
        return;
    if (packer != NULL)
        packer->copy(packer, block, 0, record->data, block.bytes, true);
    else
        creek_copy_bytes(record->data, block.address, block.bytes);
}

/* Reads the record that `rank` wrote, and sets the length of its span to what is still to come. */
__attribute__((noinline)) static void read_record(const struct creek_collective *call,
                                                  const struct record *record, int rank,
                                                  size_t max_short_bytes)
{
    struct creek_span *block = &call->out_blocks->spans[rank];
    size_t bytes = record->bytes;
    if (bytes > block->bytes)
        *call->truncation = (struct creek_truncation){rank, bytes, block->bytes};
    if (bytes <= max_short_bytes)
        creek_get_piece(call->out_blocks, rank, 0, bytes, record->data);
    block->bytes = bytes <= max_short_bytes ? 0 : MIN(bytes, block->bytes);
}

/* Reads the other members' records: from an array of them at `records`, or if that is NULL, at
 * `offset` in their staging buffers. */
static void read_records(const struct creek_collective *call, const char *records, size_t offset,
                         size_t max_short_bytes)
{
    const struct creek_group *group = call->group;
    const struct creek_span *spans = call->out_blocks->spans;
    bool is_direct_copy = call->bytes <= max_short_bytes && call->out_blocks->packer == NULL;
    if (records != NULL && is_direct_copy) {
        size_t record_bytes = get_record_bytes(max_short_bytes);
        const struct creek_span *own = &spans[group->rank];
        for (const struct creek_span *block = spans, *end = spans + group->size; block != end;
             block++, records += record_bytes) {
            const struct record *record = (const struct record *)records;
            if (block == own)
                continue;
            if (__builtin_expect(record->bytes <= block->bytes, 1))
                creek_copy_bytes(block->address, record->data, record->bytes);
            else
                read_record(call, record, (int)(block - spans), max_short_bytes);
        }
        return;
    }
    for (int distance = 1; distance < group->size; distance++) {
        int rank = creek_add_to_rank(group, distance);
        const struct record *record =
            (const struct record *)(records != NULL
                                        ? records + (size_t)rank * get_record_bytes(max_short_bytes)
                                        : creek_get_staging(call, rank) + offset);
        if (is_direct_copy && record->bytes <= spans[rank].bytes)
            creek_copy_bytes(spans[rank].address, record->data, record->bytes);
        else
            read_record(call, record, rank, max_short_bytes);
    }
}

/* Returns false if `group` has only this member, whose call is then complete. */
static bool begin_v_variant(struct creek_collective *call, const struct creek_group *group,
                            enum creek_collective_kind kind, const struct creek_buffer *in,
                            const struct creek_buffer *out, int root,
                            struct creek_truncation *truncation)
{
    int rank = group->rank;
    if (root == CREEK_ALL_RANKS || root == rank) {
        size_t bytes = creek_get_block(in, rank).bytes;
        if (bytes > out->spans[rank].bytes)
            *truncation = (struct creek_truncation){rank, bytes, out->spans[rank].bytes};
        creek_copy_own_block(rank, in, out);
        out->spans[rank].bytes = 0;
    }
    if (group->size == 1)
        return false;
    creek_begin_collective(call, group, kind, 0, root);
    call->in_blocks = in;
    call->out_blocks = out;
    call->truncation = truncation;
    return true;
}

void creek_gatherv(const struct creek_group *group, const struct creek_buffer *in,
                   const struct creek_buffer *out, int root, struct creek_truncation *truncation)
{
    struct creek_collective call;
    if (!begin_v_variant(&call, group, CREEK_GATHER, in, out, root, truncation))
        return;
    creek_open_staging(&call);
    struct record *record = (struct record *)(creek_executor.scratch + CREEK_MPB_BYTES / 4);
    creek_prefetch(record);
    write_record(record, in->packer, root != group->rank ? in->first : (struct creek_span){},
                 CREEK_MAX_RECORD_BYTES);
    creek_put_staged(&call, 0, record,
                     get_record_bytes(record->bytes <= CREEK_MAX_RECORD_BYTES ? record->bytes : 0));
    call.bytes = creek_synchronize_maximum(&call, record->bytes);

    char *records = NULL;
    size_t record_bytes = get_record_bytes(call.bytes);
    if (record_bytes <= CREEK_MAX_ROW_GATHER_BYTES &&
        creek_select_algorithm(CREEK_GATHER, group->size, record_bytes, 0) == CREEK_TWO_LEVEL)
        creek_gather_rows(&call, (const char *)record, records = get_records(), record_bytes);
    if (creek_is_root(&call))
        read_records(&call, records, 0, MIN(call.bytes, CREEK_MAX_RECORD_BYTES));
    if (call.bytes > CREEK_MAX_RECORD_BYTES)
        creek_gather_linear(&call);
    creek_close_staging(&call);
}

/* The longest block that travels in a record of a scatter whose longest has `call->bytes`. */
static size_t get_max_short_bytes(const struct creek_collective *call)
{
    size_t total = get_record_bytes(call->bytes) * (size_t)call->group->size;
    bool do_all_fit = call->bytes <= CREEK_MAX_RECORD_BYTES &&
                      total <= MIN(2 * creek_executor.half_bytes, CREEK_MPB_BYTES / 2);
    return do_all_fit ? call->bytes : 0;
}

/* Writes a record for each block of this member into the array at `records`. Returns its bytes. */
static size_t write_records(const struct creek_collective *call, char *records)
{
    const struct creek_buffer *in = call->in_blocks;
    size_t max_short_bytes = get_max_short_bytes(call);
    size_t record_bytes = get_record_bytes(max_short_bytes);
    char *record = records;
    for (const struct creek_span *block = in->spans, *end = block + call->group->size; block != end;
         block++, record += record_bytes) {
        creek_prefetch(record);
        write_record((struct record *)record, in->packer, *block, max_short_bytes);
    }
    return (size_t)(record - records);
}

/* Gives each member its record of every other's array. */
static void exchange_records(struct creek_collective *call)
{
    size_t max_short_bytes = get_max_short_bytes(call);
    size_t record_bytes = get_record_bytes(max_short_bytes);
    char *records = get_records();
    size_t total = write_records(call, records);
    if (creek_select_algorithm(CREEK_SCATTER, call->group->size, record_bytes, 0) !=
            CREEK_TWO_LEVEL ||
        !creek_transpose_blocks(call, records, records, record_bytes)) {
        creek_put_staged(call, 0, records, total);
        creek_synchronize(call);
        records = NULL;
    }
    read_records(call, records, record_bytes * (size_t)call->group->rank, max_short_bytes);
}

/* Collective. Whether no source has half as much as if all its blocks were the longest. */
static bool is_sparse(struct creek_collective *call)
{
    uint64_t total = 0;
    for (int rank = 0; creek_is_root(call) && rank < call->group->size; rank++)
        total += call->in_blocks->spans[rank].bytes;
    return creek_synchronize_maximum(call, (size_t)(total / (unsigned)call->group->size)) <
           call->bytes / 2;
}

bool creek_scatterv(const struct creek_group *group, const struct creek_buffer *in,
                    const struct creek_buffer *out, int root, struct creek_truncation *truncation)
{
    struct creek_collective call;
    if (!begin_v_variant(&call, group, CREEK_SCATTER, in, out, root, truncation))
        return true;
    creek_open_staging(&call);
    call.bytes = creek_is_root(&call) ? in->first.bytes : 0;
    if (root == group->rank)
        creek_put_staged(&call, 0, get_records(), write_records(&call, get_records()));
    call.bytes = creek_synchronize_maximum(&call, call.bytes);
    if (call.bytes > CREEK_MAX_UNEQUAL_BLOCK_BYTES && is_sparse(&call)) {
        creek_close_staging(&call);
        return false;
    }
    size_t max_short_bytes = get_max_short_bytes(&call);
    if (root == CREEK_ALL_RANKS) {
        exchange_records(&call);
    } else {
        const char *record = creek_relay_root_blocks(&call, get_record_bytes(max_short_bytes));
        if (root != group->rank)
            read_record(&call, (const struct record *)record, root, max_short_bytes);
    }
    if (call.bytes > max_short_bytes) {
        creek_synchronize(&call); /* the records' bytes are about to be overwritten */
        creek_scatter_pairwise(&call);
    }
    creek_close_staging(&call);
    return true;
}
