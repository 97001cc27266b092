#include "tools/sccmodel/uart.h"

#include "tools/sccmodel/chip.h"

#include <err.h>
#include <stdio.h>

static struct {
    char text[4096];
    size_t length;
} lines[CORES];

static void flush_line(unsigned core)
{
    size_t length = lines[core].length;
    lines[core].length = 0;
    if (fwrite(lines[core].text, 1, length, stdout) != length || fflush(stdout))
        err(1, "cannot write the UART's output");
}

void uart_put(unsigned core, char byte)
{
    lines[core].text[lines[core].length++] = byte;
    if (byte == '\n' || lines[core].length == sizeof lines[core].text)
        flush_line(core);
}

void uart_flush(void)
{
    for (unsigned core = 0; core < CORES; core++)
        flush_line(core);
}
