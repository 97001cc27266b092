/* The multicasts of iRCCE and of RWTH's RCCE. */
#include "rcce/api/call.h"
#include "rcce/api/transfer.h"

#include "libc_glue/host/host.h"

/* A receiver may know neither sender nor length, so an allreduce first distributes both. */
static int run_multicast(char *data, size_t bytes, int source)
{
    if (!creek_is_source(source))
        return creek_report_error(RCCE_ERROR_ID);
    bool is_sender = source == RCCE_IAM;
    int32_t announcement[2] = {is_sender ? source : CREEK_ANY_PEER, is_sender ? (int32_t)bytes : 0};
    creek_reduce(&creek_world_group, announcement, announcement, 2,
                 &creek_operations[CREEK_INT32][CREEK_MAX], CREEK_ALL_RANKS);
    int sender = announcement[0];
    size_t sent = (size_t)announcement[1];
    if (sender == CREEK_ANY_PEER || (source != CREEK_ANY_PEER && source != sender))
        creek_fatal("%s: the UEs disagree on who sends", creek_core.call);
    if (sent > bytes)
        creek_report_overflow(sender, sent, bytes);
    creek_broadcast(&creek_world_group, data, sent, sender);
    return creek_record_receive(sender, sent, bytes);
}

static int receive_multicast(char *data, size_t bytes, int source)
{
    return source == RCCE_IAM ? creek_report_error(RCCE_ERROR_ID)
                              : run_multicast(data, bytes, source);
}

int iRCCE_mcast(char *data, size_t bytes, int root)
{
    CREEK_ENTER();
    return run_multicast(data, bytes, root);
}

int iRCCE_msend(char *data, ssize_t bytes)
{
    CREEK_ENTER();
    return bytes < 0 ? iRCCE_SUCCESS : run_multicast(data, (size_t)bytes, RCCE_IAM);
}

int iRCCE_mrecv(char *data, ssize_t bytes, int source)
{
    CREEK_ENTER();
    if (bytes < 0 && (size_t)bytes != CREEK_ANY_LENGTH)
        return iRCCE_SUCCESS;
    return receive_multicast(data, (size_t)bytes, source);
}

int RCCE_send_mcast(char *data, size_t bytes)
{
    CREEK_ENTER();
    return run_multicast(data, bytes, RCCE_IAM);
}

int RCCE_recv_mcast(char *data, size_t bytes, int source)
{
    CREEK_ENTER();
    return receive_multicast(data, bytes, source);
}
