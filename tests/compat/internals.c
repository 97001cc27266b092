/* The internals of Intel's RCCE that programs use. */
#include "tests/check.h"

#include <RCCE_debug.h>
#include <RCCE_memcpy.c> /* NOLINT(bugprone-suspicious-include) */
#include <SCC_API.h>
#include <iRCCE.h>
#include <rcce.h>

#define FREE_SLOT 0xB8

static int x, y, z;

static void test_registers(void)
{
    int id = ReadConfigReg(CRB_OWN + MYTILEID);
    CHECK(id == (y << 7 | x << 3 | z) && readTILEID() == (unsigned)id);
    CHECK(PID(x, y, z) == MYCOREID() && getCOREID() == (unsigned)z);
    CHECK(X_TID(TID(x, y)) == x && Y_TID(TID(x, y)) == y);
    CHECK(CRB_X5_Y3 == 0xf7000000 && MPB_X1_Y2 == 0xcd000000);

    unsigned lock = CRB_ADDR((unsigned)x, (unsigned)y) + (z == 0 ? LOCK0 : LOCK1);
    volatile int *mapped = MallocConfigReg(lock);
    CHECK((*mapped & 1) == 1 && RCCE_try_lock(RCCE_IAM) == RCCE_PENDING);
    SetConfigReg(lock, 0);
    CHECK_EQUAL(RCCE_try_lock(RCCE_IAM), RCCE_SUCCESS);
    FreeConfigReg((int *)mapped);
    CHECK(MallocConfigReg(0xFC000000) == NULL);

    writeLUT(FREE_SLOT, readLUT(0x81));
    CHECK_EQUAL(readLUT(FREE_SLOT), readLUT(0x81));
    for (int bit = 0; bit < 2 && z == 0; bit++) {
        SetConfigBit(CRB_OWN + SENSOR, 3 + bit, 1);
        SetConfigBit(CRB_OWN + SENSOR, 3, bit == 0);
        CHECK_EQUAL(ReadConfigReg(CRB_OWN + SENSOR), 8 << bit);
    }
}

static void test_memory(void)
{
    t_vcharp mpb;
    MPBalloc(&mpb, x, y, z, 1);
    CHECK(mpb == RC_COMM_BUFFER_START(RCCE_IAM));
    t_vcharp line = RCCE_malloc(RCCE_LINE_SIZE);
    char text[6];
    memcpy_put((char *)line + 3, "hello", sizeof text);
    RC_cache_invalidate();
    memcpy_get(text, (char *)MPB_ADDR((unsigned)x, (unsigned)y, (unsigned)z) + (line - mpb) + 3,
               sizeof text);
    CHECK(strcmp(text, "hello") == 0);
    CHECK(strcmp(iRCCE_memcpy(text, "other", sizeof text), "other") == 0);
    MPBunalloc(&mpb);
    CHECK(mpb == NULL);
    MPBalloc(&mpb, NUM_COLS, 0, 0, 0);
    CHECK(mpb == NULL);
    t_vcharp shared;
    SHMalloc(&shared);
    CHECK(shared == RCCE_shmalloc(1) && (uintptr_t)shared == SHM_ADDR);
}

int main(int argc, char **argv)
{
    InitAPI(0);
    RCCE_init(&argc, &argv);
    x = X_PID(RC_COREID[RCCE_IAM]);
    y = Y_PID(RC_COREID[RCCE_IAM]);
    z = Z_PID(RC_COREID[RCCE_IAM]);
    test_registers();
    test_memory();

    int ids[] = {7, INT32_MIN, 3};
    RCCE_qsort((char *)ids, COUNT_OF(ids), sizeof *ids, id_compare);
    CHECK(ids[0] == INT32_MIN && ids[1] == 3 && ids[2] == 7);
    RCCE_comm all;
    RCCE_comm_split(RCCE_global_color, NULL, &all);
    CHECK(all.size == RCCE_NP && PAD32byte(33) == 64 && RCCE_debug_comm == 0);

    CHECK(RCCE_num_dev() == 1 && RCCE_dev() == 0 && RCCE_dev_ue() == RCCE_IAM);
    CHECK(RCCE_num_ues_dev(0) == RCCE_NP && RCCE_ue_to_dev(RCCE_NP - 1) == 0);
    return RCCE_finalize();
}
