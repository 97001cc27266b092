/* The command word and the table of limits are those of Intel's RCCE_power_management.c. */
#include "tools/sccmodel/power.h"

#include "tools/sccmodel/check.h"
#include "tools/sccmodel/parameters.h"
#include "tools/sccmodel/scheduler.h"
#include "tools/sccmodel/tile.h"

#include <glib.h>

enum { ISLANDS = 8, COMMAND_VALID = 1 << 16, DEFAULT_VID = 0xB0, MICROVOLTS_PER_VID = 6250 };

static struct island {
    int from, to; /* VIDs, relative to the default */
    ticks settled;
} islands[ISLANDS];
static ticks settled;

static unsigned get_island(unsigned tile)
{
    static const unsigned of_domain[] = {4, 5, 7, 0, 1, 3};
    return of_domain[tile % MESH_COLUMNS / 2 + 3 * (tile / MESH_COLUMNS / 2)];
}

/* While it ramps, an island is trusted with the lower of its two voltages only. */
static unsigned get_safe_vid(const struct island *island)
{
    bool ramping = scheduler_get_time() < island->settled;
    return (unsigned)(DEFAULT_VID + (ramping ? MIN(island->from, island->to) : island->to));
}

static unsigned get_max_mhz(unsigned vid)
{
    static const unsigned from_700_millivolts[] = {460, 598, 644, 748, 875, 1024, 1198};
    return vid < 0x70 ? 0 : from_700_millivolts[MIN(vid, 0xD0) / 0x10 - 7];
}

ticks power_get_settle_time(void)
{
    return settled;
}

unsigned power_get_microvolts(unsigned number)
{
    const struct island *island = &islands[number];
    int64_t microvolts = (int64_t)(DEFAULT_VID + island->to) * MICROVOLTS_PER_VID;
    if (scheduler_get_time() < island->settled)
        microvolts += (int64_t)(island->from - island->to) * MICROVOLTS_PER_VID *
                      (int64_t)(island->settled - scheduler_get_time()) /
                      (int64_t)(parameters.voltage_ramp_us * MICROSECOND);
    return (unsigned)microvolts;
}

void power_command(uint32_t word)
{
    if (!(word & COMMAND_VALID))
        return;
    unsigned number = word >> 8 & (ISLANDS - 1);
    struct island *island = &islands[number];
    int requested = (int)(word & 0xFF) - DEFAULT_VID;
    if (requested == island->to)
        return;
    settled = scheduler_get_time() + parameters.voltage_ramp_us * MICROSECOND;
    *island = (struct island){island->to, requested, settled};
    for (unsigned tile = 0; island->to < island->from && tile < TILES; tile++)
        if (get_island(tile) == number)
            power_check(tile);
}

void power_check(unsigned tile)
{
    unsigned vid = get_safe_vid(&islands[get_island(tile)]);
    unsigned mhz = FAST_CLOCK_MHZ / tile_get_divider(tile);
    if (mhz > get_max_mhz(vid))
        check_overclock(tile, mhz, vid * MICROVOLTS_PER_VID / 1000, get_max_mhz(vid));
}
