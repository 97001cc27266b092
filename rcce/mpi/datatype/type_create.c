/* The datatype constructors, but for those of arrays. */
#include "rcce/mpi/attributes.h"
#include "rcce/mpi/datatype/constructor.h"

#include <limits.h>

/* Every constructor's blocks in one form. Where an array is NULL, the scalar applies to all. */
struct block_list {
    int count;
    int length;
    const int *lengths;
    const int *offsets; /* in extents of the old type */
    const MPI_Aint *displacements;
};

struct datatype *creek_mpi_create_type(int max_blocks, int repeats, MPI_Aint stride)
{
    struct datatype *type =
        creek_mpi_allocate(sizeof *type + (size_t)max_blocks * sizeof(struct block));
    *type = (struct datatype){.number = NOT_A_NUMBER,
                              .references = 1,
                              .repeats = repeats,
                              .stride = stride,
                              .blocks = (struct block *)(type + 1)};
    return type;
}

/* Empty blocks have no entries in the type map, so they are left out. */
void creek_mpi_add_block(struct datatype *type, MPI_Aint displacement, int count,
                         struct datatype *element)
{
    if (count == 0 || type->repeats == 0)
        return;
    element->references++;
    creek_prefetch(&type->blocks[type->block_count].end);
    type->blocks[type->block_count++] = (struct block){displacement, count, element, 0};
}

static int create_vector(int count, int blocklength, MPI_Aint stride,
                         const struct arguments *arguments, MPI_Datatype *newtype)
{
    FIND_TYPE(element, arguments->types[0]);
    REQUIRE_NOT_NEGATIVE(count, MPI_ERR_COUNT);
    REQUIRE_NOT_NEGATIVE(blocklength, MPI_ERR_ARG);
    struct datatype *type = creek_mpi_create_type(1, count, stride);
    creek_mpi_add_block(type, 0, blocklength, element);
    return creek_mpi_publish_type(type, creek_mpi_measure_type(type), arguments, newtype);
}

static int add_blocks(struct datatype *type, const struct block_list *list,
                      const struct arguments *arguments)
{
    bool is_struct = arguments->combiner == MPI_COMBINER_STRUCT;
    struct datatype *element = is_struct ? NULL : find_type(arguments->types[0]);
    for (int i = 0; i < list->count; i++) {
        int blocklength = list->lengths != NULL ? list->lengths[i] : list->length;
        REQUIRE_NOT_NEGATIVE(blocklength, MPI_ERR_ARG);
        if (is_struct) {
            element = find_type(arguments->types[i]);
            REQUIRE_HANDLE(element != NULL, arguments->types[i], MPI_ERR_TYPE, "datatype");
        }
        creek_mpi_add_block(type,
                            list->offsets != NULL ? list->offsets[i] * element->extent
                                                  : list->displacements[i],
                            blocklength, element);
    }
    TRY(creek_mpi_measure_type(type));
    /* A structure is padded as the compiler would. */
    if (is_struct && !type->marked_ub)
        type->extent = (type->extent + type->alignment - 1) & -(MPI_Aint)type->alignment;
    return MPI_SUCCESS;
}

/* `types` has list.count handles for MPI_COMBINER_STRUCT, and otherwise one valid handle. */
static int create_list(int combiner, struct block_list list, const MPI_Datatype types[],
                       MPI_Datatype *newtype)
{
    REQUIRE((size_t)list.count <= INT_MAX / (2 * sizeof(struct block)), MPI_ERR_COUNT,
            "a datatype cannot have %d blocks", list.count);
    REQUIRE(list.count == 0 || list.offsets != NULL || list.displacements != NULL, MPI_ERR_ARG,
            "displacements is NULL");
    bool has_one_length =
        combiner == MPI_COMBINER_INDEXED_BLOCK || combiner == MPI_COMBINER_HINDEXED_BLOCK;
    REQUIRE(list.count == 0 || has_one_length || list.lengths != NULL, MPI_ERR_ARG,
            "blocklengths is NULL");
    struct arguments arguments = {
        combiner,
        {{&list.count, 1},
         {has_one_length ? &list.length : list.lengths, has_one_length ? 1 : list.count},
         {list.offsets, list.offsets != NULL ? list.count : 0}},
        list.displacements,
        list.displacements != NULL ? list.count : 0,
        types,
        combiner == MPI_COMBINER_STRUCT ? list.count : 1};
    struct datatype *type = creek_mpi_create_type(list.count, 1, 0);
    return creek_mpi_publish_type(type, add_blocks(type, &list, &arguments), &arguments, newtype);
}

