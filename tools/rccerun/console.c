#include "tools/rccerun/console.h"

#include "abi/memory_map.h"
#include "tools/rccerun/interrupt.h"
#include "tools/rccerun/wall_clock.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

enum { NO_CORE = -1, LAUNCHER = CREEK_MAX_CORES };

/* Limits on the text that waits behind an unfinished line. A terminal's limit is wall time since
 * the text was queued. Any other destination's is the machine's time since the line last grew. */
static constexpr size_t QUEUE_MAX_BYTES = 16 << 20;
static constexpr double TERMINAL_HOLD_SECONDS = 1;
static constexpr double FILE_HOLD_SECONDS = 5;

/* One record's text. An empty chunk marks a call of console_release. */
struct chunk {
    uint64_t sequence;
    uint32_t sync_epoch;
    enum console_stream stream;
    size_t bytes;
    char text[];
};

/* A file, pipe or terminal. stdout and stderr may share one. */
static struct destination {
    bool is_terminal;
    GQueue queues[CREEK_MAX_CORES];
    size_t queued_bytes;
    int open_line_core; /* the core whose unfinished line was written last */
    bool is_held;       /* whether the other cores wait for the rest of that line */
    uint32_t held_epoch;
    double hold_deadline;
} destinations[CONSOLE_STREAMS] = {{.open_line_core = NO_CORE, .hold_deadline = INFINITY},
                                   {.open_line_core = NO_CORE, .hold_deadline = INFINITY}};

static struct stream {
    int descriptor;
    bool is_broken;
    struct destination *destination;
} streams[CONSOLE_STREAMS] = {{STDOUT_FILENO, false, &destinations[CONSOLE_STDOUT]},
                              {STDERR_FILENO, false, &destinations[CONSOLE_STDERR]}};

static GString *ready_text;
static struct stream *ready_stream;
static bool is_tagging, is_progress_shown;
static int first_error;

void console_configure(bool tags_lines)
{
    is_tagging = tags_lines;
    struct stat files[CONSOLE_STREAMS] = {};
    for (int i = 0; i < CONSOLE_STREAMS; i++) {
        destinations[i].is_terminal = isatty(streams[i].descriptor);
        fstat(streams[i].descriptor, &files[i]);
    }
    if (files[0].st_dev == files[1].st_dev && files[0].st_ino == files[1].st_ino)
        streams[CONSOLE_STDERR].destination = streams[CONSOLE_STDOUT].destination;
}

static void write_all(struct stream *stream, const char *text, size_t bytes)
{
    while (bytes > 0 && !stream->is_broken) {
        ssize_t written = write(stream->descriptor, text, bytes);
        if (written >= 0) {
            text += written;
            bytes -= (size_t)written;
            continue;
        }
        struct pollfd writable = {.fd = stream->descriptor, .events = POLLOUT};
        if (errno == EAGAIN && poll(&writable, 1, -1) >= 0)
            continue;
        if (errno == EINTR && (interrupt_get_signal() == 0 || poll(&writable, 1, -1) >= 0))
            continue;
        stream->is_broken = true;
        if (first_error == 0 && errno != EINTR)
            first_error = errno;
    }
}

static void write_ready_text(void)
{
    if (is_progress_shown)
        write_all(&streams[CONSOLE_STDERR], ERASE_LINE, strlen(ERASE_LINE));
    is_progress_shown = false;
    if (ready_text == NULL)
        return;
    write_all(ready_stream, ready_text->str, ready_text->len);
    g_string_truncate(ready_text, 0);
}

/* Appends `text` to ready_text. Only a tag or a message of the launcher's starts a new line. */
static void emit_text(int core, struct stream *stream, const char *text, size_t bytes)
{
    if (ready_text == NULL)
        ready_text = g_string_new(NULL);
    else if (ready_stream != stream)
        write_ready_text();
    ready_stream = stream;

    int *open_line_core = &stream->destination->open_line_core;
    for (const char *end = text + bytes; text < end;) {
        if (*open_line_core != core && *open_line_core != NO_CORE &&
            (is_tagging || core == LAUNCHER))
            g_string_append_c(ready_text, '\n');
        if (*open_line_core != core && core != LAUNCHER && is_tagging)
            g_string_append_printf(ready_text, "[%02d] ", core);
        const char *newline = memchr(text, '\n', (size_t)(end - text));
        const char *line_end = newline != NULL ? newline + 1 : end;
        g_string_append_len(ready_text, text, line_end - text);
        *open_line_core = newline != NULL ? NO_CORE : core;
        text = line_end;
    }
}

