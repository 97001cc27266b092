/* The chip's addresses under the names of Intel's SCC_API.h. They hold on every machine. */
#ifndef SCC_API_H
#define SCC_API_H

#include "RCCE.h"

#ifdef __cplusplus
extern "C" {
#endif

#define NUM_ROWS  4
#define NUM_COLS  6
#define NUM_CORES 2

/* A TID is a tile's route; a PID is a core's number. */
#define TID(x, y)       (((y) << 4) + (x))
#define X_TID(tid)      ((tid) & 0x0f)
#define Y_TID(tid)      ((tid) >> 4)
#define PID(x, y, core) (((y) * NUM_COLS + (x)) * NUM_CORES + (core))
#define X_PID(pid)      ((pid) / NUM_CORES % NUM_COLS)
#define Y_PID(pid)      ((pid) / NUM_CORES / NUM_COLS)
#define Z_PID(pid)      ((pid) % NUM_CORES)

#ifdef SHMADD
#define SHMADDRBITS 29
#else
#define SHMADDRBITS 26
#endif
#define SHMSIZE   (1 << SHMADDRBITS)
#define SHM_X0_Y0 0x80000000
#define SHM_X5_Y0 0x81000000
#define SHM_X0_Y2 0x82000000
#define SHM_X5_Y2 0x83000000
#define SHM_ADDR  SHM_X0_Y0

#define MPBADDRBITS       13
#define MPBSIZE           (1 << MPBADDRBITS)
#define MPB_OWN           0xd8000000
#define MPB_ADDR(x, y, z) (0xc0000000 + ((y) * NUM_COLS + (x)) * 0x1000000 + (z) * MPBSIZE)
#define MPB_X0_Y0         MPB_ADDR(0, 0, 0)
#define MPB_X1_Y0         MPB_ADDR(1, 0, 0)
#define MPB_X2_Y0         MPB_ADDR(2, 0, 0)
#define MPB_X3_Y0         MPB_ADDR(3, 0, 0)
#define MPB_X4_Y0         MPB_ADDR(4, 0, 0)
#define MPB_X5_Y0         MPB_ADDR(5, 0, 0)
#define MPB_X0_Y1         MPB_ADDR(0, 1, 0)
#define MPB_X1_Y1         MPB_ADDR(1, 1, 0)
#define MPB_X2_Y1         MPB_ADDR(2, 1, 0)
#define MPB_X3_Y1         MPB_ADDR(3, 1, 0)
#define MPB_X4_Y1         MPB_ADDR(4, 1, 0)
#define MPB_X5_Y1         MPB_ADDR(5, 1, 0)
#define MPB_X0_Y2         MPB_ADDR(0, 2, 0)
#define MPB_X1_Y2         MPB_ADDR(1, 2, 0)
#define MPB_X2_Y2         MPB_ADDR(2, 2, 0)
#define MPB_X3_Y2         MPB_ADDR(3, 2, 0)
#define MPB_X4_Y2         MPB_ADDR(4, 2, 0)
#define MPB_X5_Y2         MPB_ADDR(5, 2, 0)
#define MPB_X0_Y3         MPB_ADDR(0, 3, 0)
#define MPB_X1_Y3         MPB_ADDR(1, 3, 0)
#define MPB_X2_Y3         MPB_ADDR(2, 3, 0)
#define MPB_X3_Y3         MPB_ADDR(3, 3, 0)
#define MPB_X4_Y3         MPB_ADDR(4, 3, 0)
#define MPB_X5_Y3         MPB_ADDR(5, 3, 0)

#define CRB_OWN        0xf8000000
#define CRB_ADDR(x, y) (0xe0000000 + ((y) * NUM_COLS + (x)) * 0x1000000)
#define CRB_X0_Y0      CRB_ADDR(0, 0)
#define CRB_X1_Y0      CRB_ADDR(1, 0)
#define CRB_X2_Y0      CRB_ADDR(2, 0)
#define CRB_X3_Y0      CRB_ADDR(3, 0)
#define CRB_X4_Y0      CRB_ADDR(4, 0)
#define CRB_X5_Y0      CRB_ADDR(5, 0)
#define CRB_X0_Y1      CRB_ADDR(0, 1)
#define CRB_X1_Y1      CRB_ADDR(1, 1)
#define CRB_X2_Y1      CRB_ADDR(2, 1)
#define CRB_X3_Y1      CRB_ADDR(3, 1)
#define CRB_X4_Y1      CRB_ADDR(4, 1)
#define CRB_X5_Y1      CRB_ADDR(5, 1)
#define CRB_X0_Y2      CRB_ADDR(0, 2)
#define CRB_X1_Y2      CRB_ADDR(1, 2)
#define CRB_X2_Y2      CRB_ADDR(2, 2)
#define CRB_X3_Y2      CRB_ADDR(3, 2)
#define CRB_X4_Y2      CRB_ADDR(4, 2)
#define CRB_X5_Y2      CRB_ADDR(5, 2)
#define CRB_X0_Y3      CRB_ADDR(0, 3)
#define CRB_X1_Y3      CRB_ADDR(1, 3)
#define CRB_X2_Y3      CRB_ADDR(2, 3)
#define CRB_X3_Y3      CRB_ADDR(3, 3)
#define CRB_X4_Y3      CRB_ADDR(4, 3)
#define CRB_X5_Y3      CRB_ADDR(5, 3)

#define RPC_BASE 0xfb000000

/* Offsets in a tile's registers. */
#define GLCFG0   0x010
#define GLCFG1   0x018
#define L2CFG0   0x020
#define L2CFG1   0x028
#define SENSOR   0x040
#define GCBCFG   0x080
#define MYTILEID 0x100
#define LOCK0    0x200
#define LOCK1    0x400
#define LUT0     0x800
#define LUT1     0x1000

#define LOCK_BIT               0
#define GLCFG_XNMI_BIT         0
#define GLCFG_XINTR_BIT        1
#define GLCFG_XINIT_BIT        2
#define GLCFG_XFLSHNN_BIT      3
#define L2CFG_WAYDISABLE_BIT   4
#define SENSOR_EN_BIT          13
#define GCBCFG_CORE0_RESET_BIT 0
#define GCBCFG_CORE1_RESET_BIT 1
#define GCBCFG_L2_0_RESET_BIT  2
#define GCBCFG_L2_1_RESET_BIT  3

void InitAPI(int verbose);

int ReadConfigReg(unsigned int address);
void SetConfigReg(unsigned int address, int value);
void SetConfigBit(unsigned int address, int bit, int value);
int *MallocConfigReg(unsigned int address);
void FreeConfigReg(int *pointer);

void MPBalloc(t_vcharp *mpb, int x, int y, int core, int is_own);
void MPBunalloc(t_vcharp *mpb);
void SHMalloc(t_vcharp *shared);
void SHMunalloc(t_vcharp *shared);
int DCMflush(void);

#ifdef __cplusplus
}
#endif

#endif
