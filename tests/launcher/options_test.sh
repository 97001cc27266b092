#!/bin/bash
# The command line, host files and images: what arrives, and what is refused.
# shellcheck source=tests/launcher/common.sh
. "$ROOT/tests/launcher/common.sh"
ECHO=$GUESTS/echo

test_help_and_version() {
    expect_status 0 rccerun --version
    expect_stdout '^rccerun \(Creekbed\) [0-9]+\.[0-9]+\.[0-9]+$'
    expect_status 0 rccerun --help
    local option
    while read -r option; do
        expect_match "$ROOT/docs/running.md" "\`${option}[ \`]"
        expect_match "$ROOT/docs/man/rccerun.1" "^\.BI? ${option//-/\\\\-}( |$)"
    done < <(grep -oP '^  \K-[a-z-]+' stdout)
}

test_arguments_arrive_intact() {
    expect_status 0 rccerun -nue 2 "$ECHO" 'two words' '' -tag '&x;"é' ''
    expect_stdout '^<2><0\.533><00><01><two words><><-tag><&x;"é><>$'
}

test_intel_command_line() {
    printf '47\n08\n00\n12\n' >hosts
    expect_status 0 rccerun -emulator -nue 3 -f hosts -clock 0.8 -tag "$ECHO" 5
    expect_equal "$(sort stdout)" $'[00] <3><0.8><47><08><00><5>\n[00] UE 0\n[08] UE 1\n[47] UE 2'
}

test_mpi_spellings_and_environment() {
    INHERITED=1 expect_status 0 rccerun -np 1 -env A=1 -env 'B=two words=' -env A= "$ECHO"
    expect_equal "$(grep '^{' stdout)" $'{B=two words=}\n{A=}'
    expect_status 0 rccerun -n 3 "$ECHO"
    expect_stdout '^UE 2$'
}

test_program_with_an_odd_name() {
    cp "$ECHO" './-a b,c=d'
    expect_status 0 rccerun -nue 1 -- '-a b,c=d'
    expect_stdout '^UE 0$'
}

test_bad_options() {
    expect_refusal 'how many cores' "$ECHO"
    expect_refusal 'no program' -nue 2
    expect_refusal 'unknown option -fast' -nue 2 -fast "$ECHO"
    expect_refusal '-timeout must be followed by SECONDS' -nue 2 -timeout
    local value
    for value in 0 49 -1 2x 1.5 $'1\n2' 99999999999999999999; do
        expect_refusal 'from 1 to 48' -nue "$value" "$ECHO"
    done
    for value in 0 -1 nan inf soon 1s; do
        expect_refusal '-timeout takes' -nue 1 -timeout "$value" "$ECHO"
    done
    expect_refusal '-clock takes' -nue 1 -clock fast "$ECHO"
    expect_refusal 'from 1 to 512' -nue 1 -shm 513 "$ECHO"
    expect_refusal 'NAME=VALUE' -nue 1 -env =x "$ECHO"
    expect_refusal 'qemu, model or scc' -nue 1 -machine kvm "$ECHO"
    expect_refusal '16, 32 or 64' -nue 1 -board 24 "$ECHO"
    expect_refusal 'no clock preset' -nue 1 -preset 533 "$ECHO"
    expect_refusal 'only with -machine model' -nue 1 -check "$ECHO"
    expect_refusal 'only with -machine qemu or model' -nue 1 -machine scc -gdb "$ECHO"
    expect_refusal 'only with -machine scc' -nue 1 -machine model -remote host "$ECHO"
    expect_refusal 'only with -machine model' -nue 1 -model-param a=1 "$ECHO"
    expect_refusal '-emit makes none' -nue 1 -emit out -allow . "$ECHO"
    expect_refusal 'cannot use the directory absent' -nue 1 -allow absent "$ECHO"
    expect_refusal 'cannot open staged file absent' -nue 1 -stage absent "$ECHO"
    expect_refusal 'gdb script absent' -nue 1 -gdb-script absent "$ECHO"
}

