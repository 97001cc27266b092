# Reads a trace as a viewer does. Times are in nanoseconds, and `ue` is the track.

def ns: . * 1000 | round;

def slices:
    [.traceEvents[] | select(.ph == "X")
     | {ue: (.tid - 1), name, cat, start: (.ts | ns), stop: ((.ts | ns) + (.dur | ns)),
        unfinished: (.args.unfinished // false)}];

def names($ue): [slices[] | select(.ue == $ue).name];

def is_nested:
    group_by(.ue) | all(
        reduce .[] as $slice ({open: [], valid: true};
            .open |= map(select(.stop > $slice.start))
            | .valid = (.valid and all(.open[]; .start <= $slice.start and .stop >= $slice.stop))
            | .open += [$slice])
        | .valid);

def flows:
    slices as $slices
    | def call:
        . as $event | ($event.ts | ns) as $time
        | [$slices[] | select(.ue == $event.tid - 1 and .start < $time and $time < .stop)][-1].name;
    [.traceEvents[] | select(.ph == "s" or .ph == "f")] | group_by(.id)
    | map(sort_by(.ph)
          | if map(.ph) != ["f", "s"] then error("a flow lacks an end") else . end
          | {from: (.[1].tid - 1), to: (.[0].tid - 1), bytes: .[1].args.bytes, sent: .[1].ts,
             received: .[0].ts, sender: (.[1] | call), receiver: (.[0] | call)})
    | sort_by(.sent);

def is_valid:
    .otherData.format == "creekbed-trace" and .otherData.version == 1
    and ([.traceEvents[] | select(.name == "thread_name" and .ph == "M")] | length)
        == (.otherData.dropped | length)
    and (slices | is_nested)
    and all(flows[]; .sent < .received and .sender and .receiver);

# Every kind of event, with its keys.
def get_schema: [(.otherData | keys), (.traceEvents | map([.ph, keys]) | unique[])];

def get_tile_states($name): [.traceEvents[] | select(.ph == "C" and .name == $name).args | [.MHz, .mV]];
