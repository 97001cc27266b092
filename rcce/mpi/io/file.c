/* Opening, closing and resizing files, and their properties. */
#include "rcce/mpi/io/file.h"

#include "libc_glue/host/positioned.h"
#include "rcce/mpi/errors.h"
#include "rcce/mpi/info.h"
#include "rcce/mpi/io/pointers.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ACCESS_MODES (MPI_MODE_RDONLY | MPI_MODE_WRONLY | MPI_MODE_RDWR)
#define ALL_MODES    (2 * MPI_MODE_SEQUENTIAL - 1)

static struct handles files;

struct file *creek_mpi_enter_file(const char *call, MPI_File fh)
{
    creek_mpi_enter_call(call);
    struct file *file = find_handle(&files, FIRST_FILE, fh);
    creek_mpi.error_comm = file != NULL ? file->comm : &creek_mpi_null_file_comm;
    if (file == NULL)
        creek_mpi_report_error(MPI_ERR_FILE,
                               fh == MPI_FILE_NULL ? "null file" : "closed or invalid file");
    return file;
}

/* Returns errno if `result`, which a C library call returned, is negative, and otherwise 0. */
static int get_errno(MPI_Offset result)
{
    return result < 0 ? errno : 0;
}

int creek_mpi_get_file_size(const struct file *file, MPI_Offset *size)
{
    *size = creek_get_file_size(file->descriptor);
    return creek_mpi_check_errno(file->path, get_errno(*size));
}

static int check_amode(int amode)
{
    int access = amode & ACCESS_MODES;
    REQUIRE((amode & ~ALL_MODES) == 0, MPI_ERR_AMODE, "amode 0x%x has unknown bits", amode);
    REQUIRE(access != 0 && (access & (access - 1)) == 0, MPI_ERR_AMODE,
            "amode needs exactly one of MPI_MODE_RDONLY, MPI_MODE_WRONLY and MPI_MODE_RDWR");
    REQUIRE(access != MPI_MODE_RDONLY || !(amode & (MPI_MODE_CREATE | MPI_MODE_EXCL)),
            MPI_ERR_AMODE, "amode combines MPI_MODE_RDONLY with MPI_MODE_CREATE or MPI_MODE_EXCL");
    REQUIRE(access != MPI_MODE_RDWR || !(amode & MPI_MODE_SEQUENTIAL), MPI_ERR_AMODE,
            "amode combines MPI_MODE_RDWR with MPI_MODE_SEQUENTIAL");
    return MPI_SUCCESS;
}

/* Opens file->path, and creates it if `may_create` and the amode say so. Returns an errno value. */
static int open_descriptor(struct file *file, bool may_create)
{
    int flags = file->amode & MPI_MODE_RDONLY   ? O_RDONLY
                : file->amode & MPI_MODE_WRONLY ? O_WRONLY
                                                : O_RDWR;
    if (may_create && (file->amode & MPI_MODE_CREATE))
        flags |= O_CREAT | (file->amode & MPI_MODE_EXCL ? O_EXCL : 0);
    file->descriptor = open(file->path, flags, DEFFILEMODE);
    return get_errno(file->descriptor);
}

/* Collective over `comm`. Rank 0 creates the file before the others open it. */
static int open_on_all_ranks(struct file *file, const struct comm *comm)
{
    bool is_root = comm->members.rank == 0;
    TRY(creek_mpi_check_all_errnos(comm, file->path, is_root ? open_descriptor(file, true) : 0));
    int error_number = is_root ? 0 : open_descriptor(file, false);
    if (error_number == 0 && (file->amode & MPI_MODE_APPEND)) {
        file->position = creek_get_file_size(file->descriptor);
        error_number = get_errno(file->position);
    }
    return creek_mpi_check_all_errnos(comm, file->path, error_number);
}

static void destroy_file(struct file *file, MPI_File fh)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    creek_mpi_remove_handle(&files, FIRST_FILE, fh);
    creek_mpi_release_view(&file->view);
    free(file->path);
    free(file);
}

MPI_CALL(MPI_File_open, MPI_Comm handle, const char *filename, int amode, MPI_Info info,
         MPI_File *fh)
{
    ENTER();
    creek_mpi.error_comm = &creek_mpi_null_file_comm;
    FIND_COMM(comm, handle);
    REQUIRE_INTRA(comm);
    REQUIRE_POINTER(filename);
    REQUIRE_POINTER(fh);
    *fh = MPI_FILE_NULL;
    TRY(creek_mpi_check_hints(info));
    TRY(creek_mpi_check_same(comm, "amode", amode));
    TRY(check_amode(amode));

    struct file *file = creek_mpi_allocate(sizeof *file);
    *file = (struct file){.descriptor = -1,
                          .amode = amode,
                          .path = creek_mpi_duplicate(filename, strlen(filename) + 1),
                          .view = creek_mpi_make_default_view()};
    MPI_File created = creek_mpi_add_handle(&files, FIRST_FILE, file);
    int error = open_on_all_ranks(file, comm);
    if (error == MPI_SUCCESS)
        error = creek_mpi_clone_comm(comm, &file->comm);
    if (error != MPI_SUCCESS) {
        destroy_file(file, created);
        return error;
    }
    file->comm->error_handle = created;
    creek_mpi_set_errhandler(file->comm, FILE_OBJECT, creek_mpi_null_file_comm.errhandler->handle);
    creek_mpi_create_shared_state(file);
    *fh = created;
    return MPI_SUCCESS;
}

