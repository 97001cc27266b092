/* The constructors of subarrays and distributed arrays. Both nest one type for each dimension. */
#include "rcce/mpi/datatype/constructor.h"

#include <stdckdint.h>
#include <sys/param.h>

/* A dimension's selected indices: blocks of `length`, `period` apart, from `start` to `end`. */
struct selection {
    int size;
    int64_t start, end, length, period;
};

/* Replaces `*type` by the selected part of a row of it, with the extent of the whole row. */
static int add_dimension(struct datatype **type, struct selection selection)
{
    struct datatype *element = *type;
    MPI_Aint extent;
    REQUIRE(!ckd_mul(&extent, selection.size, element->extent), MPI_ERR_ARG,
            "the array would span 2 GiB or more");
    struct datatype *row = creek_mpi_create_type(2, 1, 0);
    int error = MPI_SUCCESS;
    if (selection.start + selection.period < selection.end) {
        int count = (int)((selection.end - selection.start - 1) / selection.period);
        struct datatype *vector =
            creek_mpi_create_type(1, count, (MPI_Aint)selection.period * element->extent);
        creek_mpi_add_block(vector, 0, (int)selection.length, element);
        error = creek_mpi_measure_type(vector);
        creek_mpi_add_block(row, (MPI_Aint)selection.start * element->extent, 1, vector);
        release_type(vector);
        selection.start += count * selection.period;
    }
    if (selection.start < selection.end)
        creek_mpi_add_block(row, (MPI_Aint)selection.start * element->extent,
                            (int)MIN(selection.length, selection.end - selection.start), element);
    release_type(element);
    *type = row;
    TRY(error);
    TRY(creek_mpi_measure_type(row));
    resize_type(row, 0, extent);
    return MPI_SUCCESS;
}

static int check_array(int ndims, const int sizes[], int order)
{
    REQUIRE(ndims > 0, MPI_ERR_DIMS, "an array cannot have %d dimensions", ndims);
    REQUIRE_POINTER(sizes);
    REQUIRE(order == MPI_ORDER_C || order == MPI_ORDER_FORTRAN, MPI_ERR_ARG,
            "order is %d, not MPI_ORDER_C or MPI_ORDER_FORTRAN", order);
    for (int i = 0; i < ndims; i++)
        REQUIRE(sizes[i] > 0, MPI_ERR_ARG, "dimension %d has size %d", i, sizes[i]);
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Type_create_subarray, int ndims, const int sizes[], const int subsizes[],
         const int starts[], int order, MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    ENTER_TYPE(old, oldtype);
    TRY(check_array(ndims, sizes, order));
    REQUIRE_POINTER(subsizes);
    REQUIRE_POINTER(starts);
    for (int i = 0; i < ndims; i++)
        REQUIRE(subsizes[i] >= 0 && starts[i] >= 0 && subsizes[i] <= sizes[i] - starts[i],
                MPI_ERR_ARG, "dimension %d has subsize %d and start %d, outside its size %d", i,
                subsizes[i], starts[i], sizes[i]);
    struct datatype *type = old;
    type->references++;
    int error = MPI_SUCCESS;
    for (int step = 0; step < ndims && error == MPI_SUCCESS; step++) {
        int i = order == MPI_ORDER_C ? ndims - 1 - step : step;
        error =
            add_dimension(&type, (struct selection){sizes[i], starts[i], starts[i] + subsizes[i],
                                                    subsizes[i], sizes[i]});
    }
    struct arguments arguments = {
        MPI_COMBINER_SUBARRAY,
        {{&ndims, 1}, {sizes, ndims}, {subsizes, ndims}, {starts, ndims}, {&order, 1}},
        .types = &oldtype,
        .type_count = 1};
    return creek_mpi_publish_type(type, error, &arguments, newtype);
}

/* Every distribution is a cyclic one with some block length. */
static int add_distributed_dimension(struct datatype **type, int size, int distribution, int darg,
                                     int process_count, int coordinate)
{
    REQUIRE(distribution >= MPI_DISTRIBUTE_BLOCK && distribution <= MPI_DISTRIBUTE_NONE,
            MPI_ERR_ARG, "distribs holds %d, not a distribution", distribution);
    if (distribution == MPI_DISTRIBUTE_NONE) {
        REQUIRE(process_count == 1, MPI_ERR_ARG, "an undistributed dimension has psize %d, not 1",
                process_count);
        darg = size;
    } else if (darg == MPI_DISTRIBUTE_DFLT_DARG) {
        darg = distribution == MPI_DISTRIBUTE_CYCLIC ? 1 : (size - 1) / process_count + 1;
    }
    int64_t period = (int64_t)darg * process_count;
    REQUIRE(darg > 0 && (distribution == MPI_DISTRIBUTE_CYCLIC || period >= size), MPI_ERR_ARG,
            "%d blocks of darg %d do not cover gsize %d", process_count, darg, size);
    return add_dimension(type,
                         (struct selection){size, (int64_t)darg * coordinate, size, darg, period});
}

MPI_CALL(MPI_Type_create_darray, int size, int rank, int ndims, const int gsizes[],
         const int distribs[], const int dargs[], const int psizes[], int order,
         MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    ENTER_TYPE(old, oldtype);
    TRY(check_array(ndims, gsizes, order));
    REQUIRE_NOT_NEGATIVE(size, MPI_ERR_ARG);
    REQUIRE_RANK(rank, size, MPI_ERR_RANK);
    REQUIRE_POINTER(distribs);
    REQUIRE_POINTER(dargs);
    REQUIRE_POINTER(psizes);
    int quotient = size;
    for (int i = 0; i < ndims; i++)
        quotient = psizes[i] > 0 && quotient % psizes[i] == 0 ? quotient / psizes[i] : 0;
    REQUIRE(quotient == 1, MPI_ERR_ARG, "the product of psizes is not size, %d", size);
    struct datatype *type = old;
    type->references++;
    int error = MPI_SUCCESS;
    for (int step = 0; step < ndims && error == MPI_SUCCESS; step++) {
        int i = order == MPI_ORDER_C ? ndims - 1 - step : step;
        int coordinate = rank; /* the process grid is row-major in either order */
        for (int later = i + 1; later < ndims; later++)
            coordinate /= psizes[later];
        error = add_distributed_dimension(&type, gsizes[i], distribs[i], dargs[i], psizes[i],
                                          coordinate % psizes[i]);
    }
    struct arguments arguments = {MPI_COMBINER_DARRAY,
                                  {{(int[]){size, rank, ndims}, 3},
                                   {gsizes, ndims},
                                   {distribs, ndims},
                                   {dargs, ndims},
                                   {psizes, ndims},
                                   {&order, 1}},
                                  .types = &oldtype,
                                  .type_count = 1};
    return creek_mpi_publish_type(type, error, &arguments, newtype);
}
