/* What a run needs from QEMU, the model or a board. A process runs one machine, once. An operation
 * that cannot be done ends rccerun through fail. */
#ifndef TOOLS_RCCERUN_MACHINE_H
#define TOOLS_RCCERUN_MACHINE_H

#include "tools/rccerun/launch.h"

struct machine {
    /* After a failure, the time on this machine's clock that the other cores get to print. */
    double grace_seconds;

    void (*start)(const struct launch *launch);

    /* Lets the cores run, only briefly if `is_busy` says that one may soon need the host. Returns
     * false if the machine has ended by itself. */
    bool (*advance)(bool is_busy);
    double (*get_seconds)(void);

    /* Offsets are into struct creek_channel. Each word fills one struct creek_host_word. */
    void (*read_channel)(size_t offset, void *buffer, size_t bytes);
    void (*write_channel)(size_t offset, const uint64_t *words, size_t count);

    /* The range must lie below the boot block's private_bytes. */
    void (*read_private)(int ue, uint32_t address, void *buffer, size_t bytes);

    /* Raises the non-maskable interrupt of at least the UEs in `ues`, once in a run. */
    void (*send_nmi)(uint64_t ues);

    /* `status` is the run's so far. Returns a status if the machine found a fault, else 0. */
    int (*stop)(int status);
};

extern const struct machine qemu_machine, model_machine, board_machine;

#endif
