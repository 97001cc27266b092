/* Put, get and flags. */
#include "tests/stress/steps/one_sided.h"

#include "tests/stress/steps/random.h"

t_vcharp window;
size_t window_bytes;
RCCE_FLAG flags[SIGNALS][RCCE_MAXNP];
static RCCE_FLAG tagged_flag;

static void set_signal(enum signal signal, int peer)
{
    inject_random_delay();
    OK(RCCE_flag_write(&flags[signal][ME], RCCE_FLAG_SET, peer));
}

static void wait_for_signal(enum signal signal, int peer)
{
    RCCE_FLAG *flag = &flags[signal][peer];
    if (next_local_random(4))
        OK(RCCE_wait_until(*flag, RCCE_FLAG_SET));
    else
        for (int set = 0; !set;)
            OK(RCCE_test_flag(*flag, RCCE_FLAG_SET, &set));
    OK(RCCE_flag_write(flag, RCCE_FLAG_UNSET, ME));
}

bool synchronise_with_peer(struct operation *operation, size_t limit)
{
    int from = generate_ue();
    int to = generate_ue_except(from);
    size_t bytes = generate_length(limit);
    uint32_t key = generate_key();
    message_count++;
    if (ME != from && ME != to)
        return false;
    open_operation(operation, from == ME, from == ME ? to : from, bytes, key);
    (operation->is_send ? wait_for_signal : set_signal)(READY, operation->peer);
    return true;
}

/* Through the receiver's MPB or the sender's. */
static void put_and_get(void)
{
    bool uses_receiver_mpb = next_shared_random(2);
    t_vcharp address = window + (next_shared_random(2) ? next_shared_random(RCCE_LINE_SIZE) : 0);
    struct operation operation;
    if (!synchronise_with_peer(&operation, window_bytes - RCCE_LINE_SIZE))
        return;
    int owner_ue = uses_receiver_mpb == operation.is_send ? operation.peer : ME;
    if (operation.is_send) {
        OK(RCCE_put(address, (t_vcharp)operation.buffer.data, (int)operation.bytes, owner_ue));
        set_signal(SENT, operation.peer);
    } else {
        wait_for_signal(SENT, operation.peer);
        OK(RCCE_get((t_vcharp)operation.buffer.data, address, (int)operation.bytes, owner_ue));
    }
    if (!uses_receiver_mpb)
        (operation.is_send ? wait_for_signal : set_signal)(DONE, operation.peer);
    close_operation(&operation);
}

static void run_tagged_flag(void)
{
    struct operation operation;
    if (!synchronise_with_peer(&operation, iRCCE_MAX_TAGGED_LEN))
        return;
    char *data = operation.buffer.data;
    if (operation.is_send) {
        OK(iRCCE_flag_write_tagged(&tagged_flag, RCCE_FLAG_SET, operation.peer, data,
                                   (int)operation.bytes));
    } else {
        OK(iRCCE_wait_tagged(tagged_flag, RCCE_FLAG_SET, data, (int)operation.bytes));
        OK(iRCCE_flag_write(&tagged_flag, RCCE_FLAG_UNSET, ME));
    }
    close_operation(&operation);
}

static void open_one_sided(void)
{
    for (int signal = 0; signal < SIGNALS; signal++)
        for (int ue = 0; ue < UES; ue++)
            OK(RCCE_flag_alloc(&flags[signal][ue]));
    OK(iRCCE_flag_alloc_tagged(&tagged_flag));
    window = RCCE_malloc_request(6144, &window_bytes);
    CHECK(window != NULL);
}

static const struct step steps[] = {
    {"put and get", put_and_get, 8, 2}, {"tagged flag", run_tagged_flag, 3, 2}, {0}};

const struct interface one_sided_interface = {open_one_sided, steps};
