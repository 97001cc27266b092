/* Datatypes, and the buffers that they describe. A message is its elements' bytes, packed. */
#ifndef RCCE_MPI_DATATYPE_H
#define RCCE_MPI_DATATYPE_H

#include "rcce/mpi/call.h"

#define PREDEFINED_TYPE_COUNT (MPI_LONG_DOUBLE_INT - FIRST_DATATYPE + 1)
/* The first predefined types have sizes that are powers of two. */
#define POWER_OF_TWO_TYPE_COUNT (MPI_LONG_DOUBLE - FIRST_DATATYPE)
#define MAX_BUILTIN_COUNT       (1u << 24)

/* What a predefined type is to the predefined operations. The first three are as in
 * rcce/coll/reduction.h. */
enum number {
    NUMBER_INT32,
    NUMBER_FLOAT,
    NUMBER_DOUBLE,
    NUMBER_LONG_DOUBLE,
    NUMBER_INT8,
    NUMBER_INT16,
    NUMBER_INT64,
    NUMBER_UINT8,
    NUMBER_UINT16,
    NUMBER_UINT32,
    NUMBER_UINT64,
    NUMBER_BOOL,
    NUMBER_BYTE,
    NUMBER_FLOAT_COMPLEX,
    NUMBER_DOUBLE_COMPLEX,
    NUMBER_LONG_DOUBLE_COMPLEX,
    NUMBER_SHORT_INT,
    NUMBER_INT_INT,
    NUMBER_FLOAT_INT,
    NUMBER_DOUBLE_INT,
    NUMBER_LONG_DOUBLE_INT,
    NUMBER_FLOAT_FLOAT,
    NUMBER_DOUBLE_DOUBLE,
    NOT_A_NUMBER,
};

struct block {
    MPI_Aint displacement;
    int count;
    struct datatype *type;
    size_t end; /* packed size of this block and all before it */
};

/* A derived type is `repeats` copies, `stride` bytes apart, of a list of blocks. The fields that
 * communication reads come first. */
struct datatype {
    uint8_t number;
    bool committed;
    bool dense; /* committed, and one element's data is contiguous and in order */
    bool predefined;
    int references; /* handles, other types and requests */
    size_t size;
    MPI_Aint extent, true_lb;
    const struct loop *loop; /* NULL until compiled */
    struct datatype *basic;  /* the one predefined type that this consists of; NULL if several */
    MPI_Datatype handle;     /* valid while handle_count is not 0 */
    int handle_count;
    MPI_Aint lb, true_extent;
    uint8_t alignment;
    bool marked_lb, marked_ub; /* set by MPI_LB, MPI_UB or resizing, and then inherited */
    size_t elements;           /* as MPI_Get_elements counts them */
    int repeats;
    MPI_Aint stride;
    int block_count; /* 0 in a basic type */
    struct block *blocks;
    struct type_contents *contents; /* the constructor's arguments; NULL in a named type */
    struct allocation *allocations; /* freed with the type */
    struct attribute *attributes;
    char *name; /* NULL until the program sets one */
    const char *default_name;
};

extern struct handles creek_mpi_datatypes;
extern struct datatype creek_mpi_predefined_types[PREDEFINED_TYPE_COUNT];
extern uint8_t creek_mpi_size_shifts[POWER_OF_TWO_TYPE_COUNT];

#define PREDEFINED_TYPE(handle) (&creek_mpi_predefined_types[(handle) - FIRST_DATATYPE])

void creek_mpi_init_datatypes(void);
void creek_mpi_destroy_type(struct datatype *type);

static inline void release_type(struct datatype *type)
{
    if (--type->references == 0)
        creek_mpi_destroy_type(type);
}

static inline struct datatype *find_type(MPI_Datatype handle)
{
    return find_handle(&creek_mpi_datatypes, FIRST_DATATYPE, handle);
}

#define FIND_TYPE(object, handle)                                                                  \
    struct datatype *const object = find_type(handle);                                             \
    REQUIRE_HANDLE((object) != NULL, handle, MPI_ERR_TYPE, "datatype")

#define ENTER_TYPE(object, handle)                                                                 \
    ENTER();                                                                                       \
    FIND_TYPE(object, handle)

/* Whether the data of `count` elements is contiguous and in order. */
static inline bool is_contiguous_type(const struct datatype *type, int count)
{
    return type->dense && (count <= 1 || type->extent == (MPI_Aint)type->size);
}

struct buffer {
    char *address;
    int count;
    struct datatype *type;
    size_t bytes;
};

/* Checks the program's `address`, `count` and `datatype`, and stores them in `buffer`. */
int creek_mpi_describe_buffer(struct buffer *buffer, const void *address, int count,
                              MPI_Datatype datatype);

static inline bool is_null_or_in_place(const void *address)
{
    return (uintptr_t)address + 1 <= 1;
}

/* The fast path's check: true for a valid, non-empty buffer of a built-in type whose size is a
 * power of two. Any other buffer needs creek_mpi_describe_buffer. */
__attribute__((always_inline)) static inline bool is_builtin_buffer(const void *address, int count,
                                                                    MPI_Datatype datatype)
{
    return __builtin_expect((unsigned)datatype - FIRST_DATATYPE < POWER_OF_TWO_TYPE_COUNT &&
                                (unsigned)count - 1 < MAX_BUILTIN_COUNT &&
                                !is_null_or_in_place(address),
                            1);
}

static inline size_t get_builtin_bytes(int count, MPI_Datatype datatype)
{
    return (size_t)count << creek_mpi_size_shifts[datatype - FIRST_DATATYPE];
}

/* Checks nothing. `type` is committed. */
static inline struct buffer make_buffer(const void *address, int count, struct datatype *type)
{
    return (struct buffer){(char *)address, count, type, (size_t)count * type->size};
}

static inline struct buffer make_byte_buffer(const void *address, size_t bytes)
{
    return (struct buffer){(char *)address, (int)bytes, PREDEFINED_TYPE(MPI_BYTE), bytes};
}

/* Returns the `count` elements of `buffer` that start at index `first`. */
static inline struct buffer get_subbuffer(const struct buffer *buffer, int first, int count)
{
    return make_buffer(buffer->address + first * buffer->type->extent, count, buffer->type);
}

static inline bool is_contiguous(const struct buffer *buffer)
{
    return is_contiguous_type(buffer->type, buffer->count);
}

static inline char *get_data_address(const struct buffer *buffer)
{
    return buffer->address + buffer->type->true_lb;
}

/* Copy `length` bytes between `packed` and the data of `buffer` from packed offset `position`. The
 * range lies within buffer->bytes. The destination is read before it is written, to cache it. */
void creek_mpi_pack_range(const struct buffer *buffer, size_t position, void *packed,
                          size_t length);
void creek_mpi_unpack_range(const struct buffer *buffer, size_t position, const void *packed,
                            size_t length);

static inline void creek_mpi_pack(const struct buffer *buffer, void *packed)
{
    creek_mpi_pack_range(buffer, 0, packed, buffer->bytes);
}

static inline void creek_mpi_unpack(const struct buffer *buffer, const void *packed, size_t length)
{
    creek_mpi_unpack_range(buffer, 0, packed, length);
}

/* Copies the data of `from`, which must fit, to `to`. */
void creek_mpi_copy(const struct buffer *to, const struct buffer *from);

#endif
