/* The result of reading a memory-mapped register. */
#ifndef SCCMODEL_REGISTERS_H
#define SCCMODEL_REGISTERS_H

#include <stdint.h>

enum register_read {
    READ_UNDEFINED,
    READ_STABLE,      /* reads give the same value until it is written */
    READ_VOLATILE,    /* the value changes by itself */
    READ_SIDE_EFFECT, /* this read changed it */
};

struct register_value {
    uint32_t bits;
    uint64_t sequence; /* of the write that the reader observes; see storage.h */
};

#endif
