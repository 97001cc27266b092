/* RCCE_send and RCCE_recv as -DGORY declares them. The steps are Intel's, since the program owns
 * the buffer and the flags and may implement one side itself. For each chunk:
 *
 *   1. The sender fills its own buffer and sets the receiver's `sent`.
 *   2. The receiver unsets that, empties the sender's buffer and sets the sender's `ready`.
 *   3. The sender unsets that. */
#define GORY
#include "rcce/api/flags.h"

#include <sys/param.h>

/* Rounds `chunk` down to whole lines. */
static int check_arguments(t_vcharp buffer, size_t *chunk, const RCCE_FLAG *ready,
                           const RCCE_FLAG *sent, int peer)
{
    *chunk -= *chunk % CREEK_LINE_BYTES;
    if (!creek_is_other_ue(peer))
        return creek_report_error(RCCE_ERROR_ID);
    if (*chunk == 0)
        return creek_report_error(RCCE_ERROR_MESSAGE_LENGTH);
    if (!creek_is_in_space(buffer, *chunk))
        return creek_report_error(RCCE_ERROR_TARGET);
    if ((uintptr_t)buffer % CREEK_LINE_BYTES != 0)
        return creek_report_error(RCCE_ERROR_ALIGNMENT);
    int error = creek_check_flag(ready, RCCE_FLAG_SET, peer);
    return error != RCCE_SUCCESS ? error : creek_check_flag(sent, RCCE_FLAG_SET, peer);
}

int RCCE_send(char *data, t_vcharp buffer, size_t chunk, RCCE_FLAG *ready, RCCE_FLAG *sent,
              size_t bytes, int destination)
{
    CREEK_ENTER();
    int error = check_arguments(buffer, &chunk, ready, sent, destination);
    if (error != RCCE_SUCCESS)
        return error;
    CREEK_RECORD_MESSAGE(CREEK_TRACE_SENT, CREEK_TRACE_GORY_CHANNEL, destination, bytes);
    creek_invalidate_mpb_lines();
    do {
        size_t piece = MIN(bytes, chunk);
        creek_mpb_put((struct creek_line *)buffer, data, piece);
        creek_set_flag(sent, RCCE_FLAG_SET, destination);
        creek_wait_for_flag(ready, RCCE_FLAG_SET, destination, CREEK_TO);
        creek_set_flag(ready, RCCE_FLAG_UNSET, RCCE_IAM);
        data += piece;
        bytes -= piece;
    } while (bytes != 0);
    return RCCE_SUCCESS;
}

static void receive_chunks(char *data, t_vcharp buffer, size_t chunk, const RCCE_FLAG *ready,
                           const RCCE_FLAG *sent, size_t bytes, int source)
{
    do {
        size_t piece = MIN(bytes, chunk);
        creek_wait_for_flag(sent, RCCE_FLAG_SET, source, CREEK_FROM);
        creek_set_flag(sent, RCCE_FLAG_UNSET, RCCE_IAM);
        creek_copy_anywhere(data, creek_translate_address(source, buffer), piece);
        creek_set_flag(ready, RCCE_FLAG_SET, source);
        data += piece;
        bytes -= piece;
    } while (bytes != 0);
    CREEK_RECORD_MESSAGE(CREEK_TRACE_RECEIVED, CREEK_TRACE_GORY_CHANNEL, source, 0);
}

int RCCE_recv(char *data, t_vcharp buffer, size_t chunk, RCCE_FLAG *ready, RCCE_FLAG *sent,
              size_t bytes, int source)
{
    CREEK_ENTER();
    int error = check_arguments(buffer, &chunk, ready, sent, source);
    if (error == RCCE_SUCCESS)
        receive_chunks(data, buffer, chunk, ready, sent, bytes, source);
    return error;
}

int RCCE_recv_test(char *data, t_vcharp buffer, size_t chunk, RCCE_FLAG *ready, RCCE_FLAG *sent,
                   size_t bytes, int source, int *received)
{
    CREEK_ENTER();
    if (received == NULL)
        return creek_report_error(RCCE_ERROR_VAL_UNDEFINED);
    int error = check_arguments(buffer, &chunk, ready, sent, source);
    *received = error == RCCE_SUCCESS && creek_test_flag(sent, RCCE_FLAG_SET);
    if (*received)
        receive_chunks(data, buffer, chunk, ready, sent, bytes, source);
    return error;
}
