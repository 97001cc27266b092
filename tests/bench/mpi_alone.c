/* After MPI_Init alone, the harness still waits for the slowest core before it takes its time. */
#include <creekbed/bench.h>
#include <creekbed/chip.h>
#include <mpi.h>

static void delay_ue_1(struct creek_bench_trial *)
{
    for (int remaining = creek_chip_ue() == 1 ? 100000 : 0; remaining != 0; remaining--)
        __asm__ volatile("");
}

int main(int argc, char **argv)
{
    static const struct creek_bench late = {
        .name = "late", .mode = CREEK_BENCH_SLOWEST_CORE, .run = delay_ue_1};
    MPI_Init(&argc, &argv);
    int status = creek_bench_main(argc, argv, &late, 1);
    MPI_Finalize();
    return status;
}
