/* Stock QEMU, with its RAM in a file that rccerun maps too. */
#include "abi/host_channel.h"
#include "abi/qemu_layout.h"
#include "tools/rccerun/debugger.h"
#include "tools/rccerun/failure.h"
#include "tools/rccerun/interrupt.h"
#include "tools/rccerun/machine.h"
#include "tools/rccerun/process.h"
#include "tools/rccerun/wall_clock.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { FIRMWARE_BYTES = 1 << 20 }; /* SeaBIOS keeps its tables at the top of RAM */
static constexpr double MAX_POLL_INTERVAL_SECONDS = 0.004;

/* The i386's page tables. */
enum { TABLE_ENTRIES = 1024, TABLE_SPAN = TABLE_ENTRIES * CREEK_PAGE_BYTES };
enum { PAGE_WRITABLE = 0x3, PAGE_LARGE = 0x80 };

static const struct launch *current_launch;
static struct process qemu;
static uint8_t *ram;
static int monitor;

static uint32_t get_private_base(uint32_t ue)
{
    const struct creek_boot_block *block = &current_launch->block;
    return CREEK_QEMU_SHM + (block->shm_mib << 20) + ue * block->private_bytes;
}

/* Builds the boot page directory of `program` at `address`, and returns the next free address. */
static uint32_t build_boot_directory(const struct program *program, uint32_t address)
{
    uint32_t image_end = CREEK_IMAGE_BASE + program->image.memory->len;
    uint32_t table_count = (image_end + TABLE_SPAN - 1) / TABLE_SPAN;
    uint32_t *directory = (uint32_t *)(ram + address);
    uint32_t *tables = directory + TABLE_ENTRIES;
    for (uint32_t i = 0; i < TABLE_ENTRIES; i++)
        directory[i] = PAGE_WRITABLE | (i < table_count ? address + (i + 1) * CREEK_PAGE_BYTES
                                                        : i * TABLE_SPAN | PAGE_LARGE);
    for (uint32_t i = 0; i < table_count * TABLE_ENTRIES; i++) {
        uint32_t page = i * CREEK_PAGE_BYTES;
        tables[i] =
            PAGE_WRITABLE |
            (page < CREEK_IMAGE_BASE ? page : page + get_private_base(program->block.first_ue));
    }
    return address + (table_count + 1) * CREEK_PAGE_BYTES;
}

static void load_program(const struct program *program, uint32_t directory)
{
    const struct image *image = &program->image;
    for (uint64_t ues = program->ues; ues != 0; ues &= ues - 1) {
        uint32_t ue = (uint32_t)__builtin_ctzll(ues);
        uint8_t *memory = ram + get_private_base(ue);
        bool is_first = ue == program->block.first_ue;
        uint32_t skipped_bytes = is_first ? 0 : image->boot_block_address - CREEK_IMAGE_BASE;
        memcpy(memory + CREEK_IMAGE_BASE + skipped_bytes, image->memory->data + skipped_bytes,
               image->memory->len - skipped_bytes);
        memcpy(memory + image->boot_block_address, &program->block, sizeof program->block);
        if (is_first)
            memcpy(memory + image->launch_address, program->data->data, program->data->len);
        ((uint32_t *)(ram + CREEK_QEMU_DIRECTORIES))[ue] = directory;
    }
}

static int create_ram(size_t bytes)
{
    int file = create_anonymous_file(NULL, 0);
    if (ftruncate(file, (off_t)bytes) != 0 ||
        (ram = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)) == MAP_FAILED)
        fail("cannot set up %zu MiB of memory for QEMU: %s", bytes >> 20, g_strerror(errno));
    uint32_t directory = CREEK_QEMU_BOOT_TABLES;
    for (int i = 0; i < current_launch->program_count; i++) {
        load_program(&current_launch->programs[i], directory);
        directory = build_boot_directory(&current_launch->programs[i], directory);
    }
    return file;
}

