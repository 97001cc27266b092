/* Turns a core's records into nested slices and numbered messages, and adds up its time. */
#include "tools/rccerun/trace_parts.h"

static const int64_t NEVER = INT64_MAX;
/* What lies inside a slice keeps this distance from its ends, since viewers round times down. */
static const int64_t MARGIN_NS = 2;

struct reader {
    struct trace *trace;
    struct trace_track *track;
    GArray *open_calls, *open_spans, *open_events; /* indices of slices */
    GString *text;
    int64_t sender;      /* the start of the call that sent last */
    uint64_t bytes_sent; /* by that call */
};

static struct trace_slice *get_slice(const struct trace_track *track, guint index)
{
    return &g_array_index(track->slices, struct trace_slice, index);
}

static struct trace_slice *get_innermost_slice(const struct trace_track *track, const GArray *stack)
{
    return stack->len > 0 ? get_slice(track, g_array_index(stack, guint, stack->len - 1)) : NULL;
}

static void pop_slice(GArray *stack)
{
    g_array_set_size(stack, stack->len - 1);
}

static const char *get_subject_name(struct reader *reader, uint32_t subject)
{
    struct trace *trace = reader->trace;
    const GByteArray *memory = reader->track->memory;
    const char *function = g_hash_table_lookup(reader->track->functions, GUINT_TO_POINTER(subject));
    if (function != NULL)
        return function;
    uint32_t offset = subject - CREEK_IMAGE_BASE;
    if (offset < memory->len) {
        const char *constant = (const char *)memory->data + offset;
        size_t bytes = strnlen(constant, MIN(memory->len - offset, CREEK_TRACE_NAME_BYTES));
        g_string_append_len(g_string_truncate(reader->text, 0), constant, (gssize)bytes);
    }
    const char *name = g_string_chunk_insert_const(trace->names, reader->text->str);
    g_string_truncate(reader->text, 0);
    return name;
}

static struct trace_slice *open_slice(struct reader *reader, GArray *stack,
                                      enum trace_category category, const char *name, int64_t start)
{
    struct trace_slice slice = {.name = name,
                                .start = start,
                                .end = NEVER,
                                .order = reader->track->slices->len,
                                .category = category};
    g_array_append_val(stack, slice.order);
    g_array_append_val(reader->track->slices, slice);
    return get_innermost_slice(reader->track, stack);
}

static void close_slice(struct reader *reader, GArray *stack, int64_t end)
{
    if (stack->len == 0)
        return;
    get_innermost_slice(reader->track, stack)->end = end;
    pop_slice(stack);
}

static struct trace_slice *open_call(struct reader *reader, const struct trace_entry *entry)
{
    return open_slice(reader, reader->open_calls, TRACE_CALL,
                      get_subject_name(reader, entry->subject), entry->start);
}

static void add_interrupt_event(struct reader *reader, const struct trace_entry *entry)
{
    static const char *const names[CREEK_TRACE_EVENTS] = {
        [CREEK_TRACE_TIMER_HANDLER] = "timer interrupt",
        [CREEK_TRACE_CORE_HANDLER] = "inter-core interrupt",
        [CREEK_TRACE_RUNTIME_HANDLER] = "runtime interrupt",
        [CREEK_TRACE_HALT] = "halted"};
    if (entry->subject == CREEK_TRACE_EVENT_END)
        close_slice(reader, reader->open_events, entry->start);
    else if (entry->subject < CREEK_TRACE_EVENTS)
        open_slice(reader, reader->open_events,
                   entry->subject == CREEK_TRACE_HALT ? TRACE_HALT : TRACE_INTERRUPT,
                   names[entry->subject], entry->start);
}

static void close_call(struct reader *reader, const struct trace_entry *entry)
{
    struct trace_slice *call = NULL;
    /* Calls that began later and are still open were left by longjmp or an exception. */
    while ((call = get_innermost_slice(reader->track, reader->open_calls)) &&
           call->start > entry->start)
        pop_slice(reader->open_calls);
    if (call == NULL || call->start != entry->start)
        call = open_call(reader, entry);
    call->end = entry->end;
    call->waited = entry->waited;
    call->bytes_sent = reader->sender == entry->start ? reader->bytes_sent : 0;
    pop_slice(reader->open_calls);
}