MPI_CALL(MPI_File_close, MPI_File *fh)
{
    ENTER_FILE(file, fh != NULL ? *fh : MPI_FILE_NULL);
    REQUIRE_NO_SPLIT_ACCESS(file);
    creek_mpi_free_shared_state(file);
    int error_number = get_errno(close(file->descriptor));
    file->descriptor = -1;
    if ((file->amode & MPI_MODE_DELETE_ON_CLOSE) && file->comm->members.rank == 0 &&
        unlink(file->path) < 0)
        error_number = errno;
    int error = creek_mpi_check_all_errnos(file->comm, file->path, error_number);
    creek_mpi_free_comm(file->comm);
    destroy_file(file, *fh);
    *fh = MPI_FILE_NULL;
    return error;
}

MPI_CALL(MPI_File_delete, const char *filename, MPI_Info info)
{
    ENTER();
    creek_mpi.error_comm = &creek_mpi_null_file_comm;
    REQUIRE_POINTER(filename);
    TRY(creek_mpi_check_hints(info));
    return creek_mpi_check_errno(filename, get_errno(unlink(filename)));
}

/* Collective. Sets the size of `file`, but only increases it unless `may_shrink`. */
static int resize_file(const struct file *file, MPI_Offset size, bool may_shrink)
{
    TRY(creek_mpi_check_same(file->comm, "size", size));
    REQUIRE(size >= 0, MPI_ERR_ARG, "size is negative: %lld", size);
    REQUIRE_WRITABLE(file);
    REQUIRE_RANDOM_ACCESS(file);
    int error_number = 0;
    if (file->comm->members.rank == 0 &&
        (may_shrink || creek_get_file_size(file->descriptor) < size))
        error_number = get_errno(creek_set_file_size(file->descriptor, size));
    return creek_mpi_check_all_errnos(file->comm, file->path, error_number);
}

MPI_CALL(MPI_File_set_size, MPI_File fh, MPI_Offset size)
{
    ENTER_FILE(file, fh);
    return resize_file(file, size, true);
}

MPI_CALL(MPI_File_preallocate, MPI_File fh, MPI_Offset size)
{
    ENTER_FILE(file, fh);
    return resize_file(file, size, false);
}

MPI_CALL(MPI_File_get_size, MPI_File fh, MPI_Offset *size)
{
    ENTER_FILE(file, fh);
    REQUIRE_POINTER(size);
    return creek_mpi_get_file_size(file, size);
}

MPI_CALL(MPI_File_sync, MPI_File fh)
{
    ENTER_FILE(file, fh);
    REQUIRE_NO_SPLIT_ACCESS(file);
    creek_barrier(&file->comm->members);
    bool needs_sync = file->comm->members.rank == 0 && !(file->amode & MPI_MODE_RDONLY);
    return creek_mpi_check_all_errnos(file->comm, file->path,
                                      needs_sync ? get_errno(fsync(file->descriptor)) : 0);
}

MPI_CALL(MPI_File_set_atomicity, MPI_File fh, int flag)
{
    ENTER_FILE(file, fh);
    TRY(creek_mpi_check_same(file->comm, "flag", flag != 0));
    file->is_atomic = flag != 0;
    return MPI_SUCCESS;
}

MPI_CALL(MPI_File_get_atomicity, MPI_File fh, int *flag)
{
    ENTER_FILE(file, fh);
    RETURN_VALUE(flag, file->is_atomic);
}

MPI_CALL(MPI_File_get_amode, MPI_File fh, int *amode)
{
    ENTER_FILE(file, fh);
    RETURN_VALUE(amode, file->amode);
}

MPI_CALL(MPI_File_get_group, MPI_File fh, MPI_Group *group)
{
    ENTER_FILE(file, fh);
    return creek_mpi_return_group(&file->comm->local, group);
}

/* No hint has an effect. */
MPI_CALL(MPI_File_set_info, MPI_File fh, MPI_Info info)
{
    ENTER_FILE(file, fh);
    return creek_mpi_check_hints(info);
}

MPI_CALL(MPI_File_get_info, MPI_File fh, MPI_Info *info_used)
{
    ENTER_FILE(file, fh);
    REQUIRE_POINTER(info_used);
    *info_used = creek_mpi_create_info();
    creek_mpi_set_hint(*info_used, "filename", file->path);
    return MPI_SUCCESS;
}
