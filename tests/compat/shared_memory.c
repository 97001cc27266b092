/* Shared DRAM. The argument is its size in MiB. */
#include "tests/check.h"

#include <RCCE_lib.h>

#define MIB   (1u << 20)
#define WORDS 2048

#ifdef SHMADD_CACHEABLE
#define FLUSHES 1
#else
#define FLUSHES 0
#endif

static t_vcharp base;
static size_t total;

static void test_allocation(void)
{
    base = RCCE_shmalloc(1);
    CHECK(base == RC_SHM_BUFFER_START() && RCCE_shmalloc(4) == base + 32);
    RCCE_shfree(base);
    CHECK(RCCE_shmalloc(1) == base);
    CHECK(RCCE_shmalloc(0) == NULL && RCCE_shmalloc(total) == NULL && !RCCE_shmalloc(SIZE_MAX));
    RCCE_shmalloc_init(base + 1, SIZE_MAX);
    CHECK(RCCE_shmalloc(total - 31) == NULL && RCCE_shmalloc(8) == base + 32);
    RCCE_shmalloc_init(base, total);
}

/* On one UE alone, which also shows that allocation does not synchronise. */
static void test_random_blocks_are_disjoint(void)
{
    static struct {
        t_vcharp start;
        size_t bytes;
    } blocks[40];
    uint32_t seed = 3;
    for (int step = 0; step < 600; step++) {
        size_t chosen = check_random(&seed) % COUNT_OF(blocks);
        size_t bytes = 1 + check_random(&seed) % 500;
        RCCE_shfree(blocks[chosen].start);
        blocks[chosen].bytes = 0;
        t_vcharp start = blocks[chosen].start = RCCE_shmalloc(bytes);
        CHECK(start != NULL && (uintptr_t)start % 32 == 0);
        for (size_t other = 0; other < COUNT_OF(blocks); other++)
            CHECK(other == chosen || start + bytes <= blocks[other].start ||
                  start >= blocks[other].start + blocks[other].bytes);
        blocks[chosen].bytes = bytes;
    }
    for (size_t index = 0; index < COUNT_OF(blocks); index++)
        RCCE_shfree(blocks[index].start);
}

/* In rank order, each UE reads `count` words, which caches them, and increments them. */
static void write_in_rank_order(volatile int *words, size_t count, size_t stride)
{
    for (int turn = 0; turn < 2 * RCCE_NP; turn++) {
        if (turn % RCCE_NP == RCCE_IAM) {
            RCCE_shflush();
            for (size_t index = 0; index < count; index++) {
                CHECK(turn == 0 || words[index * stride] == (int)index + turn - 1);
                words[index * stride] = (int)index + turn;
            }
            CHECK_EQUAL(RCCE_DCMflush(), FLUSHES);
        }
        RCCE_barrier(&RCCE_COMM_WORLD);
    }
}

static void test_reallocation(void)
{
    t_vcharp block = RCCE_shrealloc(NULL, 40);
    block[39] = 7;
    CHECK(RCCE_shrealloc(block, 64) == block && RCCE_shrealloc(block, total) == NULL);
    t_vcharp larger = RCCE_shrealloc(block, 4000);
    CHECK(larger != NULL && larger[39] == 7 && RCCE_shmalloc(64) == block);
    CHECK(RCCE_shrealloc(larger, 0) == NULL && RCCE_shmalloc(4000) == larger);
}

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    total = strtoul(argv[1], NULL, 10) * MIB;
    test_allocation();
    if (RCCE_IAM == 1)
        test_random_blocks_are_disjoint();
    CHECK(RCCE_shmalloc(total) == base);
    write_in_rank_order((volatile int *)base, WORDS, 1);
    write_in_rank_order((volatile int *)(base + MIB) - 1, total / MIB, MIB / sizeof(int));
    RCCE_shfree(base);
    if (RCCE_IAM == 0)
        test_reallocation();
    return RCCE_finalize();
}
