/* Which instructions the SCC's cores have: the Pentium's, without MMX, and CL1INVMB. */
#ifndef TOOLS_COMMON_P54C_H
#define TOOLS_COMMON_P54C_H

#include <Zydis/Zydis.h>
#include <stddef.h>
#include <stdint.h>

#define P54C_CL1INVMB_BYTES 2

/* No decoder knows this one, so ask before decoding. */
bool p54c_is_cl1invmb(const uint8_t *code, size_t bytes);

bool p54c_has(const ZydisDecodedInstruction *instruction);

#endif
