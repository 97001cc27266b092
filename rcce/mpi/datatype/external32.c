/* External32 is big-endian. Three scalars also differ from the native ones in size: MPI_WCHAR has 2
 * bytes, MPI_AINT has 8, and a long double is an IEEE binary128. */
#include "rcce/mpi/datatype/external32.h"

#include <string.h>

#define CHUNK_BYTES 768u /* a multiple of every basic type's size */

/* A binary128 has the sign and exponent of an x87 long double, no integer bit, and 49 more bits of
 * fraction. */
struct x87_number {
    uint64_t significand;
    uint16_t sign_and_exponent, padding;
};

#define INTEGER_BIT   (1ULL << 63)
#define EXPONENT_MASK 0x7FFFu

/* The sizes of a basic type's scalars; a complex number is two. */
struct scalar {
    size_t native_size, external_size;
};

static struct scalar get_scalar(const struct datatype *basic)
{
    if (basic->handle == MPI_WCHAR)
        return (struct scalar){sizeof(wchar_t), 2};
    if (basic->handle == MPI_AINT)
        return (struct scalar){sizeof(MPI_Aint), 8};
    bool is_complex = basic->number == NUMBER_FLOAT_COMPLEX ||
                      basic->number == NUMBER_DOUBLE_COMPLEX ||
                      basic->number == NUMBER_LONG_DOUBLE_COMPLEX;
    size_t size = is_complex ? basic->size / 2 : basic->size;
    return (struct scalar){size, size == sizeof(long double) ? 16 : size};
}

size_t creek_mpi_get_external_size(const struct datatype *type)
{
    if (type->size == 0)
        return 0;
    if (type->basic != NULL && type->basic->elements == 1) {
        struct scalar scalar = get_scalar(type->basic);
        return type->size / scalar.native_size * scalar.external_size;
    }
    size_t size = 0;
    for (int i = 0; i < type->block_count; i++)
        size += (size_t)type->blocks[i].count * creek_mpi_get_external_size(type->blocks[i].type);
    return size * (size_t)type->repeats;
}

static void reverse_bytes(void *to, const void *from, size_t size)
{
    creek_prefetch(to);
    for (size_t i = 0; i < size; i++)
        ((char *)to)[i] = ((const char *)from)[size - 1 - i];
}

static void encode_scalar(uint8_t *external, const uint8_t *native, struct scalar scalar)
{
    if (scalar.native_size == sizeof(long double)) {
        struct x87_number number;
        memcpy(&number, native, sizeof number);
        reverse_bytes(external, &number.sign_and_exponent, 2);
        reverse_bytes(external + 2, &(uint64_t){number.significand << 1}, 8);
        memset(external + 10, 0, 6);
    } else if (scalar.external_size > scalar.native_size) {
        memset(external, (int8_t)native[3] < 0 ? 0xFF : 0, 4);
        reverse_bytes(external + 4, native, 4);
    } else {
        reverse_bytes(external, native, scalar.external_size);
    }
}

/* Rounds to nearest, ties to even. */
static struct x87_number decode_binary128(const uint8_t *external)
{
    struct x87_number number = {};
    uint64_t high;
    uint64_t low = 0;
    reverse_bytes(&number.sign_and_exponent, external, 2);
    reverse_bytes(&high, external + 2, 8);
    reverse_bytes(&low, external + 10, 6);
    uint64_t fraction = high >> 1;
    if ((number.sign_and_exponent & EXPONENT_MASK) == EXPONENT_MASK)
        fraction |= fraction == 0 && (high | low) != 0; /* a NaN stays one */
    else if (high % 2 != 0 && (low != 0 || fraction % 2 != 0))
        fraction++;
    if (fraction == INTEGER_BIT)
        number.sign_and_exponent++;
    number.significand =
        fraction | ((number.sign_and_exponent & EXPONENT_MASK) != 0 ? INTEGER_BIT : 0);
    return number;
}

static void decode_scalar(uint8_t *native, const uint8_t *external, struct scalar scalar)
{
    if (scalar.native_size == sizeof(long double)) {
        struct x87_number number = decode_binary128(external);
        memcpy(native, &number, sizeof number);
        return;
    }
    size_t size = MIN(scalar.native_size, scalar.external_size);
    reverse_bytes(native, external + scalar.external_size - size, size);
    if (size < scalar.native_size)
        memset(native + size, 0, scalar.native_size - size);
}

static size_t convert_elements(struct iterator *iterator, uint8_t *external, size_t length,
                               bool is_packing)
{
    uint8_t chunk[CHUNK_BYTES];
    size_t done = 0;
    while (iterator->position != iterator->buffer.bytes) {
        size_t size;
        const struct datatype *basic = creek_mpi_get_basic_type(iterator, &size);
        struct scalar scalar = get_scalar(basic);
        size_t capacity = (length - done) / scalar.external_size * scalar.native_size;
        size = MIN(MIN(size, CHUNK_BYTES), capacity) / basic->size * basic->size;
        if (size == 0)
            break;
        if (is_packing)
            creek_mpi_pack_next(iterator, chunk, size);
        for (size_t i = 0; i < size; i += scalar.native_size, done += scalar.external_size) {
            if (is_packing)
                encode_scalar(external + done, chunk + i, scalar);
            else
                decode_scalar(chunk + i, external + done, scalar);
        }
        if (!is_packing)
            creek_mpi_unpack_next(iterator, chunk, size);
    }
    return done;
}

size_t creek_mpi_pack_external(struct iterator *iterator, void *external, size_t length)
{
    return convert_elements(iterator, external, length, true);
}

size_t creek_mpi_unpack_external(struct iterator *iterator, const void *external, size_t length)
{
    return convert_elements(iterator, (uint8_t *)external, length, false);
}
