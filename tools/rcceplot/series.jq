# Selects results, and groups them into panels and series by their attributes.
include "results";

# Converts "NAME=VALUE" arguments to an object. -select and -label may repeat.
def parse_options:
    map(split("=") | {key: .[0], value: (.[1:] | join("="))}) as $pairs
    | {unit: "cycles", statistic: "median", columns: "3", bins: "50", panels: ""} + ($pairs | from_entries)
    | reduce ("select", "label") as $key (.; .[$key] = [$pairs[] | select(.key == $key).value])
    | (.columns, .bins, .file_count) |= tonumber
    | (.statistic, .panels) |= split(",");

# As group_by, but keeps the groups in the order of their first members.
def group_in_order(key):
    to_entries | group_by(.value | key) | sort_by(.[0].key) | map(map(.value));

# The keys that tell results apart. A parameter hides a built-in key of the same name.
def get_attributes($options):
    {run: ($options.label[.file_index] // .file), library, machine, clocks, benchmark} + .parameters
    + ({caches, cores: .core_count, core, environment: (.environment | if . then join(" ") else . end),
        placement: (.cores | if . and . != [range(length)] then format_cores else null end)} + .parameters);

def get_key($key): .attributes[$key] // if $key == "active" then .active_cores | values | length else null end;

def parse_integer:
    capture("^ *(?<digits>-?[0-9]+)(?<suffix>[KM]?) *$")
    | (.digits | tonumber) * ({K: 1024, M: 1048576}[.suffix] // 1);

def matches_value($text):
    if type == "number"
    then [$text / ".." | .[] | parse_integer] as $bounds | $bounds != [] and . >= $bounds[0] and . <= $bounds[-1]
    else . == $text or (type == "string" and startswith($text + "/")) end;

def list_keys: [.[].attributes | with_entries(select(.value != null)) | keys_unsorted[]] | unique | join(", ");

def check_key($option; $key):
    if any([get_key($key)][0] != null) then .
    else error("\($option): no result has the key \($key); the keys are \(list_keys)") end;

def apply_selection($selection):
    ($selection | split("=") | [.[0], (.[1:] | join("="))]) as [$key, $text]
    | check_key("-select"; $key) | . as $results
    | map(select([get_key($key)][0] | any(matches_value($text, ($text / ",")[]); .)))
    | if . != [] then .
      else error("-select \($selection) matches no result; \($key) is one of "
                 + ([$results[] | get_key($key) | values] | unique | map(tostring) | join(", "))) end;

def select_results($options):
    if $options.label | length | . != 0 and . != $options.file_count
    then error("-label must be given once for each of the \($options.file_count) files")
    else map(.attributes = get_attributes($options)) end
    | reduce $options.select[] as $selection (.; apply_selection($selection))
    | reduce $options.panels[] as $key (.; check_key("-panels"; $key));

# Returns the keys whose values differ among the input results.
def find_varying_keys:
    map(.attributes) as $attributes
    | [$attributes[] | keys_unsorted[]] | group_in_order(.) | map(.[0])
    | map(select(. as $key | $attributes | map(.[$key]) | unique | length > 1));

# Returns -x, or the only numeric key that varies.
def choose_x_key($options):
    if $options.x then check_key("-x"; $options.x) | $options.x
    elif $options.kind == "map" and all(.core) then "core"
    else . as $results
        | find_varying_keys - $options.panels
        | map(select(. as $key | $results | all(.attributes[$key] | type == "number")))
        | if length == 1 then .[0]
          else error("name a parameter with -x; the keys are \($results | list_keys)") end
    end;

# Moves the key `$key` from the attributes to `x`. Unlabelled files with one value each form one run.
def extract_x($key; $options):
    map(.x = [get_key($key)][0] | select(.x != null) | del(.attributes[$key]))
    | if any(.x | type != "number") then error("-x: \($key) is not a number") else . end
    | if $key == "cores" then map(del(.attributes.placement)) else . end
    | if $options.label == [] and (group_by(.file_index) | all(map(.x) | unique | length == 1))
         and (map(.x) | unique | length > 1)
      then map(del(.attributes.run)) else . end;

def format_attributes($keys):
    [$keys[] as $key | .attributes[$key] | values
     | if $key | IN("run", "library", "machine", "benchmark", "caches", "environment", "statistic") then .
       elif $key == "clocks" then "\(.) MHz"
       else "\($key)=\(.)" end
     | tostring]
    | join(" ");

# Groups the results by `$panel_keys`. Returns [{title, series: [{name, style, results}]}]; a series
# has the same style in every panel.
def build_panels($panel_keys):
    find_varying_keys as $varying_keys
    | group_in_order([get_key($panel_keys[])])
    | (map(find_varying_keys[]) | unique) as $series_keys
    | map(map(.name = format_attributes($varying_keys - ($varying_keys - $series_keys)))) as $panels
    | ([$panels[][].name] | group_in_order(.) | map(.[0])) as $names
    | $panels
    | map(.[0] as $first
          | (["benchmark"] + ($first.parameters | keys_unsorted) + ["core"]
             + [select($first.caches == "cold") | "caches"] + $varying_keys) as $title_keys
          | {title: ($first | format_attributes([.attributes | keys_unsorted[]
                                                 | select(IN($title_keys[]))] - $series_keys)),
             series: (group_in_order(.name)
                      | map(.[0].name as $name | {$name, style: ($names | index([$name])), results: .}))});
