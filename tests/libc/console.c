/* Standard input, and more output than the channel holds at once. */
#include "arch/machine.h"
#include "tests/libc/errors.h"

#include <string.h>

int main(void)
{
    char line[32];
    if (creek_my_ue == 0) {
        CHECK(fgets(line, sizeof line, stdin) && strcmp(line, "first line\n") == 0);
        char *second = NULL;
        size_t capacity = 0;
        CHECK(getline(&second, &capacity, stdin) == 7 && strcmp(second, "second\n") == 0);
        free(second);
    }
    CHECK(getchar() == EOF && feof(stdin));

    static char long_line[30001];
    memset(long_line, 'a' + creek_my_ue, sizeof long_line - 1);
    printf("<%s>\n", long_line);
    printf("%lld %zu %.3Lf %a %g\n", 1LL << 40, sizeof line, 1.25L, 0.5, 1e-300);
    errno = ENOENT;
    perror("note");
    CHECK_EQUAL(setvbuf(stdout, NULL, _IOFBF, 4096), 0);
    printf("left in the buffer\n");
    return 0;
}
