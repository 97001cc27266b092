/* The parameters that the launcher passes to an image. The image carries an empty block at the
 * start of its data, in section .boot_block, with magic, version and launch_address set. The
 * launcher refuses any other version, and fills in the block before it loads the image. */
#ifndef ABI_BOOT_BLOCK_H
#define ABI_BOOT_BLOCK_H

#include "abi/memory_map.h"

#include <stdint.h>

#define CREEK_BOOT_MAGIC       0x4B455243u /* "CREK" */
#define CREEK_ABI_VERSION      2u
#define CREEK_LAUNCH_MAX_BYTES 0x1000000u

enum creek_machine { CREEK_MACHINE_QEMU, CREEK_MACHINE_MODEL, CREEK_MACHINE_SCC };

enum creek_boot_flag {
    CREEK_BOOT_NO_HOST = 1, /* no launcher serves the host channel: never wait for a reply */
    /* The run's tiles start at a reduced clock, because an earlier run may have lowered their
     * voltage. UE 0 restores the default voltage, and then core_mhz. */
    CREEK_BOOT_RESTORE_POWER = 2,
};

struct creek_boot_block {
    uint32_t magic;
    uint32_t version;
    uint32_t launch_address; /* private address of the launch data: past bss, page-aligned */
    uint32_t launch_bytes;
    uint32_t machine; /* enum creek_machine; the model differs from the chip in name only */
    uint32_t flags;
    uint32_t run_id;        /* distinguishes this run's channel from earlier DRAM contents */
    uint32_t private_bytes; /* private addresses end here */
    uint32_t shm_mib;
    uint32_t core_mhz, mesh_mhz, memory_mhz; /* the clock preset */
    uint32_t start_time;                     /* seconds since 1970 at launch */
    uint32_t argument_count, environment_count, staged_count;
    uint32_t ue_count;                     /* of the whole job */
    uint8_t core_of_ue[CREEK_MAX_CORES];   /* ascending, as Intel ranks them */
    uint32_t trace_bytes;                  /* of each core's timeline, or 0 to record none */
    uint32_t program_index, program_count; /* among the job's programs; the index is MPI_APPNUM */
    uint32_t first_ue;                     /* the lowest UE that runs this program */
    uint32_t entropy[8];                   /* random, except on the model */
};

/* The launch data: staged_count of these, then argument_count and environment_count strings, each
 * ending in a zero byte, then the staged names and contents. Offsets count from its start.
 *
 * The arguments are always in Intel's layout: name, UE count, clock in GHz, the core IDs in host
 * file order, the user's arguments. */
struct creek_staged_file {
    uint32_t name_offset, data_offset, bytes;
};

#endif
