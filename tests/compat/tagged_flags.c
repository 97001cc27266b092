/* iRCCE's flags of a whole line, round a ring. rwth_tagged_flags.c changes the names. */
#include "tests/pattern.h"

#include <iRCCE_lib.h>

static int my_ue, left, right;
static RCCE_FLAG flag;

static void pass_tag(int bytes)
{
    size_t kept = bytes < 28 ? (size_t)bytes : 28;
    int status = 1000 + bytes;
    char *tag = allocate_guarded(kept, 1);
    fill_pattern(tag, kept, (uint32_t)(my_ue + bytes));
    CHECK_EQUAL(iRCCE_flag_write_tagged(&flag, status, right, tag, bytes), RCCE_SUCCESS);
    int matches = 0;
    if (bytes % 2 == 0)
        CHECK_EQUAL(iRCCE_wait_tagged(flag, status, tag, bytes), RCCE_SUCCESS);
    while (bytes % 2 != 0 && !matches)
        CHECK_EQUAL(iRCCE_test_tagged(flag, status, &matches, tag, bytes), RCCE_SUCCESS);
    check_pattern(tag, kept, (uint32_t)(left + bytes));

    RCCE_FLAG_STATUS found = 0;
    CHECK_EQUAL(iRCCE_flag_read_tagged(flag, &found, right, tag, bytes), RCCE_SUCCESS);
    CHECK_EQUAL(found, status);
    check_pattern(tag, kept, (uint32_t)(my_ue + bytes));
    free_guarded(tag, kept, 1);
    RCCE_barrier(&RCCE_COMM_WORLD);
}

static void test_untagged_calls(RCCE_FLAG *plain)
{
    RCCE_FLAG_STATUS found = -1;
    int matches = 1;
    CHECK(iRCCE_test_flag(*plain, RCCE_FLAG_SET, &matches) == RCCE_SUCCESS && !matches);
    RCCE_barrier(&RCCE_COMM_WORLD);
    CHECK_EQUAL(iRCCE_flag_write(plain, RCCE_FLAG_SET, right), RCCE_SUCCESS);
    CHECK_EQUAL(iRCCE_wait_until(*plain, RCCE_FLAG_SET), RCCE_SUCCESS);
    CHECK(iRCCE_flag_read(*plain, &found, right) == RCCE_SUCCESS && found == RCCE_FLAG_SET);
}

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    my_ue = RCCE_ue();
    left = (my_ue + RCCE_NP - 1) % RCCE_NP;
    right = (my_ue + 1) % RCCE_NP;
    CHECK_EQUAL(iRCCE_get_max_tagged_len(), iRCCE_MAX_TAGGED_LEN);
    CHECK_EQUAL(iRCCE_flag_alloc_tagged(&flag), RCCE_SUCCESS);
    for (int bytes = 0; bytes <= 30; bytes++)
        pass_tag(bytes);

    /* Its low byte is that of RCCE_FLAG_SET. */
    iRCCE_flag_write(&flag, 0x101, my_ue);
    CHECK(!RCCE_probe(flag));
    CHECK_EQUAL(RCCE_flag_free(&flag), RCCE_SUCCESS);
    CHECK_EQUAL(iRCCE_flag_alloc(&flag), RCCE_SUCCESS);
    test_untagged_calls(&flag);
    CHECK_EQUAL(RCCE_flag_alloc(&flag), RCCE_SUCCESS);
    test_untagged_calls(&flag);
    return RCCE_finalize();
}