/* A flow event runs from just inside the start of the sending call to just before the receiver's
 * record, so that a viewer binds both ends to those calls. */
static void add_message(struct reader *reader, const struct trace_entry *entry)
{
    struct trace_message message = {.peer = (int)(entry->route & CREEK_TRACE_PEER_MASK),
                                    .channel = (int)(entry->route >> CREEK_TRACE_CHANNEL_SHIFT),
                                    .bytes = entry->bytes,
                                    .sent = (entry->route & CREEK_TRACE_SENT) != 0};
    if (entry->route == 0 || message.peer >= reader->trace->ue_count ||
        message.channel >= CREEK_TRACE_CHANNELS)
        return;
    struct trace_traffic *traffic = &reader->track->traffic[message.peer];
    message.number = (message.sent ? traffic->sent : traffic->received)[message.channel]++;
    message.time =
        message.sent
            ? trace_convert_time(reader->trace, reader->track, entry->start) + MARGIN_NS
            : MAX(trace_convert_time(reader->trace, reader->track, entry->end) - MARGIN_NS, 0);
    if (message.sent) {
        traffic->bytes_sent += message.bytes;
        reader->bytes_sent =
            message.bytes + (reader->sender == entry->start ? reader->bytes_sent : 0);
        reader->sender = entry->start;
    }
    g_array_append_val(reader->track->messages, message);
}

static void read_record(struct reader *reader, guint index)
{
    struct trace_track *track = reader->track;
    struct trace_entry entry = trace_get_entry(track->records, index);
    const char *text = g_array_index(track->records, struct creek_trace_record, index).text;
    switch (entry.kind) {
    case CREEK_TRACE_CALL:
        add_message(reader, &entry);
        close_call(reader, &entry);
        break;
    case CREEK_TRACE_OPEN_CALL:
        open_call(reader, &entry);
        break;
    case CREEK_TRACE_BEGIN:
        open_slice(reader, reader->open_spans, TRACE_SPAN, get_subject_name(reader, entry.subject),
                   entry.end);
        break;
    case CREEK_TRACE_END:
        close_slice(reader, reader->open_spans, entry.end);
        break;
    case CREEK_TRACE_INTERRUPT:
        add_interrupt_event(reader, &entry);
        break;
    case CREEK_TRACE_DIVIDER:
    case CREEK_TRACE_VOLTAGE:
        break;
    case CREEK_TRACE_MESSAGE:
        add_message(reader, &entry);
        break;
    case CREEK_TRACE_STOP:
        track->stopped = true;
        break;
    case CREEK_TRACE_TEXT:
        g_string_append_len(reader->text, text, (gssize)strnlen(text, CREEK_TRACE_TEXT_BYTES));
        return;
    case CREEK_TRACE_DROPPED:
        track->dropped = entry.subject;
        track->dropped_until = trace_convert_time(reader->trace, track, entry.end);
        track->stopped = true;
        return;
    default:
        return;
    }
    track->end = MAX(track->end, trace_convert_time(reader->trace, track, entry.end));
}

static void read_records(struct trace *trace, struct trace_track *track)
{
    g_autoptr(GArray) open_calls = g_array_new(false, false, sizeof(guint));
    g_autoptr(GArray) open_spans = g_array_new(false, false, sizeof(guint));
    g_autoptr(GArray) open_events = g_array_new(false, false, sizeof(guint));
    g_autoptr(GString) text = g_string_new(NULL);
    struct reader reader = {trace, track, open_calls, open_spans, open_events, text, NEVER, 0};
    track->slices = g_array_new(false, false, sizeof(struct trace_slice));
    track->messages = g_array_new(false, false, sizeof(struct trace_message));
    if (track->records->len > 0)
        track->start = track->end =
            trace_convert_time(trace, track, trace_get_entry(track->records, 0).start);
    for (guint index = 0; index < track->records->len; index++)
        read_record(&reader, index);
    g_clear_pointer(&track->records, g_array_unref);
}

