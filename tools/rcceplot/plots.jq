# Writes the gnuplot script for each kind of plot.
include "results";
include "series";

# In single quotes, gnuplot expands no backquote, macro or backslash.
def quote: "'" + (explode | map(if . < 32 then 32 else . end) | implode | split("'") | join("''")) + "'";

def get_colour: ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#777777", "#56B4E9", "#000000"][. % 8];
def format_line_style:
    "linecolor '\(.style | get_colour)' linewidth 2 dashtype \((.style / 8 | floor) % 5 + 1)";
def format_point_style: "\(format_line_style) pointtype \([7, 4, 9, 12, 2, 10, 1][.style % 7]) pointsize 0.8";

def format_unit($options):
    (map(.machine) | unique) as $machines
    | if $machines == ["model"] then "modelled \($options.unit)"
      elif $machines | index("qemu") then "\($options.unit) (QEMU does not time the chip)"
      else $options.unit end;

def get_statistic($options):
    .attributes.statistic as $name
    | if $options.unit != "MB/s" then .[$options.unit][$name]
      elif .parameters.bytes and .ns[$name] > 0 then .parameters.bytes * 1000 / .ns[$name]
      else error("-unit MB/s: \(.benchmark) needs a parameter named bytes, and a time above 0") end;

def add_statistics($options):
    map(.attributes.statistic = $options.statistic[] | .y = get_statistic($options));

# Returns "[LOW:HIGH]" for the input values, with a margin.
def format_range($is_logarithmic; $option):
    if $is_logarithmic
    then map(select(. > 0)) | if . == [] then error("\($option): no value is above 0")
                              else "[\(min / 1.2):\(max * 1.2)]" end
    else "[\([min, 0] | min):\([max * 1.05, 1] | max)]" end;

# A plot command for a panel whose series have `points`, with the data inline.
def format_plot(style):
    "set title \(.title | quote)",
    "plot " + (.series | map("'-' \(style) title \(.name | quote)") | join(", ")),
    (.series[] | (.points[] | map(tostring) | join(" ")), "e");

def format_curves($options):
    choose_x_key($options) as $key | extract_x($key; $options) | add_statistics($options)
    | {setup: [
        "set xlabel \($key | quote)",
        "set ylabel \([($options.statistic | select(length == 1)[0] + ","), format_unit($options)]
                      | join(" ") | quote)",
        (map(.x) | select($options.logx or min == max)
         | "set xrange " + if $options.logx then format_range(true; "-logx") else "[\(min - 1):\(max + 1)]" end),
        (map(.y) | format_range($options.logy; "-logy") as $range
         | if $options.panels - ["run"] == [] then "set yrange \($range)"
           else select($options.logy | not) | "set yrange [0:*]" end),
        (select($options.logx) | "set logscale x 2"),
        (select($key == "bytes" and $options.logx) | "set format x '%.0b%B'")],
       panels: (build_panels($options.panels)
                | map(.series[] |= (.points = (.results | sort_by(.x) | map([.x, .y])))
                      | .commands = [format_plot("with linespoints \(format_point_style)")]))};

def check_time_unit($options):
    if $options.unit == "MB/s" then error("-unit MB/s is only for curve and map") else . end;

# Returns [1 / (1 - percentile), time] points. Without raw samples, there are only the statistics.
def get_tail_points($unit):
    if all(.raw)
    then [.[].raw[$unit][]] | sort | . as $times | length as $count
        | [range($count) | select(. == 0 or . == $count - 1 or $times[.] != $times[. - 1])
           | [$count / ($count - .), $times[.]]]
    else [.[] | .samples as $count | .[$unit]
          | [1, .min], ([2, .median], [100, .p99] | select(.[0] < $count)), [$count, .max]] end;

def format_tails($options):
    check_time_unit($options) | format_unit($options) as $unit
    | build_panels($options.panels)
    | map(.series[] |= (.points = (.results | get_tail_points($options.unit))))
    | {setup: [
        "set xlabel 'percentile'", "set ylabel \($unit | quote)", "set logscale x",
        "set xtics ('0' 1, '50' 2, '90' 10, '99' 100, '99.9' 1e3, '99.99' 1e4, '99.999' 1e5, '99.9999' 1e6)",
        "set xrange [1:\([.[].series[].points[][0], 2] | max * 1.1)]",
        ([.[].series[].points[][1]] | ([(max - min) / 20, 1] | max) as $margin
         | "set yrange " + if $options.logy then format_range(true; "-logy")
                           else "[\([min - $margin, 0] | max):\(max + $margin)]" end)],
       panels: map(.commands = [format_plot(
           if all(.results[]; .raw) then "with steps \(format_line_style)"
           else "with points \(format_point_style)" end)])};

# Returns the smallest of 1, 2, 5, 10, 20, ... and their tenths that is at least the input.
def round_up_width: . as $width | pow(10; log10 | floor) as $power
    | first((1, 2, 5, 10) * $power | select(. >= $width));

