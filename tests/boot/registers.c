/* The registers behave alike through arch/ and at the SCC's own addresses. */
#include "arch/scc/registers.h"
#include "arch/scc/locks.h"
#include "tests/boot/barrier.h"
#include "tests/check.h"

enum { ROUNDS = 20 };

static void check_lock(void)
{
    volatile uint8_t *lock = (volatile uint8_t *)(SCC_TILE_REGISTERS + SCC_LOCK);
    volatile uint32_t *total = creek_locate_word(CREEK_SHM_BASE);
    if (creek_my_ue == 0)
        *total = 0;
    barrier();
    for (int round = 0; round < ROUNDS; round++) {
        bool raw = (round + creek_my_ue) % 2;
        while (!(raw ? *lock & 1 : creek_try_lock(0)))
            creek_relax();
        uint32_t before = *total;
        creek_relax();
        *total = before + 1;
        if (raw)
            *lock = 0;
        else
            creek_release_lock(0);
    }
    barrier();
    CHECK_EQUAL(*total, ROUNDS * creek_boot.ue_count);
}

static void check_counter(void)
{
    int counter = 47 + creek_my_ue;
    uint32_t offset = counter < 48 ? 8 * (uint32_t)counter : 0x1000 + 8 * (uint32_t)(counter - 48);
    volatile uint32_t *raw = creek_locate_word(SCC_FPGA + SCC_FPGA_COUNTERS + offset);
    creek_counter_write(counter, 10);
    CHECK_EQUAL(creek_counter_increment(counter), 10);
    CHECK_EQUAL(raw[0], 11);
    raw[0] = 99;
    creek_counter_decrement(counter);
    CHECK_EQUAL(raw[1], 10);
    raw[1] = 5;
    CHECK_EQUAL(creek_counter_read(counter), 5);
}

static void check_timestamp(void)
{
    uint32_t before = (uint32_t)creek_read_timestamp();
    uint32_t raw = *creek_locate_word(SCC_FPGA + SCC_FPGA_TIMESTAMP);
    CHECK(raw - before <= (uint32_t)creek_read_timestamp() - before);
}

static void check_divider(void)
{
    int tile = creek_get_tile(creek_my_core);
    volatile uint32_t *clock = creek_locate_word(SCC_OWN_REGISTERS + SCC_CLOCK);
    CHECK_EQUAL(creek_get_tile_divider(tile), 3);
    CHECK_EQUAL(*clock >> 8, 0xA8E2);
    creek_set_tile_divider(tile, 16);
    CHECK_EQUAL(*clock >> 8, 0x380EF);
    creek_request_voltage(0, 800);
    creek_wait_for_voltage(0, 800);
    CHECK_EQUAL(creek_get_tile_divider(tile), 16);
}

int main(void)
{
    CHECK_EQUAL(creek_decode_tile_id(*creek_locate_word(SCC_OWN_REGISTERS + SCC_TILE_ID)),
                creek_my_core);
    check_lock();
    check_counter();
    check_timestamp();
    barrier();
    if (creek_my_ue == 0)
        check_divider();
    return 0;
}
