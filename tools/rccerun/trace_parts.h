/* The steps from the cores' records to the file and the summary. A program may have overwritten its
 * records, so none is trusted. Times are nanoseconds since the cores met at boot. */
#ifndef TOOLS_RCCERUN_TRACE_PARTS_H
#define TOOLS_RCCERUN_TRACE_PARTS_H

#include "abi/trace.h"
#include "tools/rccerun/launch.h"

#include <stdio.h>

/* A record, unpacked. */
struct trace_entry {
    enum creek_trace_kind kind;
    uint32_t route, subject, bytes;
    int64_t start, end, waited; /* cycles */
};

enum trace_category { TRACE_SPAN, TRACE_CALL, TRACE_INTERRUPT, TRACE_HALT, TRACE_DROPPED };

/* What a core's time is divided into. */
enum trace_activity {
    TRACE_COMPUTING,
    TRACE_COMMUNICATING,
    TRACE_WAITING,
    TRACE_HANDLING_INTERRUPTS,
    TRACE_HALTED,
    TRACE_ACTIVITIES
};

struct trace_slice {
    const char *name;
    int64_t start, end, waited;
    uint64_t bytes_sent;
    guint order;
    enum trace_category category;
    bool unfinished;
};

struct trace_message {
    int64_t time;
    int peer, channel;
    uint32_t number, bytes; /* number: its index among the messages of its route */
    bool sent;
};

struct trace_traffic {
    uint32_t sent[CREEK_TRACE_CHANNELS], received[CREEK_TRACE_CHANNELS];
    uint64_t bytes_sent;
};

struct trace_tile_state {
    int64_t time;
    uint32_t tile, divider, millivolts;
};

struct trace_track {
    GHashTable *functions;    /* of the core's image: address to name */
    const GByteArray *memory; /* of the core's image */
    GArray *records;          /* of struct creek_trace_record */
    GArray *clock;            /* of struct trace_entry: its clock records */
    GArray *slices;           /* parents before their children */
    GArray *messages;
    struct trace_traffic traffic[CREEK_MAX_CORES]; /* by peer */
    int64_t start, end;
    int64_t activity_times[TRACE_ACTIVITIES];
    bool stopped;
    uint32_t dropped;
    int64_t dropped_until;
};

struct trace {
    const struct launch *launch;
    int ue_count;
    struct trace_track tracks[CREEK_MAX_CORES];
    GArray *tile_states; /* of struct trace_tile_state, by time */
    GStringChunk *names;
    double shared_origin, shared_rate; /* QEMU's cores all count the same cycles */
};

/* trace_patch.c. Returns the image's functions, or NULL if it cannot be traced. */
GHashTable *trace_patch(struct image *image);

/* trace_clock.c */
struct trace_entry trace_get_entry(const GArray *records, guint index);
void trace_set_clocks(struct trace *trace);
int64_t trace_convert_time(const struct trace *trace, const struct trace_track *track,
                           int64_t cycles);

/* trace_power.c: sets tile_states from the records. */
void trace_build_tile_states(struct trace *trace);

/* trace_tracks.c: fills in the tracks from their records, and frees those. */
void trace_build_tracks(struct trace *trace);

/* trace_json.c */
void trace_write_json(const struct trace *trace, FILE *file);

/* trace_summary.c */
char *trace_format_summary(const struct trace *trace);

#endif
