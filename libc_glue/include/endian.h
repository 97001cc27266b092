/* glibc's names for byte orders and conversions. */
#ifndef CREEK_ENDIAN_H
#define CREEK_ENDIAN_H

#include <machine/endian.h>
#include <stdint.h>

#define __LITTLE_ENDIAN _LITTLE_ENDIAN /* NOLINT: glibc's names */
#define __BIG_ENDIAN    _BIG_ENDIAN    /* NOLINT */
#define __BYTE_ORDER    _BYTE_ORDER    /* NOLINT */

#define htobe16(value) __builtin_bswap16(value)
#define be16toh(value) __builtin_bswap16(value)
#define htole16(value) ((uint16_t)(value))
#define le16toh(value) ((uint16_t)(value))
#define htobe32(value) __builtin_bswap32(value)
#define be32toh(value) __builtin_bswap32(value)
#define htole32(value) ((uint32_t)(value))
#define le32toh(value) ((uint32_t)(value))
#define htobe64(value) __builtin_bswap64(value)
#define be64toh(value) __builtin_bswap64(value)
#define htole64(value) ((uint64_t)(value))
#define le64toh(value) ((uint64_t)(value))

#endif
