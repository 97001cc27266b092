/* Part of <mpi.h>: the environment, errors and info objects. */
#ifndef CREEKBED_MPI_ENVIRONMENT_H
#define CREEKBED_MPI_ENVIRONMENT_H

/* The environment */
CREEK_MPI(MPI_Init, (int *argc, char ***argv));
CREEK_MPI(MPI_Init_thread, (int *argc, char ***argv, int required, int *provided));
CREEK_MPI(MPI_Finalize, (void));
CREEK_MPI(MPI_Initialized, (int *flag));
CREEK_MPI(MPI_Finalized, (int *flag));
CREEK_MPI(MPI_Is_thread_main, (int *flag));
CREEK_MPI(MPI_Query_thread, (int *provided));
CREEK_MPI(MPI_Abort, (MPI_Comm comm, int errorcode));
CREEK_MPI(MPI_Get_version, (int *version, int *subversion));
CREEK_MPI(MPI_Get_library_version, (char *version, int *resultlen));
CREEK_MPI(MPI_Get_processor_name, (char *name, int *resultlen));
CREEK_MPI(MPI_Alloc_mem, (MPI_Aint size, MPI_Info info, void *baseptr));
CREEK_MPI(MPI_Free_mem, (void *base));
CREEK_MPI(MPI_Pcontrol, (int level, ...));
double MPI_Wtime(void), PMPI_Wtime(void);
double MPI_Wtick(void), PMPI_Wtick(void);

/* Errors */
CREEK_MPI(MPI_Comm_create_errhandler,
          (MPI_Comm_errhandler_function * function, MPI_Errhandler *errhandler));
CREEK_MPI(MPI_Comm_set_errhandler, (MPI_Comm comm, MPI_Errhandler errhandler));
CREEK_MPI(MPI_Comm_get_errhandler, (MPI_Comm comm, MPI_Errhandler *errhandler));
CREEK_MPI(MPI_Comm_call_errhandler, (MPI_Comm comm, int errorcode));
CREEK_MPI(MPI_Errhandler_free, (MPI_Errhandler * errhandler));
CREEK_MPI(MPI_Add_error_class, (int *errorclass));
CREEK_MPI(MPI_Add_error_code, (int errorclass, int *errorcode));
CREEK_MPI(MPI_Add_error_string, (int errorcode, const char *string));
CREEK_MPI(MPI_Error_class, (int errorcode, int *errorclass));
CREEK_MPI(MPI_Error_string, (int errorcode, char *string, int *resultlen));

/* Info */
CREEK_MPI(MPI_Info_create, (MPI_Info * info));
CREEK_MPI(MPI_Info_free, (MPI_Info * info));
CREEK_MPI(MPI_Info_dup, (MPI_Info info, MPI_Info *newinfo));
CREEK_MPI(MPI_Info_set, (MPI_Info info, const char *key, const char *value));
CREEK_MPI(MPI_Info_delete, (MPI_Info info, const char *key));
CREEK_MPI(MPI_Info_get, (MPI_Info info, const char *key, int valuelen, char *value, int *flag));
CREEK_MPI(MPI_Info_get_valuelen, (MPI_Info info, const char *key, int *valuelen, int *flag));
CREEK_MPI(MPI_Info_get_nkeys, (MPI_Info info, int *nkeys));
CREEK_MPI(MPI_Info_get_nthkey, (MPI_Info info, int n, char *key));

/* Process creation, ports and names */
CREEK_MPI(MPI_Comm_spawn, (const char *command, char *argv[], int maxprocs, MPI_Info info, int root,
                           MPI_Comm comm, MPI_Comm *intercomm, int errcodes[]));
CREEK_MPI(MPI_Comm_spawn_multiple,
          (int count, char *commands[], char **argvs[], const int maxprocs[],
           const MPI_Info infos[], int root, MPI_Comm comm, MPI_Comm *intercomm, int errcodes[]));
CREEK_MPI(MPI_Comm_get_parent, (MPI_Comm * parent));
CREEK_MPI(MPI_Comm_join, (int fd, MPI_Comm *intercomm));
CREEK_MPI(MPI_Comm_disconnect, (MPI_Comm * comm));
CREEK_MPI(MPI_Comm_accept,
          (const char *port_name, MPI_Info info, int root, MPI_Comm comm, MPI_Comm *newcomm));
CREEK_MPI(MPI_Comm_connect,
          (const char *port_name, MPI_Info info, int root, MPI_Comm comm, MPI_Comm *newcomm));
CREEK_MPI(MPI_Open_port, (MPI_Info info, char *port_name));
CREEK_MPI(MPI_Close_port, (const char *port_name));
CREEK_MPI(MPI_Publish_name, (const char *service_name, MPI_Info info, const char *port_name));
CREEK_MPI(MPI_Unpublish_name, (const char *service_name, MPI_Info info, const char *port_name));
CREEK_MPI(MPI_Lookup_name, (const char *service_name, MPI_Info info, char *port_name));

/* Conversions to and from Fortran */
CREEK_MPI(MPI_Comm_c2f, (MPI_Comm handle));
CREEK_MPI(MPI_Comm_f2c, (MPI_Fint handle));
CREEK_MPI(MPI_Group_c2f, (MPI_Group handle));
CREEK_MPI(MPI_Group_f2c, (MPI_Fint handle));
CREEK_MPI(MPI_Type_c2f, (MPI_Datatype handle));
CREEK_MPI(MPI_Type_f2c, (MPI_Fint handle));
CREEK_MPI(MPI_Op_c2f, (MPI_Op handle));
CREEK_MPI(MPI_Op_f2c, (MPI_Fint handle));
CREEK_MPI(MPI_Request_c2f, (MPI_Request handle));
CREEK_MPI(MPI_Request_f2c, (MPI_Fint handle));
CREEK_MPI(MPI_Errhandler_c2f, (MPI_Errhandler handle));
CREEK_MPI(MPI_Errhandler_f2c, (MPI_Fint handle));
CREEK_MPI(MPI_Info_c2f, (MPI_Info handle));
CREEK_MPI(MPI_Info_f2c, (MPI_Fint handle));
CREEK_MPI(MPI_Message_c2f, (MPI_Message handle));
CREEK_MPI(MPI_Message_f2c, (MPI_Fint handle));
CREEK_MPI(MPI_Win_c2f, (MPI_Win handle));
CREEK_MPI(MPI_Win_f2c, (MPI_Fint handle));
CREEK_MPI(MPI_File_c2f, (MPI_File handle));
CREEK_MPI(MPI_File_f2c, (MPI_Fint handle));
CREEK_MPI(MPI_Status_c2f, (const MPI_Status *from, MPI_Fint *to));
CREEK_MPI(MPI_Status_f2c, (const MPI_Fint *from, MPI_Status *to));
CREEK_MPI(MPI_Status_c2f08, (const MPI_Status *from, MPI_F08_status *to));
CREEK_MPI(MPI_Status_f082c, (const MPI_F08_status *from, MPI_Status *to));
CREEK_MPI(MPI_Status_f2f08, (const MPI_Fint *from, MPI_F08_status *to));
CREEK_MPI(MPI_Status_f082f, (const MPI_F08_status *from, MPI_Fint *to));

/* MPI 1's names that later versions replaced */
CREEK_MPI(MPI_Errhandler_create, (MPI_Handler_function * function, MPI_Errhandler *errhandler));
CREEK_MPI(MPI_Errhandler_set, (MPI_Comm comm, MPI_Errhandler errhandler));
CREEK_MPI(MPI_Errhandler_get, (MPI_Comm comm, MPI_Errhandler *errhandler));

#endif
