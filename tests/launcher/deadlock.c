/* Deadlocks, and waits that only look like one. */
#include "tests/launcher/scenario.h"

#include <creekbed/chip.h>
#include <iRCCE.h>
#include <unistd.h>

static char message[64];

static void send_on_both(void)
{
    printf("<unflushed %d>", ue);
    RCCE_send(message, sizeof message, 1 - ue);
}

static void receive_from_exited(void)
{
    if (ue == 0)
        RCCE_recv(message, sizeof message, RCCE_num_ues() - 1);
}

static void skip_barrier(void)
{
    if (ue != 1)
        RCCE_barrier(&RCCE_COMM_WORLD);
}

static void receive_instead_of_barrier(void)
{
    if (ue == 1)
        RCCE_recv(message, sizeof message, 0);
    RCCE_barrier(&RCCE_COMM_WORLD);
}

static void wait_in_cycle(void)
{
    if (ue < 3)
        RCCE_recv(message, sizeof message, (ue + 1) % 3);
    static volatile unsigned work;
    for (;;)
        work = work + 1;
}

static void ignore_tick(void)
{
}

static void receive_with_timer(void)
{
    if (ue == 0)
        creek_chip_set_timer(1000, ignore_tick);
    RCCE_recv(message, 1, 1 - ue);
}

static void multicast_to_exited(void)
{
    if (ue == 0)
        iRCCE_msend(message, sizeof message);
    else if (ue < RCCE_num_ues() - 1)
        iRCCE_mrecv(message, sizeof message, 0);
}

static __attribute__((noinline)) void compute_forever(void)
{
    __asm__ volatile("cli; 1: jmp 1b"); /* compute */
}

/* The last UE computes with interrupts blocked, and the others wait for it. */
static void wait_for_computing_core(void)
{
    RCCE_barrier(&RCCE_COMM_WORLD);
    if (ue == RCCE_num_ues() - 1) {
        puts("computing");
        compute_forever();
    }
    RCCE_barrier(&RCCE_COMM_WORLD); /* barrier */
    puts("not reached");
}

/* A chain of waits that ends at a core which computes, then sleeps, for `number` ms each. */
static void wait_in_chain(void)
{
    if (ue == 0) {
        for (double end = RCCE_wtime() + number / 1e3; RCCE_wtime() < end;)
            continue;
        usleep((useconds_t)number * 1000);
    } else {
        RCCE_recv(message, sizeof message, ue - 1);
    }
    if (ue + 1 < RCCE_num_ues())
        RCCE_send(message, sizeof message, ue + 1);
}

/* Every byte depends on the round and on `number`, so data from another run is detected. */
static void exchange_round(int round)
{
    static char large[20000];
    size_t bytes = round % 2 == 0 ? sizeof large : 5;
    char fill = (char)(round + number);
    if (ue % 2 == 0) {
        RCCE_send(memset(large, fill, bytes), bytes, ue + 1);
    } else {
        RCCE_recv(large, bytes, ue - 1);
        CHECK(large[0] == fill && memcmp(large, large + 1, bytes - 1) == 0);
    }
}

static void exchange_briefly(void)
{
    for (int round = 0; round < 6; round++)
        exchange_round(round);
    RCCE_barrier(&RCCE_COMM_WORLD);
    printf("UE %d is done\n", ue);
}

static void exchange_forever(void)
{
    for (int round = 0;; round++) {
        exchange_round(round);
        if (round == 1 && ue == 0)
            puts("under way");
    }
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"both_send", send_on_both},
        {"receive_from_exited", receive_from_exited},
        {"receive_with_timer", receive_with_timer},
        {"multicast_to_exited", multicast_to_exited},
        {"wait_for_computing_core", wait_for_computing_core},
        {"skip_barrier", skip_barrier},
        {"receive_instead_of_barrier", receive_instead_of_barrier},
        {"cycle_beside_work", wait_in_cycle},
        {"slow_chain", wait_in_chain},
        {"exchange_briefly", exchange_briefly},
        {"exchange_forever", exchange_forever}};
    return run_scenario(argc, argv, scenarios, COUNT_OF(scenarios));
}
