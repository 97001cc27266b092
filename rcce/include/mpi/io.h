/* Part of <mpi.h>: file access. */
#ifndef CREEKBED_MPI_IO_H
#define CREEKBED_MPI_IO_H

#define MPI_MODE_CREATE          0x001
#define MPI_MODE_RDONLY          0x002
#define MPI_MODE_WRONLY          0x004
#define MPI_MODE_RDWR            0x008
#define MPI_MODE_DELETE_ON_CLOSE 0x010
#define MPI_MODE_UNIQUE_OPEN     0x020
#define MPI_MODE_EXCL            0x040
#define MPI_MODE_APPEND          0x080
#define MPI_MODE_SEQUENTIAL      0x100

#define MPI_SEEK_SET 600
#define MPI_SEEK_CUR 602
#define MPI_SEEK_END 604

#define MPI_DISPLACEMENT_CURRENT (-54278278)

typedef int MPI_Datarep_conversion_function(void *userbuf, MPI_Datatype datatype, int count,
                                            void *filebuf, MPI_Offset position, void *extra_state);
typedef int MPI_Datarep_extent_function(MPI_Datatype datatype, MPI_Aint *file_extent,
                                        void *extra_state);
#define MPI_CONVERSION_FN_NULL ((MPI_Datarep_conversion_function *)0)

/* Files */
CREEK_MPI(MPI_File_open,
          (MPI_Comm comm, const char *filename, int amode, MPI_Info info, MPI_File *fh));
CREEK_MPI(MPI_File_close, (MPI_File * fh));
CREEK_MPI(MPI_File_delete, (const char *filename, MPI_Info info));
CREEK_MPI(MPI_File_set_size, (MPI_File fh, MPI_Offset size));
CREEK_MPI(MPI_File_preallocate, (MPI_File fh, MPI_Offset size));
CREEK_MPI(MPI_File_get_size, (MPI_File fh, MPI_Offset *size));
CREEK_MPI(MPI_File_get_group, (MPI_File fh, MPI_Group *group));
CREEK_MPI(MPI_File_get_amode, (MPI_File fh, int *amode));
CREEK_MPI(MPI_File_set_info, (MPI_File fh, MPI_Info info));
CREEK_MPI(MPI_File_get_info, (MPI_File fh, MPI_Info *info_used));
CREEK_MPI(MPI_File_set_atomicity, (MPI_File fh, int flag));
CREEK_MPI(MPI_File_get_atomicity, (MPI_File fh, int *flag));
CREEK_MPI(MPI_File_sync, (MPI_File fh));
CREEK_MPI(MPI_File_create_errhandler,
          (MPI_File_errhandler_function * function, MPI_Errhandler *errhandler));
CREEK_MPI(MPI_File_set_errhandler, (MPI_File fh, MPI_Errhandler errhandler));
CREEK_MPI(MPI_File_get_errhandler, (MPI_File fh, MPI_Errhandler *errhandler));
CREEK_MPI(MPI_File_call_errhandler, (MPI_File fh, int errorcode));

/* Views and file pointers */
CREEK_MPI(MPI_File_set_view, (MPI_File fh, MPI_Offset disp, MPI_Datatype etype,
                              MPI_Datatype filetype, const char *datarep, MPI_Info info));
CREEK_MPI(MPI_File_get_view, (MPI_File fh, MPI_Offset *disp, MPI_Datatype *etype,
                              MPI_Datatype *filetype, char *datarep));
CREEK_MPI(MPI_File_get_type_extent, (MPI_File fh, MPI_Datatype datatype, MPI_Aint *extent));
CREEK_MPI(MPI_File_get_byte_offset, (MPI_File fh, MPI_Offset offset, MPI_Offset *disp));
CREEK_MPI(MPI_File_seek, (MPI_File fh, MPI_Offset offset, int whence));
CREEK_MPI(MPI_File_seek_shared, (MPI_File fh, MPI_Offset offset, int whence));
CREEK_MPI(MPI_File_get_position, (MPI_File fh, MPI_Offset *offset));
CREEK_MPI(MPI_File_get_position_shared, (MPI_File fh, MPI_Offset *offset));
CREEK_MPI(MPI_Register_datarep,
          (const char *datarep, MPI_Datarep_conversion_function *read_conversion_fn,
           MPI_Datarep_conversion_function *write_conversion_fn,
           MPI_Datarep_extent_function *dtype_file_extent_fn, void *extra_state));

