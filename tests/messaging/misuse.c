/* Misuse that must end the run with a message. The argument names the case. */
#include <creekbed/chip.h>
#include <iRCCE.h>
#include <mpi.h>
#include <string.h>
#include <unistd.h>

static char data[32];

static void send_by_rcce(void)
{
    RCCE_send(data, sizeof data, 1);
}

static void send_by_mpi(void)
{
    MPI_Send(data, sizeof data, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    iRCCE_SEND_REQUEST request;
    MPI_Init(&argc, &argv);
    RCCE_init(&argc, &argv);
    if (strcmp(argv[1], "multicast") == 0) {
        if (RCCE_ue() == RCCE_num_ues() - 1)
            return 0;
        iRCCE_mcast(data, sizeof data, 0);
    } else if (RCCE_ue() == 0 && strcmp(argv[1], "reuse") == 0) {
        iRCCE_isend(data, sizeof data, 1, &request);
        iRCCE_isend(data, sizeof data, 1, &request);
    } else if (RCCE_ue() == 0) {
        creek_chip_set_timer(100,
                             strcmp(argv[1], "rcce-handler") == 0 ? send_by_rcce : send_by_mpi);
        usleep(100000);
    }
    return MPI_Finalize();
}
