/* The layout of QEMU's RAM, which the launcher shares through a memory file.
 *
 * UE n runs on QEMU's processor n, and its private address a lies at physical address
 * CREEK_QEMU_SHM + shm bytes + n * private_bytes + a. The launcher writes each UE's data there.
 * Code, constants and launch data are read-only, so it writes them only for each program's first
 * UE, and the program's other UEs map those pages: QEMU then translates the code once.
 *
 * QEMU loads the first program by multiboot at its link address, which provides the entry point.
 * There each processor enables paging with its boot page directory. That maps the processor's own
 * program at the link address, and every other address to itself in 4 MiB pages. */
#ifndef ABI_QEMU_LAYOUT_H
#define ABI_QEMU_LAYOUT_H

#define CREEK_QEMU_MPB         0x04000000 /* 48 MPBs in core order; the loaded file ends below */
#define CREEK_QEMU_REGISTERS   0x04100000 /* the guest emulates the chip's registers here */
#define CREEK_QEMU_DIRECTORIES 0x05000000 /* a word for each UE: its boot page directory */
#define CREEK_QEMU_BOOT_TABLES 0x05001000 /* those directories and their page tables */
#define CREEK_QEMU_RUNTIME     0x06000000 /* the four runtime pages */
#define CREEK_QEMU_SHM         0x0A000000
#define CREEK_QEMU_RAM_LIMIT   0xDF000000 /* the PC machine keeps less than 3.5 GiB contiguous */

#endif
