/* RCCE, the SCC's message-passing interface. docs/rcce.md describes each call.
 *
 * Calls return RCCE_SUCCESS or an RCCE_ERROR_ code. An error that would lose data, such as a
 * message longer than its receive, ends the run with a message instead.
 *
 * With -DGORY, send and receive take the program's own MPB buffer and flags, and the program may
 * allocate nearly all of the MPB. */
#ifndef RCCE_H
#define RCCE_H

#include <stdio.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RCCE_VERSION "1.1.0.x"
#define _RCCE
#ifndef RCCE_APP
#define RCCE_APP main
#endif
#define STDERR stdout

#define LOG2_LINE_SIZE     5
#define RCCE_LINE_SIZE     (1 << LOG2_LINE_SIZE)
#define RCCE_BUFF_SIZE_MAX (1 << 13)
#define RCCE_MAXNP         48
#ifdef SHMADD
#define RCCE_SHM_SIZE_MAX 0x20000000
#else
#define RCCE_SHM_SIZE_MAX (1 << 26)
#endif

#define RCCE_SUCCESS                       0
#define RCCE_ERROR_BASE                    1234321
#define RCCE_ERROR_TARGET                  (RCCE_ERROR_BASE + 1)
#define RCCE_ERROR_SOURCE                  (RCCE_ERROR_BASE + 2)
#define RCCE_ERROR_ID                      (RCCE_ERROR_BASE + 3)
#define RCCE_ERROR_MESSAGE_LENGTH          (RCCE_ERROR_BASE + 4)
#define RCCE_ERROR_FLAG_UNDEFINED          (RCCE_ERROR_BASE + 5)
#define RCCE_ERROR_NUM_UES                 (RCCE_ERROR_BASE + 6)
#define RCCE_ERROR_DATA_OVERLAP            (RCCE_ERROR_BASE + 7)
#define RCCE_ERROR_ALIGNMENT               (RCCE_ERROR_BASE + 8)
#define RCCE_ERROR_DEBUG_FLAG              (RCCE_ERROR_BASE + 9)
#define RCCE_ERROR_FLAG_NOT_IN_COMM_BUFFER (RCCE_ERROR_BASE + 10)
#define RCCE_ERROR_FLAG_STATUS_UNDEFINED   (RCCE_ERROR_BASE + 11)
#define RCCE_ERROR_FLAG_NOT_ALLOCATED      (RCCE_ERROR_BASE + 12)
#define RCCE_ERROR_VAL_UNDEFINED           (RCCE_ERROR_BASE + 13)
#define RCCE_ERROR_INVALID_ERROR_CODE      (RCCE_ERROR_BASE + 14)
#define RCCE_ERROR_RPC_NOT_ALLOCATED       (RCCE_ERROR_BASE + 15)
#define RCCE_ERROR_RPC_INTERNAL            (RCCE_ERROR_BASE + 16)
#define RCCE_ERROR_MULTIPLE_RPC_REQUESTS   (RCCE_ERROR_BASE + 17)
#define RCCE_ERROR_FDIVIDER                (RCCE_ERROR_BASE + 18)
#define RCCE_ERROR_FREQUENCY_EXCEEDED      (RCCE_ERROR_BASE + 19)
#define RCCE_ERROR_NO_ACTIVE_RPC_REQUEST   (RCCE_ERROR_BASE + 20)
#define RCCE_ERROR_STALE_RPC_REQUEST       (RCCE_ERROR_BASE + 21)
#define RCCE_ERROR_COMM_UNDEFINED          (RCCE_ERROR_BASE + 22)
#define RCCE_ERROR_ILLEGAL_OP              (RCCE_ERROR_BASE + 23)
#define RCCE_ERROR_ILLEGAL_TYPE            (RCCE_ERROR_BASE + 24)
#define RCCE_ERROR_MALLOC                  (RCCE_ERROR_BASE + 25)
#define RCCE_ERROR_COMM_INITIALIZED        (RCCE_ERROR_BASE + 26)
#define RCCE_ERROR_CORE_NOT_IN_HOSTFILE    (RCCE_ERROR_BASE + 27)
#define RCCE_ERROR_NO_MULTICAST_SUPPORT    (RCCE_ERROR_BASE + 28)
#define RCCE_MAX_ERROR_STRING              45