static int compare_slices(const void *left, const void *right)
{
    const struct trace_slice *a = left;
    const struct trace_slice *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

/* Converts `slice` from cycles to nanoseconds, between `earliest` and `latest`. */
static void convert_slice_times(const struct trace *trace, const struct trace_track *track,
                                struct trace_slice *slice, int64_t earliest, int64_t latest)
{
    int64_t start = trace_convert_time(trace, track, slice->start);
    slice->unfinished = slice->end == NEVER;
    int64_t end = slice->unfinished ? latest : trace_convert_time(trace, track, slice->end);
    double idle =
        slice->unfinished ? 1 : (double)slice->waited / (double)(slice->end - slice->start);
    slice->start = CLAMP(start, earliest, latest);
    slice->end = CLAMP(end, slice->start, latest);
    slice->waited = idle > 0 ? (int64_t)((double)(slice->end - slice->start) * MIN(idle, 1)) : 0;
}

/* A slice whose children have not all been read. */
struct parent {
    struct trace_slice *slice;
    enum trace_activity activity;
    int64_t end_cycles;
    int64_t children_time, children_end;
};

static enum trace_activity get_activity(const struct trace_slice *slice,
                                        const struct parent *parent)
{
    if (slice->category == TRACE_INTERRUPT || parent->activity == TRACE_HANDLING_INTERRUPTS)
        return TRACE_HANDLING_INTERRUPTS;
    return slice->category == TRACE_HALT   ? TRACE_HALTED
           : slice->category == TRACE_CALL ? TRACE_COMMUNICATING
                                           : TRACE_COMPUTING;
}

/* Time counts for the innermost slice only, so a kernel's items count as computing. */
static void add_slice_time(struct trace_track *track, const struct parent *parent)
{
    struct trace_slice *slice = parent->slice;
    int64_t self_time = slice->end - slice->start - parent->children_time;
    slice->waited = parent->activity == TRACE_COMMUNICATING ? MIN(slice->waited, self_time) : 0;
    track->activity_times[TRACE_WAITING] += slice->waited;
    track->activity_times[parent->activity] += self_time - slice->waited;
}

static void nest_slices(const struct trace *trace, struct trace_track *track)
{
    struct trace_slice root = {.start = track->start, .end = track->end};
    g_autofree struct parent *parents = g_new(struct parent, track->slices->len + 1);
    struct parent *parent = parents;
    *parent = (struct parent){&root, TRACE_COMPUTING, NEVER, 0, track->start};
    g_array_sort(track->slices, compare_slices);
    for (guint index = 0; index < track->slices->len; index++) {
        struct trace_slice *slice = get_slice(track, index);
        for (; parent->end_cycles <= slice->start; parent--)
            add_slice_time(track, parent);
        int64_t end_cycles = MIN(slice->end, parent->end_cycles);
        convert_slice_times(trace, track, slice, parent->children_end,
                            MAX(parent->children_end, parent->slice->end - MARGIN_NS));
        parent->children_time += slice->end - slice->start;
        parent->children_end = slice->end;
        parent[1] =
            (struct parent){slice, get_activity(slice, parent), end_cycles, 0, slice->start};
        parent++;
    }
    for (; parent > parents; parent--)
        add_slice_time(track, parent);
    add_slice_time(track, parents);
}

void trace_build_tracks(struct trace *trace)
{
    int64_t end = 0;
    for (int ue = 0; ue < trace->ue_count; ue++) {
        read_records(trace, &trace->tracks[ue]);
        end = MAX(end, trace->tracks[ue].end);
    }
    for (int ue = 0; ue < trace->ue_count; ue++) {
        struct trace_track *track = &trace->tracks[ue];
        if (!track->stopped && track->clock->len > 0)
            track->end = end;
        nest_slices(trace, track);
    }
}