test_host_files_as_users_save_them() {
    local text
    for text in '8\n07\n47\n' '08\r\n07\r\n47\r\n' '\xef\xbb\xbf08\n07\n47' '08\r07\r47\r' \
        '8,7, 47,\n' '8 7\t47' '8;7;47' 'rck08:1\nrck07 slots=1\n47-47\n' \
        '# cores\n\n rck08 \n\tRCK07 # slow\n\n47\xc2\xa0\n\n' \
        '\xff\xfe8\x00\n\x007\x00\n\x004\x007\x00'; do
        printf %b "$text" >hosts
        expect_status 0 rccerun -nue 3 -f hosts -emit out "$ECHO"
        expect_equal "$(grep -o '^0x..' out/echo.mt | xargs)" '0x07 0x08 0x2f'
    done
}

test_core_lists() {
    expect_status 0 rccerun -cores 47,0,5-6 "$ECHO"
    expect_stdout '^<4><0\.533><47><00><05><06>$'
    expect_status 0 rccerun -nue 2 -cores 40-47 -emit out "$ECHO"
    expect_equal "$(grep -o '^0x..' out/echo.mt | xargs)" '0x28 0x29'
    expect_refusal '-cores 5-3: "5-3" is not a core' -cores 5-3 "$ECHO"
    expect_refusal 'core 2 is listed twice' -cores 0-3,2 "$ECHO"
    expect_refusal 'only 2 of the 3 cores' -nue 3 -cores 0,1 "$ECHO"
    expect_refusal 'only 0 of the 1 cores' -cores , "$ECHO"
    expect_refusal 'exclude each other' -cores 1 -f /dev/null "$ECHO"
}

test_bad_host_files() {
    printf '1\r\n\r\n2\r\nrck01\r\n' >hosts
    expect_refusal 'hosts: line 4: core 1 is already on line 1$' -nue 2 -f hosts "$ECHO"
    printf '1\n48\n' >hosts
    expect_refusal 'line 2: "48" is not a core from 0 to 47 or' -nue 2 -f hosts "$ECHO"
    printf '1 2.5\n' >hosts
    expect_refusal 'line 1: "2.5" is not a core' -nue 1 -f hosts "$ECHO"
    printf '1\n' >hosts
    expect_refusal 'only 1 of the 2 cores' -nue 2 -f hosts "$ECHO"
    expect_refusal 'only 0 of the 1 cores' -nue 1 -f /dev/null "$ECHO"
    expect_refusal 'not a text file' -nue 1 -f <(printf '1\0') "$ECHO"
    expect_refusal 'larger than the limit' -nue 1 -f /dev/zero "$ECHO"
    expect_refusal 'cannot open host file absent' -nue 1 -f absent "$ECHO"
}

test_bad_images() {
    expect_refusal 'cannot open program absent' -nue 1 absent
    expect_refusal 'Is a directory' -nue 1 .
    expect_refusal 'not a Creekbed image' -nue 1 /dev/null
    expect_refusal 'not a Creekbed image' -nue 1 "$ROOT/Makefile"
    expect_refusal 'not a Creekbed image' -nue 1 /bin/sh
    rccecc -c -x c -o object.o /dev/null
    expect_refusal 'not a linked program' -nue 1 object.o
    local bytes
    for bytes in 4 60 5000 -1; do
        head -c "$bytes" "$ECHO" >truncated
        expect_refusal 'truncated or damaged' -nue 1 truncated
    done
}

test_other_boot_block_version() {
    local offset
    offset=$(objdump -h "$ECHO" | awk '$2 == ".boot_block" { print $6 }')
    cp "$ECHO" future
    printf '\x63' | dd of=future bs=1 seek=$((16#$offset + 4)) conv=notrunc status=none
    expect_refusal 'version 99, and this rccerun supports' -nue 1 future
}

test_memory_limits() {
    echo 'char big[100 << 20]; int main(int c) { return big[c]; }' >big.c
    rccecc big.c -o big
    expect_refusal 'needs 115 MiB per core .* 69 MiB in this QEMU run' -nue 48 big
    sed -i s/100/300/ big.c
    rccecc big.c -o big
    expect_refusal '304 MiB on this board' -nue 1 -machine model -board 16 big
    expect_status 0 rccerun -nue 1 -emit out big

    truncate -s 9M half
    expect_refusal 'exceed the limit of 16 MiB' -nue 1 -stage half -stage half "$ECHO"
    truncate -s 100G huge
    expect_refusal 'larger than the limit of 16' -nue 1 -stage huge "$ECHO"
    expect_refusal 'larger than the limit of 256' -nue 1 huge
}

run_tests
