/* A pipeline built from put, get and flags. Blocks of numbers flow from UE 0 to the last UE, and
 * each UE on the way adds its rank. Build it with -DGORY.
 *
 * Each UE has a mailbox of two slots in its MPB, so that its left neighbour fills one while it
 * empties the other. `full` tells a slot's owner to read it, and `emptied` tells the writer that it
 * may write again. Both flags are in the MPB of the UE that waits for them.
 *
 * Usage: rccerun -nue N one_sided [BLOCKS] */
#include "../common/argument.h"

#define SLOTS  2
#define VALUES 64

struct slot {
    t_vcharp buffer;
    RCCE_FLAG full, emptied;
};

static void consume_flag(RCCE_FLAG *flag)
{
    RCCE_wait_until(*flag, RCCE_FLAG_SET);
    RCCE_flag_write(flag, RCCE_FLAG_UNSET, RCCE_ue());
}

static void receive_block(struct slot *slot, int block[VALUES])
{
    consume_flag(&slot->full);
    RCCE_get((t_vcharp)block, slot->buffer, VALUES * sizeof *block, RCCE_ue());
    RCCE_flag_write(&slot->emptied, RCCE_FLAG_SET, RCCE_ue() - 1);
}

static void send_block(struct slot *slot, int block[VALUES])
{
    consume_flag(&slot->emptied);
    RCCE_put(slot->buffer, (t_vcharp)block, VALUES * sizeof *block, RCCE_ue() + 1);
    RCCE_flag_write(&slot->full, RCCE_FLAG_SET, RCCE_ue() + 1);
}

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    int blocks =
        read_argument(argc, argv, (struct argument){"one_sided", "BLOCKS", 0, 1000000, 100});
    int ue = RCCE_ue();
    int last = RCCE_num_ues() - 1;

    /* Every UE makes the same allocations, so its addresses give the same offsets on its
     * neighbours. */
    struct slot slots[SLOTS];
    for (struct slot *slot = slots; slot < slots + SLOTS; slot++) {
        slot->buffer = RCCE_malloc(VALUES * sizeof(int));
        RCCE_flag_alloc(&slot->full);
        RCCE_flag_alloc(&slot->emptied);
        RCCE_flag_write(&slot->emptied, RCCE_FLAG_SET, ue);
    }

    int error_count = 0;
    int block[VALUES] = {0};
    for (int number = 0; number < blocks; number++) {
        if (ue > 0)
            receive_block(&slots[number % SLOTS], block);
        for (int index = 0; index < VALUES; index++) {
            int original = number * VALUES + index;
            block[index] = ue == 0 ? original : block[index] + ue;
            error_count += ue == last && block[index] != original + last * (last + 1) / 2;
        }
        if (ue < last)
            send_block(&slots[number % SLOTS], block);
    }
    if (ue == last)
        printf("%d blocks through %d UEs: %d wrong values\n", blocks, last + 1, error_count);
    RCCE_finalize();
    return error_count != 0;
}
