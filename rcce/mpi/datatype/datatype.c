/* A datatype's lifetime, and the calls that query it. */
#include "rcce/mpi/attributes.h"
#include "rcce/mpi/comm/comm.h"
#include "rcce/mpi/datatype/constructor.h"
#include "rcce/mpi/datatype/loop.h"

#include <stdckdint.h>
#include <stdlib.h>

struct allocation {
    struct allocation *next;
};

void *creek_mpi_allocate_in_type(struct datatype *type, size_t bytes)
{
    struct allocation *allocation = creek_mpi_allocate(sizeof *allocation + bytes);
    allocation->next = type->allocations;
    type->allocations = allocation;
    return allocation + 1;
}

void creek_mpi_destroy_type(struct datatype *type)
{
    for (int i = 0; i < type->block_count; i++)
        release_type(type->blocks[i].type);
    for (int i = 0; type->contents != NULL && i < type->contents->type_count; i++)
        release_type(type->contents->types[i]);
    for (struct allocation *next; type->allocations != NULL; type->allocations = next) {
        next = type->allocations->next;
        free(type->allocations);
    }
    free(type->name);
    free(type);
}

MPI_Datatype creek_mpi_acquire_type_handle(struct datatype *type)
{
    if (type->predefined)
        return type->handle;
    if (type->handle_count++ == 0) {
        type->references++;
        type->handle = creek_mpi_add_handle(&creek_mpi_datatypes, FIRST_DATATYPE, type);
    }
    return type->handle;
}

MPI_CALL(MPI_Type_commit, MPI_Datatype *datatype)
{
    ENTER();
    REQUIRE_POINTER(datatype);
    FIND_TYPE(type, *datatype);
    type->dense = get_loop(type)->form == LOOP_CONTIGUOUS;
    type->committed = true;
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Type_free, MPI_Datatype *datatype)
{
    ENTER();
    REQUIRE_POINTER(datatype);
    FIND_TYPE(type, *datatype);
    REQUIRE(!type->predefined, MPI_ERR_TYPE, "a predefined datatype cannot be freed");
    if (type->handle_count == 1)
        TRY(creek_mpi_delete_attributes(&type->attributes, type->handle));
    if (--type->handle_count == 0) {
        creek_mpi_remove_handle(&creek_mpi_datatypes, FIRST_DATATYPE, type->handle);
        release_type(type);
    }
    *datatype = MPI_DATATYPE_NULL;
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Type_size, MPI_Datatype datatype, int *size)
{
    ENTER_TYPE(type, datatype);
    RETURN_VALUE(size, (int)type->size);
}

MPI_CALL(MPI_Type_size_x, MPI_Datatype datatype, MPI_Count *size)
{
    ENTER_TYPE(type, datatype);
    RETURN_VALUE(size, type->size);
}

MPI_CALL(MPI_Type_get_extent, MPI_Datatype datatype, MPI_Aint *lb, MPI_Aint *extent)
{
    ENTER_TYPE(type, datatype);
    REQUIRE_POINTER(lb);
    *lb = type->lb;
    RETURN_VALUE(extent, type->extent);
}

MPI_CALL(MPI_Type_get_true_extent, MPI_Datatype datatype, MPI_Aint *lb, MPI_Aint *extent)
{
    ENTER_TYPE(type, datatype);
    REQUIRE_POINTER(lb);
    *lb = type->true_lb;
    RETURN_VALUE(extent, type->true_extent);
}

MPI_CALL(MPI_Type_get_extent_x, MPI_Datatype datatype, MPI_Count *lb, MPI_Count *extent)
{
    ENTER_TYPE(type, datatype);
    REQUIRE_POINTER(lb);
    *lb = type->lb;
    RETURN_VALUE(extent, type->extent);
}

MPI_CALL(MPI_Type_get_true_extent_x, MPI_Datatype datatype, MPI_Count *lb, MPI_Count *extent)
{
    ENTER_TYPE(type, datatype);
    REQUIRE_POINTER(lb);
    *lb = type->true_lb;
    RETURN_VALUE(extent, type->true_extent);
}

MPI_CALL(MPI_Type_extent, MPI_Datatype datatype, MPI_Aint *extent)
{
    ENTER_TYPE(type, datatype);
    RETURN_VALUE(extent, type->extent);
}

MPI_CALL(MPI_Type_lb, MPI_Datatype datatype, MPI_Aint *displacement)
{
    ENTER_TYPE(type, datatype);
    RETURN_VALUE(displacement, type->lb);
}

MPI_CALL(MPI_Type_ub, MPI_Datatype datatype, MPI_Aint *displacement)
{
    ENTER_TYPE(type, datatype);
    RETURN_VALUE(displacement, type->lb + type->extent);
}

MPI_CALL(MPI_Type_set_name, MPI_Datatype datatype, const char *name)
{
    ENTER_TYPE(type, datatype);
    return creek_mpi_set_name(&type->name, name);
}

MPI_CALL(MPI_Type_get_name, MPI_Datatype datatype, char *name, int *resultlen)
{
    ENTER_TYPE(type, datatype);
    return creek_mpi_return_string(type->name != NULL ? type->name : type->default_name, name,
                                   resultlen);
}

MPI_CALL(MPI_Get_address, const void *location, MPI_Aint *address)
{
    ENTER();
    RETURN_VALUE(address, (MPI_Aint)location);
}
MPI_SYNONYM(MPI_Address, MPI_Get_address);

/* Addresses above 2 GiB are negative, so both calls wrap. */
WEAK_ALIAS(MPI_Aint_add, PMPI_Aint_add);
TRACEABLE MPI_Aint PMPI_Aint_add(MPI_Aint base, MPI_Aint disp)
{
    MPI_Aint sum;
    (void)ckd_add(&sum, base, disp);
    return sum;
}

WEAK_ALIAS(MPI_Aint_diff, PMPI_Aint_diff);
TRACEABLE MPI_Aint PMPI_Aint_diff(MPI_Aint addr1, MPI_Aint addr2)
{
    MPI_Aint difference;
    (void)ckd_sub(&difference, addr1, addr2);
    return difference;
}
