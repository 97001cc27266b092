/* Memory as the cores see it: a cache that goes stale, and a write-combine buffer of one line. The
 * including file defines CORES, LINES and WORDS (to a line), and each process has a `me`. */

typedef line { short word[WORDS] }
typedef view {
    line copy[LINES];
    bool cached[LINES];
    line buffer;
    byte buffered_line, buffered_words
}

line memory[LINES];
view core[CORES];
hidden byte k, m;

#define COPY(l, w) core[me].copy[l].word[w]

inline drop_cached_lines() {
    for (k : 0 .. LINES - 1) {
        core[me].cached[k] = false;
        for (m : 0 .. WORDS - 1) { COPY(k, m) = 0 }
    }
}

inline fetch(l) {
    for (m : 0 .. WORDS - 1) { COPY(l, m) = memory[l].word[m] }
    core[me].cached[l] = true
}

inline invalidate() { d_step { drop_cached_lines(); skip } }

/* Afterwards COPY holds the line. It may be old, or may just have been evicted and fetched anew. */
inline load(l) {
    if
    :: d_step { fetch(l) }
    :: core[me].cached[l]
    fi
}

/* POLLED is what a polling loop would read. A wait blocks on that, so a loop that would spin for
 * ever shows as a deadlock. */
#ifdef POLL_WITHOUT_INVALIDATING
#define POLLED(l, w) (core[me].cached[l] -> COPY(l, w) : memory[l].word[w])
inline reload(l) { if :: !core[me].cached[l] -> fetch(l) :: else fi }
#else
#define POLLED(l, w) memory[l].word[w]
inline reload(l) { drop_cached_lines(); fetch(l) }
#endif

#define poll(l, condition) d_step { condition; reload(l) }

inline drain() {
    for (m : 0 .. WORDS - 1) {
        if
        :: core[me].buffered_words >> m & 1 ->
            memory[core[me].buffered_line].word[m] = core[me].buffer.word[m]
        :: else
        fi;
        core[me].buffer.word[m] = 0
    }
    core[me].buffered_words = 0;
    core[me].buffered_line = 0
}

/* The buffer drains only when its line is complete, or another line is stored to. */
inline combine(l, w, value) {
    if :: core[me].buffered_line != l -> drain() :: else fi;
    core[me].buffered_line = l;
    core[me].buffer.word[w] = value;
    core[me].buffered_words = core[me].buffered_words | 1 << w;
    if :: core[me].cached[l] -> COPY(l, w) = value :: else fi;
    if :: core[me].buffered_words == (1 << WORDS) - 1 -> drain() :: else fi
}

inline store(l, w, value) { d_step { combine(l, w, value) } }

/* The last word is the control word. The stores are one step, since only the last is visible. */
inline write_line(l, payload, control) {
    d_step {
        for (k : 0 .. WORDS - 2) { combine(l, k, payload) }
#ifndef LEAVE_LINE_INCOMPLETE
        combine(l, WORDS - 1, control)
#else
        skip
#endif
    }
}

/* An uncached store to some bits of a word. It leaves at once, and so overtakes the buffer. */
inline signal(l, w, bits, value) {
    d_step {
        memory[l].word[w] = memory[l].word[w] & ~(bits) | (value);
        if :: core[me].cached[l] -> COPY(l, w) = COPY(l, w) & ~(bits) | (value) :: else fi
    }
}
