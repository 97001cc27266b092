#!/bin/bash
# Saves the tutorial's programs, runs its commands, and looks for the output that it shows.
. "$ROOT/tests/lib.sh"

print_blocks() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$ROOT/docs/tutorial.md"
}

# Times move as the runtime is tuned; everything else must be as shown.
mask_times() {
    sed -E 's/[0-9]+\.[0-9]+( +[0-9]+%)?/TIME/g; s/ +/ /g'
}

test_the_commands_do_what_the_page_says() {
    print_blocks c | awk '/^\/\* [a-z]+\.c \*\/$/ { file = $2 } { print >file }'
    print_blocks sh >commands
    expect_status 0 bash -eu commands
    cat stdout stderr | mask_times >printed
    print_blocks text | grep -vx ' *\.\.\.' | mask_times >shown
    (($(wc -l <shown) > 10)) || fail "the page shows too little output"
    expect_equal "$(grep -vxFf printed shown)" ''
    expect_match perfect.svg '<polygon'
    expect_match histogram.svg 'load=22'
    expect_match tail.svg percentile
    expect_match map.svg 'tile column'
    expect_stderr 'stale read'
    expect_stderr 'written by core 1 in main at .*stale\.c:13$'
    # The page says that load and distance both lengthen the latency.
    jq -e '.results | .[1].cycles.mean > .[0].cycles.mean' load.json
    # One tile's median moves by a poll with the cores' start, so this averages each corner's tiles.
    jq -e 'def corner(f): [.results[f].cycles.median] | add / length;
           corner(15, 16, 21, 22) > corner(0, 5, 6) + 50' placement.json
    # Once for the run, once for the trace, and once from the flashable files.
    expect_equal "$(grep -c 'dynamic: 3 perfect numbers' stdout)" 3
}

run_tests
