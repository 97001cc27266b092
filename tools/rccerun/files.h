/* Serves the cores' file requests. Every argument is untrusted. */
#ifndef TOOLS_RCCERUN_FILES_H
#define TOOLS_RCCERUN_FILES_H

#include "abi/host_channel.h"

#include <glib.h>

#define FILES_PER_CORE 64

struct file_request {
    struct creek_host_request header;
    alignas(struct creek_file_run) char operands[CREEK_RECORD_MAX_BYTES];
    size_t operand_bytes;
    GByteArray *data; /* of the DATA records since the last reply */
};

struct file_reply {
    int32_t result;
    size_t bytes;
    uint64_t data[CREEK_REPLY_MAX_BYTES / sizeof(uint64_t)];
};

/* A negative descriptor makes UE 0's input empty. */
void files_set_input(int descriptor);

/* Never blocks: returns false if the request must be tried again later. */
bool files_serve(int ue, const struct file_request *request, struct file_reply *reply);

void files_close_all(int ue);

#endif
