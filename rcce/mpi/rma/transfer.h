/* The part that all one-sided communication calls share: checks, and datatypes. */
#ifndef RCCE_MPI_TRANSFER_H
#define RCCE_MPI_TRANSFER_H

#include "rcce/mpi/datatype/datatype.h"
#include "rcce/mpi/rma/window.h"

#include <stdckdint.h>

/* A buffer as the program passes it, unchecked. */
struct buffer_arguments {
    const void *address;
    int count;
    MPI_Datatype datatype;
};

/* The arguments of a communication call. */
struct transfer {
    int target_rank;
    MPI_Aint target_disp;
    int target_count;
    MPI_Datatype target_datatype;
    bool has_operand, has_result, is_atomic;
    struct buffer_arguments operand, result;
    MPI_Op op;
};

/* Initialisers of struct transfer from the standard's parameter names. */
#define TARGET_ARGUMENTS target_rank, target_disp, target_count, target_datatype
#define PUT_ARGUMENTS                                                                              \
    TARGET_ARGUMENTS, .has_operand = true, .operand = {origin_addr, origin_count, origin_datatype}
#define GET_ARGUMENTS                                                                              \
    TARGET_ARGUMENTS, .has_result = true, .result = {origin_addr, origin_count, origin_datatype}
#define ACCUMULATE_ARGUMENTS PUT_ARGUMENTS, .is_atomic = true, .op = op
#define GET_ACCUMULATE_ARGUMENTS                                                                   \
    TARGET_ARGUMENTS, .has_operand = op != MPI_NO_OP, .has_result = true, .is_atomic = true,       \
        .operand = {origin_addr, origin_count, origin_datatype},                                   \
        .result = {result_addr, result_count, result_datatype}, .op = op

#define REQUIRE_OPERAND(op)                                                                        \
    REQUIRE((op) != MPI_NO_OP, MPI_ERR_OP, "MPI_NO_OP needs a call that returns a result")

/* Checks `transfer` and starts it, whatever its datatypes. */
int creek_mpi_start_transfer(struct window *window, const struct transfer *transfer);

/* Checks that `rank`, which is not MPI_PROC_NULL, is in an access epoch, and waits for its post. */
int creek_mpi_open_target(struct window *window, int rank);

/* Checks that the `bytes` at `offset` from displacement `disp` lie in the window of `target`. */
int creek_mpi_check_range(const struct window_target *target, MPI_Aint disp, int64_t offset,
                          int64_t bytes);

struct encoded_operation {
    MPI_Op op;
    MPI_Datatype datatype;
    uint32_t code;
};

extern struct encoded_operation creek_mpi_last_encoded;

/* Sets creek_mpi_last_encoded for `op` on `datatype`. */
CREEK_IN_REGISTERS void creek_mpi_encode_operation(MPI_Op op, MPI_Datatype datatype);

/* Returns the value of `op` on the predefined `datatype` for struct creek_rma_access, or
 * CREEK_RMA_COPY if it is not defined. MPI_REPLACE and MPI_NO_OP accept any `datatype`. */
__attribute__((always_inline)) static inline uint32_t get_operation_code(MPI_Op op,
                                                                         MPI_Datatype datatype)
{
    if (__builtin_expect(
            op != creek_mpi_last_encoded.op || datatype != creek_mpi_last_encoded.datatype, 0))
        creek_mpi_encode_operation(op, datatype);
    return creek_mpi_last_encoded.code;
}

/* The fast path's checks. Returns the target and sets `offset` if an access to `bytes` can start,
 * and otherwise returns NULL and reports nothing. */
__attribute__((always_inline)) static inline struct window_target *
find_open_target(struct window *window, int rank, MPI_Aint disp, size_t bytes, uint32_t *offset)
{
    if (__builtin_expect((unsigned)rank >= (unsigned)window->rank_count, 0))
        return NULL;
    struct window_target *target = &window->targets[rank];
    uint32_t start;
    uint32_t end;
    if (ckd_mul(&start, (uint32_t)disp, target->disp_unit) || ckd_add(&end, start, bytes) ||
        __builtin_expect(end > target->size, 0))
        return NULL;
    if (__builtin_expect(target->epoch == EPOCH_POST_PENDING, 0)) {
        creek_mpi_wait_for_post(window, target);
    } else if (target->epoch == EPOCH_NONE) {
        if (!window->is_in_fence_epoch || window->lock_count != 0)
            return NULL;
        window->has_fence_accesses = true;
    }
    *offset = start;
    return target;
}

/* Whether a buffer is `target_count` elements of the contiguous predefined `target_datatype`. */
__attribute__((always_inline)) static inline bool matches_target(const void *address, int count,
                                                                 MPI_Datatype datatype,
                                                                 int target_count,
                                                                 MPI_Datatype target_datatype)
{
    return __builtin_expect(count == target_count && datatype == target_datatype, 1) &&
           is_builtin_buffer(address, count, datatype);
}

/* The fast path of a put if `operand` is not NULL, and otherwise of a get, for a buffer that
 * matches the target's. Returns false, and reports nothing, if the general path must decide. */
__attribute__((always_inline)) static inline bool try_copy(struct window *window,
                                                           const void *operand, void *result,
                                                           int target_rank, MPI_Aint target_disp,
                                                           int count, MPI_Datatype datatype)
{
    size_t bytes = get_builtin_bytes(count, datatype);
    uint32_t offset;
    struct window_target *target =
        find_open_target(window, target_rank, target_disp, bytes, &offset);
    if (target == NULL)
        return false;
    if (operand != NULL)
        creek_rma_put(&target->rma, offset, operand, bytes);
    else
        creek_rma_get(&target->rma, offset, result, bytes);
    return true;
}

/* The fast path of an atomic call, which returns as try_copy does. */
__attribute__((always_inline)) static inline bool
try_update(struct window *window, const void *operand, void *result, int target_rank,
           MPI_Aint target_disp, int count, MPI_Datatype datatype, MPI_Op op)
{
    uint32_t operation = get_operation_code(op, datatype);
    if (operation == CREEK_RMA_COPY)
        return false;
    size_t bytes = get_builtin_bytes(count, datatype);
    uint32_t offset;
    struct window_target *target =
        find_open_target(window, target_rank, target_disp, bytes, &offset);
    if (target == NULL)
        return false;
    creek_rma_update(&target->rma, offset, operand, result, bytes, operation,
                     get_builtin_bytes(1, datatype));
    return true;
}

#endif
