/* From each core's cycles to the common clock. */
#include "tools/rccerun/trace_parts.h"

/* The timestamp counts at 125 MHz, and a tile at 1600 MHz over its divider. */
static const double NS_PER_TICK = 8;
static const double NS_PER_FAST_CYCLE = 0.625;
/* Two readings at one frequency may disagree by their latencies and by the oscillators' drift. */
static const double LATENCY_NS = 300;
static const double DRIFT = 2e-4;
static const double LATEST_NS = 1e18;

static int64_t join_bits(uint32_t low, uint32_t upper)
{
    return (int64_t)(uint16_t)upper << 32 | low;
}

struct trace_entry trace_get_entry(const GArray *records, guint index)
{
    const struct creek_trace_record *record =
        &g_array_index(records, struct creek_trace_record, index);
    return (struct trace_entry){
        .kind = record->head & CREEK_TRACE_KIND_MASK,
        .route = record->head >> CREEK_TRACE_ROUTE_SHIFT & CREEK_TRACE_ROUTE_MASK,
        .subject = record->subject,
        .bytes = record->bytes,
        .start = join_bits(record->start, record->upper_bits),
        .end = join_bits(record->end, record->upper_bits >> CREEK_TRACE_UPPER_SHIFT),
        .waited = join_bits(record->waited, record->head >> CREEK_TRACE_UPPER_SHIFT)};
}

static const struct trace_entry *get_reading(const struct trace_track *track, guint index)
{
    return &g_array_index(track->clock, struct trace_entry, index);
}

static double get_reading_time(const struct trace_entry *reading)
{
    return (double)reading->end * NS_PER_TICK;
}

/* Under QEMU the cycles are the host's, at an unknown rate. One line through all readings
 * keeps the cores in their true order; readings that the host interrupted count for less. */
static void fit_shared_clock(struct trace *trace)
{
    long double weights = 0;
    long double mean_cycles = 0;
    long double mean_time = 0;
    long double variance = 0;
    long double covariance = 0;
    for (int ue = 0; ue < trace->ue_count; ue++) {
        for (guint i = 0; i < trace->tracks[ue].clock->len; i++) {
            const struct trace_entry *reading = get_reading(&trace->tracks[ue], i);
            long double weight = 1 / (1 + (long double)reading->waited * reading->waited);
            long double cycles = reading->start - mean_cycles;
            weights += weight;
            mean_cycles += cycles * weight / weights;
            mean_time += (get_reading_time(reading) - mean_time) * weight / weights;
            variance += weight * cycles * (reading->start - mean_cycles);
            covariance += weight * cycles * (get_reading_time(reading) - mean_time);
        }
    }
    trace->shared_rate = variance > 0 && covariance > 0 ? (double)(covariance / variance) : 1;
    trace->shared_origin = (double)(mean_time - mean_cycles * trace->shared_rate);
}

void trace_set_clocks(struct trace *trace)
{
    for (int ue = 0; ue < trace->ue_count; ue++) {
        struct trace_track *track = &trace->tracks[ue];
        track->clock = g_array_new(false, false, sizeof(struct trace_entry));
        for (guint i = 0; i < track->records->len; i++) {
            struct trace_entry entry = trace_get_entry(track->records, i);
            if (entry.kind == CREEK_TRACE_CLOCK)
                g_array_append_val(track->clock, entry);
        }
    }
    if (trace->launch->block.machine == CREEK_MACHINE_QEMU)
        fit_shared_clock(trace);
}

static double extrapolate_time(const struct trace_entry *reading, int64_t cycles)
{
    return get_reading_time(reading) +
           (double)(cycles - reading->start) * reading->subject * NS_PER_FAST_CYCLE;
}

/* Another core may change this tile's frequency at any time. After one such change, time follows
 * the line from each reading up to where the two cross. After several, only the nearer is known. */
static double interpolate_time(const struct trace_entry *before, const struct trace_entry *after,
                               int64_t cycles)
{
    double forward = extrapolate_time(before, cycles);
    double backward = extrapolate_time(after, cycles);
    double forward_error = get_reading_time(after) - extrapolate_time(before, after->start);
    double backward_error = get_reading_time(before) - extrapolate_time(after, before->start);
    double fraction = (double)(cycles - before->start) / (double)(after->start - before->start);
    if (ABS(forward_error) <
        LATENCY_NS + DRIFT * (get_reading_time(after) - get_reading_time(before)))
        return forward + forward_error * fraction;
    if (forward_error > 0 && backward_error > 0)
        return MAX(forward, backward);
    if (forward_error < 0 && backward_error < 0)
        return MIN(forward, backward);
    return CLAMP(fraction < 0.5 ? forward : backward, get_reading_time(before),
                 get_reading_time(after));
}

static double convert_tile_time(const struct trace_track *track, int64_t cycles)
{
    guint low = 0;
    guint high = track->clock->len - 1;
    if (cycles <= get_reading(track, low)->start)
        return extrapolate_time(get_reading(track, low), cycles);
    if (cycles >= get_reading(track, high)->start)
        return extrapolate_time(get_reading(track, high), cycles);
    while (high - low > 1) {
        guint middle = low + (high - low) / 2;
        *(get_reading(track, middle)->start <= cycles ? &low : &high) = middle;
    }
    return interpolate_time(get_reading(track, low), get_reading(track, high), cycles);
}

int64_t trace_convert_time(const struct trace *trace, const struct trace_track *track,
                           int64_t cycles)
{
    double time = trace->shared_rate != 0 || track->clock->len == 0
                      ? trace->shared_origin + (double)cycles * trace->shared_rate
                      : convert_tile_time(track, cycles);
    return (int64_t)CLAMP(time + 0.5, 0, LATEST_NS);
}
