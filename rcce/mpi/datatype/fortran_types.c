/* Datatypes selected by size, or by precision and range as Fortran's kinds are. */
#include "rcce/mpi/datatype/constructor.h"

#include <float.h>

#define MAX_KINDS 4

struct kind {
    MPI_Datatype handle;
    int precision, range; /* in decimal digits */
};

#define REAL_KINDS(single_type, double_type, extended_type)                                        \
    {                                                                                              \
        {single_type, FLT_DIG, -FLT_MIN_10_EXP}, {double_type, DBL_DIG, -DBL_MIN_10_EXP},          \
        {                                                                                          \
            extended_type, LDBL_DIG, -LDBL_MIN_10_EXP                                              \
        }                                                                                          \
    }

static const struct kind kinds[][MAX_KINDS] = {
    [MPI_TYPECLASS_INTEGER] = {{MPI_INTEGER1, 0, 2},
                               {MPI_INTEGER2, 0, 4},
                               {MPI_INTEGER4, 0, 9},
                               {MPI_INTEGER8, 0, 18}},
    [MPI_TYPECLASS_REAL] = REAL_KINDS(MPI_REAL4, MPI_REAL8, MPI_LONG_DOUBLE),
    [MPI_TYPECLASS_COMPLEX] = REAL_KINDS(MPI_COMPLEX8, MPI_COMPLEX16, MPI_C_LONG_DOUBLE_COMPLEX),
};

MPI_CALL(MPI_Type_match_size, int typeclass, int size, MPI_Datatype *datatype)
{
    ENTER();
    REQUIRE(typeclass >= MPI_TYPECLASS_INTEGER && typeclass <= MPI_TYPECLASS_COMPLEX, MPI_ERR_ARG,
            "typeclass is %d, not a type class", typeclass);
    const struct kind *kind = kinds[typeclass];
    for (int i = 0; i < MAX_KINDS && kind[i].handle != MPI_DATATYPE_NULL; i++)
        if (find_type(kind[i].handle)->size == (size_t)size)
            RETURN_VALUE(datatype, kind[i].handle);
    return FAIL(MPI_ERR_ARG, "no type of this class has size %d", size);
}

/* These types are predefined: they are never freed, and equal arguments give the same handle. */
static int get_f90_type(int typeclass, int combiner, int precision, int range,
                        MPI_Datatype *newtype)
{
    static struct cached_type {
        struct cached_type *next;
        int typeclass, precision, range;
        MPI_Datatype handle;
    } *cache;
    for (const struct cached_type *entry = cache; entry != NULL; entry = entry->next)
        if (entry->typeclass == typeclass && entry->precision == precision && entry->range == range)
            RETURN_VALUE(newtype, entry->handle);
    REQUIRE(precision != MPI_UNDEFINED || range != MPI_UNDEFINED, MPI_ERR_ARG,
            "neither p nor r is defined");
    const struct kind *kind = kinds[typeclass];
    int i = 0;
    while (i < MAX_KINDS && (precision > kind[i].precision || range > kind[i].range))
        i++;
    REQUIRE(i < MAX_KINDS && kind[i].handle != MPI_DATATYPE_NULL, MPI_ERR_ARG,
            "no type has precision %d and range %d", precision, range);
    struct arguments arguments = {
        .combiner = combiner,
        .integers = {{&precision, typeclass != MPI_TYPECLASS_INTEGER}, {&range, 1}}};
    TRY(creek_mpi_clone_type(find_type(kind[i].handle), &arguments, newtype));
    find_type(*newtype)->predefined = true;
    cache = creek_mpi_duplicate(&(struct cached_type){cache, typeclass, precision, range, *newtype},
                                sizeof *cache);
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Type_create_f90_integer, int r, MPI_Datatype *newtype)
{
    ENTER();
    return get_f90_type(MPI_TYPECLASS_INTEGER, MPI_COMBINER_F90_INTEGER, MPI_UNDEFINED, r, newtype);
}

MPI_CALL(MPI_Type_create_f90_real, int p, int r, MPI_Datatype *newtype)
{
    ENTER();
    return get_f90_type(MPI_TYPECLASS_REAL, MPI_COMBINER_F90_REAL, p, r, newtype);
}

MPI_CALL(MPI_Type_create_f90_complex, int p, int r, MPI_Datatype *newtype)
{
    ENTER();
    return get_f90_type(MPI_TYPECLASS_COMPLEX, MPI_COMBINER_F90_COMPLEX, p, r, newtype);
}
