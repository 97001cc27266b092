/* Open files. Every rank has its own descriptor for the host's file, and nothing is cached on the
 * chip, so a completed write is visible to all ranks. */
#ifndef RCCE_MPI_IO_FILE_H
#define RCCE_MPI_IO_FILE_H

#include "rcce/mpi/comm/comm.h"
#include "rcce/mpi/io/view.h"

enum positioning { EXPLICIT_OFFSET, INDIVIDUAL_POINTER, SHARED_POINTER, RANK_ORDER };

/* A split collective access between its _begin and _end calls. */
struct split_access {
    bool is_active;
    enum file_direction direction;
    enum positioning positioning;
    size_t transferred_bytes;
};

struct file {
    struct comm *comm; /* private; holds the error handler */
    int descriptor;
    int amode;
    bool is_atomic;
    char *path;
    struct view view;
    MPI_Offset position; /* the individual file pointer, in etypes */
    struct shared_file_state *shared;
    struct split_access split;
};

/* Stands for MPI_FILE_NULL as the owner of the default error handler. */
extern struct comm creek_mpi_null_file_comm;

/* Enters `call`, and sends its errors to the handler of `fh`. Reports an invalid `fh` and returns
 * NULL. */
struct file *creek_mpi_enter_file(const char *call, MPI_File fh);

#define ENTER_FILE_CALL(object, call, handle)                                                      \
    struct file *const object = creek_mpi_enter_file(call, handle);                                \
    if ((object) == NULL)                                                                          \
    return MPI_ERR_FILE

#define ENTER_FILE(object, handle) ENTER_FILE_CALL(object, CALL_NAME, handle)

#define REQUIRE_RANDOM_ACCESS(file)                                                                \
    REQUIRE(!((file)->amode & MPI_MODE_SEQUENTIAL), MPI_ERR_UNSUPPORTED_OPERATION,                 \
            "%s is open with MPI_MODE_SEQUENTIAL", (file)->path)

#define REQUIRE_WRITABLE(file)                                                                     \
    REQUIRE(!((file)->amode & MPI_MODE_RDONLY), MPI_ERR_READ_ONLY,                                 \
            "%s is open with MPI_MODE_RDONLY", (file)->path)

#define REQUIRE_NO_SPLIT_ACCESS(file)                                                              \
    REQUIRE(!(file)->split.is_active, MPI_ERR_IO, "a split collective access to %s has not ended", \
            (file)->path)

/* Reports `error_number`, an errno value, for `path`. Returns MPI_SUCCESS if it is 0. */
int creek_mpi_check_errno(const char *path, int error_number);

/* Collective, and a barrier. Reports MPI_ERR_NOT_SAME on all ranks unless all passed one `value`
 * for the parameter `name`. */
int creek_mpi_check_same(const struct comm *comm, const char *name, MPI_Offset value);

/* Collective, and a barrier. Reports the lowest rank's non-zero `error_number` on all ranks. */
int creek_mpi_check_all_errnos(const struct comm *comm, const char *path, int error_number);

int creek_mpi_get_file_size(const struct file *file, MPI_Offset *size);

#endif
