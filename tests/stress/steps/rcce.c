/* The messages and collectives of RCCE, iRCCE and RWTH's RCCE. */
#include "tests/stress/steps/collectives.h"
#include "tests/stress/steps/incast.h"
#include "tests/stress/steps/random.h"

#include <sys/param.h>

#define PROBED_BYTES 512U

static bool has_tag(const struct operation *operation)
{
    return operation->both_block && operation->key % 8 == 0;
}

static int get_source(const struct operation *operation)
{
    return operation->peer == ANY_SOURCE ? iRCCE_ANY_SOURCE : operation->peer;
}

static void start_operation(struct operation *operation)
{
    char *data = operation->buffer.data;
    ssize_t bytes = (ssize_t)operation->bytes;
    /* iRCCE_isend and iRCCE_irecv ignore empty messages. */
    bool is_standard_mode = bytes != 0 && next_local_random(2);
    int result;
    if (operation->is_send)
        result = (is_standard_mode ? iRCCE_isend : iRCCE_issend)(data, bytes, operation->peer,
                                                                 &operation->ircce_request);
    else
        result = (is_standard_mode ? iRCCE_irecv : iRCCE_isrecv)(
            data, next_local_random(4) ? bytes : iRCCE_ANY_LENGTH, get_source(operation),
            &operation->ircce_request);
    CHECK(result == iRCCE_SUCCESS || result == iRCCE_PENDING || result == iRCCE_RESERVED);
}

static void wait_for_operation(struct operation *operation)
{
    iRCCE_SEND_REQUEST *send = operation->is_send ? &operation->ircce_request : NULL;
    iRCCE_RECV_REQUEST *receive = operation->is_send ? NULL : &operation->ircce_request;
    iRCCE_WAIT_LIST list;
    int variant = next_local_random(6);
    if (variant == 0) {
        for (int done = 0; !done;)
            (operation->is_send ? iRCCE_isend_test : iRCCE_irecv_test)(&operation->ircce_request,
                                                                       &done);
    } else if (variant == 1) {
        iRCCE_init_wait_list(&list);
        iRCCE_add_to_wait_list(&list, send, receive);
        OK(iRCCE_wait_all(&list));
    } else {
        OK((operation->is_send ? iRCCE_isend_wait : iRCCE_irecv_wait)(&operation->ircce_request));
    }
    CHECK_EQUAL(iRCCE_get_size(send, receive), operation->bytes);
    if (operation->peer == ANY_SOURCE)
        operation->peer = iRCCE_get_source(receive);
}

static void send_message(struct operation *operation)
{
    if (has_tag(operation))
        OK(RCCE_send_tagged(operation->buffer.data, operation->bytes, operation->peer,
                            &operation->key, sizeof operation->key));
    else if (next_local_random(4))
        OK(RCCE_send(operation->buffer.data, operation->bytes, operation->peer));
    else
        OK(iRCCE_ssend(operation->buffer.data, (ssize_t)operation->bytes, operation->peer));
}

static void probe_message(const struct operation *operation)
{
    int sender = ANY_SOURCE;
    if (next_local_random(2))
        OK(iRCCE_probe(get_source(operation), &sender));
    else
        for (int found = 0; !found;)
            OK(iRCCE_iprobe(get_source(operation), &sender, &found));
    CHECK(operation->peer == ANY_SOURCE ? sender != ANY_SOURCE : sender == operation->peer);
    CHECK_EQUAL(iRCCE_get_length(), operation->bytes);
}

static void receive_with_ircce(struct operation *operation)
{
    ssize_t bytes = next_local_random(2) ? (ssize_t)operation->bytes : iRCCE_ANY_LENGTH;
    if (next_local_random(2))
        probe_message(operation);
    if (next_local_random(4))
        OK(iRCCE_srecv(operation->buffer.data, bytes, get_source(operation)));
    else
        for (int done = 0; !done;)
            OK(iRCCE_srecv_test(operation->buffer.data, bytes, get_source(operation), &done));
    CHECK_EQUAL(iRCCE_get_length(), operation->bytes);
    operation->peer = iRCCE_get_source(NULL);
}

