#include "tools/sccmodel/gdb_stub.h"

#include "tools/sccmodel/gdb_packet.h"
#include "tools/sccmodel/inspection.h"
#include "tools/sccmodel/server.h"
#include "tools/sccmodel/symbols.h"

#include <stdlib.h>
#include <string.h>

enum { POLL_MILLISECONDS = 20 };

static const char ERROR_REPLY[] = "E01";
static struct core *selected;
static bool is_connected;

static bool is_multiprocess(void)
{
    return symbols_count_images() > 1;
}

static void append_thread_id(GString *text, const struct core *core)
{
    if (is_multiprocess())
        g_string_append_printf(text, "p%x.", symbols_get_image(core->id));
    g_string_append_printf(text, "%x", core->id + 1);
}

/* Returns the started cores that the thread id at `text` names. 0 and -1 match any. */
static uint64_t parse_thread_id(const char *text)
{
    int process = 0;
    if (*text == 'p') {
        text++;
        process = (int)gdb_parse_number(&text);
    }
    int thread = process && text[-1] != '.' ? 0 : (int)gdb_parse_number(&text);
    uint64_t matches = 0;
    for (unsigned id = 0; id < CORES; id++)
        if (cores[id].processor && (thread <= 0 || thread == (int)id + 1) &&
            (process <= 0 || process == (int)symbols_get_image(id)))
            matches |= BIT(id);
    return matches;
}

/* gdb numbers its inferiors in the order of this list. */
static void list_threads(GString *reply)
{
    for (unsigned image = 0; image <= symbols_count_images(); image++) {
        for (unsigned id = 0; id < CORES; id++) {
            if (cores[id].processor && symbols_get_image(id) == image) {
                g_string_append_c(reply, reply->len ? ',' : 'm');
                append_thread_id(reply, &cores[id]);
            }
        }
    }
}

static void describe_stop(const struct debug_event *event, GString *reply)
{
    static const char *const reasons[] = {"swbreak", "hwbreak", "watch", "rwatch", "awatch"};
    g_string_printf(reply, "T%02xthread:", event->signal);
    append_thread_id(reply, event->core);
    g_string_append_c(reply, ';');
    if (event->point && event->point->type <= POINT_HARDWARE)
        g_string_append_printf(reply, "%s:;", reasons[event->point->type]);
    else if (event->point)
        g_string_append_printf(reply, "%s:%x;", reasons[event->point->type], event->point->address);
}

static void run_monitor_command(const char *hex, GString *reply)
{
    g_autofree char *command = g_malloc0(strlen(hex) / 2 + 1);
    g_autoptr(GString) text = g_string_new(NULL);
    gdb_parse_hex(hex, command, strlen(hex) / 2);
    const char *argument = g_str_has_prefix(command, "line ") ? command + strlen("line ") : "";
    char *end = NULL;
    uint32_t address = (uint32_t)strtoll(argument, &end, 0);
    if (end != argument && !*end)
        inspection_describe_line(selected, address, text);
    else if (!strcmp(command, "time"))
        inspection_describe_time(selected, text);
    else
        g_string_append(
            text,
            "monitor line NUMBER  the line at this address in the core's caches and in memory\n"
            "monitor time         the core's cycle counter and modelled time\n");
    gdb_append_hex(reply, text->str, text->len);
}

static void answer_query(const char *query, GString *reply)
{
    if (g_str_has_prefix(query, "qSupported")) {
        g_string_printf(reply, "PacketSize=%x;qXfer:features:read+;swbreak+;hwbreak+%s",
                        GDB_MAX_PACKET_BYTES, is_multiprocess() ? ";multiprocess+" : "");
    } else if (g_str_has_prefix(query, "qXfer:features:read:target.xml:0,")) {
        g_string_assign(reply,
                        "l<target><architecture>i386</architecture><osabi>none</osabi></target>");
    } else if (!strcmp(query, "qfThreadInfo")) {
        list_threads(reply);
    } else if (!strcmp(query, "qsThreadInfo")) {
        g_string_assign(reply, "l");
    } else if (g_str_has_prefix(query, "qThreadExtraInfo,")) {
        uint64_t matches = parse_thread_id(strchr(query, ',') + 1);
        g_autofree char *name = g_strdup_printf("core %d", __builtin_ffsll((long long)matches) - 1);
        gdb_append_hex(reply, name, strlen(name));
    } else if (g_str_has_prefix(query, "qRcmd,")) {
        run_monitor_command(strchr(query, ',') + 1, reply);
    }
}

/* Stops at the first byte that is not memory. */
static void read_memory(const char *arguments, GString *reply)
{
    uint32_t address = gdb_parse_number(&arguments);
    uint32_t bytes = gdb_parse_number(&arguments);
    uint8_t byte = 0;
    for (uint32_t i = 0; i < MIN(bytes, GDB_MAX_PACKET_BYTES / 2) &&
                         paging_peek_data(selected, address + i, &byte, 1);
         i++)
        gdb_append_hex(reply, &byte, 1);
    if (!reply->len)
        g_string_assign(reply, ERROR_REPLY);
}

