/* The named datatypes. */
#include "rcce/mpi/datatype/datatype.h"

#include <sys/param.h>

/* The i386 ABI aligns no member of a structure further. */
#define MAX_ALIGNMENT 4

#define TYPE(id, id_name, kind, bytes, span, ...)                                                  \
    [(id) - FIRST_DATATYPE] = {.number = (kind),                                                   \
                               .committed = true,                                                  \
                               .dense = (bytes) == (span),                                         \
                               .predefined = true,                                                 \
                               .references = 1,                                                    \
                               .size = (bytes),                                                    \
                               .extent = (span),                                                   \
                               .basic = PREDEFINED_TYPE(id),                                       \
                               .handle = (id),                                                     \
                               .handle_count = 1,                                                  \
                               .true_extent = (span),                                              \
                               .alignment = (span) == 0 ? 1 : MIN(span, MAX_ALIGNMENT),            \
                               .repeats = 1,                                                       \
                               .default_name = (id_name),                                          \
                               __VA_ARGS__}

#define BASIC(id, c_type, kind) TYPE(id, #id, kind, sizeof(c_type), sizeof(c_type), .elements = 1)

/* A value and then an index. */
#define INDEX_OFFSET(value_type) MAX(sizeof(value_type), MAX_ALIGNMENT)
#define PAIR(id, value, value_type, index, index_type, kind)                                       \
    TYPE(id, #id, kind, sizeof(value_type) + sizeof(index_type),                                   \
         INDEX_OFFSET(value_type) + sizeof(index_type), .elements = 2, .block_count = 2,           \
         .blocks = (struct block[]){{0, 1, PREDEFINED_TYPE(value), sizeof(value_type)},            \
                                    {INDEX_OFFSET(value_type), 1, PREDEFINED_TYPE(index),          \
                                     sizeof(value_type) + sizeof(index_type)}})

