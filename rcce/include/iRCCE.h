/* iRCCE 2.0: non-blocking messages, wildcards, multicast. docs/ircce.md describes each call. Every
 * form of send here and in RCCE.h pairs with every form of receive. */
#ifndef IRCCE_H
#define IRCCE_H

#include "RCCE.h"
#include "creekbed/tree_barrier.h"

#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

#define iRCCE_VERSION "2.0"
#define iRCCE_FLAIR

#define iRCCE_SUCCESS      RCCE_SUCCESS
#define iRCCE_ERROR        (-1)
#define iRCCE_PENDING      (-2)
#define iRCCE_RESERVED     (-3)
#define iRCCE_NOT_ENQUEUED (-4)

#define _iRCCE_ANY_LENGTH_
extern const int iRCCE_ANY_LENGTH;
extern const int iRCCE_ANY_SOURCE;

typedef struct creek_transfer iRCCE_SEND_REQUEST;
typedef struct creek_transfer iRCCE_RECV_REQUEST;

#define iRCCE_WAIT_LIST_RECV_TYPE 0
#define iRCCE_WAIT_LIST_SEND_TYPE 1

typedef struct _iRCCE_WAIT_LISTELEM {
    int type;
    struct _iRCCE_WAIT_LISTELEM *next;
    void *req;
} iRCCE_WAIT_LISTELEM;

typedef struct _iRCCE_WAIT_LIST {
    iRCCE_WAIT_LISTELEM *first;
    iRCCE_WAIT_LISTELEM *last;
} iRCCE_WAIT_LIST;

int iRCCE_init(void);

int iRCCE_isend(char *data, ssize_t bytes, int destination, iRCCE_SEND_REQUEST *request);
int iRCCE_issend(char *data, ssize_t bytes, int destination, iRCCE_SEND_REQUEST *request);
int iRCCE_isend_test(iRCCE_SEND_REQUEST *request, int *done);
int iRCCE_isend_wait(iRCCE_SEND_REQUEST *request);
int iRCCE_isend_push(void);
int iRCCE_isend_cancel(iRCCE_SEND_REQUEST *request, int *cancelled);

int iRCCE_irecv(char *data, ssize_t bytes, int source, iRCCE_RECV_REQUEST *request);
int iRCCE_isrecv(char *data, ssize_t bytes, int source, iRCCE_RECV_REQUEST *request);
int iRCCE_irecv_test(iRCCE_RECV_REQUEST *request, int *done);
int iRCCE_irecv_wait(iRCCE_RECV_REQUEST *request);
int iRCCE_irecv_push(void);
int iRCCE_irecv_cancel(iRCCE_RECV_REQUEST *request, int *cancelled);

int iRCCE_ssend(char *data, ssize_t bytes, int destination);
int iRCCE_srecv(char *data, ssize_t bytes, int source);
int iRCCE_srecv_test(char *data, ssize_t bytes, int source, int *received);
int iRCCE_probe(int source, int *sender);
int iRCCE_iprobe(int source, int *sender, int *found);

int iRCCE_get_dest(iRCCE_SEND_REQUEST *request);
int iRCCE_get_source(iRCCE_RECV_REQUEST *request);
int iRCCE_get_size(iRCCE_SEND_REQUEST *send_request, iRCCE_RECV_REQUEST *receive_request);
int iRCCE_get_status(iRCCE_SEND_REQUEST *send_request, iRCCE_RECV_REQUEST *receive_request);
int iRCCE_get_length(void);

void iRCCE_init_wait_list(iRCCE_WAIT_LIST *list);
void iRCCE_add_to_wait_list(iRCCE_WAIT_LIST *list, iRCCE_SEND_REQUEST *send,
                            iRCCE_RECV_REQUEST *receive);
