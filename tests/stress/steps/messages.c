#include "tests/stress/steps/messages.h"

#include "tests/stress/steps/random.h"

#define MAX_OPEN        12
#define MAX_EXTRA_BYTES 40

enum side { SENDER, RECEIVER };

/* One side starts it, the other matches it in a later step, and both wait for it later still. */
struct message {
    const struct message_operations *message_ops; /* NULL while unused */
    int ue[2];
    size_t bytes;
    uint32_t key;
    uint32_t sequence_number;
    enum side first;
    bool matched;
    bool pending[2];
    struct operation operation[2];
};

int max_burst_length = 24;

static const struct message_operations *message_ops_table[2];
static int message_ops_count;
static struct message open_messages[MAX_OPEN];

void add_message_operations(const struct message_operations *message_ops)
{
    CHECK(message_ops_count < (int)COUNT_OF(message_ops_table));
    message_ops_table[message_ops_count++] = message_ops;
}

const struct message_operations *generate_message_operations(void)
{
    return message_ops_table[next_shared_random(message_ops_count)];
}

void open_operation(struct operation *operation, bool is_send, int peer, size_t bytes, uint32_t key)
{
    size_t extra_bytes =
        is_send || next_local_random(2) ? 0 : (size_t)next_local_random(MAX_EXTRA_BYTES);
    operation->is_send = is_send;
    operation->both_block = false;
    operation->peer = peer;
    operation->key = key;
    operation->bytes = bytes;
    operation->buffer = allocate_buffer(bytes + extra_bytes);
    if (is_send)
        fill_buffer(operation->buffer.data, bytes, key);
}

void close_operation(const struct operation *operation)
{
    expect_filled(operation->buffer.data, operation->bytes, operation->key);
    expect_unwritten(operation->buffer.data + operation->bytes,
                     operation->buffer.bytes - operation->bytes);
    /* A send that has ended must no longer need its buffer. */
    if (operation->is_send)
        fill_buffer(operation->buffer.data, operation->bytes, ~operation->key);
    free_buffer(&operation->buffer);
}

static void run_side(struct message *message, enum side side, bool is_blocking, bool both_block)
{
    if (message->ue[side] != ME)
        return;
    struct operation *operation = &message->operation[side];
    open_operation(operation, side == SENDER, message->ue[!side], message->bytes, message->key);
    operation->both_block = both_block;
    inject_random_delay();
    message->pending[side] = !is_blocking;
    if (is_blocking) {
        message->message_ops->run_blocking(operation);
        close_operation(operation);
    } else {
        message->message_ops->start(operation);
    }
}

static bool has_same_route(const struct message *one, const struct message *other)
{
    return one->message_ops == other->message_ops && one->ue[SENDER] == other->ue[SENDER] &&
           one->ue[RECEIVER] == other->ue[RECEIVER];
}

static struct message *find_oldest_unmatched(const struct message *route)
{
    struct message *oldest = NULL;
    for (struct message *other = open_messages; other < open_messages + MAX_OPEN; other++)
        if (has_same_route(other, route) && !other->matched &&
            (oldest == NULL || other->sequence_number < oldest->sequence_number))
            oldest = other;
    return oldest;
}

/* Matches the messages of a route in order, up to and including `message`. */
static void match_up_to(const struct message *message)
{
    struct message *oldest;
    while (!message->matched && (oldest = find_oldest_unmatched(message)) != NULL) {
        bool is_loopback = oldest->ue[SENDER] == oldest->ue[RECEIVER];
        oldest->matched = true;
        run_side(oldest, !oldest->first, !is_loopback && next_local_random(2), false);
    }
}

static void complete_message(struct message *message)
{
    if (message->message_ops == NULL)
        return;
    match_up_to(message);
    for (enum side side = SENDER; side <= RECEIVER; side++) {
        if (message->pending[side]) {
            inject_random_delay();
            message->message_ops->wait(&message->operation[side]);
            close_operation(&message->operation[side]);
        }
    }
    message->message_ops = NULL;
}

static void generate_content(struct message *message, size_t limit)
{
    message->bytes = generate_length(limit);
    message->key = generate_key();
    message->sequence_number = message_count++;
    message->matched = false;
    message->pending[SENDER] = message->pending[RECEIVER] = false;
}

static void begin_message(void)
{
    static int route[2];
    struct message *message = &open_messages[next_shared_random(MAX_OPEN)];
    complete_message(message);
    if (next_shared_random(3) != 0) {
        route[SENDER] = next_shared_random(2) ? route[next_shared_random(2)] : generate_ue();
        route[RECEIVER] =
            next_shared_random(16) ? generate_ue_except(route[SENDER]) : route[SENDER];
    }
    message->message_ops = generate_message_operations();
    message->ue[SENDER] = route[SENDER];
    message->ue[RECEIVER] = route[RECEIVER];
    generate_content(message, MAX_MESSAGE_BYTES);
    message->first = next_shared_random(3) ? SENDER : RECEIVER;
    /* Each side must start a route's messages in the same order. */
    message->first = find_oldest_unmatched(message)->first;
    run_side(message, message->first, false, false);
}

static void match_message(void)
{
    struct message *message = &open_messages[next_shared_random(MAX_OPEN)];
    if (message->message_ops != NULL)
        match_up_to(message);
}

static void finish_message(void)
{
    complete_message(&open_messages[next_shared_random(MAX_OPEN)]);
}

static void transfer_message(const struct message_operations *message_ops, int from, int to,
                             size_t limit)
{
    static struct message message;
    message.message_ops = message_ops;
    message.ue[SENDER] = from;
    message.ue[RECEIVER] = to;
    generate_content(&message, limit);
    match_up_to(&message);
    run_side(&message, from == ME ? SENDER : RECEIVER, true, true);
}

static void run_blocking_message(void)
{
    int from = generate_ue();
    int to = generate_ue_except(from);
    transfer_message(generate_message_operations(), from, to, MAX_MESSAGE_BYTES);
}

/* Short messages in quick succession, one way or alternating. */
static void run_burst(void)
{
    const struct message_operations *message_ops = generate_message_operations();
    int ue[2] = {generate_ue()};
    ue[1] = generate_ue_except(ue[0]);
    size_t limit = next_shared_random(3) ? 28 : 1100;
    int reversal_rate = next_shared_random(3);
    for (int remaining = next_shared_random(max_burst_length), from = 0; remaining > 0;
         remaining--) {
        transfer_message(message_ops, ue[from], ue[!from], limit);
        from ^= next_shared_random(2) < reversal_rate;
    }
}

void match_messages_to(int ue)
{
    for (struct message *message = open_messages; message < open_messages + MAX_OPEN; message++)
        if (message->message_ops != NULL && message->ue[RECEIVER] == ue)
            match_up_to(message);
}

void finish_all_messages(void)
{
    for (int index = 0; index < MAX_OPEN; index++)
        complete_message(&open_messages[index]);
}

const struct step message_steps[] = {
    {"begin a message", begin_message, 30, 1},
    {"match a message", match_message, 10, 1},
    {"finish a message", finish_message, 10, 1},
    {"blocking message", run_blocking_message, 20, 2},
    {"burst", run_burst, 4, 2},
    {0},
};