def format_histograms($options):
    def to_axis: if $options.logx then select(. > 0) | log10 else . end;
    def from_axis: if $options.logx then pow(10; .) else . end;
    check_time_unit($options) | format_unit($options) as $unit
    | (first(.[] | select(.raw | not))
       | error("\(.file): \(.benchmark) has no raw samples; run it with -raw, or draw a tail or curve")) // .
    | [.[].raw[$options.unit] | map(to_axis) | min, max | values] as $extremes
    | if $extremes == [] then error("-logx: no value is above 0") else . end
    # Times are multiples of a cycle, and narrower bins would show gaps.
    | (if $options.logx then 0.001 elif $options.unit == "ns" then 2 else 1 end) as $minimum_width
    | ([($extremes | max - min) / ([$options.bins - 1, 1] | max), $minimum_width] | max | round_up_width) as $width
    | build_panels($options.panels)
    | map(.series[] |= (
        [.results[].raw[$options.unit][]] as $times
        | .points = ($times | map(to_axis / $width | floor) | group_by(.)
                     | map([(.[0] + (0, 1) | . * $width | from_axis), 100 * length / ($times | length)]))))
    | ([.[].series[].points[][2]] | if $options.logy then min / 2 else 0 end) as $floor
    | {setup: [
        "set xlabel \($unit | quote)", "set ylabel '% of samples'", (select($options.logx) | "set logscale x"),
        (select($options.logx and ($extremes | max - min) < 1) | "set xtics nologscale"),
        "set style fill transparent solid 0.55 border",
        "set xrange [\($extremes | min - 2 * $width | from_axis):\($extremes | max + 2 * $width | from_axis)]",
        "set yrange [\($floor):\([.[].series[].points[][2]] | max * 1.05)]"],
       panels: map(.commands = [format_plot(
           "using 1:3:1:2:(\($floor)):3 with boxxyerror linecolor '\(.style | get_colour)'")])};

# Each tile is a unit square, with its even core in the lower half.
def format_map_panel:
    (.series[0].results | map({key: (.x | tostring), value: .y}) | from_entries) as $values
    | [range(48) | [get_column, get_row + (. % 2 - 0.5) * 0.46, ., $values[tostring]]] as $cores
    | ($cores | map(select(.[3]))) as $measured
    | "set title \(.title | quote)",
      "plot '-' using 1:2:(0.47):(0.22) with boxxyerror linecolor '#EEEEEE' notitle,"
      + " '-' using 1:2:(0.47):(0.22):4 with boxxyerror linecolor palette notitle,"
      + " '-' using ($1 - 0.44):($2 + 0.13):3 with labels left font ',6' textcolor '#555555' notitle,"
      + " '-' using 1:($2 - 0.03):(sprintf($4 < 100 ? '%.3g' : '%.0f', $4)) with labels notitle",
      ($cores, $measured, $cores, $measured | (.[] | map(values | tostring) | join(" ")), "e");

def format_maps($options):
    choose_x_key($options) as $key | extract_x($key; $options) | add_statistics($options)
    | map(if $key == "core" then .
          else .x = ((select(.x >= 0) | (.cores // [range(.core_count)])[.x])
                     // error("-x: \($key)=\(.x) is not a UE of the run")) end)
    | {setup: [
        "set xlabel 'tile column'", "set ylabel 'tile row'", "set xtics 1 scale 0", "set ytics 1 scale 0",
        "set xrange [-0.5:5.5]", "set yrange [-0.5:3.5]", "unset grid", "unset logscale",
        "set style fill solid noborder", "set palette defined (0 '#DCECF7', 1 '#4A98CB')",
        "set cblabel \([($options.statistic | select(length == 1)[0] + ","), format_unit($options)]
                       | join(" ") | quote)",
        (map(.y) | "set cbrange [\(min):\([max, min + 1] | max)]")],
       panels: (build_panels(find_varying_keys) | map(.commands = [format_map_panel]))};

def format_script($arguments):
    ($arguments | parse_options) as $options
    | select_results($options)
    | if $options.kind == "curve" then format_curves($options)
      elif $options.kind == "tail" then format_tails($options)
      elif $options.kind == "histogram" then format_histograms($options)
      else format_maps($options) end
    | (.panels | length) as $panel_count
    | if $panel_count > 64 then error("\($panel_count) panels are more than the limit of 64; use -select") else . end
    | ([$options.columns, $panel_count] | min) as $columns | ($panel_count / $columns | ceil) as $rows
    | (if $panel_count == 1 or $options.kind == "map" then 680 else 500 end) as $width
    # The legend takes as many columns as fit, at about 8 pixels a character.
    | ([.panels[].series[].name | length] | max) as $name_length
    | ([$width / (70 + 8 * $name_length) | floor, 1] | max) as $legend_columns
    | (if $name_length == 0 then 0 else [.panels[].series | length] | max / $legend_columns | ceil end) as $legend_rows
    | "set encoding utf8",
      "set terminal \(if $options.format == "svg" then "svg background 'white' font 'sans-serif,13'"
                      else "pngcairo font 'sans,10'" end) noenhanced"
      + " size \($width * $columns), \((410 + 20 * $legend_rows) * $rows)",
      "set grid linetype 1 linecolor '#E4E4E4'",
      "set key below horizontal maxcols \($legend_columns) height 1 Left reverse",
      (select($options.logy) | "set logscale y"), .setup[],
      "set multiplot layout \($rows), \($columns)\($options.title | if . then " title \(quote)" else "" end)",
      .panels[].commands[], "unset multiplot";
