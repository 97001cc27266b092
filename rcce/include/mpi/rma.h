/* Part of <mpi.h>: one-sided communication. */
#ifndef CREEKBED_MPI_RMA_H
#define CREEKBED_MPI_RMA_H

#define MPI_MODE_NOCHECK   0x400
#define MPI_MODE_NOSTORE   0x800
#define MPI_MODE_NOPUT     0x1000
#define MPI_MODE_NOPRECEDE 0x2000
#define MPI_MODE_NOSUCCEED 0x4000

#define MPI_LOCK_EXCLUSIVE 234
#define MPI_LOCK_SHARED    235

#define MPI_WIN_FLAVOR_CREATE   1
#define MPI_WIN_FLAVOR_ALLOCATE 2
#define MPI_WIN_FLAVOR_DYNAMIC  3
#define MPI_WIN_FLAVOR_SHARED   4

#define MPI_WIN_SEPARATE 1
#define MPI_WIN_UNIFIED  2

/* Creating and freeing windows */
CREEK_MPI(MPI_Win_create,
          (void *base, MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, MPI_Win *win));
CREEK_MPI(MPI_Win_allocate, (MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm,
                             void *baseptr, MPI_Win *win));
CREEK_MPI(MPI_Win_allocate_shared, (MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm,
                                    void *baseptr, MPI_Win *win));
CREEK_MPI(MPI_Win_shared_query,
          (MPI_Win win, int rank, MPI_Aint *size, int *disp_unit, void *baseptr));
CREEK_MPI(MPI_Win_create_dynamic, (MPI_Info info, MPI_Comm comm, MPI_Win *win));
CREEK_MPI(MPI_Win_attach, (MPI_Win win, void *base, MPI_Aint size));
CREEK_MPI(MPI_Win_detach, (MPI_Win win, const void *base));
CREEK_MPI(MPI_Win_free, (MPI_Win * win));

/* Properties of a window */
CREEK_MPI(MPI_Win_get_group, (MPI_Win win, MPI_Group *group));
CREEK_MPI(MPI_Win_set_info, (MPI_Win win, MPI_Info info));
CREEK_MPI(MPI_Win_get_info, (MPI_Win win, MPI_Info *info_used));
CREEK_MPI(MPI_Win_set_name, (MPI_Win win, const char *win_name));
CREEK_MPI(MPI_Win_get_name, (MPI_Win win, char *win_name, int *resultlen));
CREEK_MPI(MPI_Win_create_keyval,
          (MPI_Win_copy_attr_function * copy_fn, MPI_Win_delete_attr_function *delete_fn,
           int *keyval, void *extra_state));
CREEK_MPI(MPI_Win_free_keyval, (int *keyval));
CREEK_MPI(MPI_Win_set_attr, (MPI_Win win, int keyval, void *value));
CREEK_MPI(MPI_Win_get_attr, (MPI_Win win, int keyval, void *value, int *flag));
CREEK_MPI(MPI_Win_delete_attr, (MPI_Win win, int keyval));
CREEK_MPI(MPI_Win_create_errhandler,
          (MPI_Win_errhandler_function * function, MPI_Errhandler *errhandler));
CREEK_MPI(MPI_Win_set_errhandler, (MPI_Win win, MPI_Errhandler errhandler));
CREEK_MPI(MPI_Win_get_errhandler, (MPI_Win win, MPI_Errhandler *errhandler));
CREEK_MPI(MPI_Win_call_errhandler, (MPI_Win win, int errorcode));

/* Communication */
CREEK_MPI(MPI_Put,
          (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
           MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win));
CREEK_MPI(MPI_Get,
          (void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
           MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win));
CREEK_MPI(MPI_Accumulate, (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype,
                           int target_rank, MPI_Aint target_disp, int target_count,
                           MPI_Datatype target_datatype, MPI_Op op, MPI_Win win));
CREEK_MPI(MPI_Get_accumulate,
          (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype,
           void *result_addr, int result_count, MPI_Datatype result_datatype, int target_rank,
           MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Op op,
           MPI_Win win));
CREEK_MPI(MPI_Fetch_and_op, (const void *origin_addr, void *result_addr, MPI_Datatype datatype,
                             int target_rank, MPI_Aint target_disp, MPI_Op op, MPI_Win win));
CREEK_MPI(MPI_Compare_and_swap,
          (const void *origin_addr, const void *compare_addr, void *result_addr,
           MPI_Datatype datatype, int target_rank, MPI_Aint target_disp, MPI_Win win));
CREEK_MPI(MPI_Rput, (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype,
                     int target_rank, MPI_Aint target_disp, int target_count,
                     MPI_Datatype target_datatype, MPI_Win win, MPI_Request *request));
CREEK_MPI(MPI_Rget, (void *origin_addr, int origin_count, MPI_Datatype origin_datatype,
                     int target_rank, MPI_Aint target_disp, int target_count,
                     MPI_Datatype target_datatype, MPI_Win win, MPI_Request *request));
CREEK_MPI(MPI_Raccumulate,
          (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
           MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Op op,
           MPI_Win win, MPI_Request *request));
CREEK_MPI(MPI_Rget_accumulate,
          (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype,
           void *result_addr, int result_count, MPI_Datatype result_datatype, int target_rank,
           MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Op op,
           MPI_Win win, MPI_Request *request));

/* Active-target synchronisation */
CREEK_MPI(MPI_Win_fence, (int assertions, MPI_Win win));
CREEK_MPI(MPI_Win_post, (MPI_Group group, int assertions, MPI_Win win));
CREEK_MPI(MPI_Win_start, (MPI_Group group, int assertions, MPI_Win win));
CREEK_MPI(MPI_Win_complete, (MPI_Win win));
CREEK_MPI(MPI_Win_wait, (MPI_Win win));
CREEK_MPI(MPI_Win_test, (MPI_Win win, int *flag));

/* Passive-target synchronisation */
CREEK_MPI(MPI_Win_lock, (int lock_type, int rank, int assertions, MPI_Win win));
CREEK_MPI(MPI_Win_unlock, (int rank, MPI_Win win));
CREEK_MPI(MPI_Win_lock_all, (int assertions, MPI_Win win));
CREEK_MPI(MPI_Win_unlock_all, (MPI_Win win));
CREEK_MPI(MPI_Win_flush, (int rank, MPI_Win win));
CREEK_MPI(MPI_Win_flush_all, (MPI_Win win));
CREEK_MPI(MPI_Win_flush_local, (int rank, MPI_Win win));
CREEK_MPI(MPI_Win_flush_local_all, (MPI_Win win));
CREEK_MPI(MPI_Win_sync, (MPI_Win win));

#endif
