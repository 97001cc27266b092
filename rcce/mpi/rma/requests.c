/* The request forms. An operand is copied before its call returns, so only a request with a result
 * can be pending. Those of one target complete in order. */
#include "rcce/mpi/pt2pt/request.h"
#include "rcce/mpi/rma/transfer.h"

#include <stdlib.h>

struct pending_fetch {
    struct request *request;
    uint32_t mark;
    struct pending_fetch *next;
};

static struct {
    struct pending_fetch *first, *last;
} queues[CREEK_MAX_CORES]; /* by UE */
static uint64_t pending_ues;

static void complete_fetches(void);
static struct creek_progress_hook hook = {.run = complete_fetches};

static void complete_fetches(void)
{
    for (uint64_t ues = pending_ues; ues != 0; ues &= ues - 1) {
        int ue = __builtin_ctzll(ues);
        struct pending_fetch *fetch;
        while ((fetch = queues[ue].first) != NULL && creek_rma_test_fetches(ue, fetch->mark)) {
            queues[ue].first = fetch->next;
            creek_mpi_complete_request(fetch->request, MPI_SUCCESS);
            free(fetch);
        }
        if (fetch == NULL)
            pending_ues &= ~(1ULL << ue);
    }
    if (pending_ues == 0)
        creek_unregister_progress_hook(&hook);
}

static void enqueue_fetch(int ue, struct pending_fetch value)
{
    struct pending_fetch *fetch = creek_mpi_duplicate(&value, sizeof value);
    *(queues[ue].first == NULL ? &queues[ue].first : &queues[ue].last->next) = fetch;
    queues[ue].last = fetch;
    pending_ues |= 1ULL << ue;
    creek_register_progress_hook(&hook);
}

static bool matches_transfer(const struct buffer_arguments *buffer, const struct transfer *transfer)
{
    return matches_target(buffer->address, buffer->count, buffer->datatype, transfer->target_count,
                          transfer->target_datatype);
}

static bool try_fast_path(struct window *window, const struct transfer *transfer)
{
    if ((transfer->has_operand && !matches_transfer(&transfer->operand, transfer)) ||
        (transfer->has_result && !matches_transfer(&transfer->result, transfer)))
        return false;
    const void *operand = transfer->has_operand ? transfer->operand.address : NULL;
    void *result = (void *)transfer->result.address;
    if (transfer->is_atomic)
        return try_update(window, operand, result, transfer->target_rank, transfer->target_disp,
                          transfer->target_count, transfer->target_datatype, transfer->op);
    return try_copy(window, operand, result, transfer->target_rank, transfer->target_disp,
                    transfer->target_count, transfer->target_datatype);
}

static int start_request(struct window *window, const struct transfer *transfer,
                         MPI_Request *handle)
{
    REQUIRE_POINTER(handle);
    REQUIRE(window->lock_count != 0 || transfer->target_rank == MPI_PROC_NULL, MPI_ERR_RMA_SYNC,
            "a request needs a passive-target epoch");
    if (!try_fast_path(window, transfer))
        TRY(creek_mpi_start_transfer(window, transfer));
    struct request *request = creek_mpi_create_request(window->comm, NULL, NULL);
    *handle = request->handle;
    if (transfer->has_result && transfer->target_rank != MPI_PROC_NULL) {
        int ue = window->targets[transfer->target_rank].rma.remote.ue;
        uint32_t mark = creek_rma_mark_fetches(ue);
        if (!creek_rma_test_fetches(ue, mark)) {
            enqueue_fetch(ue, (struct pending_fetch){request, mark, NULL});
            return MPI_SUCCESS;
        }
    }
    creek_mpi_complete_request(request, MPI_SUCCESS);
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Rput, const void *origin_addr, int origin_count, MPI_Datatype origin_datatype,
         int target_rank, MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype,
         MPI_Win win, MPI_Request *request)
{
    ENTER_WINDOW(window, win);
    return start_request(window, &(struct transfer){PUT_ARGUMENTS}, request);
}

MPI_CALL(MPI_Rget, void *origin_addr, int origin_count, MPI_Datatype origin_datatype,
         int target_rank, MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype,
         MPI_Win win, MPI_Request *request)
{
    ENTER_WINDOW(window, win);
    return start_request(window, &(struct transfer){GET_ARGUMENTS}, request);
}

MPI_CALL(MPI_Raccumulate, const void *origin_addr, int origin_count, MPI_Datatype origin_datatype,
         int target_rank, MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype,
         MPI_Op op, MPI_Win win, MPI_Request *request)
{
    ENTER_WINDOW(window, win);
    REQUIRE_OPERAND(op);
    return start_request(window, &(struct transfer){ACCUMULATE_ARGUMENTS}, request);
}

MPI_CALL(MPI_Rget_accumulate, const void *origin_addr, int origin_count,
         MPI_Datatype origin_datatype, void *result_addr, int result_count,
         MPI_Datatype result_datatype, int target_rank, MPI_Aint target_disp, int target_count,
         MPI_Datatype target_datatype, MPI_Op op, MPI_Win win, MPI_Request *request)
{
    ENTER_WINDOW(window, win);
    return start_request(window, &(struct transfer){GET_ACCUMULATE_ARGUMENTS}, request);
}
