/* Point-to-point messages, which may stay open across any number of other steps. */
#ifndef TESTS_STRESS_STEPS_MESSAGES_H
#define TESTS_STRESS_STEPS_MESSAGES_H

#include "tests/stress/steps/buffer.h"
#include "tests/stress/steps/schedule.h"

#include <iRCCE.h>

#define ANY_SOURCE (-1)

/* The send or the receive of a message. */
struct operation {
    bool is_send;
    bool both_block;
    int peer; /* a receive from ANY_SOURCE sets it */
    uint32_t key;
    size_t bytes;
    struct buffer buffer; /* a receiver's may be longer than the message */
    iRCCE_RECV_REQUEST ircce_request;
    int request;
};

/* An interface's point-to-point operations, each of which selects one of its calls at random.
 * Messages between two cores match in order. */
struct message_operations {
    void (*run_blocking)(struct operation *operation);
    void (*start)(struct operation *operation);
    void (*wait)(struct operation *operation);
};

void add_message_operations(const struct message_operations *message_ops);
const struct message_operations *generate_message_operations(void);

void open_operation(struct operation *operation, bool is_send, int peer, size_t bytes,
                    uint32_t key);

/* Checks the whole buffer of `operation`, a send's too, and frees it. */
void close_operation(const struct operation *operation);

/* Starts the missing send or receive of every open message to `ue`. */
void match_messages_to(int ue);

void finish_all_messages(void);

extern const struct step message_steps[];
extern int max_burst_length;

#endif
