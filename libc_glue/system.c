/* What a program may ask about the machine. A core is a computer of its own, as under SCC Linux. */
#include "arch/address_space.h"
#include "arch/machine.h"
#include "libc_glue/host/file.h"

#include <stdio.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

enum { L1_BYTES = 16 << 10, WAYS = 4 };

long sysconf(int name)
{
    switch (name) {
    case _SC_CLK_TCK:
        return CLOCKS_PER_SEC;
    case _SC_PAGESIZE:
        return CREEK_PAGE_BYTES;
    case _SC_PHYS_PAGES:
        return (long)(creek_boot.private_bytes / CREEK_PAGE_BYTES);
    case _SC_OPEN_MAX:
        return CREEK_DESCRIPTORS;
    case _SC_NPROCESSORS_CONF:
    case _SC_NPROCESSORS_ONLN:
        return 1;
    case _SC_LEVEL1_ICACHE_SIZE:
    case _SC_LEVEL1_DCACHE_SIZE:
        return L1_BYTES;
    case _SC_LEVEL2_CACHE_SIZE:
        return CREEK_L2_BYTES;
    case _SC_LEVEL1_ICACHE_ASSOC:
    case _SC_LEVEL1_DCACHE_ASSOC:
    case _SC_LEVEL2_CACHE_ASSOC:
        return WAYS;
    case _SC_LEVEL1_ICACHE_LINESIZE:
    case _SC_LEVEL1_DCACHE_LINESIZE:
    case _SC_LEVEL2_CACHE_LINESIZE:
        return CREEK_LINE_BYTES;
    default:
        return creek_fail(EINVAL);
    }
}

int getpagesize(void)
{
    return CREEK_PAGE_BYTES;
}

int gethostname(char *name, size_t capacity)
{
    int length = sniprintf(name, capacity, "rck%02d", creek_my_core);
    return (size_t)length < capacity ? 0 : creek_fail(ENAMETOOLONG);
}

int uname(struct utsname *names)
{
    *names = (struct utsname){"Creekbed", "", CREEKBED_VERSION, "SCC", "i586"};
    return gethostname(names->nodename, sizeof names->nodename);
}
