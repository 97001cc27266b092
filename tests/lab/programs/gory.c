/* One message, in several chunks. */
#define GORY
#include <RCCE.h>

int main(int argc, char **argv)
{
    char data[100] = {0};
    RCCE_FLAG ready;
    RCCE_FLAG sent;
    RCCE_init(&argc, &argv);
    t_vcharp buffer = RCCE_malloc(RCCE_LINE_SIZE);
    RCCE_flag_alloc(&ready);
    RCCE_flag_alloc(&sent);
    int error = RCCE_ue() == 0
                    ? RCCE_send(data, buffer, RCCE_LINE_SIZE, &ready, &sent, sizeof data, 1)
                    : RCCE_recv(data, buffer, RCCE_LINE_SIZE, &ready, &sent, sizeof data, 0);
    RCCE_finalize();
    return error != RCCE_SUCCESS;
}
