/* What a barrier guarantees to a program that also uses the MPB through pointers: its earlier
 * stores are visible, and its later loads are not stale. UEs 0 and 1 synchronise in shared DRAM, so
 * only the barrier could invalidate or drain. UE 2 only makes their pair smaller than the chip. */
#define GORY
#include "tests/check.h"

#include <RCCE_lib.h>
#include <creekbed/chip.h>

static int ue;
static RCCE_COMM pair;
static volatile uint32_t *step_counts;
static t_vcharp mpb_byte;

static void synchronize_pair(void)
{
    static uint32_t step_count;
    step_counts[ue] = ++step_count;
    while (step_counts[0] < step_count || step_counts[1] < step_count)
        creek_chip_relax();
}

/* UE 0 enters last, so its first poll succeeds. */
static void run_barrier(int (*barrier)(RCCE_COMM *), RCCE_COMM *comm)
{
    for (int left = ue == 0 ? 5000 : 0; left != 0; left--)
        __asm__ volatile("");
    while (barrier(comm) != RCCE_SUCCESS)
        continue;
}

static void check_barrier(int (*barrier)(RCCE_COMM *), RCCE_COMM *comm)
{
    static unsigned char value;
    value++;
    RCCE_fence();
    (void)*mpb_byte;
    synchronize_pair();
    if (ue == 1)
        CHECK_EQUAL(RCCE_put_char(mpb_byte, &value, 0), RCCE_SUCCESS);
    synchronize_pair();
    run_barrier(barrier, comm);
    CHECK(ue != 0 || *mpb_byte == value);
    synchronize_pair();

    if (ue == 0)
        RCCE_comm_buffer[1][mpb_byte - RCCE_comm_buffer[0]] = value;
    run_barrier(barrier, comm);
    synchronize_pair();
    RC_cache_invalidate();
    CHECK(ue != 1 || *mpb_byte == value);
    synchronize_pair();
}

static int is_in_pair(int other_ue, void *)
{
    return other_ue < 2;
}

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    ue = RCCE_ue();
    step_counts = (volatile uint32_t *)RCCE_shmalloc(RCCE_MAXNP * sizeof *step_counts);
    step_counts[ue] = 0;
    mpb_byte = RCCE_malloc(RCCE_LINE_SIZE);
    CHECK_EQUAL(RCCE_comm_split(is_in_pair, NULL, &pair), RCCE_SUCCESS);
    check_barrier(RCCE_barrier, &RCCE_COMM_WORLD);
    check_barrier(RCCE_nb_barrier, &RCCE_COMM_WORLD);
    /* A group's first barrier is by dissemination, and its next on its new team. */
    check_barrier(RCCE_barrier, &pair);
    check_barrier(RCCE_barrier, &pair);
    return RCCE_finalize();
}
