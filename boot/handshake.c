/* No core may write to an MPB before its owner has cleared it, yet cores start far apart, and
 * memory may hold anything, even the state of this image, killed during an earlier handshake. So
 * each follower shares one uncached word of DRAM with the leader, UE 0, and neither trusts a value
 * that it has not observed changing:
 *
 *   follower                                leader
 *   clears its MPB, frees its lock          clears its MPB, frees its lock, zeroes the counters
 *   writes READY                            writes QUERY to every word
 *   writes READY whenever it reads QUERY    waits until every word is READY
 *   waits until it reads GO                 writes the time, then GO to every word
 *
 * A READY after the leader's QUERY, like a GO after the follower's READY, was written in this run.
 * The words are not in an MPB, which so many pollers would saturate. */
#include "arch/machine.h"
#include "arch/p54c/cpu.h"
#include "arch/qemu/qemu.h"
#include "arch/scc/locks.h"
#include "arch/scc/mpb.h"
#include "arch/windows.h"
#include "boot/entry.h"
#include "boot/restore_power.h"

enum state { QUERY, READY, GO };

struct handshake {
    uint64_t start_timestamp;
    uint32_t state[CREEK_MAX_CORES];
};

static volatile struct handshake *const handshake =
    (volatile struct handshake *)CREEK_HANDSHAKE_BASE;

static void run_leader(void)
{
    if (creek_is_under_qemu())
        creek_qemu_init_registers();
    for (int counter = 0; counter < CREEK_COUNTERS; counter++)
        creek_counter_write(counter, 0);
    for (uint32_t ue = 1; ue < creek_boot.ue_count; ue++)
        handshake->state[ue] = QUERY;
    for (uint32_t ue = 1; ue < creek_boot.ue_count; ue++)
        while (handshake->state[ue] != READY)
            creek_relax();
    creek_restore_power();
    handshake->start_timestamp = creek_read_timestamp();
    for (uint32_t ue = 1; ue < creek_boot.ue_count; ue++)
        handshake->state[ue] = GO;
}

static void run_follower(volatile uint32_t *state)
{
    *state = READY;
    for (uint32_t observed = READY; observed != GO; observed = *state) {
        if (observed == QUERY)
            *state = READY;
        creek_relax();
    }
}

void creek_run_boot_handshake(void)
{
    creek_mpb_zero(creek_get_mpb(creek_my_core), CREEK_MPB_BYTES / CREEK_LINE_BYTES);
    creek_release_lock(creek_my_core);
    if (creek_my_ue == 0)
        run_leader();
    else
        run_follower(&handshake->state[creek_my_ue]);
    creek_start_timestamp = handshake->start_timestamp;
}
