/* Ways of using the console. */
#include "tests/launcher/scenario.h"

#include <time.h>
#include <unistd.h>

static void write_text(int descriptor, const char *text)
{
    CHECK_EQUAL(write(descriptor, text, strlen(text)), strlen(text));
}

static void print_lines(void)
{
    for (int line = 0; line < number; line++)
        printf("%d %d the quick brown fox jumps over the lazy dog\n", ue, line);
}

static void print_forever(void)
{
    for (;;)
        print_lines();
}

/* Every core is in the middle of a line on both streams at once. */
static void write_pieces(void)
{
    RCCE_barrier(&RCCE_COMM_WORLD);
    for (int piece = 0; piece < number; piece++) {
        write_text(STDOUT_FILENO, ue % 2 != 0 ? "o" : "O");
        write_text(STDERR_FILENO, ue % 2 != 0 ? "e" : "E");
        usleep(1000);
    }
    write_text(STDOUT_FILENO, "\n");
    write_text(STDERR_FILENO, "\n");
}

static void print_long_line(void)
{
    for (int i = 0; i < number; i++)
        putchar('a' + ue);
    putchar('\n');
}

static void print_unfinished_line(void)
{
    printf("unfinished line of %d", ue);
}

static void print_every_byte(void)
{
    for (int byte = 0; byte <= UINT8_MAX; byte++)
        putchar(byte);
}

/* Highest UE first, which is against the order of the rings. */
static void count_down(void)
{
    for (int turn = RCCE_num_ues() - 1; turn >= 0; turn--) {
        if (turn == ue)
            printf("%d\n", ue);
        RCCE_barrier(&RCCE_COMM_WORLD);
    }
}

/* Each UE in turn writes a strip that ends in the middle of a line, `number` times. */
static void write_in_turn(void)
{
    for (int turn = 0; turn < number * RCCE_num_ues(); turn++) {
        if (turn % RCCE_num_ues() == ue) {
            printf("%c\n%c%c", 'A' + ue, '\0', 'a' + ue);
            CHECK_EQUAL(fflush(stdout), 0);
        }
        RCCE_barrier(&RCCE_COMM_WORLD);
    }
}

/* Each line stays in stdout's buffer during a wait that is long enough to be published. */
static void wait_within_line(void)
{
    printf("%d before, ", ue);
    if (ue == 0)
        usleep(100000);
    RCCE_barrier(&RCCE_COMM_WORLD);
    printf("%d after\n", ue);
}

static void copy_input(void)
{
    if (ue == 0)
        write_text(STDERR_FILENO, "input? ");
    for (int byte; (byte = getchar()) != EOF;)
        putchar(byte);
    RCCE_barrier(&RCCE_COMM_WORLD);
}

static void sleep_forever(void)
{
    RCCE_barrier(&RCCE_COMM_WORLD);
    printf("UE %d spins\n", ue);
    for (;;)
        sleep(1);
}

static void print_time(void)
{
    print_lines();
    RCCE_barrier(&RCCE_COMM_WORLD);
    printf("%lld %.9f\n", (long long)time(NULL), RCCE_wtime());
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {{"flood", print_lines},
                                                {"endless", print_forever},
                                                {"pieces", write_pieces},
                                                {"long_line", print_long_line},
                                                {"unfinished", print_unfinished_line},
                                                {"every_byte", print_every_byte},
                                                {"in_turn", write_in_turn},
                                                {"wait_within_line", wait_within_line},
                                                {"countdown", count_down},
                                                {"copy_input", copy_input},
                                                {"spin", sleep_forever},
                                                {"print_time", print_time}};
    return run_scenario(argc, argv, scenarios, COUNT_OF(scenarios));
}
