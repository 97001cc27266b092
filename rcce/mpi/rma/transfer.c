#include "rcce/mpi/rma/transfer.h"

#include "rcce/mpi/rma/layouts.h"

#include <inttypes.h>
#include <sys/param.h>

int creek_mpi_open_target(struct window *window, int rank)
{
    REQUIRE((unsigned)rank < (unsigned)window->rank_count, MPI_ERR_RANK,
            "target_rank is %d, in a group of %d", rank, window->rank_count);
    struct window_target *target = &window->targets[rank];
    if (target->epoch == EPOCH_POST_PENDING)
        creek_mpi_wait_for_post(window, target);
    if (target->epoch == EPOCH_NONE) {
        REQUIRE(window->is_in_fence_epoch && window->lock_count == 0, MPI_ERR_RMA_SYNC,
                "no access epoch includes rank %d", rank);
        window->has_fence_accesses = true;
    }
    return MPI_SUCCESS;
}

int creek_mpi_check_range(const struct window_target *target, MPI_Aint disp, int64_t offset,
                          int64_t bytes)
{
    if (target->rma.remote.placement == CREEK_RMA_ATTACHED)
        return MPI_SUCCESS; /* the target checks */
    REQUIRE(disp >= 0, MPI_ERR_DISP, "target_disp is negative: %ld", disp);
    int64_t start = (int64_t)disp * target->disp_unit + offset;
    REQUIRE(bytes == 0 || (start >= 0 && start + bytes <= target->size), MPI_ERR_RMA_RANGE,
            "the access to %" PRId64 " bytes at offset %" PRId64
            " is outside the target's window of %" PRIu32 " bytes",
            bytes, start, target->size);
    return MPI_SUCCESS;
}

static int check_target_range(const struct window_target *target, MPI_Aint disp,
                              const struct buffer *buffer)
{
    const struct datatype *type = buffer->type;
    int64_t last_element = (int64_t)(buffer->count - 1) * type->extent;
    int64_t bytes = type->true_extent + MAX(last_element, -last_element);
    return creek_mpi_check_range(target, disp, type->true_lb + MIN(last_element, 0),
                                 buffer->bytes != 0 ? bytes : 0);
}

static bool have_same_basic_type(const struct buffer *buffer, const struct buffer *target)
{
    if (buffer->type == NULL || buffer->bytes == 0)
        return true;
    const struct datatype *basic = buffer->type->basic;
    const struct datatype *expected = target->type->basic;
    return basic != NULL && expected != NULL && basic->number == expected->number &&
           basic->size == expected->size;
}

/* Sets the operation and the element size of `access`, and `packed_element_bytes` for
 * creek_mpi_start_accesses. */
static int check_atomic(MPI_Op op, const struct buffer buffers[], struct creek_rma_access *access,
                        size_t *packed_element_bytes)
{
    const struct buffer *target = &buffers[TARGET];
    const struct datatype *basic = target->type->basic;
    if (target->type->size == 0)
        return MPI_SUCCESS;
    access->operation =
        (uint16_t)get_operation_code(op, basic != NULL ? basic->handle : MPI_DATATYPE_NULL);
    REQUIRE(access->operation != CREEK_RMA_COPY, MPI_ERR_OP,
            "op is not a predefined operation that is defined on target_datatype");
    if (basic != NULL && have_same_basic_type(&buffers[OPERAND], target) &&
        have_same_basic_type(&buffers[RESULT], target)) {
        access->element_bytes = (uint16_t)basic->true_extent;
        *packed_element_bytes = basic->size;
        return MPI_SUCCESS;
    }
    REQUIRE(access->operation < CREEK_RMA_FIRST_COMBINER, MPI_ERR_TYPE,
            "the datatypes are not all built from the same predefined type");
    return MPI_SUCCESS;
}

static int describe_buffer(struct buffer *buffer, struct buffer_arguments arguments)
{
    return creek_mpi_describe_buffer(buffer, arguments.address, arguments.count,
                                     arguments.datatype);
}

int creek_mpi_start_transfer(struct window *window, const struct transfer *transfer)
{
    struct buffer buffers[SIDE_COUNT] = {};
    if (transfer->has_operand)
        TRY(describe_buffer(&buffers[OPERAND], transfer->operand));
    if (transfer->has_result)
        TRY(describe_buffer(&buffers[RESULT], transfer->result));
    /* The target's address is set below; any valid one passes the check. */
    TRY(creek_mpi_describe_buffer(&buffers[TARGET], window, transfer->target_count,
                                  transfer->target_datatype));
    struct creek_rma_access access = {.operation = CREEK_RMA_COPY,
                                      .element_bytes = 1,
                                      .has_operand = transfer->has_operand,
                                      .has_result = transfer->has_result};
    size_t packed_element_bytes = 1;
    if (transfer->is_atomic)
        TRY(check_atomic(transfer->op, buffers, &access, &packed_element_bytes));
    if (transfer->target_rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    TRY(creek_mpi_open_target(window, transfer->target_rank));
    struct window_target *target = &window->targets[transfer->target_rank];
    TRY(check_target_range(target, transfer->target_disp, &buffers[TARGET]));

    size_t bytes = buffers[transfer->has_operand ? OPERAND : TARGET].bytes;
    REQUIRE(bytes <= buffers[TARGET].bytes, MPI_ERR_TRUNCATE,
            "the origin's %zu bytes do not fit in the target's %zu", bytes, buffers[TARGET].bytes);
    REQUIRE(!transfer->has_result || bytes <= buffers[RESULT].bytes, MPI_ERR_TRUNCATE,
            "the target's %zu bytes do not fit in the buffer of %zu", bytes, buffers[RESULT].bytes);
    buffers[TARGET].address = (char *)((uint32_t)transfer->target_disp * target->disp_unit);
    creek_mpi_start_accesses(&target->rma, &access, buffers, bytes, packed_element_bytes);
    return MPI_SUCCESS;
}
