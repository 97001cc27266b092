# The minimum time, in core cycles at 533/800/800, that the accesses of each case take.
# docs/performance.md derives every line of this.

def router_cycles($hops): ($hops + 1) * 16 / 3;
def mpb_access_cycles($hops): 50 + router_cycles($hops);
# An access ends on an edge of the core's clock.
def mpb_read_cycles($hops): mpb_access_cycles($hops) | ceil;
def line_store_cycles: 9;
def mpb_write_cycles($hops): mpb_read_cycles($hops) + line_store_cycles;
def l2_access_cycles: 18;
def dram_access_cycles: 91 + router_cycles(0) | ceil;

def count_lines: . / 32 | ceil;
def fraction_beyond($cache): [0, 1 - $cache / .] | max;

# For each line of a private buffer of this many bytes. What L1 and L2 can hold, they are taken to.
def private_read_cycles:
    fraction_beyond(16384) as $past_l1 | fraction_beyond(16384 + 262144) as $past_l2
    | ($past_l1 - $past_l2) * l2_access_cycles + $past_l2 * dram_access_cycles;
def private_write_cycles:
    fraction_beyond(16384) as $past_l1 | fraction_beyond(16384 + 262144) as $past_l2
    | ($past_l1 - $past_l2) * 2 * l2_access_cycles + $past_l2 * (dram_access_cycles + line_store_cycles);

def line_send_cycles($bytes; $hops): ($bytes | private_read_cycles) + mpb_write_cycles($hops);
def line_receive_cycles($bytes; $hops): mpb_read_cycles($hops) + ($bytes | private_write_cycles);

# From the last store on one core to the end of the poll that sees it on another.
def flag_latency($hops): (mpb_access_cycles($hops) + mpb_access_cycles(0)) / 2;

# The two cores copy at once, through an MPB anywhere on the way between them.
def pipelined_line_cycles($bytes; $hops):
    [range($hops + 1) as $out | [line_send_cycles($bytes; $out), line_receive_cycles($bytes; $hops - $out)] | max] | min;

def message_cycles($bytes; $hops):
    (if $bytes > 8 then line_store_cycles else 0 end) + flag_latency($hops)
    + (($bytes | count_lines) - 1) * pipelined_line_cycles($bytes; $hops);

# Each core writes its lines and reads the other's. Whichever MPB they pass, one of the two pays the hops.
def exchange_cycles($bytes; $hops):
    ([range($hops + 1) as $out | line_send_cycles($bytes; $out) + line_receive_cycles($bytes; $hops - $out)] | min)
    * ($bytes | count_lines) - (if $bytes > 8 then 0 else line_store_cycles end);

# The busiest core sends and receives this many bytes, a line at a time, on its own tile. Its last
# write need not be waited for.
def busiest_core_cycles($sent; $received):
    [($sent | count_lines) * line_send_cycles(.bytes; 0) + ($received | count_lines) * line_receive_cycles(.bytes; 0) - mpb_read_cycles(0),
     flag_latency(.hops)]
    | max;

# Null for a case that has no formula here, or that lacks the parameter `bytes`.
def get_limit:
    .case as $case
    | def is_one_of($cases): any($cases | splits(" "); . == $case);
    ((.bytes // 0) * (1 - 1 / .core_count)) as $remote_bytes
    | if is_one_of("put_char get_char flag_write flag_read") then mpb_read_cycles(.hops)
    elif is_one_of("lock") then 2 * mpb_read_cycles(.hops)
    elif is_one_of("barrier gory_barrier") then flag_latency(.hops)
    elif .bytes == null or .bytes < 1 then null
    elif is_one_of("pingpong integers jitter polled nonblocking anysource probe pairs gory_pingpong flag_trip")
    then 2 * message_cycles(.bytes; .hops)
    elif is_one_of("exchange waitlist") then exchange_cycles(.bytes; .hops)
    elif is_one_of("put") then (.bytes | count_lines) * mpb_write_cycles(.hops)
    elif is_one_of("get") then (.bytes | count_lines) * mpb_read_cycles(.hops)
    elif is_one_of("bcast reduce") then [busiest_core_cycles(.bytes; 0), message_cycles([.bytes, 32] | min; .hops)] | max
    elif is_one_of("allreduce") then busiest_core_cycles(.bytes; .bytes)
    elif is_one_of("scatter") then busiest_core_cycles($remote_bytes; 0)
    elif is_one_of("gather") then busiest_core_cycles(0; $remote_bytes)
    elif is_one_of("allgather") then busiest_core_cycles(.bytes - $remote_bytes; $remote_bytes)
    elif is_one_of("alltoall") then busiest_core_cycles($remote_bytes; $remote_bytes)
    elif is_one_of("reduce_scatter") then busiest_core_cycles($remote_bytes; .bytes - $remote_bytes)
    else null end;