/* Reading */
CREEK_MPI(MPI_File_read_at, (MPI_File fh, MPI_Offset offset, void *buf, int count,
                             MPI_Datatype datatype, MPI_Status *status));
CREEK_MPI(MPI_File_iread_at, (MPI_File fh, MPI_Offset offset, void *buf, int count,
                              MPI_Datatype datatype, MPI_Request *request));
CREEK_MPI(MPI_File_read_at_all, (MPI_File fh, MPI_Offset offset, void *buf, int count,
                                 MPI_Datatype datatype, MPI_Status *status));
CREEK_MPI(MPI_File_iread_at_all, (MPI_File fh, MPI_Offset offset, void *buf, int count,
                                  MPI_Datatype datatype, MPI_Request *request));
CREEK_MPI(MPI_File_read_at_all_begin,
          (MPI_File fh, MPI_Offset offset, void *buf, int count, MPI_Datatype datatype));
CREEK_MPI(MPI_File_read_at_all_end, (MPI_File fh, void *buf, MPI_Status *status));
CREEK_MPI(MPI_File_read,
          (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Status *status));
CREEK_MPI(MPI_File_iread,
          (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Request *request));
CREEK_MPI(MPI_File_read_all,
          (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Status *status));
CREEK_MPI(MPI_File_iread_all,
          (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Request *request));
CREEK_MPI(MPI_File_read_all_begin, (MPI_File fh, void *buf, int count, MPI_Datatype datatype));
CREEK_MPI(MPI_File_read_all_end, (MPI_File fh, void *buf, MPI_Status *status));
CREEK_MPI(MPI_File_read_shared,
          (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Status *status));
CREEK_MPI(MPI_File_iread_shared,
          (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Request *request));
CREEK_MPI(MPI_File_read_ordered,
          (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Status *status));
CREEK_MPI(MPI_File_read_ordered_begin, (MPI_File fh, void *buf, int count, MPI_Datatype datatype));
CREEK_MPI(MPI_File_read_ordered_end, (MPI_File fh, void *buf, MPI_Status *status));

/* Writing */
CREEK_MPI(MPI_File_write_at, (MPI_File fh, MPI_Offset offset, const void *buf, int count,
                              MPI_Datatype datatype, MPI_Status *status));
CREEK_MPI(MPI_File_iwrite_at, (MPI_File fh, MPI_Offset offset, const void *buf, int count,
                               MPI_Datatype datatype, MPI_Request *request));
CREEK_MPI(MPI_File_write_at_all, (MPI_File fh, MPI_Offset offset, const void *buf, int count,
                                  MPI_Datatype datatype, MPI_Status *status));
CREEK_MPI(MPI_File_iwrite_at_all, (MPI_File fh, MPI_Offset offset, const void *buf, int count,
                                   MPI_Datatype datatype, MPI_Request *request));
CREEK_MPI(MPI_File_write_at_all_begin,
          (MPI_File fh, MPI_Offset offset, const void *buf, int count, MPI_Datatype datatype));
CREEK_MPI(MPI_File_write_at_all_end, (MPI_File fh, const void *buf, MPI_Status *status));
CREEK_MPI(MPI_File_write,
          (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Status *status));
CREEK_MPI(MPI_File_iwrite,
          (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Request *request));
CREEK_MPI(MPI_File_write_all,
          (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Status *status));
CREEK_MPI(MPI_File_iwrite_all,
          (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Request *request));
CREEK_MPI(MPI_File_write_all_begin,
          (MPI_File fh, const void *buf, int count, MPI_Datatype datatype));
CREEK_MPI(MPI_File_write_all_end, (MPI_File fh, const void *buf, MPI_Status *status));
CREEK_MPI(MPI_File_write_shared,
          (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Status *status));
CREEK_MPI(MPI_File_iwrite_shared,
          (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Request *request));
CREEK_MPI(MPI_File_write_ordered,
          (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Status *status));
CREEK_MPI(MPI_File_write_ordered_begin,
          (MPI_File fh, const void *buf, int count, MPI_Datatype datatype));
CREEK_MPI(MPI_File_write_ordered_end, (MPI_File fh, const void *buf, MPI_Status *status));

#endif
