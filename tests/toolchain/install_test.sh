#!/bin/bash
# The installed toolchain, moved to a path with spaces and used by someone who is not root.
. "$ROOT/tests/lib.sh"

# Under /tmp, since this script's own directory is closed to other users.
install_directory=$(mktemp -d '/tmp/creekbed install.XXXXXX')
trap 'rm -rf "$install_directory"' EXIT
chmod 755 "$install_directory"

# --old-file, because other tests are using what has been built.
make_goal() {
    MAKEFLAGS='' make -s -C "$ROOT" BUILD="$(realpath --relative-to="$ROOT" "$BUILD")" --old-file=all "$@"
}

tools=$(dirname "$(command -v gcc)"):$(dirname "$(command -v cmake)"):/usr/bin:/bin

# Runs a command with only the given prefix and the system's tools on PATH.
run_as_user() {
    local become=()
    ((EUID != 0)) || become=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
    "${become[@]}" env -i PATH="$prefix/bin:$tools" "$@"
}

enter_project() {
    mkdir -m 777 "$install_directory/$1"
    cd "$install_directory/$1" || exit
    cat >sum.c <<'END'
#include <RCCE.h>
#include <math.h>
#include <stdio.h>
int RCCE_APP(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    double local_value = pow(2, RCCE_ue()), sum;
    RCCE_allreduce((char *)&local_value, (char *)&sum, 1, RCCE_DOUBLE, RCCE_SUM, RCCE_COMM_WORLD);
    printf("sum %g\n", sum);
    return RCCE_finalize();
}
END
}

check_both_machines() {
    local machine
    for machine in qemu model; do
        expect_status 0 run_as_user rccerun -nue 3 -machine $machine "$1"
        expect_stdout '^sum 7$'
    done
}

(umask 077 && make_goal install DESTDIR="$install_directory/it's \$taged" PREFIX=/opt/creek >/dev/null)
prefix="$install_directory/moved here"
mv "$install_directory/it's \$taged/opt/creek" "$prefix"

test_plain_makefile() {
    enter_project 'with make'
    printf 'LDLIBS = -lm\nsum: sum.o\n' >Makefile
    run_as_user make CC=rccecc
    check_both_machines sum
}

test_cmake() {
    enter_project 'with cmake'
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 4.4)
project(sum C)
find_library(MATH m REQUIRED)
add_executable(sum sum.c)
target_link_libraries(sum ${MATH})
enable_testing()
add_test(NAME sum COMMAND sum)
END
    run_as_user cmake -B out --toolchain "$prefix/share/creekbed/toolchain.cmake" -DCREEKBED_CORES=4
    run_as_user cmake --build out
    expect_status 0 run_as_user ctest --test-dir out --verbose
    expect_stdout 'sum 15$'
}

test_nothing_leads_back_to_the_checkout() {
    enter_project 'traced'
    run_as_user rccecc -MD -Wl,--trace sum.c >used
    ldd "$prefix"/bin/{rccerun,sccmodel} >>used
    find "$prefix" -type l -exec realpath {} + >>used
    expect_status 1 grep -F "$ROOT/" used a-sum.d
}

test_manual_and_licences_are_there() {
    local page
    for page in "$ROOT"/docs/man/*; do
        run_as_user cat "$prefix/share/man/man${page##*.}/${page##*/}" | cmp - "$page"
    done
    run_as_user cat "$prefix"/share/doc/creekbed/{LICENSE,COPYING.NEWLIB,COPYING.RUNTIME} >/dev/null
    expect_match "$prefix/share/doc/creekbed/copyright" 'General Public License'
}

test_uninstall_takes_only_its_own_files() {
    make_goal install PREFIX="$PWD/prefix"
    touch prefix/bin/other
    make_goal uninstall PREFIX="$PWD/prefix"
    expect_equal "$(find prefix ! -type d)" prefix/bin/other
}

test_debian_package() {
    make_goal deb
    dpkg-deb --field "$BUILD"/creekbed_*.deb Depends >depends
    expect_match depends 'libelf1.*libzydis.* binutils,.* qemu-system-x86'
    dpkg-deb --extract "$BUILD"/creekbed_*.deb "$install_directory/unpacked"
    prefix=$install_directory/unpacked/usr
    enter_project 'with deb'
    run_as_user rccecc sum.c -o sum
    check_both_machines sum
}

run_tests
