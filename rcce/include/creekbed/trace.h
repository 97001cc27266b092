/* Named spans of the program's own, for the timeline of `rccerun -trace`. They do nothing in a run
 * that is not traced. See docs/tracing.md. */
#ifndef CREEKBED_TRACE_H
#define CREEKBED_TRACE_H

#ifdef __cplusplus
extern "C" {
#endif

/* Spans nest. The name is copied, up to 240 bytes of it. */
void creek_trace_begin(const char *name);

/* Ends the span that began last. */
void creek_trace_end(void);

#ifdef __cplusplus
}
#endif

#endif
