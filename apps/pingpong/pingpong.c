/* Times round trips between the first and the last UE, at sizes from 1 byte up, and checks what
 * arrives. Times under QEMU say nothing about the chip.
 *
 * Usage: rccerun -nue N -machine model pingpong [LARGEST_BYTES] */
#include "../common/argument.h"

#include <creekbed/chip.h>

#define MAX_BYTES (16 << 20)
#define TRIPS     10

static unsigned char get_expected_byte(size_t index, size_t bytes)
{
    return (unsigned char)(index % 251 + bytes % 241);
}

static void run_round_trip(char *data, size_t bytes, int peer)
{
    if (RCCE_ue() == 0)
        RCCE_send(data, bytes, peer);
    RCCE_recv(data, bytes, peer);
    if (RCCE_ue() != 0)
        RCCE_send(data, bytes, peer);
}

/* The first trip warms the caches, and is not timed. */
static double time_round_trip(char *data, size_t bytes, int peer)
{
    for (size_t index = 0; index < bytes; index++)
        data[index] = RCCE_ue() == 0 ? (char)get_expected_byte(index, bytes) : 0;
    run_round_trip(data, bytes, peer);
    double start = RCCE_wtime();
    for (int count = 0; count < TRIPS; count++)
        run_round_trip(data, bytes, peer);
    double seconds = (RCCE_wtime() - start) / TRIPS;
    for (size_t index = 0; index < bytes; index++) {
        if ((unsigned char)data[index] != get_expected_byte(index, bytes)) {
            fprintf(stderr, "pingpong: byte %zu of %zu is wrong\n", index, bytes);
            exit(1);
        }
    }
    return seconds;
}

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    size_t largest = (size_t)read_argument(
        argc, argv, (struct argument){"pingpong", "LARGEST_BYTES", 1, MAX_BYTES, 65536});
    int last = RCCE_num_ues() - 1;
    if (last == 0) {
        fprintf(stderr, "pingpong: needs at least 2 UEs\n");
        return 2;
    }
    char *data = malloc(largest);
    if (data == NULL) {
        perror("pingpong");
        return 1;
    }
    if (RCCE_ue() == 0)
        printf("UE 0 and UE %d, %d hops apart, on %s\n%10s %16s %10s\n", last,
               creek_chip_hops(creek_chip_core(), creek_chip_core_of_ue(last)),
               creek_chip_machine(), "bytes", "round trip, us", "MB/s");
    for (size_t bytes = 1; bytes <= largest && RCCE_ue() % last == 0; bytes *= 4) {
        double seconds = time_round_trip(data, bytes, last - RCCE_ue());
        if (RCCE_ue() == 0)
            printf("%10zu %16.2f %10.1f\n", bytes, seconds * 1e6, 2e-6 * bytes / seconds);
    }
    free(data);
    return RCCE_finalize();
}
