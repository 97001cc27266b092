/* The calls that set and query a file's view. */
#include "rcce/mpi/datatype/constructor.h"
#include "rcce/mpi/info.h"
#include "rcce/mpi/io/pointers.h"

#include <string.h>

/* Stores in `extent` the extent of `type` in a file. The layout of a type with holes is known only
 * if its elements keep their size there. */
static int get_stored_extent(const struct datarep *datarep, struct datatype *type, MPI_Aint *extent)
{
    size_t size;
    REQUIRE(type->committed || is_native(datarep), MPI_ERR_TYPE, "the datatype is not committed");
    TRY(creek_mpi_get_stored_size(datarep, type, &size));
    REQUIRE(size == type->size || is_contiguous_type(type, 2), MPI_ERR_UNSUPPORTED_OPERATION,
            "the datatype has holes, and elements whose size differs in %s", datarep->name);
    *extent = size == type->size ? type->extent : (MPI_Aint)size;
    return MPI_SUCCESS;
}

static int check_filetype(const struct view *view)
{
    struct datatype *filetype = view->filetype;
    MPI_Aint extent;
    TRY(get_stored_extent(view->datarep, filetype, &extent));
    REQUIRE(filetype->size % view->etype->size == 0, MPI_ERR_TYPE,
            "filetype's size, %zu, is not a multiple of etype's, %zu", filetype->size,
            view->etype->size);
    REQUIRE(filetype->size == 0 || extent > 0, MPI_ERR_TYPE, "filetype's extent is %ld", extent);
    struct iterator iterator = {make_buffer(NULL, 1, filetype), 0};
    MPI_Aint minimum = 0;
    for (struct segment segment; creek_mpi_get_next_segment(&iterator, SIZE_MAX, &segment);
         minimum = segment.offset)
        REQUIRE(
            segment.offset >= minimum, MPI_ERR_TYPE,
            "filetype has displacement %ld after %ld; they must be non-negative and non-decreasing",
            segment.offset, minimum);
    return MPI_SUCCESS;
}

/* Checks the arguments of MPI_File_set_view and stores them in `view`, without references. */
static int describe_view(struct view *view, MPI_Datatype etype_handle, MPI_Datatype filetype_handle,
                         const char *datarep)
{
    FIND_TYPE(etype, etype_handle);
    FIND_TYPE(filetype, filetype_handle);
    REQUIRE(etype->committed && filetype->committed, MPI_ERR_TYPE, "%s is not committed",
            etype->committed ? "filetype" : "etype");
    REQUIRE(etype->size != 0, MPI_ERR_TYPE, "etype is empty");
    REQUIRE_POINTER(datarep);
    *view = (struct view){
        .etype = etype, .filetype = filetype, .datarep = creek_mpi_find_datarep(datarep)};
    REQUIRE(view->datarep != NULL, MPI_ERR_UNSUPPORTED_DATAREP, "unknown datarep %s", datarep);
    TRY(creek_mpi_get_stored_size(view->datarep, etype, &view->etype_bytes));
    return check_filetype(view);
}

MPI_CALL(MPI_File_set_view, MPI_File fh, MPI_Offset disp, MPI_Datatype etype, MPI_Datatype filetype,
         const char *datarep, MPI_Info info)
{
    ENTER_FILE(file, fh);
    REQUIRE_NO_SPLIT_ACCESS(file);
    TRY(creek_mpi_check_hints(info));
    bool is_sequential = file->amode & MPI_MODE_SEQUENTIAL;
    REQUIRE(is_sequential == (disp == MPI_DISPLACEMENT_CURRENT), MPI_ERR_ARG,
            "disp must be MPI_DISPLACEMENT_CURRENT with MPI_MODE_SEQUENTIAL, and only then");
    REQUIRE(disp >= 0 || is_sequential, MPI_ERR_ARG, "disp is negative: %lld", disp);
    struct view view;
    TRY(describe_view(&view, etype, filetype, datarep));
    TRY(creek_mpi_check_same(file->comm, "the size of etype", view.etype_bytes));

    MPI_Offset shared_position = creek_mpi_update_shared_pointer(file, 0, false);
    view.displacement =
        is_sequential ? creek_mpi_get_byte_offset(&file->view, shared_position) : disp;
    view.etype->references++;
    view.filetype->references++;
    creek_mpi_release_view(&file->view);
    file->view = view;
    file->position = 0;
    return MPI_SUCCESS;
}

MPI_CALL(MPI_File_get_view, MPI_File fh, MPI_Offset *disp, MPI_Datatype *etype,
         MPI_Datatype *filetype, char *datarep)
{
    ENTER_FILE(file, fh);
    REQUIRE_POINTER(disp);
    REQUIRE_POINTER(etype);
    REQUIRE_POINTER(filetype);
    REQUIRE_POINTER(datarep);
    *disp = file->view.displacement;
    *etype = creek_mpi_acquire_type_handle(file->view.etype);
    *filetype = creek_mpi_acquire_type_handle(file->view.filetype);
    strlcpy(datarep, file->view.datarep->name, MPI_MAX_DATAREP_STRING);
    return MPI_SUCCESS;
}

MPI_CALL(MPI_File_get_type_extent, MPI_File fh, MPI_Datatype datatype, MPI_Aint *extent)
{
    ENTER_FILE(file, fh);
    FIND_TYPE(type, datatype);
    REQUIRE_POINTER(extent);
    return get_stored_extent(file->view.datarep, type, extent);
}

MPI_CALL(MPI_File_get_byte_offset, MPI_File fh, MPI_Offset offset, MPI_Offset *disp)
{
    ENTER_FILE(file, fh);
    TRY(creek_mpi_check_view_range(&file->view, offset, 0));
    RETURN_VALUE(disp, creek_mpi_get_byte_offset(&file->view, offset));
}
