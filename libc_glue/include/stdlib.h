/* POSIX has <stdlib.h> define the macros that decode the result of system(). newlib has them only
 * in <sys/wait.h>, which would also declare wait(). */
#include_next <stdlib.h>

#if !defined(WEXITSTATUS) && (__POSIX_VISIBLE >= 200809 || __XSI_VISIBLE)
#define WNOHANG        1
#define WUNTRACED      2
#define WIFEXITED(w)   (((w) & 0xff) == 0)
#define WIFSIGNALED(w) (((w) & 0x7f) > 0 && (((w) & 0x7f) < 0x7f))
#define WIFSTOPPED(w)  (((w) & 0xff) == 0x7f)
#define WEXITSTATUS(w) (((w) >> 8) & 0xff)
#define WTERMSIG(w)    ((w) & 0x7f)
#define WSTOPSIG       WEXITSTATUS
#endif
