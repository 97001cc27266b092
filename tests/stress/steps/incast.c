#include "tests/stress/steps/incast.h"

#include "tests/stress/steps/random.h"

#define MAX_MESSAGES 10

struct incast {
    int receiver;
    int count;
    size_t bytes;
    uint32_t key;
    int sender[MAX_MESSAGES];
};

static struct operation operations[MAX_MESSAGES];

/* Whatever the order among senders, each sender's messages must arrive in order. */
static void verify_sender(struct incast *incast, struct operation *operation)
{
    int index = 0;
    while (index < incast->count && incast->sender[index] != operation->peer)
        index++;
    CHECK(index < incast->count && operation->peer != ANY_SOURCE);
    incast->sender[index] = ANY_SOURCE;
    operation->key = incast->key + (uint32_t)index;
    close_operation(operation);
}

static void receive_all(const struct message_operations *message_ops, struct incast *incast)
{
    for (int done = 0; done < incast->count;) {
        int batch = next_local_random(incast->count - done + 1);
        inject_random_delay();
        if (batch == 0) {
            open_operation(operations, false, ANY_SOURCE, incast->bytes, incast->key);
            message_ops->run_blocking(operations);
            verify_sender(incast, operations);
            done++;
        }
        for (int index = 0; index < batch; index++) {
            open_operation(&operations[index], false, ANY_SOURCE, incast->bytes, incast->key);
            message_ops->start(&operations[index]);
        }
        for (int index = 0; index < batch; index++, done++) {
            message_ops->wait(&operations[index]);
            verify_sender(incast, &operations[index]);
        }
    }
}

static void send_local_messages(const struct message_operations *message_ops,
                                const struct incast *incast)
{
    int started = 0;
    for (int index = 0; index < incast->count; index++) {
        if (incast->sender[index] != ME)
            continue;
        struct operation *operation = &operations[started];
        open_operation(operation, true, incast->receiver, incast->bytes,
                       incast->key + (uint32_t)index);
        inject_random_delay();
        if (next_local_random(2)) {
            message_ops->run_blocking(operation);
            close_operation(operation);
        } else {
            message_ops->start(operation);
            started++;
        }
    }
    while (started-- > 0) {
        message_ops->wait(&operations[started]);
        close_operation(&operations[started]);
    }
}

void run_incast(const struct message_operations *message_ops, int receiver)
{
    struct incast incast = {.receiver = receiver, .count = 1 + next_shared_random(MAX_MESSAGES)};
    incast.bytes = generate_length(MAX_MESSAGE_BYTES / MAX_MESSAGES);
    incast.key = generate_key() & ~KEY_VARIANTS;
    for (int index = 0; index < incast.count; index++)
        incast.sender[index] = generate_ue_except(receiver);
    message_count += (uint32_t)incast.count;
    if (receiver == ME)
        receive_all(message_ops, &incast);
    else
        send_local_messages(message_ops, &incast);
}