static void start_qemu(const struct launch *launch)
{
    current_launch = launch;
    size_t ram_bytes = get_private_base(launch->block.ue_count) + FIRMWARE_BYTES;
    int monitor_sockets[2];
    create_socket_pair(monitor_sockets);
    monitor = monitor_sockets[0];
    enum { RAM, KERNEL, MONITOR, DEBUG_SOCKET };
    int inherited[] = {
        [RAM] = create_ram(ram_bytes),
        [KERNEL] = image_open_copy(&launch->programs[0].image),
        [MONITOR] = monitor_sockets[1],
        [DEBUG_SOCKET] = launch->options->gdb ? debugger_start(launch) : -1,
    };
    g_autofree char *ram_path = get_descriptor_path(inherited[RAM]);
    g_autofree char *kernel_path = get_descriptor_path(inherited[KERNEL]);

    /* One host thread runs all cores in turn: with a thread each, pollers starve the workers. */
    g_autoptr(GString) command = g_string_new(NULL);
    g_string_printf(command,
                    "qemu-system-i386 -no-user-config -nodefaults -display none -no-reboot"
                    " -accel tcg,thread=single -cpu pentium,+apic -smp %u -m %zuM"
                    " -object memory-backend-file,id=ram,share=on,mem-path=%s,size=%zu"
                    " -machine pc,memory-backend=ram -kernel %s"
                    " -chardev socket,id=monitor,fd=%d -mon monitor",
                    launch->block.ue_count, ram_bytes >> 20, ram_path, ram_bytes, kernel_path,
                    inherited[MONITOR]);
    if (launch->options->gdb)
        g_string_append_printf(command, " -S -chardev socket,id=gdb,fd=%d -gdb chardev:gdb",
                               inherited[DEBUG_SOCKET]);
    g_auto(GStrv) arguments = g_strsplit(command->str, " ", -1);
    process_start(&qemu, (const char *const *)arguments, inherited,
                  G_N_ELEMENTS(inherited) - (launch->options->gdb ? 0 : 1));
}

static bool advance_qemu(bool is_busy)
{
    wall_clock_back_off(is_busy, MAX_POLL_INTERVAL_SECONDS);
    return process_is_running(&qemu) && (!current_launch->options->gdb || debugger_running());
}

static void read_channel(size_t offset, void *buffer, size_t bytes)
{
    /* Whole words, so that a counter is never seen half updated. */
    const uint32_t *words = (const uint32_t *)(ram + CREEK_QEMU_RUNTIME + offset);
    for (size_t i = 0; i < bytes / sizeof *words; i++)
        ((uint32_t *)buffer)[i] = __atomic_load_n(&words[i], __ATOMIC_ACQUIRE);
}

static void write_channel(size_t offset, const uint64_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++, offset += sizeof(struct creek_host_word))
        __atomic_store_n((uint64_t *)(ram + CREEK_QEMU_RUNTIME + offset), words[i],
                         __ATOMIC_RELEASE);
}

static void read_private(int ue, uint32_t address, void *buffer, size_t bytes)
{
    memcpy(buffer, ram + get_private_base((uint32_t)ue) + address, bytes);
}

/* The monitor's command raises LINT1 on every processor. */
static void send_nmi(uint64_t ues G_GNUC_UNUSED)
{
    dprintf(monitor, "nmi\n");
}

static int stop_qemu(int status)
{
    if (current_launch->options->gdb)
        debugger_stop_cores(advance_qemu);
    if (process_is_running(&qemu) || interrupt_get_signal() != 0) {
        process_terminate(&qemu, SIGKILL);
        return current_launch->options->gdb ? debugger_finish(status) : 0;
    }
    /* gdb's kill command ends QEMU in an orderly way. */
    if (current_launch->options->gdb) {
        int gdb_status = debugger_finish(STATUS_SIGNAL_BASE + SIGKILL);
        if (qemu.wait_status == 0)
            return gdb_status;
    }
    g_autofree char *log = process_take_log(&qemu);
    if (qemu.wait_status == 0 && *log == '\0')
        fail("QEMU stopped: a core reset the machine, as after a triple fault");
    fail("%s", process_describe_end(&qemu, log));
}

const struct machine qemu_machine = {
    .grace_seconds = 1,
    .start = start_qemu,
    .advance = advance_qemu,
    .get_seconds = wall_clock_get_seconds,
    .read_channel = read_channel,
    .write_channel = write_channel,
    .read_private = read_private,
    .send_nmi = send_nmi,
    .stop = stop_qemu,
};