void iRCCE_add_send_to_wait_list(iRCCE_WAIT_LIST *list, iRCCE_SEND_REQUEST *request);
void iRCCE_add_recv_to_wait_list(iRCCE_WAIT_LIST *list, iRCCE_RECV_REQUEST *request);
int iRCCE_test_all(iRCCE_WAIT_LIST *list, int *done);
int iRCCE_wait_all(iRCCE_WAIT_LIST *list);
int iRCCE_test_any(iRCCE_WAIT_LIST *list, iRCCE_SEND_REQUEST **send, iRCCE_RECV_REQUEST **receive);
int iRCCE_wait_any(iRCCE_WAIT_LIST *list, iRCCE_SEND_REQUEST **send, iRCCE_RECV_REQUEST **receive);

int iRCCE_barrier(RCCE_COMM *comm);
int iRCCE_bcast(char *data, size_t bytes, int root, RCCE_COMM comm);
int iRCCE_mcast(char *data, size_t bytes, int root);
int iRCCE_msend(char *data, ssize_t bytes);
int iRCCE_mrecv(char *data, ssize_t bytes, int source);

t_vcharp iRCCE_malloc(size_t bytes);
int iRCCE_put(t_vcharp target, t_vcharp source, int bytes, int ue);
int iRCCE_get(t_vcharp target, t_vcharp source, int bytes, int ue);
void *iRCCE_memcpy_put(void *target, const void *source, size_t bytes);
void *iRCCE_memcpy_get(void *target, const void *source, size_t bytes);

int iRCCE_flag_alloc(RCCE_FLAG *flag);
int iRCCE_flag_write(RCCE_FLAG *flag, RCCE_FLAG_STATUS status, int ue);
int iRCCE_flag_read(RCCE_FLAG flag, RCCE_FLAG_STATUS *status, int ue);
int iRCCE_wait_until(RCCE_FLAG flag, RCCE_FLAG_STATUS status);
int iRCCE_test_flag(RCCE_FLAG flag, RCCE_FLAG_STATUS status, int *matches);

#define iRCCE_MAX_TAGGED_LEN (RCCE_LINE_SIZE - sizeof(int))
int iRCCE_get_max_tagged_len(void);
int iRCCE_flag_alloc_tagged(RCCE_FLAG *flag);
int iRCCE_flag_write_tagged(RCCE_FLAG *flag, RCCE_FLAG_STATUS status, int ue, void *tag, int bytes);
int iRCCE_flag_read_tagged(RCCE_FLAG flag, RCCE_FLAG_STATUS *status, int ue, void *tag, int bytes);
int iRCCE_wait_tagged(RCCE_FLAG flag, RCCE_FLAG_STATUS status, void *tag, int bytes);
int iRCCE_test_tagged(RCCE_FLAG flag, RCCE_FLAG_STATUS status, int *matches, void *tag, int bytes);

/* One of the FPGA's atomic counters. */
typedef volatile struct _iRCCE_AIR {
    int *counter; /* a load adds 1 and gives the old value */
    int *init;    /* the plain value */
} iRCCE_AIR;

int iRCCE_atomic_alloc(iRCCE_AIR **counter);
int iRCCE_atomic_inc(iRCCE_AIR *counter, int *old);
int iRCCE_atomic_read(iRCCE_AIR *counter, int *value);
int iRCCE_atomic_write(iRCCE_AIR *counter, int value);

#define iRCCE_memcpy iRCCE_memcpy_put

#define iRCCE_send      iRCCE_ssend
#define iRCCE_recv      iRCCE_srecv
#define iRCCE_recv_test iRCCE_srecv_test

#define iRCCE_issend_test iRCCE_isend_test
#define iRCCE_issend_wait iRCCE_isend_wait
#define iRCCE_issend_push iRCCE_isend_push
#define iRCCE_isrecv_test iRCCE_irecv_test
#define iRCCE_isrecv_wait iRCCE_irecv_wait
#define iRCCE_isrecv_push iRCCE_irecv_push

#define RCCE_isend      iRCCE_isend
#define RCCE_isend_test iRCCE_isend_test
#define RCCE_isend_wait iRCCE_isend_wait
#define RCCE_isend_push iRCCE_isend_push
#define RCCE_irecv      iRCCE_irecv
#define RCCE_irecv_test iRCCE_irecv_test
#define RCCE_irecv_wait iRCCE_irecv_wait
#define RCCE_irecv_push iRCCE_irecv_push

#ifdef __cplusplus
}
#endif

#endif
