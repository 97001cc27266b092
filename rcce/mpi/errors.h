/* Error handlers and codes. A window or file keeps its handler in its private communicator, which
 * its calls store in creek_mpi.error_comm. */
#ifndef RCCE_MPI_ERRORS_H
#define RCCE_MPI_ERRORS_H

#include "rcce/mpi/call.h"

struct errhandler {
    MPI_Errhandler handle;
    int references; /* the program's and communicators' */
    enum object_kind kind;
    MPI_Comm_errhandler_function *function; /* NULL in the predefined handlers */
};

extern struct errhandler creek_mpi_errors_return;

/* Of a communicator for which none was ever set. As in MPICH, its errors go to MPI_COMM_WORLD. */
extern struct errhandler creek_mpi_unset_errhandler;

void creek_mpi_init_errhandlers(void);
void creek_mpi_release_errhandler(struct errhandler *errhandler);

/* The bodies of MPI_{Comm,Win,File}_{create,set,get,call}_errhandler. The last invokes the handler
 * of creek_mpi.error_comm. */
int creek_mpi_create_errhandler(enum object_kind kind, MPI_Comm_errhandler_function *function,
                                MPI_Errhandler *errhandler);
int creek_mpi_set_errhandler(struct comm *comm, enum object_kind kind, MPI_Errhandler errhandler);
int creek_mpi_get_errhandler(const struct comm *comm, MPI_Errhandler *errhandler);
int creek_mpi_call_errhandler(int errorcode);

/* The value of the attribute MPI_LASTUSEDCODE. */
extern int creek_mpi_last_used_code;

/* Returns NULL if `code` is not an error code. */
const char *creek_mpi_get_error_string(int code);

#endif