static bool write_memory(const char *arguments)
{
    uint32_t address = gdb_parse_number(&arguments);
    uint32_t bytes = gdb_parse_number(&arguments);
    uint8_t byte = 0;
    for (uint32_t i = 0; i < bytes; i++, arguments += 2)
        if (!gdb_parse_hex(arguments, &byte, 1) ||
            !inspection_write_byte(selected, address + i, byte))
            return false;
    return true;
}

static bool change_point(const char *packet)
{
    const char *arguments = packet + 1;
    struct debug_point point = {.image = symbols_get_image(selected->id)};
    point.type = gdb_parse_number(&arguments);
    point.address = gdb_parse_number(&arguments);
    point.bytes = gdb_parse_number(&arguments);
    if (point.type > POINT_ACCESS)
        return false;
    (*packet == 'Z' ? debug_insert_point : debug_remove_point)(point);
    return true;
}

static bool select_thread(const char *thread_id)
{
    uint64_t matches = parse_thread_id(thread_id);
    if (matches && !(matches & BIT(selected->id)))
        selected = &cores[__builtin_ctzll(matches)];
    return matches;
}

/* Each core takes the first action that names it. Signals are not passed to the program. */
static void resume_cores(const char *action_list)
{
    g_auto(GStrv) actions = g_strsplit(action_list, ";", -1);
    uint64_t resumed = 0;
    uint64_t stepping = 0;
    for (char **action = actions; *action; action++) {
        const char *separator = strchr(*action, ':');
        uint64_t matches = parse_thread_id(separator ? separator + 1 : "") & ~resumed;
        resumed |= matches;
        stepping |= g_ascii_tolower(**action) == 's' ? matches : 0;
    }
    debug_resume(resumed, stepping);
}

/* Returns whether `packet` was executed; it is one of those that are answered with OK or an error.
 */
static bool execute_command(const char *packet)
{
    struct debug_registers registers;
    switch (*packet) {
    case 'G':
        return gdb_parse_hex(packet + 1, &registers, sizeof registers) &&
               inspection_write_registers(selected, &registers);
    case 'M':
        return write_memory(packet + 1);
    case 'H':
        return packet[1] != 'g' || select_thread(packet + 2);
    case 'T':
        return parse_thread_id(packet + 1);
    default:
        return change_point(packet);
    }
}

static void answer_packet(const char *packet, const struct debug_event *event, GString *reply)
{
    if (*packet == '?') {
        describe_stop(event, reply);
    } else if (*packet == 'g') {
        struct debug_registers registers;
        inspection_read_registers(selected, &registers);
        /* At its old EIP, gdb would take the core to have hit the breakpoint again. */
        registers.eip += event->is_early_step && selected == event->core;
        gdb_append_hex(reply, &registers, sizeof registers);
    } else if (*packet == 'm') {
        read_memory(packet + 1, reply);
    } else if (*packet == 'q') {
        answer_query(packet, reply);
    } else if (!strcmp(packet, "vCont?")) {
        g_string_assign(reply, "vCont;c;C;s;S");
    } else if (*packet && strchr("GMHTZz", *packet)) {
        g_string_assign(reply, execute_command(packet) ? "OK" : ERROR_REPLY);
    }
}

/* The driver keeps running meanwhile. After gdb kills the program or exits, the driver ends the
 * run. */
static void serve_until_resumed(const struct debug_event *event)
{
    static bool is_killed;
    g_autoptr(GString) packet = g_string_new(NULL);
    g_autoptr(GString) reply = g_string_new(NULL);
    selected = event->core;
    for (;;) {
        enum gdb_input input = gdb_receive(packet, POLL_MILLISECONDS);
        is_killed |= input == GDB_CLOSED;
        if (input != GDB_PACKET) {
            server_pause(is_killed ? SCC_KILLED : SCC_PAUSED);
        } else if (g_str_has_prefix(packet->str, "vCont;")) {
            resume_cores(packet->str + strlen("vCont;"));
            return;
        } else if (*packet->str == 'D') {
            gdb_send("OK");
            board.is_debugged = false;
            return;
        } else if (g_str_has_prefix(packet->str, "vKill")) {
            gdb_send("OK");
            is_killed = true;
        } else {
            answer_packet(packet->str, event, g_string_truncate(reply, 0));
            gdb_send(reply->str);
        }
    }
}

void gdb_report_stop(const struct debug_event *event)
{
    g_autoptr(GString) reply = g_string_new(NULL);
    if (!board.is_debugged)
        return;
    server_pause(SCC_PAUSED); /* the program's output so far precedes gdb's */
    describe_stop(event, reply);
    gdb_send(reply->str);
    serve_until_resumed(event);
}

void gdb_poll(void)
{
    g_autoptr(GString) packet = g_string_new(NULL);
    uint64_t candidates =
        selected ? BIT(selected->id) : parse_thread_id(is_multiprocess() ? "p1" : "");
    if (!candidates)
        return;
    struct debug_event event = {.core = &cores[__builtin_ctzll(candidates)],
                                .signal = is_connected ? DEBUG_SIGINT : DEBUG_SIGTRAP};
    if (!is_connected) {
        is_connected = true;
        serve_until_resumed(&event);
    } else if (gdb_receive(packet, 0) != GDB_NOTHING) {
        gdb_report_stop(&event);
    }
}
