/* MPI_Sendrecv_replace, by copy-on-write. Both messages use the program's buffer, and a fragment of
 * it is saved only from when the receive overwrites it until the send has passed it. */
#include "rcce/mpi/pt2pt/lifecycle.h"

#include <stdlib.h>
#include <string.h>

#define FRAGMENT_BYTES CREEK_MPI_FRAGMENT_BYTES

struct replacement {
    size_t sent_bytes; /* without a gap */
    char **saved;      /* by fragment */
};

static void pack_original(struct creek_request *core, size_t offset, char *packed, size_t length)
{
    struct replacement *replacement = get_request(core)->state;
    for (size_t end = offset + length; offset != end; offset += length, packed += length) {
        char **saved = replacement->saved;
        size_t index = offset / FRAGMENT_BYTES;
        length = MIN(end, (index + 1) * FRAGMENT_BYTES) - offset;
        if (saved[index] != NULL)
            memcpy(packed, saved[index] + offset % FRAGMENT_BYTES, length);
        else
            creek_mpi_pack_piece(core, offset, packed, length);
        if (offset == replacement->sent_bytes)
            replacement->sent_bytes += length;
        if (replacement->sent_bytes / FRAGMENT_BYTES > index) {
            free(saved[index]);
            saved[index] = NULL;
        }
    }
}

static void save_and_unpack(struct creek_request *core, size_t offset, char *packed, size_t length)
{
    const struct request *receive = get_request(core);
    struct replacement *replacement = receive->state;
    size_t end = MIN(offset + length, receive->buffer.bytes);
    for (size_t index = MAX(offset, replacement->sent_bytes) / FRAGMENT_BYTES;
         index * FRAGMENT_BYTES < end; index++) {
        if (replacement->saved[index] != NULL)
            continue;
        size_t bytes = MIN(FRAGMENT_BYTES, receive->buffer.bytes - index * FRAGMENT_BYTES);
        replacement->saved[index] = creek_mpi_allocate(bytes);
        creek_mpi_pack_range(&receive->buffer, index * FRAGMENT_BYTES, replacement->saved[index],
                             bytes);
    }
    creek_mpi_unpack_piece(core, offset, packed, length);
}

/* Starts a request whose data passes through `copy`, even if `buffer` is contiguous. */
static struct request *start_request(struct comm *comm, enum mode mode, const struct buffer *buffer,
                                     struct route route, creek_copy_function *copy,
                                     struct replacement *replacement)
{
    struct request *request = creek_mpi_create_message_request(comm, mode, buffer, route);
    buffer->type->references += request->buffer.type == NULL;
    request->buffer = *buffer;
    request->copy = copy;
    request->state = replacement;
    creek_mpi_start(request);
    return request;
}

MPI_CALL(MPI_Sendrecv_replace, void *buf, int count, MPI_Datatype datatype, int dest, int sendtag,
         int source, int recvtag, MPI_Comm handle, MPI_Status *status)
{
    ENTER_MESSAGE_CALL(comm, handle);
    struct buffer buffer;
    struct route to;
    struct route from;
    TRY(creek_mpi_describe_buffer(&buffer, buf, count, datatype));
    TRY(find_route(&to, comm, dest, sendtag, false));
    TRY(find_route(&from, comm, source, recvtag, true));
    /* A single fragment would be saved whole anyway. */
    static alignas(CREEK_LINE_BYTES) char fragment[FRAGMENT_BYTES];
    if (buffer.bytes <= sizeof fragment) {
        struct buffer copy = make_byte_buffer(fragment, buffer.bytes);
        creek_mpi_pack(&buffer, fragment);
        return creek_mpi_sendrecv(comm, &copy, to, &buffer, from, status);
    }
    size_t fragment_count = buffer.bytes / FRAGMENT_BYTES + 1;
    size_t table_bytes = fragment_count * sizeof(char *);
    struct replacement replacement = {0, memset(creek_mpi_allocate(table_bytes), 0, table_bytes)};
    struct request *send =
        start_request(comm, MODE_STANDARD, &buffer, to, pack_original, &replacement);
    int error = creek_mpi_finish(
        start_request(comm, MODE_RECEIVE, &buffer, from, save_and_unpack, &replacement), status,
        REPORT_ERROR);
    creek_mpi_finish(send, MPI_STATUS_IGNORE, REPORT_ERROR);
    for (size_t index = 0; index < fragment_count; index++)
        free(replacement.saved[index]);
    free(replacement.saved);
    return error;
}
