/* Part of <mpi.h>: point-to-point calls and requests. */
#ifndef CREEKBED_MPI_PT2PT_H
#define CREEKBED_MPI_PT2PT_H

/* Point to point */
CREEK_MPI(MPI_Send,
          (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm));
CREEK_MPI(MPI_Ssend,
          (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm));
CREEK_MPI(MPI_Rsend,
          (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm));
CREEK_MPI(MPI_Bsend,
          (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm));
CREEK_MPI(MPI_Isend, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                      MPI_Comm comm, MPI_Request *request));
CREEK_MPI(MPI_Issend, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                       MPI_Comm comm, MPI_Request *request));
CREEK_MPI(MPI_Irsend, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                       MPI_Comm comm, MPI_Request *request));
CREEK_MPI(MPI_Ibsend, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                       MPI_Comm comm, MPI_Request *request));
CREEK_MPI(MPI_Send_init, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                          MPI_Comm comm, MPI_Request *request));
CREEK_MPI(MPI_Ssend_init, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                           MPI_Comm comm, MPI_Request *request));
CREEK_MPI(MPI_Rsend_init, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                           MPI_Comm comm, MPI_Request *request));
CREEK_MPI(MPI_Bsend_init, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                           MPI_Comm comm, MPI_Request *request));
CREEK_MPI(MPI_Recv, (void *buf, int count, MPI_Datatype datatype, int source, int tag,
                     MPI_Comm comm, MPI_Status *status));
CREEK_MPI(MPI_Irecv, (void *buf, int count, MPI_Datatype datatype, int source, int tag,
                      MPI_Comm comm, MPI_Request *request));
CREEK_MPI(MPI_Recv_init, (void *buf, int count, MPI_Datatype datatype, int source, int tag,
                          MPI_Comm comm, MPI_Request *request));
CREEK_MPI(MPI_Sendrecv, (const void *sendbuf, int sendcount, MPI_Datatype sendtype, int dest,
                         int sendtag, void *recvbuf, int recvcount, MPI_Datatype recvtype,
                         int source, int recvtag, MPI_Comm comm, MPI_Status *status));
CREEK_MPI(MPI_Sendrecv_replace, (void *buf, int count, MPI_Datatype datatype, int dest, int sendtag,
                                 int source, int recvtag, MPI_Comm comm, MPI_Status *status));
CREEK_MPI(MPI_Probe, (int source, int tag, MPI_Comm comm, MPI_Status *status));
CREEK_MPI(MPI_Iprobe, (int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status));
CREEK_MPI(MPI_Mprobe,
          (int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status));
CREEK_MPI(MPI_Improbe, (int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
                        MPI_Status *status));
CREEK_MPI(MPI_Mrecv,
          (void *buf, int count, MPI_Datatype datatype, MPI_Message *message, MPI_Status *status));
CREEK_MPI(MPI_Imrecv, (void *buf, int count, MPI_Datatype datatype, MPI_Message *message,
                       MPI_Request *request));
CREEK_MPI(MPI_Buffer_attach, (void *buffer, int size));
CREEK_MPI(MPI_Buffer_detach, (void *buffer_addr, int *size));
CREEK_MPI(MPI_Get_count, (const MPI_Status *status, MPI_Datatype datatype, int *count));
CREEK_MPI(MPI_Get_elements, (const MPI_Status *status, MPI_Datatype datatype, int *count));

/* Requests */
CREEK_MPI(MPI_Start, (MPI_Request * request));
CREEK_MPI(MPI_Cancel, (MPI_Request * request));
CREEK_MPI(MPI_Request_free, (MPI_Request * request));
CREEK_MPI(MPI_Startall, (int count, MPI_Request requests[]));
CREEK_MPI(MPI_Wait, (MPI_Request * request, MPI_Status *status));
CREEK_MPI(MPI_Test, (MPI_Request * request, int *flag, MPI_Status *status));
CREEK_MPI(MPI_Waitany, (int count, MPI_Request requests[], int *index, MPI_Status *status));
CREEK_MPI(MPI_Testany,
          (int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status));
CREEK_MPI(MPI_Waitall, (int count, MPI_Request requests[], MPI_Status *statuses));
CREEK_MPI(MPI_Testall, (int count, MPI_Request requests[], int *flag, MPI_Status *statuses));
CREEK_MPI(MPI_Waitsome,
          (int count, MPI_Request requests[], int *outcount, int indices[], MPI_Status *statuses));
CREEK_MPI(MPI_Testsome,
          (int count, MPI_Request requests[], int *outcount, int indices[], MPI_Status *statuses));
CREEK_MPI(MPI_Request_get_status, (MPI_Request request, int *flag, MPI_Status *status));
CREEK_MPI(MPI_Test_cancelled, (const MPI_Status *status, int *flag));
CREEK_MPI(MPI_Status_set_cancelled, (MPI_Status * status, int flag));

/* Generalised requests */
typedef int MPI_Grequest_query_function(void *extra_state, MPI_Status *status);
typedef int MPI_Grequest_free_function(void *extra_state);
typedef int MPI_Grequest_cancel_function(void *extra_state, int complete);
CREEK_MPI(MPI_Grequest_start,
          (MPI_Grequest_query_function * query_fn, MPI_Grequest_free_function *free_fn,
           MPI_Grequest_cancel_function *cancel_fn, void *extra_state, MPI_Request *request));
CREEK_MPI(MPI_Grequest_complete, (MPI_Request request));

#endif
