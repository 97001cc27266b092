/* Internals of Intel's RCCE that programs have come to rely on. */
#ifndef RCCE_LIB_H
#define RCCE_LIB_H

#include "RCCE.h"

#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RCCE_COMM_INITIALIZED     45328976
#define RCCE_COMM_NOT_INITIALIZED (-45328976)

#define PAD32byte(bytes)    (((bytes) + 31) / 32 * 32)
#define RCCE_FLAGS_PER_BYTE 1
#define RCCE_FLAGS_PER_LINE RCCE_LINE_SIZE

typedef volatile unsigned char t_vchar;
typedef volatile unsigned int t_vint;
typedef volatile unsigned int *t_vintp;

extern int RCCE_NP;
extern int RCCE_IAM;
extern int RC_MY_COREID;
extern int RC_COREID[RCCE_MAXNP];
extern double RC_REFCLOCKGHZ;

extern int RCCE_debug_synch;
extern int RCCE_debug_comm;
extern int RCCE_debug_debug;
extern int RCCE_debug_RPC;

/* Returns `code`, after printing it if it is an error and `debugging` is set. */
int RCCE_error_return(int debugging, int code);

/* Where the program's part of each UE's MPB begins, and its size. */
extern t_vcharp RCCE_comm_buffer[RCCE_MAXNP];
extern int RCCE_BUFF_SIZE;
/* Storing up to four bytes here pushes a partly written line out to its MPB. */
extern t_vcharp RCCE_fool_write_combine_buffer;
extern t_vcharp virtual_lockaddress[RCCE_MAXNP];

void RC_cache_invalidate(void);
int RCCE_probe(RCCE_FLAG flag);
t_vcharp RC_COMM_BUFFER_START(int ue);
t_vcharp RC_SHM_BUFFER_START(void);
void RCCE_shmalloc_init(t_vcharp start, size_t bytes);

int RCCE_qsort(char *elements, size_t count, size_t element_bytes,
               int (*compare)(const void *, const void *));
int id_compare(const void *one, const void *other);
int RCCE_global_color(int ue, void *context);

int MYCOREID(void);
unsigned int getCOREID(void); /* within the tile */
unsigned int readTILEID(void);
unsigned int readLUT(unsigned int slot);
void writeLUT(unsigned int slot, unsigned int entry);

#ifndef _rdtsc
static __inline__ long long _rdtsc(void)
{
    return (long long)__builtin_ia32_rdtsc();
}
#endif

#ifdef __cplusplus
}
#endif

#endif
