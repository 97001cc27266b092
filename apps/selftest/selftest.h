#ifndef SELFTEST_H
#define SELFTEST_H

#include <creekbed/chip.h>

#include <stdbool.h>
#include <stdint.h>

#define LINE_BYTES 32
#define LINE_WORDS 8
#define ROUNDS     200

/* Every core calls `holds`, which must call reduce_results equally often whatever it finds. */
struct assumption {
    const char *name;
    bool (*holds)(void);
};

/* Each list ends with a null name. */
extern const struct assumption memory_assumptions[], register_assumptions[], voltage_assumptions[];

/* Tests for two cores run between the first UE and the last. */
bool is_first_ue(void);
bool is_last_ue(void);
int get_last_core(void);

/* A barrier that returns whether every core passed `true`. It uses only uncached words, in the
 * upper half of the MPBs. */
bool reduce_results(bool result);

/* A poll that has failed for this long will never succeed. */
uint64_t get_deadline(void);
bool poll_before(uint64_t deadline);

/* Ends the run if the mapping fails. */
volatile void *map_or_exit(uint32_t core_address, size_t bytes, enum creek_chip_cache cache);

bool is_under_qemu(void);

/* Times the chip model's assumed parameters, and prints the options that make the model match. */
int report_timings(void);

#endif