#define RCCE_DEBUG_ALL   111111
#define RCCE_DEBUG_SYNCH 111444
#define RCCE_DEBUG_COMM  111555
#define RCCE_DEBUG_RPC   111666
#define RCCE_DEBUG_DEBUG 111888

#define RCCE_FLAG_SET   1
#define RCCE_FLAG_UNSET 0

#define RCCE_NUM_OPS 4
#define RCCE_OP_BASE 23232323
#define RCCE_SUM     (RCCE_OP_BASE)
#define RCCE_MIN     (RCCE_OP_BASE + 1)
#define RCCE_MAX     (RCCE_OP_BASE + 2)
#define RCCE_PROD    (RCCE_OP_BASE + 3)

#define RCCE_TYPE_BASE 63636363
#define RCCE_INT       (RCCE_TYPE_BASE)
#define RCCE_LONG      (RCCE_TYPE_BASE + 1)
#define RCCE_FLOAT     (RCCE_TYPE_BASE + 2)
#define RCCE_DOUBLE    (RCCE_TYPE_BASE + 3)

typedef volatile unsigned char *t_vcharp;

typedef struct {
    int location; /* within its line */
    t_vcharp flag_addr;
    t_vcharp line_address;
} RCCE_FLAG;

typedef int RCCE_FLAG_STATUS;

typedef struct {
    int size;
    int my_rank;
    int initialized;
    int member[RCCE_MAXNP]; /* the UE of each rank */
} RCCE_COMM;

/* A non-blocking send or receive. It must stay in place until it is finished. */
struct creek_transfer {
    void *opaque[8];
    struct creek_transfer *next; /* in its queue, while it is pending */
    __extension__ union {
        char *privbuf, *bufptr;
    };
    __extension__ union {
        size_t size, nbytes;
    };
    __extension__ union {
        int dest, source; /* for a receive from any source, set when it finishes */
    };
    __extension__ union {
        int finished, started;
    };
    int unreported; /* an error that no test or wait has returned yet */
    void *observers;
    /* iRCCE's other fields describe its own protocol, and read as zero. */
    __extension__ union {
        int label, sync, flag_set_value;
        size_t chunk, subchunk1, subchunk2, wsize, remainder;
        t_vcharp combuf;
        RCCE_FLAG *ready, *sent;
    };
};

extern RCCE_COMM RCCE_COMM_WORLD;

int RCCE_init(int *argc, char ***argv);
int RCCE_finalize(void);
int RCCE_ue(void);
int RCCE_num_ues(void);
double RCCE_wtime(void);

int RCCE_error_string(int code, char *text, int *length);
int RCCE_debug_set(int topic);
int RCCE_debug_unset(int topic);

#define RCCE_PENDING  (-1)
#define RCCE_RESERVED (-2)
#define RCCE_REJECTED (-3)

#ifdef GORY
/* Linking this gives the program the whole MPB. */
int creek_uses_gory __attribute__((weak)) = 1; /* NOLINT(misc-definitions-in-headers) */

int RCCE_send(char *data, t_vcharp buffer, size_t chunk, RCCE_FLAG *ready, RCCE_FLAG *sent,
              size_t bytes, int destination) __asm__("creek_gory_send");
int RCCE_recv(char *data, t_vcharp buffer, size_t chunk, RCCE_FLAG *ready, RCCE_FLAG *sent,
              size_t bytes, int source) __asm__("creek_gory_recv");
int RCCE_recv_test(char *data, t_vcharp buffer, size_t chunk, RCCE_FLAG *ready, RCCE_FLAG *sent,
                   size_t bytes, int source, int *received) __asm__("creek_gory_recv_test");

