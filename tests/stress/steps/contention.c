#include "tests/stress/steps/contention.h"

#include "tests/stress/steps/messages.h"
#include "tests/stress/steps/random.h"

#define MAX_MESSAGES            8
#define MAX_COMPUTING_RECEIVERS 3

int max_compute_microseconds = 50;

static void compute_for(int microseconds)
{
    for (double end = RCCE_wtime() + microseconds * 1e-6; RCCE_wtime() < end;)
        for (volatile int iteration = 0; iteration < 100; iteration++) {
        }
}

/* The first messages go to computing cores, and the others to `receiver`, which waits. */
static void contend_for_buffers(void)
{
    static struct operation operations[MAX_MESSAGES];
    const struct message_operations *message_ops = generate_message_operations();
    int sender = generate_ue();
    int receiver = generate_ue_except(sender);
    int destinations[MAX_MESSAGES];
    int count = 0;
    for (int ue = 0; ue < UES && count < MAX_COMPUTING_RECEIVERS; ue++)
        if (ue != sender && ue != receiver)
            destinations[count++] = ue;
    for (int remaining = 1 + next_shared_random(MAX_MESSAGES - count); remaining > 0; remaining--)
        destinations[count++] = receiver;
    int max_bytes = next_shared_random(2) ? 1000 : 10000;
    for (int index = 0; index < count; index++)
        match_messages_to(destinations[index]);
    message_count += (uint32_t)count;

    /* The computation must overlap the sends. */
    OK(RCCE_barrier(&RCCE_COMM_WORLD));
    if (ME != sender && ME != receiver)
        compute_for(next_local_random(max_compute_microseconds));
    int started = 0;
    for (int index = 0; index < count; index++) {
        int destination = destinations[index];
        size_t bytes = (size_t)(max_bytes - next_shared_random(max_bytes / 2));
        uint32_t key = generate_key();
        if (ME != sender && ME != destination)
            continue;
        open_operation(&operations[started], ME == sender, sender + destination - ME, bytes, key);
        message_ops->start(&operations[started++]);
    }
    while (started-- > 0) {
        message_ops->wait(&operations[started]);
        close_operation(&operations[started]);
    }
}

const struct step contention_steps[] = {{"contend for buffers", contend_for_buffers, 3, 3}, {0}};
