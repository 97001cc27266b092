/* Under the name mpiexec or mpirun, rccerun also takes MPICH's and Open MPI's common options. */
#ifndef TOOLS_RCCERUN_MPIEXEC_H
#define TOOLS_RCCERUN_MPIEXEC_H

bool mpiexec_is_invoked(const char *program_path);

/* Returns rccerun's equivalent of the null-terminated `arguments`. */
char **mpiexec_translate(char **arguments);

#endif
