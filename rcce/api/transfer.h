/* Non-blocking sends and receives, as iRCCE and RWTH's RCCE offer them. Results are iRCCE's codes.
 */
#ifndef RCCE_API_TRANSFER_H
#define RCCE_API_TRANSFER_H

#include "rcce/api/call.h"

#include <iRCCE.h>

static inline bool creek_is_source(int source)
{
    return creek_is_ue(source) || (source == CREEK_ANY_PEER && RCCE_NP != 0);
}

struct creek_transfers {
    int recent_source;
    size_t recent_length;
    /* Set once a wait list observes a transfer; called as each such transfer finishes. */
    void (*notify)(struct creek_transfer *transfer);
};

extern struct creek_transfers creek_transfers;

static inline struct creek_message_operation *creek_get_operation(struct creek_transfer *transfer)
{
    return (struct creek_message_operation *)transfer;
}

/* False also for a transfer that has never been started. */
bool creek_is_transfer_pending(struct creek_transfer *transfer);

/* Records a message for iRCCE_get_source and iRCCE_get_length, and checks its length. */
static inline int creek_record_receive(int source, size_t length, size_t expected)
{
    creek_transfers.recent_source = source;
    creek_transfers.recent_length = length;
    return creek_check_length(length, expected);
}

int creek_send_blocking(char *data, size_t length, int destination);
int creek_receive_blocking(char *data, size_t length, int source);

/* A NULL `transfer` makes each of these two block. */
int creek_transfer_send(char *data, size_t length, int destination,
                        struct creek_transfer *transfer);
int creek_transfer_receive(char *data, size_t length, int source, struct creek_transfer *transfer);

/* Finishes a transfer that has nothing to move, and returns `result`. */
CREEK_IN_REGISTERS int creek_skip_transfer(struct creek_transfer *transfer, int peer, int result);

/* A NULL `transfer` stands for all of that `direction`. `done` may be NULL. */
CREEK_IN_REGISTERS int creek_test_transfer(struct creek_transfer *transfer,
                                           enum creek_direction direction, int *done);
CREEK_IN_REGISTERS int creek_wait_transfer(struct creek_transfer *transfer,
                                           enum creek_direction direction);
int creek_cancel_transfer(struct creek_transfer *transfer, int *cancelled);

/* Makes no progress. An error is returned once, so that a loop on the result ends. */
CREEK_IN_REGISTERS int creek_get_transfer_status(struct creek_transfer *transfer);

#endif
