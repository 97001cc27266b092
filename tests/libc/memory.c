#include "arch/address_space.h"
#include "arch/machine.h"
#include "libc_glue/heap.h"
#include "tests/libc/errors.h"

#include <malloc.h>
#include <string.h>
#include <unistd.h>

enum { MIB = 1 << 20 };

/* Sizes that the compiler cannot see through. */
static volatile size_t huge[] = {SIZE_MAX, SIZE_MAX - 40, SIZE_MAX / 2, SIZE_MAX / 2 - 8,
                                 0x60000000};

static void check_impossible_sizes(void)
{
    void *original_block = malloc(100);
    for (size_t i = 0; i < COUNT_OF(huge); i++) {
        void *aligned = NULL;
        CHECK_FAILS(malloc(huge[i]), NULL, ENOMEM);
        CHECK_FAILS(calloc(huge[i], 8), NULL, ENOMEM);
        CHECK_FAILS(memalign(4096, huge[i]), NULL, ENOMEM);
        CHECK_FAILS(pvalloc(huge[i]), NULL, ENOMEM);
        CHECK_EQUAL(posix_memalign(&aligned, 64, huge[i]), ENOMEM);
        void *grown = realloc(original_block, huge[i]);
        CHECK(!grown);
    }
    free(original_block);
    CHECK_FAILS(sbrk(-0x40000000), (void *)-1, ENOMEM);
}

static void check_alignment(void)
{
    void *block = NULL;
    CHECK(posix_memalign(&block, 4096, 10) == 0 && (uintptr_t)block % 4096 == 0);
    free(block);
    CHECK_EQUAL(posix_memalign(&block, 24, 10), EINVAL);
    CHECK_EQUAL(posix_memalign(&block, 0, 10), EINVAL);
    block = aligned_alloc(256, 512);
    CHECK(block && (uintptr_t)block % 256 == 0);
    free(block);
}

/* New memory is zero, whether it is cleared through the caches or past them. */
static void check_new_memory_is_zero(void)
{
    static const size_t sizes[] = {3, 5000, 300001, 20, 70001};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        volatile uint8_t *block = i % 2 ? calloc(sizes[i], 1) : malloc(sizes[i]);
        for (size_t offset = 0; offset < sizes[i]; offset++) {
            /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): new heap is zero here */
            CHECK_EQUAL(block[offset], 0);
            block[offset] = 0xFF;
        }
    }
}

/* The block starts in memory that was freed, and ends in new memory. */
static void check_calloc_clears_reused_memory(void)
{
    enum { FREED_BYTES = 9000, BYTES = 40000 };
    volatile uint8_t *freed = malloc(FREED_BYTES);
    for (size_t offset = 0; offset < FREED_BYTES; offset++)
        freed[offset] = 0xFF;
    uintptr_t freed_address = (uintptr_t)freed;
    free((void *)freed);
    const volatile uint8_t *block = calloc(BYTES, 1);
    CHECK_EQUAL((uintptr_t)block, freed_address);
    for (size_t offset = 0; offset < BYTES; offset++)
        CHECK_EQUAL(block[offset], 0);
    free((void *)block);
}

/* Allocates the whole heap, as a list through both ends of each block, and frees it. */
static size_t exhaust_heap(void)
{
    size_t total = 0;
    void **list = NULL;
    for (size_t bytes = 16 * MIB; bytes >= 4096; bytes /= 2)
        for (void **block = malloc(bytes); block; block = malloc(bytes), total += bytes) {
            block[bytes / sizeof *block - 1] = block[0] = list;
            list = block;
        }
    while (list) {
        void **next = list[0];
        free(list);
        list = next;
    }
    return total;
}

int main(void)
{
    CHECK(creek_heap_start < 5 * MIB); /* the image and the page tables */
    check_new_memory_is_zero();
    check_calloc_clears_reused_memory();
    check_impossible_sizes();
    check_alignment();
    /* Clearing the whole heap would take the model too long, so only its last part is used. */
    size_t reserved_bytes = creek_is_under_qemu() ? 0 : creek_boot.private_bytes - 16 * MIB;
    CHECK(creek_reserve_heap(reserved_bytes));
    size_t free_bytes =
        creek_boot.private_bytes - CREEK_STACK_BYTES - CREEK_GUARD_BYTES - (uintptr_t)sbrk(0);
    for (int round = 0; round < 2; round++)
        CHECK(exhaust_heap() > free_bytes - MIB / 8);
    const char *zeros = calloc(3, 5000);
    for (int i = 0; i < 3 * 5000; i++)
        CHECK_EQUAL(zeros[i], 0);
    free((void *)zeros);
    return 0;
}