/* RWTH's RCCE adds a last argument, a flag that it does not use. These drop it. */
#define CREEK_FIRST_7(a, b, c, d, e, f, g, ...)    a, b, c, d, e, f, g
#define CREEK_FIRST_8(a, b, c, d, e, f, g, h, ...) a, b, c, d, e, f, g, h
#define RCCE_recv(...)                             RCCE_recv(CREEK_FIRST_7(__VA_ARGS__, 0))
#define RCCE_recv_test(...)                        RCCE_recv_test(CREEK_FIRST_8(__VA_ARGS__, 0))
#else
int RCCE_send(char *data, size_t bytes, int destination);
int RCCE_recv(char *data, size_t bytes, int source);
int RCCE_recv_test(char *data, size_t bytes, int source, int *received);

/* The messages that RWTH Aachen's RCCE adds. */
typedef struct creek_transfer RCCE_SEND_REQUEST;
typedef struct creek_transfer RCCE_RECV_REQUEST;

int RCCE_isend(char *data, size_t bytes, int destination, RCCE_SEND_REQUEST *request);
int RCCE_isend_test(RCCE_SEND_REQUEST *request, int *done);
int RCCE_isend_wait(RCCE_SEND_REQUEST *request);
int RCCE_isend_push(int destination);
int RCCE_irecv(char *data, size_t bytes, int source, RCCE_RECV_REQUEST *request);
int RCCE_irecv_test(RCCE_RECV_REQUEST *request, int *done);
int RCCE_irecv_wait(RCCE_RECV_REQUEST *request);
int RCCE_irecv_push(int source);

int RCCE_send_pipe(char *data, size_t bytes, int destination);
int RCCE_recv_pipe(char *data, size_t bytes, int source);
int RCCE_send_mcast(char *data, size_t bytes);
int RCCE_recv_mcast(char *data, size_t bytes, int source);
int RCCE_send_tagged(char *data, size_t bytes, int destination, void *tag, int tag_bytes);
int RCCE_recv_tagged(char *data, size_t bytes, int source, void *tag, int tag_bytes);
int RCCE_recv_probe(int source, int *found, t_vcharp *data);
int RCCE_recv_probe_tagged(int source, int *found, t_vcharp *data, void *tag, int tag_bytes);
int RCCE_recv_cancel(size_t bytes, int source);
#endif

int RCCE_comm_split(int (*color)(int ue, void *context), void *context, RCCE_COMM *comm);
int RCCE_comm_free(RCCE_COMM *comm);
int RCCE_comm_size(RCCE_COMM comm, int *size);
int RCCE_comm_rank(RCCE_COMM comm, int *rank);

int RCCE_barrier(RCCE_COMM *comm);
int RCCE_bcast(char *data, size_t bytes, int root, RCCE_COMM comm);
int RCCE_reduce(char *in, char *out, int count, int type, int op, int root, RCCE_COMM comm);
int RCCE_allreduce(char *in, char *out, int count, int type, int op, RCCE_COMM comm);

/* `bytes` is one member's block. */
int RCCE_scatter(char *in, char *out, size_t bytes, int root, RCCE_COMM comm);
int RCCE_gather(char *in, char *out, size_t bytes, int root, RCCE_COMM comm);
int RCCE_allgather(char *in, char *out, size_t bytes, RCCE_COMM comm);
int RCCE_alltoall(char *in, char *out, size_t bytes, RCCE_COMM comm);
int RCCE_reduce_scatter(char *in, char *out, int *counts, int type, int op, RCCE_COMM comm);

/* The MPB. A location in any UE's is named by its address in the caller's. */
t_vcharp RCCE_malloc(size_t bytes);
t_vcharp RCCE_malloc_request(size_t bytes, size_t *granted);
void RCCE_free(t_vcharp block);
int RCCE_put(t_vcharp target, t_vcharp source, int bytes, int ue);
int RCCE_get(t_vcharp target, t_vcharp source, int bytes, int ue);
int RCCE_put_char(t_vcharp target, t_vcharp source, int ue);
int RCCE_get_char(t_vcharp target, t_vcharp source, int ue);
void RCCE_fence(void);

