/* Descriptors 0, 1 and 2, which are the launcher's. */
#include "arch/machine.h"
#include "libc_glue/host/channel.h"
#include "libc_glue/host/file.h"
#include "libc_glue/host/host.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

static const char **current_call;
static struct creek_output output;

/* Whether the last record's text ended without a newline, for each stream. */
static bool has_unfinished_line[STDERR_FILENO + 1];
static size_t published_bytes; /* of stdout's buffer, in the last UNFLUSHED record */

void creek_host_watch_calls(const char **variable)
{
    current_call = variable;
}

/* Starts a new sync epoch if a communication call has been entered since the last update. */
static void update_sync_epoch(void)
{
    static char call_copy[CREEK_CALL_NAME_BYTES];
    if (!current_call || !*current_call || *current_call == call_copy)
        return;
    strncpy(call_copy, *current_call, sizeof call_copy - 1);
    *current_call = call_copy;
    output.sync_epoch++;
}

int creek_read_host_file(struct creek_file *file, void *data, size_t bytes)
{
    struct creek_host_request request = {
        0, CREEK_REQUEST_READ, {file->handle, MIN(bytes, CREEK_REPLY_MAX_BYTES)}};
    int count = creek_channel_request(&request, NULL, 0);
    if (count > 0)
        creek_channel_read_reply(data, (size_t)count);
    return count;
}

static int read_console(struct creek_file *file, void *data, size_t bytes)
{
    return creek_my_ue == 0 ? creek_read_host_file(file, data, bytes) : 0;
}

static int write_console(struct creek_file *file, const void *data, size_t bytes)
{
    bytes = MIN(bytes, CREEK_RECORD_MAX_BYTES - sizeof output);
    update_sync_epoch();
    creek_channel_send((enum creek_record_kind)file->handle, &output, sizeof output, data, bytes);
    has_unfinished_line[file - creek_console] = ((const char *)data)[bytes - 1] != '\n';
    if (file == &creek_console[STDOUT_FILENO])
        published_bytes = 0;
    creek_echo_without_host(data, bytes);
    return (int)bytes;
}

/* Flushing stdout would split a line that the program has not finished, and let other cores' text
 * into it. So the text is only copied, unless it has no launcher to go to or exceeds a record. */
void creek_publish_unflushed_output(void)
{
    int saved_errno = errno;
    fflush(stderr);
    size_t bytes = (size_t)(stdout->_p - stdout->_bf._base);
    if (bytes > CREEK_RECORD_MAX_BYTES || creek_boot.flags & CREEK_BOOT_NO_HOST ||
        creek_get_file(stdout->_file) != &creek_console[STDOUT_FILENO]) {
        fflush(stdout);
        bytes = 0;
    }
    if (bytes != published_bytes || has_unfinished_line[STDOUT_FILENO] ||
        has_unfinished_line[STDERR_FILENO])
        creek_channel_send(CREEK_RECORD_UNFLUSHED, NULL, 0, stdout->_bf._base, bytes);
    published_bytes = bytes;
    has_unfinished_line[STDOUT_FILENO] = has_unfinished_line[STDERR_FILENO] = false;
    errno = saved_errno;
}

static int get_console_status(struct creek_file *, struct creek_file_status *status)
{
    *status = (struct creek_file_status){.mode = S_IFCHR | S_IRUSR | S_IWUSR, .link_count = 1};
    return 0;
}

static const struct creek_file_operations console_operations = {
    .read = read_console, .write = write_console, .get_status = get_console_status};

struct creek_file creek_console[3] = {
    {&console_operations, 1, O_RDONLY, 0, 0},
    {&console_operations, 1, O_WRONLY, CREEK_RECORD_STDOUT, 0},
    {&console_operations, 1, O_WRONLY, CREEK_RECORD_STDERR, 0},
};
