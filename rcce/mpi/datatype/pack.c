/* MPI_Pack and its relatives. */
#include "rcce/mpi/comm/comm.h"
#include "rcce/mpi/datatype/copy.h"
#include "rcce/mpi/datatype/external32.h"

#include <stdckdint.h>
#include <string.h>

#define REQUIRE_EXTERNAL32(datarep)                                                                \
    REQUIRE((datarep) != NULL && strcmp(datarep, "external32") == 0, MPI_ERR_UNSUPPORTED_DATAREP,  \
            "datarep must be \"external32\"")

/* Checks that `length` bytes from `position` lie within the `size` bytes of `packed`. */
__attribute__((always_inline)) static inline int
check_packed_range(const void *packed, MPI_Aint size, MPI_Aint position, size_t length)
{
    REQUIRE_NOT_NEGATIVE(size, MPI_ERR_COUNT);
    REQUIRE(position >= 0 && position <= size, MPI_ERR_ARG,
            "position is %ld, outside the packed buffer of %ld bytes", position, size);
    REQUIRE(packed != NULL || length == 0, MPI_ERR_BUFFER, "the packed buffer is NULL");
    REQUIRE(length <= (size_t)(size - position), MPI_ERR_TRUNCATE,
            "needs %zu bytes of the packed buffer, which has %ld left", length, size - position);
    return MPI_SUCCESS;
}

/* Packs `count` elements at `address` into `packed`, of `size` bytes, or unpacks them from it. */
__attribute__((always_inline)) static inline int copy_elements(char *address, int count,
                                                               MPI_Datatype datatype, char *packed,
                                                               int size, int *position,
                                                               bool is_packing)
{
    REQUIRE_POINTER(position);
    if (is_builtin_buffer(address, count, datatype)) {
        size_t length = get_builtin_bytes(count, datatype);
        TRY(check_packed_range(packed, size, *position, length));
        packed += *position;
        *position += (int)length;
        copy_contiguous(is_packing ? packed : address, is_packing ? address : packed, length);
        return MPI_SUCCESS;
    }
    struct buffer buffer;
    TRY(creek_mpi_describe_buffer(&buffer, address, count, datatype));
    TRY(check_packed_range(packed, size, *position, buffer.bytes));
    if (is_packing)
        creek_mpi_pack(&buffer, packed + *position);
    else
        creek_mpi_unpack(&buffer, packed + *position, buffer.bytes);
    *position += (int)buffer.bytes;
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Pack, const void *inbuf, int incount, MPI_Datatype datatype, void *outbuf, int outsize,
         int *position, MPI_Comm handle)
{
    ENTER_COMM(comm, handle);
    return copy_elements((char *)inbuf, incount, datatype, outbuf, outsize, position, true);
}

MPI_CALL(MPI_Unpack, const void *inbuf, int insize, int *position, void *outbuf, int outcount,
         MPI_Datatype datatype, MPI_Comm handle)
{
    ENTER_COMM(comm, handle);
    return copy_elements(outbuf, outcount, datatype, (char *)inbuf, insize, position, false);
}

MPI_CALL(MPI_Pack_size, int incount, MPI_Datatype datatype, MPI_Comm handle, int *size)
{
    ENTER_COMM(comm, handle);
    REQUIRE_NOT_NEGATIVE(incount, MPI_ERR_COUNT);
    FIND_TYPE(type, datatype);
    int bytes;
    RETURN_VALUE(size, ckd_mul(&bytes, incount, (int)type->size) ? MPI_UNDEFINED : bytes);
}

/* The external32 calls have no communicator, and positions of type MPI_Aint. */
static int check_external(const char *datarep, const struct buffer *buffer, const void *packed,
                          MPI_Aint size, const MPI_Aint *position)
{
    REQUIRE_EXTERNAL32(datarep);
    REQUIRE_POINTER(position);
    size_t length;
    if (ckd_mul(&length, buffer->count, creek_mpi_get_external_size(buffer->type)))
        length = SIZE_MAX;
    return check_packed_range(packed, size, *position, length);
}

MPI_CALL(MPI_Pack_external, const char datarep[], const void *inbuf, int incount,
         MPI_Datatype datatype, void *outbuf, MPI_Aint outsize, MPI_Aint *position)
{
    ENTER();
    struct iterator iterator = {};
    TRY(creek_mpi_describe_buffer(&iterator.buffer, inbuf, incount, datatype));
    TRY(check_external(datarep, &iterator.buffer, outbuf, outsize, position));
    *position += (MPI_Aint)creek_mpi_pack_external(&iterator, (char *)outbuf + *position,
                                                   (size_t)(outsize - *position));
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Unpack_external, const char datarep[], const void *inbuf, MPI_Aint insize,
         MPI_Aint *position, void *outbuf, int outcount, MPI_Datatype datatype)
{
    ENTER();
    struct iterator iterator = {};
    TRY(creek_mpi_describe_buffer(&iterator.buffer, outbuf, outcount, datatype));
    TRY(check_external(datarep, &iterator.buffer, inbuf, insize, position));
    *position += (MPI_Aint)creek_mpi_unpack_external(&iterator, (const char *)inbuf + *position,
                                                     (size_t)(insize - *position));
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Pack_external_size, const char datarep[], int incount, MPI_Datatype datatype,
         MPI_Aint *size)
{
    ENTER_TYPE(type, datatype);
    REQUIRE_EXTERNAL32(datarep);
    REQUIRE_NOT_NEGATIVE(incount, MPI_ERR_COUNT);
    MPI_Aint bytes;
    RETURN_VALUE(size, ckd_mul(&bytes, incount, creek_mpi_get_external_size(type)) ? MPI_UNDEFINED
                                                                                   : bytes);
}
