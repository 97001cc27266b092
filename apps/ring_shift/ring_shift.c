/* Passes a block round the ring of cores, to the next rank in each round, and checks that each
 * core ends up with the block that it should.
 *
 * Usage: rccerun -nue N ring_shift [ROUNDS] */
#include "../common/argument.h"

#include <RCCE.h>
#include <limits.h>

#define BLOCK_VALUES   16
#define DEFAULT_ROUNDS 100

struct block {
    double value[BLOCK_VALUES];
};

static double get_initial_value(int owner, int index)
{
    return owner * BLOCK_VALUES + index;
}

/* Sends are synchronous, so neighbours must not all begin by sending. */
static void shift_block(struct block *block, int ue, int cores)
{
    struct block incoming;
    if (ue % 2 == 0)
        RCCE_send((char *)block, sizeof *block, (ue + 1) % cores);
    RCCE_recv((char *)&incoming, sizeof incoming, (ue + cores - 1) % cores);
    if (ue % 2 != 0)
        RCCE_send((char *)block, sizeof *block, (ue + 1) % cores);
    *block = incoming;
}

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    int ue = RCCE_ue();
    int cores = RCCE_num_ues();
    long rounds = read_argument(
        argc, argv, (struct argument){"ring_shift", "ROUNDS", 0, LONG_MAX, DEFAULT_ROUNDS});

    struct block block;
    for (int index = 0; index < BLOCK_VALUES; index++)
        block.value[index] = get_initial_value(ue, index);
    for (long round = 0; round < rounds && cores > 1; round++)
        shift_block(&block, ue, cores);

    int owner = (ue + cores - (int)(rounds % cores)) % cores;
    int error_count = 0;
    for (int index = 0; index < BLOCK_VALUES; index++)
        error_count += block.value[index] != get_initial_value(owner, index);
    RCCE_allreduce((char *)&error_count, (char *)&error_count, 1, RCCE_INT, RCCE_SUM,
                   RCCE_COMM_WORLD);
    if (ue == 0)
        printf("%d cores, %ld rounds: %s\n", cores, rounds,
               error_count == 0 ? "every block arrived intact" : "some blocks are wrong");
    RCCE_finalize();
    return error_count != 0;
}
