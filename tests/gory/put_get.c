/* Allocation, and put and get at every length and alignment. */
#include "tests/pattern.h"

#include <RCCE_lib.h>

#ifdef GORY
#define SPACE 8128
#else
#define SPACE 2048
#endif
#define BACKGROUND 0x77

static int my_ue, left, right;

static void test_allocation(void)
{
    CHECK_EQUAL(RCCE_BUFF_SIZE, SPACE);
    CHECK(RCCE_malloc(0) == NULL && RCCE_malloc(33) == NULL && RCCE_malloc(SPACE + 32) == NULL);
    t_vcharp first = RCCE_malloc(64);
    t_vcharp second = RCCE_malloc(32);
    t_vcharp rest = RCCE_malloc(SPACE - 96);
    CHECK(first == RCCE_comm_buffer[my_ue] && second == first + 64 && rest == second + 32);

    size_t granted = 1;
    CHECK(RCCE_malloc_request(100, &granted) == NULL && granted == 0);
    RCCE_free(first);
    CHECK(RCCE_malloc_request(SIZE_MAX, &granted) == first && granted == 64);
    RCCE_free(first);
    RCCE_free(first);
    RCCE_free(NULL);
    RCCE_free(rest + 32);
    CHECK(RCCE_malloc_request(1, &granted) == first && granted == 32);
    RCCE_free(first);
    RCCE_free(rest);
    RCCE_free(second);
    CHECK(RCCE_malloc_request(2 * SPACE + 64, &granted) == first && granted == SPACE / 2 + 32);
    RCCE_free(first);
    CHECK(RCCE_palloc(32, right) == RCCE_comm_buffer[right] && RCCE_palloc(32, -1) == NULL);
    RCCE_free(first);
}

static void test_transfer(t_vcharp space, size_t offset, size_t bytes)
{
    static char image[SPACE];
    size_t extent = offset + bytes + 32 < SPACE ? offset + bytes + 32 : SPACE;
    char *data = allocate_guarded(bytes, bytes % 4);
    memset(image, BACKGROUND, extent);
    CHECK_EQUAL(RCCE_put(space, (t_vcharp)image, (int)extent, right), RCCE_SUCCESS);
    fill_pattern(data, bytes, (uint32_t)my_ue + bytes);
    CHECK_EQUAL(RCCE_put(space + offset, (t_vcharp)data, (int)bytes, right), RCCE_SUCCESS);
    RCCE_barrier(&RCCE_COMM_WORLD);

    CHECK_EQUAL(RCCE_get((t_vcharp)image, space, (int)extent, my_ue), RCCE_SUCCESS);
    check_pattern(image + offset, bytes, (uint32_t)left + bytes);
    for (size_t at = 0; at < extent; at++)
        CHECK(at - offset < bytes || image[at] == BACKGROUND);
    memset(data, 0, bytes);
    CHECK_EQUAL(RCCE_get((t_vcharp)data, space + offset, (int)bytes, right), RCCE_SUCCESS);
    check_pattern(data, bytes, (uint32_t)my_ue + bytes);
    free_guarded(data, bytes, bytes % 4);
    RCCE_barrier(&RCCE_COMM_WORLD);
}

static void test_copy_between_mpbs(t_vcharp space)
{
    char data[70];
    fill_pattern(data, sizeof data, (uint32_t)my_ue);
    RCCE_put(space, (t_vcharp)data, sizeof data, my_ue);
    RCCE_barrier(&RCCE_COMM_WORLD);
    CHECK_EQUAL(RCCE_put(space + 129, space, sizeof data, right), RCCE_SUCCESS);
    CHECK_EQUAL(RCCE_get(space + 258, space, sizeof data, right), RCCE_SUCCESS);
    unsigned char byte = (unsigned char)my_ue;
    CHECK_EQUAL(RCCE_put_char(space + 401, &byte, right), RCCE_SUCCESS);
    CHECK_EQUAL(RCCE_put_flag(space + 402, &byte, 32, right), RCCE_SUCCESS);
    RCCE_barrier(&RCCE_COMM_WORLD);
    RC_cache_invalidate();
    check_pattern((char *)space + 129, sizeof data, (uint32_t)left);
    check_pattern(RCCE_memcpy_get(data, (char *)space + 258, sizeof data), sizeof data,
                  (uint32_t)right);
    CHECK(RCCE_get_char(&byte, space + 401, my_ue) == RCCE_SUCCESS && byte == left);
    CHECK(RCCE_get_flag(&byte, space + 402, 32, right) == RCCE_SUCCESS && byte == my_ue);
}

static void test_invalid_arguments(t_vcharp space)
{
    unsigned char line[32] = {0};
    CHECK_EQUAL(RCCE_put(space, line, 32, RCCE_NP), RCCE_ERROR_ID);
    CHECK_EQUAL(RCCE_get(line, space, 32, -1), RCCE_ERROR_ID);
    CHECK_EQUAL(RCCE_put(space, line, -32, my_ue), RCCE_ERROR_MESSAGE_LENGTH);
    CHECK_EQUAL(RCCE_get(line, space, -32, my_ue), RCCE_ERROR_MESSAGE_LENGTH);
    CHECK_EQUAL(RCCE_put(space - 32, line, 32, my_ue), RCCE_ERROR_TARGET);
    CHECK_EQUAL(RCCE_put(space + SPACE - 31, line, 32, my_ue), RCCE_ERROR_TARGET);
    CHECK_EQUAL(RCCE_put(NULL, line, 32, my_ue), RCCE_ERROR_TARGET);
    CHECK_EQUAL(RCCE_put(space, NULL, 32, my_ue), RCCE_ERROR_SOURCE);
    CHECK_EQUAL(RCCE_get(line, line, 32, my_ue), RCCE_ERROR_SOURCE);
    CHECK_EQUAL(RCCE_get(NULL, space, 32, my_ue), RCCE_ERROR_TARGET);
    CHECK_EQUAL(RCCE_put(space, space + 32, 64, my_ue), RCCE_ERROR_DATA_OVERLAP);
    CHECK_EQUAL(RCCE_get(space + 32, space, 64, my_ue), RCCE_ERROR_DATA_OVERLAP);
}

int main(int argc, char **argv)
{
    CHECK(RCCE_malloc(32) == NULL);
    RCCE_init(&argc, &argv);
    my_ue = RCCE_ue();
    left = (my_ue + RCCE_NP - 1) % RCCE_NP;
    right = (my_ue + 1) % RCCE_NP;
    test_allocation();
    t_vcharp space = RCCE_malloc(SPACE);
    CHECK(space != NULL);
    test_transfer(space, 0, SPACE);
    uint32_t seed = 7;
    for (size_t bytes = 0; bytes <= 130; bytes += RCCE_NP > 4 ? 32 : 1)
        test_transfer(space, check_random(&seed) % 3 * (check_random(&seed) % 33), bytes);
    test_copy_between_mpbs(space);
    test_invalid_arguments(space);
    return RCCE_finalize();
}
