/* While all ranks send without pause, receives from any source serve them evenly. */
#include "tests/mpi/support/world.h"

enum { MESSAGE_COUNT = 40 };

int main(void)
{
    int counts[MAX_RANKS] = {0};
    init_world();
    MPI_Barrier(WORLD);
    for (int index = 0; world_rank != 0 && index < MESSAGE_COUNT; index++)
        send_int(world_rank, 0, 0, WORLD);
    for (int index = 0; world_rank == 0 && index < MESSAGE_COUNT * (world_size - 1); index++) {
        counts[receive_int(MPI_ANY_SOURCE, 0, WORLD)]++;
        for (int rank = 1; index == MESSAGE_COUNT / 2 * (world_size - 1) && rank < world_size;
             rank++)
            CHECK(abs(counts[rank] - MESSAGE_COUNT / 2) <= 2);
    }
    return MPI_Finalize();
}
