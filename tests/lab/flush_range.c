/* Two cores take turns to update a range of cached shared DRAM, and flush only that range. */
#include "tests/check.h"

#include <RCCE.h>
#include <creekbed/chip.h>

enum { OFFSET = 4090, BYTES = 301, ROUNDS = 4 };

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    volatile char *mapping =
        creek_chip_map(CREEK_CHIP_SHARED_DRAM, OFFSET + BYTES, CREEK_CHIP_WRITE_BACK);
    CHECK(mapping != NULL);
    volatile char *range = mapping + OFFSET;
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < BYTES && RCCE_ue() == round % 2; i++) {
            if (round > 0)
                CHECK_EQUAL(range[i], round - 1);
            range[i] = (char)round;
        }
        creek_chip_flush_range(range, BYTES);
        RCCE_barrier(&RCCE_COMM_WORLD);
    }
    return RCCE_finalize();
}
