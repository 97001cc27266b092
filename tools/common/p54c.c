#include "tools/common/p54c.h"

bool p54c_is_cl1invmb(const uint8_t *code, size_t bytes)
{
    return bytes >= P54C_CL1INVMB_BYTES && code[0] == 0x0F && code[1] == 0x0A;
}

bool p54c_has(const ZydisDecodedInstruction *instruction)
{
    switch (instruction->mnemonic) {
    case ZYDIS_MNEMONIC_UD2:   /* meant to fault, and does */
    case ZYDIS_MNEMONIC_PAUSE: /* `rep nop` */
        return true;
    default:
        break;
    }
    switch (instruction->meta.isa_set) {
    case ZYDIS_ISA_SET_I86:
    case ZYDIS_ISA_SET_I186:
    case ZYDIS_ISA_SET_I286REAL:
    case ZYDIS_ISA_SET_I286PROTECTED:
    case ZYDIS_ISA_SET_I386:
    case ZYDIS_ISA_SET_I486REAL:
    case ZYDIS_ISA_SET_I486:
    case ZYDIS_ISA_SET_PENTIUMREAL:
    case ZYDIS_ISA_SET_LAHF:
    case ZYDIS_ISA_SET_X87:
        return true;
    default:
        return false;
    }
}