static void receive_message(struct operation *operation)
{
    char *data = operation->buffer.data;
    uint32_t tag = 0;
    int variant = next_local_random(8);
    if (has_tag(operation)) {
        OK(RCCE_recv_tagged(data, operation->bytes, operation->peer, &tag, sizeof tag));
        CHECK_EQUAL(tag, operation->key);
    } else if (operation->peer == ANY_SOURCE || variant < 2) {
        receive_with_ircce(operation);
    } else if (variant == 2) {
        for (int done = 0; !done;)
            OK(RCCE_recv_test(data, operation->bytes, operation->peer, &done));
    } else {
        t_vcharp probed_data = NULL;
        if (variant == 3) {
            OK(RCCE_recv_probe(operation->peer, NULL, &probed_data));
            expect_filled((char *)probed_data, MIN(operation->bytes, PROBED_BYTES), operation->key);
        }
        OK(RCCE_recv(data, operation->bytes, operation->peer));
    }
}

static void run_blocking(struct operation *operation)
{
    (operation->is_send ? send_message : receive_message)(operation);
}

static const struct message_operations message_ops = {run_blocking, start_operation,
                                                      wait_for_operation};

static int get_color(int ue, void *colors)
{
    return ((const int *)colors)[ue];
}

static void run_split(struct communicator *communicator, int *colors, int)
{
    OK(RCCE_comm_split(get_color, colors, &communicator->comm));
    OK(RCCE_comm_size(communicator->comm, &communicator->size));
    OK(RCCE_comm_rank(communicator->comm, &communicator->rank));
}

static void run_barrier(struct communicator *communicator, int variant)
{
    OK((variant % 2 ? RCCE_barrier : iRCCE_barrier)(&communicator->comm));
}

static void run_broadcast(struct communicator *communicator, char *data, size_t bytes, int root,
                          int variant)
{
    if (variant < 8 || communicator->size != UES)
        OK((variant % 2 ? RCCE_bcast : iRCCE_bcast)(data, bytes, root, communicator->comm));
    else if (variant % 2)
        OK(iRCCE_mcast(data, bytes, root));
    else if (root == ME)
        OK(iRCCE_msend(data, (ssize_t)bytes));
    else
        OK(iRCCE_mrecv(data, iRCCE_ANY_LENGTH, next_local_random(2) ? root : iRCCE_ANY_SOURCE));
}

static void run_reduce(struct communicator *communicator, char *in, char *out,
                       const struct reduction *reduction)
{
    static const int types[ELEMENT_TYPES] = {RCCE_INT, RCCE_LONG, RCCE_FLOAT, RCCE_DOUBLE};
    static const int operations[OPERATIONS] = {RCCE_SUM, RCCE_MIN, RCCE_MAX, RCCE_PROD};
    int type = types[reduction->type];
    int operation = operations[reduction->operation];
    if (reduction->receive_counts != NULL)
        OK(RCCE_reduce_scatter(in, out, reduction->receive_counts, type, operation,
                               communicator->comm));
    else if (reduction->root == ALL_RANKS)
        OK(RCCE_allreduce(in, out, reduction->count, type, operation, communicator->comm));
    else
        OK(RCCE_reduce(in, out, reduction->count, type, operation, reduction->root,
                       communicator->comm));
}

static void run_gather(struct communicator *communicator, char *in, char *out,
                       struct blocks *blocks)
{
    if (blocks->root == ALL_RANKS)
        OK(RCCE_allgather(in, out, (size_t)blocks->stride, communicator->comm));
    else
        OK(RCCE_gather(in, out, (size_t)blocks->stride, blocks->root, communicator->comm));
}

static void run_scatter(struct communicator *communicator, char *in, char *out,
                        struct blocks *blocks)
{
    if (blocks->root == ALL_RANKS)
        OK(RCCE_alltoall(in, out, (size_t)blocks->stride, communicator->comm));
    else
        OK(RCCE_scatter(in, out, (size_t)blocks->stride, blocks->root, communicator->comm));
}

static const struct collective_operations collective_ops = {
    false, run_split, run_barrier, run_broadcast, run_reduce, run_gather, run_scatter};

/* There are no tags, so earlier messages get their receives first, and later ones must wait. */
static void receive_from_any_source(void)
{
    int receiver = generate_ue();
    match_messages_to(receiver);
    run_incast(&message_ops, receiver);
    OK(RCCE_barrier(&RCCE_COMM_WORLD));
}

static void open_rcce(void)
{
    OK(iRCCE_init());
    add_message_operations(&message_ops);
    add_world_communicator(&(struct communicator){
        .collective_ops = &collective_ops, .size = UES, .rank = ME, .comm = RCCE_COMM_WORLD});
}

static const struct step steps[] = {{"iRCCE from any source", receive_from_any_source, 3, 2}, {0}};

const struct interface rcce_interface = {open_rcce, steps};
