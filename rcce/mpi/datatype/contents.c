/* Records a constructor's arguments, and decodes a datatype into them. */
#include "rcce/mpi/datatype/constructor.h"

#include <string.h>

static void record_arguments(struct datatype *type, const struct arguments *arguments)
{
    struct type_contents header = {arguments->combiner,   0,    arguments->address_count,
                                   arguments->type_count, NULL, NULL};
    for (int i = 0; i < MAX_INTEGER_ARGUMENTS; i++)
        header.integer_count += arguments->integers[i].count;
    size_t address_bytes = (size_t)header.address_count * sizeof(MPI_Aint);
    struct type_contents *contents = creek_mpi_allocate_in_type(
        type, sizeof header + (size_t)header.type_count * sizeof(struct datatype *) +
                  address_bytes + (size_t)header.integer_count * sizeof(int));
    header.addresses = (MPI_Aint *)&contents->types[header.type_count];
    header.integers = (int *)&header.addresses[header.address_count];
    *contents = header;
    type->contents = contents;
    for (int i = 0; i < header.type_count; i++) {
        contents->types[i] = find_type(arguments->types[i]);
        contents->types[i]->references++;
    }
    if (address_bytes != 0)
        memcpy(header.addresses, arguments->addresses, address_bytes);
    int *next = header.integers;
    for (int i = 0; i < MAX_INTEGER_ARGUMENTS; next += arguments->integers[i++].count)
        if (arguments->integers[i].count != 0)
            memcpy(next, arguments->integers[i].values,
                   (size_t)arguments->integers[i].count * sizeof *next);
}

int creek_mpi_publish_type(struct datatype *type, int error, const struct arguments *arguments,
                           MPI_Datatype *newtype)
{
    if (error == MPI_SUCCESS && newtype == NULL)
        error = FAIL(MPI_ERR_ARG, "newtype is NULL");
    if (error == MPI_SUCCESS) {
        record_arguments(type, arguments);
        *newtype = creek_mpi_acquire_type_handle(type);
    }
    release_type(type);
    return error;
}

MPI_CALL(MPI_Type_get_envelope, MPI_Datatype datatype, int *num_integers, int *num_addresses,
         int *num_datatypes, int *combiner)
{
    static const struct type_contents named = {.combiner = MPI_COMBINER_NAMED};
    ENTER_TYPE(type, datatype);
    REQUIRE_POINTER(num_integers);
    REQUIRE_POINTER(num_addresses);
    REQUIRE_POINTER(num_datatypes);
    const struct type_contents *contents = type->contents != NULL ? type->contents : &named;
    *num_integers = contents->integer_count;
    *num_addresses = contents->address_count;
    *num_datatypes = contents->type_count;
    RETURN_VALUE(combiner, contents->combiner);
}

#define REQUIRE_CAPACITY(array, capacity, count)                                                   \
    REQUIRE((capacity) >= (count), MPI_ERR_ARG, "%s is %d, but the datatype has %d", #capacity,    \
            capacity, count);                                                                      \
    REQUIRE_ARRAY(array, count)

MPI_CALL(MPI_Type_get_contents, MPI_Datatype datatype, int max_integers, int max_addresses,
         int max_datatypes, int integers[], MPI_Aint addresses[], MPI_Datatype datatypes[])
{
    ENTER_TYPE(type, datatype);
    const struct type_contents *contents = type->contents;
    REQUIRE(contents != NULL, MPI_ERR_TYPE, "a named datatype has no contents");
    REQUIRE_CAPACITY(integers, max_integers, contents->integer_count);
    REQUIRE_CAPACITY(addresses, max_addresses, contents->address_count);
    REQUIRE_CAPACITY(datatypes, max_datatypes, contents->type_count);
    for (int i = 0; i < contents->integer_count; i++)
        integers[i] = contents->integers[i];
    for (int i = 0; i < contents->address_count; i++)
        addresses[i] = contents->addresses[i];
    for (int i = 0; i < contents->type_count; i++)
        datatypes[i] = creek_mpi_acquire_type_handle(contents->types[i]);
    return MPI_SUCCESS;
}