struct datatype creek_mpi_predefined_types[PREDEFINED_TYPE_COUNT] = {
    BASIC(MPI_CHAR, char, NUMBER_INT8),
    BASIC(MPI_SIGNED_CHAR, signed char, NUMBER_INT8),
    BASIC(MPI_UNSIGNED_CHAR, unsigned char, NUMBER_UINT8),
    BASIC(MPI_BYTE, char, NUMBER_BYTE),
    BASIC(MPI_PACKED, char, NOT_A_NUMBER),
    BASIC(MPI_WCHAR, wchar_t, NOT_A_NUMBER),
    BASIC(MPI_SHORT, short, NUMBER_INT16),
    BASIC(MPI_UNSIGNED_SHORT, unsigned short, NUMBER_UINT16),
    BASIC(MPI_INT, int, NUMBER_INT32),
    BASIC(MPI_UNSIGNED, unsigned, NUMBER_UINT32),
    BASIC(MPI_LONG, long, NUMBER_INT32),
    BASIC(MPI_UNSIGNED_LONG, unsigned long, NUMBER_UINT32),
    BASIC(MPI_LONG_LONG, long long, NUMBER_INT64),
    BASIC(MPI_UNSIGNED_LONG_LONG, unsigned long long, NUMBER_UINT64),
    BASIC(MPI_FLOAT, float, NUMBER_FLOAT),
    BASIC(MPI_DOUBLE, double, NUMBER_DOUBLE),
    BASIC(MPI_INT8_T, int8_t, NUMBER_INT8),
    BASIC(MPI_INT16_T, int16_t, NUMBER_INT16),
    BASIC(MPI_INT32_T, int32_t, NUMBER_INT32),
    BASIC(MPI_INT64_T, int64_t, NUMBER_INT64),
    BASIC(MPI_UINT8_T, uint8_t, NUMBER_UINT8),
    BASIC(MPI_UINT16_T, uint16_t, NUMBER_UINT16),
    BASIC(MPI_UINT32_T, uint32_t, NUMBER_UINT32),
    BASIC(MPI_UINT64_T, uint64_t, NUMBER_UINT64),
    BASIC(MPI_C_BOOL, bool, NUMBER_BOOL),
    BASIC(MPI_C_FLOAT_COMPLEX, float _Complex, NUMBER_FLOAT_COMPLEX),
    BASIC(MPI_C_DOUBLE_COMPLEX, double _Complex, NUMBER_DOUBLE_COMPLEX),
    BASIC(MPI_AINT, MPI_Aint, NUMBER_INT32),
    BASIC(MPI_OFFSET, MPI_Offset, NUMBER_INT64),
    BASIC(MPI_COUNT, MPI_Count, NUMBER_INT64),
    BASIC(MPI_CXX_BOOL, bool, NUMBER_BOOL),
    BASIC(MPI_CXX_FLOAT_COMPLEX, float _Complex, NUMBER_FLOAT_COMPLEX),
    BASIC(MPI_CXX_DOUBLE_COMPLEX, double _Complex, NUMBER_DOUBLE_COMPLEX),
    BASIC(MPI_CHARACTER, char, NUMBER_INT8),
    BASIC(MPI_LOGICAL, int, NUMBER_INT32),
    BASIC(MPI_INTEGER, int, NUMBER_INT32),
    BASIC(MPI_REAL, float, NUMBER_FLOAT),
    BASIC(MPI_DOUBLE_PRECISION, double, NUMBER_DOUBLE),
    BASIC(MPI_COMPLEX, float _Complex, NUMBER_FLOAT_COMPLEX),
    BASIC(MPI_DOUBLE_COMPLEX, double _Complex, NUMBER_DOUBLE_COMPLEX),
    BASIC(MPI_INTEGER1, int8_t, NUMBER_INT8),
    BASIC(MPI_INTEGER2, int16_t, NUMBER_INT16),
    BASIC(MPI_INTEGER4, int32_t, NUMBER_INT32),
    BASIC(MPI_INTEGER8, int64_t, NUMBER_INT64),
    BASIC(MPI_REAL4, float, NUMBER_FLOAT),
    BASIC(MPI_REAL8, double, NUMBER_DOUBLE),
    BASIC(MPI_COMPLEX8, float _Complex, NUMBER_FLOAT_COMPLEX),
    BASIC(MPI_COMPLEX16, double _Complex, NUMBER_DOUBLE_COMPLEX),
    BASIC(MPI_LONG_DOUBLE, long double, NUMBER_LONG_DOUBLE),
    BASIC(MPI_C_LONG_DOUBLE_COMPLEX, long double _Complex, NUMBER_LONG_DOUBLE_COMPLEX),
    BASIC(MPI_CXX_LONG_DOUBLE_COMPLEX, long double _Complex, NUMBER_LONG_DOUBLE_COMPLEX),
    TYPE(MPI_LB, "MPI_LB", NOT_A_NUMBER, 0, 0, .marked_lb = true),
    TYPE(MPI_UB, "MPI_UB", NOT_A_NUMBER, 0, 0, .marked_ub = true),
    PAIR(MPI_FLOAT_INT, MPI_FLOAT, float, MPI_INT, int, NUMBER_FLOAT_INT),
    PAIR(MPI_DOUBLE_INT, MPI_DOUBLE, double, MPI_INT, int, NUMBER_DOUBLE_INT),
    PAIR(MPI_LONG_INT, MPI_LONG, long, MPI_INT, int, NUMBER_INT_INT),
    PAIR(MPI_2INT, MPI_INT, int, MPI_INT, int, NUMBER_INT_INT),
    PAIR(MPI_SHORT_INT, MPI_SHORT, short, MPI_INT, int, NUMBER_SHORT_INT),
    PAIR(MPI_2INTEGER, MPI_INTEGER, int, MPI_INTEGER, int, NUMBER_INT_INT),
    PAIR(MPI_2REAL, MPI_REAL, float, MPI_REAL, float, NUMBER_FLOAT_FLOAT),
    PAIR(MPI_2DOUBLE_PRECISION, MPI_DOUBLE_PRECISION, double, MPI_DOUBLE_PRECISION, double,
         NUMBER_DOUBLE_DOUBLE),
    PAIR(MPI_LONG_DOUBLE_INT, MPI_LONG_DOUBLE, long double, MPI_INT, int, NUMBER_LONG_DOUBLE_INT),
};

struct handles creek_mpi_datatypes;
CREEK_HOT_PAGE uint8_t creek_mpi_size_shifts[POWER_OF_TWO_TYPE_COUNT];

void creek_mpi_init_datatypes(void)
{
    for (int i = 0; i < PREDEFINED_TYPE_COUNT; i++)
        creek_mpi_add_handle(&creek_mpi_datatypes, FIRST_DATATYPE, &creek_mpi_predefined_types[i]);
    for (int i = 0; i < POWER_OF_TWO_TYPE_COUNT; i++)
        creek_mpi_size_shifts[i] = (uint8_t)__builtin_ctz(creek_mpi_predefined_types[i].size);
}
