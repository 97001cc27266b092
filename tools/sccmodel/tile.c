/* Offsets and fields are those of sccKit 1.4.2's sccDefines.h and Barrelfish's rck.dev. Registers
 * power on with the values that `sccReset -g` writes. */
#include "tools/sccmodel/tile.h"

#include "tools/sccmodel/core.h"
#include "tools/sccmodel/power.h"
#include "tools/sccmodel/processor.h"
#include "tools/sccmodel/scheduler.h"
#include "tools/sccmodel/storage.h"

#include <glib.h>

enum {
    GLCFG0 = 0x10,
    GLCFG1 = 0x18,
    L2CFG0 = 0x20,
    L2CFG1 = 0x28,
    SENSOR = 0x40,
    GCBCFG = 0x80,
    MYTILEID = 0x100,
    LOCK0 = 0x200,
    LOCK1 = 0x400,
    LUT0 = 0x800,
    LUT_BYTES = 8 * LUT_ENTRIES,
    REGISTERS_END = LUT0 + 2 * LUT_BYTES,
};

enum {
    GLCFG_LINT1 = 1,
    GLCFG_LINT0 = 2,
    GLCFG_WRITABLE = 0xFFF,
    GLCFG_STATUS = 0x348000,
    GLCFG_DEFAULT = 0xDF8,
    L2CFG_DEFAULT = 0x6CF,
    L2CFG_OFF = 0x10,
    GCBCFG_RESET_CORE_AND_L2 = 0x5, /* of core 0; core 1's bits are one higher */
    GCBCFG_RESET_CORES = 0x3,
    GCBCFG_WRITABLE = 0x3FFFFFF,
    LUT_WRITABLE = 0x3FFFFF,
};

uint32_t tile_lut[CORES][LUT_ENTRIES];
static uint32_t glcfg[CORES], l2cfg[CORES], sensor[TILES], gcbcfg[TILES];
static struct register_value lock_free[CORES];

void tile_power_on(void)
{
    for (unsigned core = 0; core < CORES; core++) {
        glcfg[core] = GLCFG_DEFAULT;
        l2cfg[core] = L2CFG_DEFAULT;
        lock_free[core].bits = 1;
        for (unsigned slot = 0; slot < LUT_ENTRIES; slot++)
            tile_lut[core][slot] = board_get_random(core * LUT_ENTRIES + slot) & LUT_WRITABLE;
    }
    for (unsigned tile = 0; tile < TILES; tile++)
        gcbcfg[tile] = 7 * board.core_divider << 19 | 7 * board.mesh_divider << 12 |
                       (board.core_divider - 1) << 8 | 0xFF;
}

unsigned tile_get_divider(unsigned tile)
{
    return (gcbcfg[tile] >> 8 & 15) + 1;
}

bool tile_is_l2_enabled(unsigned core)
{
    return !(l2cfg[core] & L2CFG_OFF);
}

bool tile_holds_reset(unsigned core)
{
    return gcbcfg[core / 2] >> core % 2 & 1;
}

static void write_glcfg(unsigned core, uint32_t value)
{
    uint32_t changed = glcfg[core] ^ value;
    glcfg[core] = value & GLCFG_WRITABLE;
    if (tile_holds_reset(core))
        return;
    if (changed & GLCFG_LINT0)
        apic_set_pin(&cores[core], 0, value & GLCFG_LINT0);
    if (changed & GLCFG_LINT1)
        apic_set_pin(&cores[core], 1, value & GLCFG_LINT1);
}

static void write_gcbcfg(unsigned tile, uint32_t value)
{
    uint32_t changed = gcbcfg[tile] ^ value;
    bool new_clock = changed >> 8 & 15;
    gcbcfg[tile] = value & GCBCFG_WRITABLE;
    for (unsigned z = 0; z < 2; z++) {
        struct core *core = &cores[2 * tile + z];
        if (changed >> z & 1)
            (tile_holds_reset(core->id) ? processor_stop : processor_start)(core);
        else if (new_clock)
            processor_signal(core, 0);
    }
    bool starts_core = changed & ~value & GCBCFG_RESET_CORES;
    bool is_in_reset = (value & GCBCFG_RESET_CORES) == GCBCFG_RESET_CORES;
    if (starts_core || (new_clock && (!is_in_reset || scheduler_get_current() != HOST)))
        power_check(tile);
}

void tile_set_reset(unsigned core, bool held)
{
    uint32_t bits = GCBCFG_RESET_CORE_AND_L2 << core % 2;
    write_gcbcfg(core / 2, held ? gcbcfg[core / 2] | bits : gcbcfg[core / 2] & ~bits);
}

void tile_raise_pin(unsigned core, unsigned lint)
{
    write_glcfg(core, glcfg[core] | (lint ? GLCFG_LINT1 : GLCFG_LINT0));
}

/* Returns the register at `offset` if accessing it has no side effect, else NULL. */
static uint32_t *find_storage_register(unsigned tile, uint32_t offset)
{
    if (offset >= LUT0 && offset < REGISTERS_END && offset % 8 == 0)
        return &tile_lut[2 * tile + (offset - LUT0) / LUT_BYTES][offset % LUT_BYTES / 8];
    if (offset == L2CFG0 || offset == L2CFG1)
        return &l2cfg[2 * tile + (offset == L2CFG1)];
    return offset == SENSOR ? &sensor[tile] : NULL;
}

enum register_read tile_read(unsigned tile, uint32_t offset, struct register_value *value)
{
    const uint32_t *storage = find_storage_register(tile, offset);
    if (storage) {
        value->bits = *storage;
    } else if (offset == LOCK0 || offset == LOCK1) {
        struct register_value *lock = &lock_free[2 * tile + (offset == LOCK1)];
        *value = *lock;
        if (lock->bits) {
            *lock = (struct register_value){0, storage_next_sequence()};
            return READ_SIDE_EFFECT;
        }
    } else if (offset == GLCFG0 || offset == GLCFG1) {
        value->bits = glcfg[2 * tile + (offset == GLCFG1)] | GLCFG_STATUS;
        return READ_VOLATILE;
    } else if (offset == GCBCFG) {
        value->bits = gcbcfg[tile];
    } else if (offset == MYTILEID) {
        value->bits = get_tile_route(tile) << 3 | scheduler_get_current() % 2;
    }
    return offset < REGISTERS_END ? READ_STABLE : READ_UNDEFINED;
}

bool tile_write(unsigned tile, uint32_t offset, uint32_t value)
{
    uint32_t *storage = find_storage_register(tile, offset);
    if (storage)
        *storage = value & LUT_WRITABLE;
    else if (offset == LOCK0 || offset == LOCK1)
        lock_free[2 * tile + (offset == LOCK1)] =
            (struct register_value){1, storage_next_sequence()};
    else if (offset == GLCFG0 || offset == GLCFG1)
        write_glcfg(2 * tile + (offset == GLCFG1), value);
    else if (offset == GCBCFG)
        write_gcbcfg(tile, value);
    return offset < REGISTERS_END;
}
