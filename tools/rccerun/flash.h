/* The files and commands that load a launch on a board, in the formats of sccKit 1.4.2. */
#ifndef TOOLS_RCCERUN_FLASH_H
#define TOOLS_RCCERUN_FLASH_H

#include "tools/rccerun/launch.h"

/* Returns the .obj file: the bytes that every core of `program` gets. */
GString *flash_format_object(const struct program *program);

/* Returns the .mt file, which assigns the cores their objects. `object_paths` is by program. */
GString *flash_format_core_table(const struct launch *launch, char *const object_paths[]);

/* Passes each .obj file and the .mt file to `write_file`. No name needs quoting. */
void flash_write_files(const struct launch *launch,
                       void (*write_file)(const char *name, const GString *content));

/* Returns the commands, one to a line, that load those files from the working directory. The last
 * one starts the cores. No word needs quoting. */
char *flash_format_commands(const struct launch *launch);
char *flash_format_halt_command(const struct launch *launch);

/* -emit: writes the files to `directory`, and the commands as a script. */
void flash_emit(const struct launch *launch, const char *directory);

#endif
