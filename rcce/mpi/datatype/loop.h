/* A datatype compiled for copying: a tree of loops, in which adjacent blocks are merged and nested
 * strides are collapsed (the dataloops of Ross, Miller and Gropp, EuroPVM/MPI 2003). */
#ifndef RCCE_MPI_LOOP_H
#define RCCE_MPI_LOOP_H

#include "rcce/mpi/datatype/iterator.h"

enum loop_form {
    LOOP_CONTIGUOUS, /* `size` bytes */
    LOOP_STRIDED,    /* `count` blocks of `block_size`, `stride` apart, each laid out as `child` */
    LOOP_INDEXED,    /* `count` contiguous blocks of `block_size`, at `offsets` */
    LOOP_LIST,       /* `count` blocks, each described by one of `entries` */
};

struct loop_entry {
    MPI_Aint offset;
    size_t end;               /* packed size of this block and all before it */
    const struct loop *child; /* NULL if the block is contiguous */
};

struct loop {
    enum loop_form form;
    MPI_Aint offset; /* added to every block's */
    size_t size;
    size_t count;
    size_t block_size;
    MPI_Aint stride;
    const struct loop *child; /* NULL if the blocks are contiguous */
    union {
        const MPI_Aint *offsets;
        const struct loop_entry *entries;
    };
};

const struct loop *creek_mpi_compile_type(struct datatype *type);

static inline const struct loop *get_loop(struct datatype *type)
{
    return type->loop != NULL ? type->loop : creek_mpi_compile_type(type);
}

/* Returns the loop over `count` copies of `body`, `stride` bytes apart. It may point to `body`. */
static inline struct loop repeat_loop(const struct loop *body, size_t count, MPI_Aint stride)
{
    struct loop loop = *body;
    loop.size *= count;
    if (count == 1 ||
        (body->form == LOOP_CONTIGUOUS && (stride == (MPI_Aint)body->size || loop.size == 0)))
        return loop;
    if (body->form == LOOP_STRIDED && (size_t)stride == body->count * (size_t)body->stride) {
        loop.count *= count;
        return loop;
    }
    bool is_leaf = body->form == LOOP_CONTIGUOUS;
    return (struct loop){LOOP_STRIDED, is_leaf ? body->offset : 0, loop.size, count, body->size,
                         stride,       is_leaf ? NULL : body,      {NULL}};
}

/* Returns the loop over all elements of `buffer`, which may be stored in `storage`. */
static inline const struct loop *get_buffer_loop(const struct buffer *buffer, struct loop *storage)
{
    const struct loop *loop = get_loop(buffer->type);
    if (buffer->count == 1)
        return loop;
    *storage = repeat_loop(loop, (size_t)buffer->count, buffer->type->extent);
    return storage;
}

/* The position of one of a loop's blocks in memory and in the packed data. */
struct block_range {
    size_t index;
    MPI_Aint offset;
    size_t start, size;
    const struct loop *child;
};

/* Returns the block of `loop`, which is not contiguous, that holds packed byte `position`. */
struct block_range creek_mpi_find_loop_block(const struct loop *loop, size_t position);

/* Returns the contiguous bytes of `loop` from packed byte `position`, at most `max_length`. */
struct segment creek_mpi_find_segment(const struct loop *loop, size_t position, size_t max_length);

#endif
