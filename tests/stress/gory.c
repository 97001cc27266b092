/* The stress test where the program has the whole MPB, and the library works in DRAM. */
#define GORY
#include "tests/stress/steps/one_sided.h"

#include "tests/stress/steps/random.h"

static void run_gory_message(void)
{
    size_t chunk =
        RCCE_LINE_SIZE * (size_t)(1 + next_shared_random((int)window_bytes / RCCE_LINE_SIZE));
    struct operation operation;
    if (!synchronise_with_peer(&operation, MAX_MESSAGE_BYTES / 8))
        return;
    RCCE_FLAG *sent = &flags[SENT][operation.is_send ? ME : operation.peer];
    RCCE_FLAG *done = &flags[DONE][operation.is_send ? operation.peer : ME];
    char *data = operation.buffer.data;
    if (operation.is_send)
        OK(RCCE_send(data, window, chunk, done, sent, operation.bytes, operation.peer));
    else if (next_local_random(4))
        OK(RCCE_recv(data, window, chunk, done, sent, operation.bytes, operation.peer));
    else
        for (int received = 0; !received;)
            OK(RCCE_recv_test(data, window, chunk, done, sent, operation.bytes, operation.peer,
                              &received));
    close_operation(&operation);
}

static void open_gory(void)
{
    CHECK(window_bytes > RCCE_BUFF_SIZE_MAX / 2);
}

int main(int argc, char **argv)
{
    static const struct step steps[] = {{"gory message", run_gory_message, 10, 2}, {0}};
    static const struct interface gory_interface = {open_gory, steps};
    static const struct interface *const interfaces[] = {&rcce_interface, &one_sided_interface,
                                                         &gory_interface, NULL};
    return run_stress_test(argc, argv, interfaces);
}
