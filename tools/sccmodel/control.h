/* How another program drives sccmodel. This header is under the project's MIT licence and needs
 * nothing from Unicorn; the model runs as a separate process.
 *
 *   sccmodel -control FD [OPTION]...   (sccmodel.1 lists all options)
 *
 *   -control FD  an inherited stream socket (socketpair) that carries the requests below
 *   -seed N      perturbs start times, latencies and the random fill of memory; 0, the default,
 * keeps latencies exact -check       reports misuse of the caches and of the voltage on stderr, as
 * it happens -profile     prints cycles and stalls per function on stderr at SCC_FINISH -clock
 * C/M/D 533/800/800, 800/800/800, 800/800/1066, 800/1600/800 or 800/1600/1066 -board GB    16, 32
 * or 64 -elf FILE    where -check and -profile find function names and source lines
 *   -gdb FD      an inherited stream socket to gdb
 *
 * The two run in lockstep: the driver sends a request and its payload, the model answers with a
 * reply and its payload, and modelled time passes only inside SCC_RUN. So equal requests give equal
 * runs. The model writes UART output to its stdout, never reads stdin, and exits as soon as the
 * socket closes. It starts with all cores in reset and a random fill in all memory. */
#ifndef SCCMODEL_CONTROL_H
#define SCCMODEL_CONTROL_H

#include <stdint.h>

#define SCC_CONTROL_MAX_BYTES 0x100000u /* of any payload */

enum scc_command {
    /* Payload: the path of a .mt file, with no zero byte. Pulls all resets, then loads DRAM and the
     * LUTs as `sccMerge -m GB/4 -n 12 -lut_default` and `sccBoot -g` would. A relative .obj path is
     * taken from the .mt file's directory. */
    SCC_LOAD = 1,
    SCC_RELEASE, /* argument: a bit for each core to start from its reset vector */
    SCC_PULL,    /* argument: a bit for each core to put in reset */
    SCC_RUN,     /* argument: nanoseconds. Answers early once no core is running */
    SCC_READ,    /* argument: system address. The reply carries `bytes` bytes */
    SCC_WRITE,   /* argument: system address. Payload: the bytes */
    SCC_FINISH, /* the model prints its final reports, replies, and exits with the reply's status */
};

/* Where a packet leaves the router that `route` (y * 16 + x) names. Memory controllers 0 to 3 are
 * at 0x00 west, 0x05 east, 0x20 west and 0x25 east; the FPGA's registers are at 0x03 south, from
 * system address 0x100000000. Registers take 4 bytes at a time. */
enum scc_port {
    SCC_PORT_REGISTERS = 2,
    SCC_PORT_MPB = 3,
    SCC_PORT_EAST = 4,
    SCC_PORT_SOUTH = 5,
    SCC_PORT_WEST = 6,
};

struct scc_request {
    uint64_t argument;
    uint32_t command; /* enum scc_command */
    uint32_t bytes;   /* of the payload that follows; for SCC_READ, of the one requested */
    uint32_t route;   /* for SCC_READ and SCC_WRITE */
    uint32_t port;    /* for SCC_READ and SCC_WRITE: enum scc_port */
};

/* With any status but SCC_OK, the model has printed the cause on stderr. */
enum scc_status {
    SCC_OK = 0,
    SCC_FAULT = 1,    /* from SCC_RUN on: a core shut down, or did what would hang the chip */
    SCC_REFUSED = 2,  /* a bad request or file; nothing was changed */
    SCC_FINDINGS = 3, /* only from SCC_FINISH: -check found something */
    /* These two come only from SCC_RUN under -gdb, and print nothing. */
    SCC_PAUSED =
        5, /* gdb has stopped the cores. The next SCC_RUN continues this one, whatever its argument.
              SCC_WRITE takes effect when it completes, so pauses change nothing */
    SCC_KILLED = 6, /* paused for good: gdb has killed the program or exited */
};

struct scc_reply {
    uint64_t nanoseconds; /* modelled time since the model started */
    uint64_t running;     /* a bit for each core that is neither in reset nor halted with interrupts
                           * off; a core that waits or sleeps with interrupts on is running */
    uint32_t status;      /* enum scc_status */
    uint32_t bytes;       /* of the payload that follows */
};

#endif
