#include "tools/sccmodel/server.h"

#include "tools/sccmodel/board.h"
#include "tools/sccmodel/findings.h"
#include "tools/sccmodel/gdb_stub.h"
#include "tools/sccmodel/mesh.h"
#include "tools/sccmodel/profile.h"
#include "tools/sccmodel/scheduler.h"
#include "tools/sccmodel/uart.h"
#include "tools/sccmodel/x87.h"

#include <err.h>
#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#define MAX_RUN_NANOSECONDS BIT(50)

static uint8_t payload[SCC_CONTROL_MAX_BYTES + 1];
static int driver;
static bool is_paused;
static GQueue deferred_writes; /* each is a request followed by its payload */

void server_run(ticks duration)
{
    if (board.is_debugged)
        gdb_poll();
    if (board.running && !board.faulted)
        scheduler_wait(MIN(scheduler_get_time() + duration, NEVER - 1));
    x87_release_host();
}

enum scc_status server_finish(void)
{
    x87_release_host();
    uart_flush();
    bool printed = !board.profile || profile_print(stderr);
    bool found = findings_print_total();
    if (board.faulted || !printed)
        return SCC_FAULT;
    return found ? SCC_FINDINGS : SCC_OK;
}

static struct target get_target(const struct scc_request *request, uint32_t offset)
{
    return mesh_decode_address(request->route, request->port, request->argument + offset);
}

static bool transfer_payload(const struct scc_request *request)
{
    enum device device = get_target(request, 0).device;
    bool is_memory = device == DEVICE_DRAM || device == DEVICE_MPB;
    uint64_t limit = device == DEVICE_MPB ? TILE_MPB_BYTES : BIT(34);
    if (request->argument > limit || request->bytes > limit - request->argument ||
        (request->bytes && get_target(request, request->bytes - 1).device != device) ||
        (!is_memory && (request->argument | request->bytes) % 4))
        return false;

    for (uint32_t done = 0; done < request->bytes;) {
        struct target target = get_target(request, done);
        unsigned offset = (request->argument + done) % LINE_BYTES;
        unsigned count = is_memory ? MIN(LINE_BYTES - offset, request->bytes - done) : 4;
        uint8_t line[LINE_BYTES];
        if (request->command == SCC_READ) {
            if (!mesh_host_read(&target, line))
                return false;
            memcpy(payload + done, line + offset, count);
        } else {
            memcpy(line + offset, payload + done, count);
            if (!mesh_host_write(&target, line, make_byte_mask(offset, count)))
                return false;
        }
        done += count;
    }
    return true;
}

static void defer_write(const struct scc_request *request)
{
    struct scc_request *copy = g_malloc(sizeof *request + request->bytes);
    *copy = *request;
    memcpy(copy + 1, payload, request->bytes);
    g_queue_push_tail(&deferred_writes, copy);
}

static void apply_deferred_writes(void)
{
    for (struct scc_request *request; (request = g_queue_pop_head(&deferred_writes));
         g_free(request)) {
        memcpy(payload, request + 1, request->bytes);
        transfer_payload(request);
    }
}

static enum scc_status execute_request(const struct scc_request *request)
{
    uint64_t listed = 0;
    if (is_paused && request->command == SCC_WRITE) {
        defer_write(request);
        return SCC_OK;
    }
    switch (request->command) {
    case SCC_LOAD:
        payload[request->bytes] = 0;
        return board_load((const char *)payload, &listed) ? SCC_OK : SCC_REFUSED;
    case SCC_RELEASE:
    case SCC_PULL:
        board_set_reset(request->argument & ALL_CORES, request->command == SCC_PULL);
        return SCC_OK;
    case SCC_RUN:
        server_run(MIN(request->argument, MAX_RUN_NANOSECONDS) * MICROSECOND / 1000);
        apply_deferred_writes();
        return board.faulted ? SCC_FAULT : SCC_OK;
    case SCC_READ:
    case SCC_WRITE:
        if (transfer_payload(request))
            return SCC_OK;
        warnx("no device has %u bytes at 0x%" PRIx64 " of route 0x%02x, port %u", request->bytes,
              request->argument, request->route, request->port);
        return SCC_REFUSED;
    case SCC_FINISH:
        return server_finish();
    default:
        warnx("unknown request %u", request->command);
        return SCC_REFUSED;
    }
}

static bool receive_bytes(void *data, size_t bytes)
{
    return !bytes || recv(driver, data, bytes, MSG_WAITALL) == (ssize_t)bytes;
}

static bool receive_request(struct scc_request *request)
{
    if (!receive_bytes(request, sizeof *request))
        return false;
    if (request->bytes > SCC_CONTROL_MAX_BYTES)
        errx(SCC_REFUSED, "a request of %u bytes is over the limit", request->bytes);
    return request->command == SCC_READ || receive_bytes(payload, request->bytes);
}

static void send_reply(enum scc_status status, uint32_t payload_bytes)
{
    struct scc_reply reply = {ticks_to_nanoseconds(scheduler_get_time()), board.running, status,
                              payload_bytes};
    struct iovec parts[] = {{&reply, sizeof reply}, {payload, payload_bytes}};
    sendmsg(driver, &(struct msghdr){.msg_iov = parts, .msg_iovlen = G_N_ELEMENTS(parts)},
            MSG_NOSIGNAL);
}

/* Returns true at the SCC_RUN that ends a pause, and false once the socket has closed. */
static bool serve_requests(void)
{
    for (struct scc_request request; receive_request(&request);) {
        if (is_paused && request.command == SCC_RUN)
            return true;
        enum scc_status status = execute_request(&request);
        send_reply(status, request.command == SCC_READ && status == SCC_OK ? request.bytes : 0);
        if (request.command == SCC_FINISH)
            exit((int)status);
    }
    return false;
}

void server_serve(int socket)
{
    driver = socket;
    serve_requests();
}

void server_pause(enum scc_status status)
{
    send_reply(status, 0);
    is_paused = true;
    if (!serve_requests())
        exit(SCC_OK);
    is_paused = false;
}
