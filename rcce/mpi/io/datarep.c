#include "rcce/mpi/io/datarep.h"

#include "rcce/mpi/datatype/external32.h"
#include "rcce/mpi/io/file.h"

#include <string.h>

const struct datarep creek_mpi_native_datarep = {.name = "native"};
static const struct datarep internal = {.name = "internal", .next = &creek_mpi_native_datarep};
static const struct datarep external32 = {
    .name = "external32", .is_external32 = true, .next = &internal};
static const struct datarep *first_datarep = &external32;

const struct datarep *creek_mpi_find_datarep(const char *name)
{
    const struct datarep *datarep = first_datarep;
    while (datarep != NULL && strcmp(datarep->name, name) != 0)
        datarep = datarep->next;
    return datarep;
}

/* `datarep` is not native. */
static int get_element_size(const struct datarep *datarep, const struct datatype *basic,
                            size_t *size)
{
    MPI_Aint extent = 0;
    int result = MPI_SUCCESS;
    if (datarep->is_external32)
        extent = (MPI_Aint)creek_mpi_get_external_size(basic);
    else
        CALL_BACK(result = datarep->get_extent(basic->handle, &extent, datarep->extra_state));
    REQUIRE(result == MPI_SUCCESS && extent > 0, MPI_ERR_CONVERSION,
            "the extent function of %s returned %d, with extent %ld", datarep->name, result,
            extent);
    *size = (size_t)extent;
    return MPI_SUCCESS;
}

int creek_mpi_measure_chunk(const struct datarep *datarep, struct iterator iterator,
                            size_t capacity, struct chunk *chunk)
{
    *chunk = (struct chunk){};
    if (is_native(datarep)) {
        chunk->packed_bytes = chunk->file_bytes =
            MIN(capacity, iterator.buffer.bytes - iterator.position);
        return MPI_SUCCESS;
    }
    while (iterator.position < iterator.buffer.bytes) {
        size_t length, element_size;
        const struct datatype *basic = creek_mpi_get_basic_type(&iterator, &length);
        TRY(get_element_size(datarep, basic, &element_size));
        size_t count = MIN(length / basic->size, (capacity - chunk->file_bytes) / element_size);
        if (count == 0)
            break;
        chunk->element_count += count;
        chunk->packed_bytes += count * basic->size;
        chunk->file_bytes += count * element_size;
        iterator.position += count * basic->size;
    }
    return MPI_SUCCESS;
}

int creek_mpi_get_stored_size(const struct datarep *datarep, struct datatype *type, size_t *size)
{
    struct chunk chunk;
    TRY(creek_mpi_measure_chunk(datarep, (struct iterator){make_buffer(NULL, 1, type), 0}, SIZE_MAX,
                                &chunk));
    *size = chunk.file_bytes;
    return MPI_SUCCESS;
}

int creek_mpi_convert_chunk(const struct datarep *datarep, enum file_direction direction,
                            struct iterator *iterator, const struct chunk *chunk,
                            size_t element_index, void *file_data)
{
    MPI_Datarep_conversion_function *convert = datarep->convert[direction];
    if (convert != NULL) {
        int result;
        CALL_BACK(result = convert(iterator->buffer.address, iterator->buffer.type->handle,
                                   (int)chunk->element_count, file_data, element_index,
                                   datarep->extra_state));
        REQUIRE(result == MPI_SUCCESS, MPI_ERR_CONVERSION,
                "the conversion function of %s returned %d", datarep->name, result);
        iterator->position += chunk->packed_bytes;
    } else if (datarep->is_external32) {
        if (direction == WRITE)
            creek_mpi_pack_external(iterator, file_data, chunk->file_bytes);
        else
            creek_mpi_unpack_external(iterator, file_data, chunk->file_bytes);
    } else {
        REQUIRE(chunk->file_bytes == chunk->packed_bytes, MPI_ERR_CONVERSION,
                "%s has no conversion function, but its extents are not the native ones",
                datarep->name);
        if (direction == WRITE)
            creek_mpi_pack_next(iterator, file_data, chunk->file_bytes);
        else
            creek_mpi_unpack_next(iterator, file_data, chunk->file_bytes);
    }
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Register_datarep, const char *name,
         MPI_Datarep_conversion_function *read_conversion_fn,
         MPI_Datarep_conversion_function *write_conversion_fn,
         MPI_Datarep_extent_function *dtype_file_extent_fn, void *extra_state)
{
    ENTER();
    creek_mpi.error_comm = &creek_mpi_null_file_comm;
    REQUIRE_POINTER(name);
    REQUIRE_POINTER(dtype_file_extent_fn);
    size_t length = strnlen(name, MPI_MAX_DATAREP_STRING);
    REQUIRE(length != 0 && length < MPI_MAX_DATAREP_STRING, MPI_ERR_ARG,
            "datarep must have 1 to %d characters", MPI_MAX_DATAREP_STRING - 1);
    REQUIRE(creek_mpi_find_datarep(name) == NULL, MPI_ERR_DUP_DATAREP, "%s is already registered",
            name);
    struct datarep datarep = {
        .name = creek_mpi_duplicate(name, length + 1),
        .convert = {[READ] = read_conversion_fn, [WRITE] = write_conversion_fn},
        .get_extent = dtype_file_extent_fn,
        .extra_state = extra_state,
        .next = first_datarep};
    first_datarep = creek_mpi_duplicate(&datarep, sizeof datarep);
    return MPI_SUCCESS;
}
