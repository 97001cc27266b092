#!/bin/bash
# The names and queries through which build systems find MPI and OpenMP.
. "$ROOT/tests/lib.sh"

sysroot=$(rccecc -print-sysroot)

write_mpi_program() {
    cat >"$1" <<'END'
#include <mpi.h>
int main(int argc, char **argv)
{
    int rank_count;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    MPI_Finalize();
    return rank_count != 3;
}
END
}

test_mpi_wrappers_compile_and_show_their_command() {
    write_mpi_program 'my program.c'
    "$sysroot/bin/mpicc" -show 'my program.c' -o image >shown
    [[ ! -e image ]]
    bash shown
    expect_status 0 rccerun -nue 3 image
    echo '#include <string>' | cat - 'my program.c' >program.cpp
    "$sysroot/bin/mpicxx" program.cpp -o image
    expect_status 0 rccerun -nue 3 image
    expect_status 0 "$sysroot/bin/mpicxx" --showme
    expect_stdout '/rccec\+\+ -I'
    expect_status 0 "$sysroot/bin/mpicc" -showme:incdirs
    eval "[[ -f $(cat stdout)/mpi.h ]]"
    [[ ! -e $BUILD/bin/mpicc ]]
}

test_cmake_finds_mpi_and_openmp() {
    write_mpi_program program.c
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 4.4)
project(program C)
find_package(MPI REQUIRED)
find_package(OpenMP REQUIRED)
message(STATUS "processes: ${MPIEXEC_MAX_NUMPROCS}")
add_executable(program program.c)
target_link_libraries(program MPI::MPI_C OpenMP::OpenMP_C)
enable_testing()
add_test(NAME program COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:program>)
END
    expect_status 0 cmake -B out --toolchain "$BUILD/share/creekbed/toolchain.cmake"
    expect_stdout 'processes: 48$'
    cmake --build out
    expect_status 0 ctest --test-dir out --no-tests=error
}

test_openmp_runs_with_one_thread() {
    rccecc -O2 -fopenmp -Wall -Werror -I"$ROOT" "$ROOT/tests/toolchain/programs/openmp.c" -o program
    expect_status 0 rccerun -nue 1 -env OMP_NUM_THREADS=4 program
    expect_status 0 rccerun -nue 1 -machine model -check program
    echo '#include <omp.h>' | rccec++ -fopenmp -xc++ -fsyntax-only -
}

run_tests
