/* Short data in shared DRAM passes through one spare line. An allreduce must not keep its operand
 * there while it waits, since a pending send may need the line meanwhile. */
#include "tests/check.h"

#include <iRCCE.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    iRCCE_init();
    int *shared = (int *)RCCE_shmalloc(RCCE_LINE_SIZE);
    int sum = 0, message = 0;
    iRCCE_SEND_REQUEST sends[2];
    if (RCCE_ue() == 0) {
        shared[0] = 5;
        shared[1] = 1000;
        for (size_t index = 0; index < COUNT_OF(sends); index++)
            iRCCE_isend((char *)&shared[1], sizeof(int), 1, &sends[index]);
    } else {
        usleep(1000);
        for (size_t index = 0; index < COUNT_OF(sends); index++)
            CHECK_EQUAL(RCCE_recv((char *)&message, sizeof message, 0), RCCE_SUCCESS);
    }
    int *operand = RCCE_ue() == 0 ? shared : &message;
    RCCE_allreduce((char *)operand, (char *)&sum, 1, RCCE_INT, RCCE_SUM, RCCE_COMM_WORLD);
    CHECK_EQUAL(sum, 1005);
    return RCCE_finalize();
}
