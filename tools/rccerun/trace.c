#include "tools/rccerun/trace.h"

#include "tools/rccerun/console.h"
#include "tools/rccerun/failure.h"
#include "tools/rccerun/trace_parts.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each read from a board is slow, and most buffers are nearly empty. */
enum { FIRST_READ_RECORDS = 1024 };

static struct trace trace;
static FILE *file;

static bool is_same_file(const char *path, const char *other)
{
    struct stat a;
    struct stat b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static void prepare_program(struct program *program, const char *program_path,
                            const char *trace_path)
{
    GHashTable *functions = trace_patch(&program->image);
    if (functions == NULL)
        fail("%s: -trace needs the program's symbols, and it has been stripped",
             program->command[0]);
    if (is_same_file(trace_path, program_path))
        fail("-trace %s would overwrite the program", trace_path);
    for (int ue = 0; ue < CREEK_MAX_CORES; ue++)
        if (program->ues & ue_get_bit(ue))
            trace.tracks[ue] =
                (struct trace_track){.functions = functions, .memory = program->image.memory};
}

void trace_prepare(struct launch *launch)
{
    const char *path = launch->options->trace_path;
    for (int i = 0; i < launch->program_count; i++)
        prepare_program(&launch->programs[i], launch->options->programs[i].path, path);
    /* An earlier trace stays until there is a new one. */
    file = fopen(path, "ae");
    if (file == NULL)
        fail("cannot write the trace %s: %s", path, g_strerror(errno));
}

static GArray *fetch_records(const struct channel *channel, int ue)
{
    const struct creek_boot_block *block = channel->block;
    const guint size = sizeof(struct creek_trace_record);
    GArray *records = g_array_new(false, false, size);
    uint32_t address = channel->status[ue].trace_address;
    if (channel->cores[ue].state == CORE_BOOTING || address < CREEK_IMAGE_BASE ||
        (uint64_t)address + block->trace_bytes > block->private_bytes)
        return records;

    for (guint count = 0; count < block->trace_bytes / size;) {
        g_array_set_size(records, MIN(2 * count + FIRST_READ_RECORDS, block->trace_bytes / size));
        channel->machine->read_private(ue, address + count * size, records->data + count * size,
                                       (records->len - count) * size);
        for (; count < records->len; count++)
            if (g_array_index(records, struct creek_trace_record, count).run_id != block->run_id)
                return g_array_set_size(records, count);
    }
    return records;
}

/* Returns an errno. */
static int write_file(const char *path)
{
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) &&
        !is_same_file(path, "/dev/stdout") && ftruncate(fileno(file), 0) != 0)
        return errno;
    trace_write_json(&trace, file);
    int error = ferror(file) ? errno : 0;
    return fclose(file) != 0 ? errno : error;
}

static void report_drops(void)
{
    uint64_t dropped = 0;
    uint64_t full_ues = 0;
    for (int ue = 0; ue < trace.ue_count; ue++) {
        dropped += trace.tracks[ue].dropped;
        full_ues |= trace.tracks[ue].dropped != 0 ? ue_get_bit(ue) : 0;
    }
    if (dropped == 0)
        return;
    g_autofree char *names = ue_set_format(full_ues);
    console_print_notice("%" PRIu64 " events were dropped, and are not in the summary: %s filled a "
                         "buffer of %u KiB; -trace-kib sets its size",
                         dropped, names, trace.launch->block.trace_bytes >> 10);
}

bool trace_finish(const struct launch *launch, const struct channel *channel)
{
    static const char *const clocks[] = {
        [CREEK_MACHINE_QEMU] = "microseconds under QEMU, which say nothing about the chip",
        [CREEK_MACHINE_MODEL] = "modelled microseconds",
        [CREEK_MACHINE_SCC] = "microseconds"};
    const char *path = launch->options->trace_path;
    trace.launch = launch;
    trace.ue_count = channel->ue_count;
    trace.names = g_string_chunk_new(CREEK_PAGE_BYTES);
    for (int ue = 0; ue < trace.ue_count; ue++)
        trace.tracks[ue].records = fetch_records(channel, ue);
    trace_set_clocks(&trace);
    trace_build_tile_states(&trace);
    trace_build_tracks(&trace);

    int error = write_file(path);
    if (error != 0) {
        console_print_notice("cannot write the trace %s: %s", path, g_strerror(error));
        return false;
    }
    g_autofree char *summary = trace_format_summary(&trace);
    console_print_notice("wrote the trace %s; times are %s", path, clocks[launch->block.machine]);
    console_relay(summary);
    report_drops();
    return true;
}