/* Returns the core whose chunk comes out next, or NO_CORE if none may yet. */
static int select_core(struct destination *destination)
{
    int open_core = destination->open_line_core;
    if (destination->is_held && open_core != NO_CORE && open_core != LAUNCHER) {
        const struct chunk *next = g_queue_peek_head(&destination->queues[open_core]);
        if (next == NULL && destination->queued_bytes <= QUEUE_MAX_BYTES)
            return NO_CORE;
        if (next != NULL && (next->bytes == 0 || next->sync_epoch == destination->held_epoch))
            return open_core;
    }
    int earliest_core = NO_CORE;
    uint64_t earliest_sequence = UINT64_MAX;
    for (int core = 0; core < CREEK_MAX_CORES; core++) {
        const struct chunk *chunk = g_queue_peek_head(&destination->queues[core]);
        if (chunk != NULL && chunk->sequence < earliest_sequence) {
            earliest_core = core;
            earliest_sequence = chunk->sequence;
        }
    }
    return earliest_core;
}

static void drain_queues(struct destination *destination)
{
    for (int core; (core = select_core(destination)) != NO_CORE;) {
        g_autofree struct chunk *chunk = g_queue_pop_head(&destination->queues[core]);
        if (!destination->is_terminal || !destination->is_held ||
            core != destination->open_line_core)
            destination->hold_deadline = INFINITY;
        destination->queued_bytes -= chunk->bytes;
        destination->is_held = chunk->bytes > 0;
        destination->held_epoch = chunk->sync_epoch;
        if (chunk->bytes > 0)
            emit_text(core, &streams[chunk->stream], chunk->text, chunk->bytes);
    }
}

static void enqueue_chunk(int core, enum console_stream stream, uint32_t sync_epoch,
                          const char *text, size_t bytes)
{
    static uint64_t sequence;
    struct chunk *chunk = g_malloc(sizeof *chunk + bytes);
    *chunk = (struct chunk){sequence++, sync_epoch, stream, bytes};
    memcpy(chunk->text, text, bytes);
    struct destination *destination = streams[stream].destination;
    g_queue_push_tail(&destination->queues[core], chunk);
    destination->queued_bytes += bytes;
    drain_queues(destination);
}

void console_write(int core, enum console_stream stream, uint32_t sync_epoch, const char *text,
                   size_t bytes)
{
    if (bytes > 0)
        enqueue_chunk(core, stream, sync_epoch, text, bytes);
}

void console_release(int core)
{
    for (enum console_stream stream = 0; stream < CONSOLE_STREAMS; stream++) {
        struct destination *destination = streams[stream].destination;
        const struct chunk *last = g_queue_peek_tail(&destination->queues[core]);
        if (last != NULL ? last->bytes > 0 : destination->open_line_core == core)
            enqueue_chunk(core, stream, 0, "", 0);
    }
}

static void end_hold(struct destination *destination)
{
    destination->is_held = false;
    drain_queues(destination);
}

void console_flush(double seconds)
{
    for (int i = 0; i < CONSOLE_STREAMS; i++) {
        struct destination *destination = &destinations[i];
        double now = destination->is_terminal ? wall_clock_get_seconds() : seconds;
        double limit = destination->is_terminal ? TERMINAL_HOLD_SECONDS : FILE_HOLD_SECONDS;
        if (now >= destination->hold_deadline)
            end_hold(destination);
        if (destination->queued_bytes > 0)
            destination->hold_deadline = MIN(destination->hold_deadline, now + limit);
    }
    if (ready_text != NULL && ready_text->len > 0)
        write_ready_text();
}

void console_finish(void)
{
    for (int core = 0; core < CREEK_MAX_CORES; core++)
        console_release(core);
    write_ready_text();
}

void console_print_notice(const char *format, ...)
{
    g_autoptr(GString) line = g_string_new("rccerun: ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(line, format, arguments);
    va_end(arguments);
    g_string_append_c(line, '\n');
    console_relay(line->str);
}

void console_relay(const char *text)
{
    if (*text == '\0')
        return;
    emit_text(LAUNCHER, &streams[CONSOLE_STDERR], text, strlen(text));
    write_ready_text();
}

void console_show_progress(const char *text)
{
    const struct destination *destination = streams[CONSOLE_STDERR].destination;
    if (!destination->is_terminal || destination->open_line_core != NO_CORE)
        return;
    write_ready_text();
    write_all(&streams[CONSOLE_STDERR], text, strlen(text));
    is_progress_shown = true;
}

int console_get_error(void)
{
    return first_error;
}