MPI_CALL(MPI_Type_contiguous, int count, MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    ENTER();
    REQUIRE_NOT_NEGATIVE(count, MPI_ERR_COUNT);
    struct arguments arguments = {MPI_COMBINER_CONTIGUOUS, {{&count, 1}}, NULL, 0, &oldtype, 1};
    return create_vector(1, count, 0, &arguments, newtype);
}

MPI_CALL(MPI_Type_vector, int count, int blocklength, int stride, MPI_Datatype oldtype,
         MPI_Datatype *newtype)
{
    ENTER_TYPE(old, oldtype);
    struct arguments arguments = {
        MPI_COMBINER_VECTOR, {{(int[]){count, blocklength, stride}, 3}}, NULL, 0, &oldtype, 1};
    return create_vector(count, blocklength, stride * old->extent, &arguments, newtype);
}

MPI_CALL(MPI_Type_create_hvector, int count, int blocklength, MPI_Aint stride, MPI_Datatype oldtype,
         MPI_Datatype *newtype)
{
    ENTER();
    struct arguments arguments = {
        MPI_COMBINER_HVECTOR, {{(int[]){count, blocklength}, 2}}, &stride, 1, &oldtype, 1};
    return create_vector(count, blocklength, stride, &arguments, newtype);
}
MPI_SYNONYM(MPI_Type_hvector, MPI_Type_create_hvector);

MPI_CALL(MPI_Type_indexed, int count, const int blocklengths[], const int displacements[],
         MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    ENTER_TYPE(old, oldtype);
    return create_list(
        MPI_COMBINER_INDEXED,
        (struct block_list){count, .lengths = blocklengths, .offsets = displacements}, &oldtype,
        newtype);
}

MPI_CALL(MPI_Type_create_hindexed, int count, const int blocklengths[],
         const MPI_Aint displacements[], MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    ENTER_TYPE(old, oldtype);
    return create_list(
        MPI_COMBINER_HINDEXED,
        (struct block_list){count, .lengths = blocklengths, .displacements = displacements},
        &oldtype, newtype);
}
MPI_SYNONYM(MPI_Type_hindexed, MPI_Type_create_hindexed);

MPI_CALL(MPI_Type_create_indexed_block, int count, int blocklength, const int displacements[],
         MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    ENTER_TYPE(old, oldtype);
    return create_list(MPI_COMBINER_INDEXED_BLOCK,
                       (struct block_list){count, blocklength, .offsets = displacements}, &oldtype,
                       newtype);
}

MPI_CALL(MPI_Type_create_hindexed_block, int count, int blocklength, const MPI_Aint displacements[],
         MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    ENTER_TYPE(old, oldtype);
    return create_list(MPI_COMBINER_HINDEXED_BLOCK,
                       (struct block_list){count, blocklength, .displacements = displacements},
                       &oldtype, newtype);
}

MPI_CALL(MPI_Type_create_struct, int count, const int blocklengths[],
         const MPI_Aint displacements[], const MPI_Datatype types[], MPI_Datatype *newtype)
{
    ENTER();
    REQUIRE_ARRAY(types, count);
    return create_list(
        MPI_COMBINER_STRUCT,
        (struct block_list){count, .lengths = blocklengths, .displacements = displacements}, types,
        newtype);
}
MPI_SYNONYM(MPI_Type_struct, MPI_Type_create_struct);

MPI_CALL(MPI_Type_create_resized, MPI_Datatype oldtype, MPI_Aint lb, MPI_Aint extent,
         MPI_Datatype *newtype)
{
    ENTER();
    struct arguments arguments = {
        MPI_COMBINER_RESIZED, {}, (MPI_Aint[]){lb, extent}, 2, &oldtype, 1};
    TRY(create_vector(1, 1, 0, &arguments, newtype));
    resize_type(find_type(*newtype), lb, extent);
    return MPI_SUCCESS;
}

int creek_mpi_clone_type(struct datatype *oldtype, const struct arguments *arguments,
                         MPI_Datatype *newtype)
{
    struct datatype *type = creek_mpi_create_type(1, 1, 0);
    creek_mpi_add_block(type, 0, 1, oldtype);
    type->number = oldtype->number;
    type->committed = oldtype->committed;
    type->dense = oldtype->dense;
    return creek_mpi_publish_type(type, creek_mpi_measure_type(type), arguments, newtype);
}

MPI_CALL(MPI_Type_dup, MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    ENTER_TYPE(old, oldtype);
    TRY(creek_mpi_clone_type(old, &(struct arguments){MPI_COMBINER_DUP, {}, NULL, 0, &oldtype, 1},
                             newtype));
    struct datatype *type = find_type(*newtype);
    int error = creek_mpi_copy_attributes(old->attributes, oldtype, &type->attributes, *newtype);
    if (error != MPI_SUCCESS)
        PMPI_Type_free(newtype);
    return error;
}
