#include "tests/stress/steps/schedule.h"

#include "tests/stress/steps/buffer.h"
#include "tests/stress/steps/collectives.h"
#include "tests/stress/steps/contention.h"
#include "tests/stress/steps/messages.h"
#include "tests/stress/steps/random.h"

#define MAX_STEP_KINDS 32

uint32_t message_count;

static const struct step *kinds[MAX_STEP_KINDS];
static int cumulative_weights[MAX_STEP_KINDS + 1];
static int kind_count;

static const struct step *current_step;
static unsigned long seed, step_number;

static void report_failed_step(void)
{
    if (current_step != NULL)
        fprintf(stderr, "seed %lu: UE %d failed in step %lu, %s\n", seed, ME, step_number,
                current_step->name);
}

/* The weights vary with the seed, so that some runs consist mostly of one kind of step. */
static void register_steps(const struct step *steps)
{
    for (const struct step *step = steps; step->weight != 0; step++) {
        if (UES < step->min_ue_count)
            continue;
        CHECK(kind_count < MAX_STEP_KINDS);
        cumulative_weights[kind_count + 1] =
            cumulative_weights[kind_count] + (step->weight << next_shared_random(4));
        kinds[kind_count++] = step;
    }
}

static const struct step *generate_step(void)
{
    int sample = next_shared_random(cumulative_weights[kind_count]);
    int kind = 0;
    while (sample >= cumulative_weights[kind + 1])
        kind++;
    return kinds[kind];
}

int run_stress_test(int argc, char **argv, const struct interface *const *interfaces)
{
    char stack_arena[ARENA_BYTES];
    OK(RCCE_init(&argc, &argv));
    CHECK(argc >= 3 && argc <= 5);
    if (argc == 5)
        max_compute_microseconds = (int)strtoul(argv[4], NULL, 10);
    if (argc >= 4)
        max_burst_length = (int)strtoul(argv[3], NULL, 10);
    seed = strtoul(argv[1], NULL, 10);
    unsigned long steps = strtoul(argv[2], NULL, 10);
    CHECK(atexit(report_failed_step) == 0);
    seed_prngs(seed);

    add_arena(stack_arena);
    /* Shared DRAM is slow, so most seeds do not use it. */
    if (next_shared_random(4) == 0)
        add_arena((char *)RCCE_shmalloc((size_t)UES * ARENA_BYTES) + (size_t)ME * ARENA_BYTES);
    register_steps(message_steps);
    register_steps(collective_steps);
    register_steps(contention_steps);
    for (; *interfaces != NULL; interfaces++) {
        (*interfaces)->open();
        register_steps((*interfaces)->steps);
    }

    for (step_number = 0; step_number < steps; step_number++) {
        current_step = generate_step();
        current_step->run();
    }
    finish_all_messages();
    OK(RCCE_finalize());
    current_step = NULL;
    if (ME == 0)
        printf("seed %lu: %lu steps, %lu messages intact\n", seed, steps,
               (unsigned long)message_count);
    return 0;
}
