/* Checks of the program's buffers, and copies between two buffers. */
#include "rcce/mpi/datatype/iterator.h"

#include <stdckdint.h>

#define COPY_CHUNK_BYTES 1024

int creek_mpi_describe_buffer(struct buffer *buffer, const void *address, int count,
                              MPI_Datatype datatype)
{
    REQUIRE_NOT_NEGATIVE(count, MPI_ERR_COUNT);
    FIND_TYPE(type, datatype);
    REQUIRE(type->committed, MPI_ERR_TYPE, "the datatype is not committed");
    int bytes;
    REQUIRE(!ckd_mul(&bytes, count, (int)type->size), MPI_ERR_COUNT,
            "count is %d, which makes a message of 2 GiB or more", count);
    *buffer = (struct buffer){(char *)address, count, type, (size_t)bytes};
    REQUIRE(address != MPI_IN_PLACE, MPI_ERR_BUFFER, "this buffer cannot be MPI_IN_PLACE");
    REQUIRE(bytes == 0 || address != NULL || type->true_lb != 0, MPI_ERR_BUFFER,
            "the buffer is NULL");
    return MPI_SUCCESS;
}

void creek_mpi_copy(const struct buffer *to, const struct buffer *from)
{
    if (is_contiguous(from)) {
        creek_mpi_unpack(to, get_data_address(from), from->bytes);
    } else if (is_contiguous(to)) {
        creek_mpi_pack(from, get_data_address(to));
    } else {
        char chunk[COPY_CHUNK_BYTES];
        struct iterator source = {*from, 0};
        struct iterator destination = {*to, 0};
        while (source.position != from->bytes)
            creek_mpi_unpack_next(&destination, chunk,
                                  creek_mpi_pack_next(&source, chunk, sizeof chunk));
    }
}