int RCCE_flag_alloc(RCCE_FLAG *flag);
int RCCE_flag_free(RCCE_FLAG *flag);
int RCCE_flag_write(RCCE_FLAG *flag, RCCE_FLAG_STATUS status, int ue);
int RCCE_flag_read(RCCE_FLAG flag, RCCE_FLAG_STATUS *status, int ue);
int RCCE_wait_until(RCCE_FLAG flag, RCCE_FLAG_STATUS status);

int RCCE_acquire_lock(int ue);
int RCCE_release_lock(int ue);

/* Shared DRAM. */
#ifdef SHMADD_CACHEABLE
/* Linking this maps it write-back. */
int creek_caches_shared_dram __attribute__((weak)) = 1; /* NOLINT(misc-definitions-in-headers) */
#endif
t_vcharp RCCE_shmalloc(size_t bytes);
void RCCE_shfree(t_vcharp block);
void RCCE_shflush(void);
int RCCE_DCMflush(void);

/* Voltage and frequency. */
#define RCCE_POWER_DEFAULT (-99999)

typedef struct {
    int release; /* set once the request is finished */
    int old_voltage_level;
    int new_voltage_level;
    int old_frequency_divider;
    int new_frequency_divider;
    long long start_cycle;
} RCCE_REQUEST;

extern RCCE_COMM RCCE_P_COMM;

int RCCE_power_domain(void);
int RCCE_power_domain_master(void);
int RCCE_power_domain_size(void);
int RCCE_iset_power(int divider, RCCE_REQUEST *request, int *new_divider, int *new_level);
int RCCE_wait_power(RCCE_REQUEST *request);
int RCCE_set_frequency_divider(int divider, int *new_divider);

/* The rest of what RWTH's RCCE adds. */
t_vcharp RCCE_palloc(size_t bytes, int ue);
t_vcharp RCCE_shrealloc(t_vcharp block, size_t bytes);
int RCCE_put_flag(t_vcharp target, t_vcharp source, int ignored, int ue);
int RCCE_get_flag(t_vcharp target, t_vcharp source, int ignored, int ue);
void *RCCE_memcpy_put(void *target, const void *source, size_t bytes);
void *RCCE_memcpy_get(void *target, const void *source, size_t bytes);
#define RCCE_memcpy RCCE_memcpy_put

int RCCE_test_flag(RCCE_FLAG flag, RCCE_FLAG_STATUS status, int *matches);
int RCCE_flag_write_tagged(RCCE_FLAG *flag, RCCE_FLAG_STATUS status, int ue, void *tag, int bytes);
int RCCE_flag_read_tagged(RCCE_FLAG flag, RCCE_FLAG_STATUS *status, int ue, void *tag, int bytes);
int RCCE_wait_tagged(RCCE_FLAG flag, RCCE_FLAG_STATUS status, void *tag, int bytes);
int RCCE_test_tagged(RCCE_FLAG flag, RCCE_FLAG_STATUS status, int *matches, void *tag, int bytes);

int RCCE_try_lock(int ue);
int RCCE_backoff_lock(int ue);
int RCCE_acquire_treelock(RCCE_COMM *comm);
int RCCE_release_treelock(RCCE_COMM *comm);

int RCCE_dissemination_barrier(RCCE_COMM *comm);
int RCCE_tournament_barrier(RCCE_COMM *comm);
int RCCE_tournament_fixed_barrier(RCCE_COMM *comm);
int RCCE_TNS_barrier(RCCE_COMM *comm);
int RCCE_AIR_barrier(RCCE_COMM *comm);
int RCCE_AIR_barrier2(RCCE_COMM *comm);
int RCCE_nb_barrier(RCCE_COMM *comm);
int RCCE_nb_TNS_barrier(RCCE_COMM *comm);
int RCCE_nb_AIR_barrier(RCCE_COMM *comm);

int RCCE_dev(void);
int RCCE_dev_ue(void);
int RCCE_num_dev(void);
int RCCE_num_ues_dev(int device);
int RCCE_ue_to_dev(int ue);

#ifdef __cplusplus
}
#endif

#ifdef AIR
#include "creekbed/tree_barrier.h"
#endif

#endif
