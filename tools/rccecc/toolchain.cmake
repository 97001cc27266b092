# cmake -B build --toolchain PREFIX/share/creekbed/toolchain.cmake
if(CMAKE_VERSION VERSION_LESS 4.4)
    message(FATAL_ERROR "Creekbed needs CMake 4.4 or later, and this is ${CMAKE_VERSION}")
endif()
get_filename_component(CREEKBED_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR i586)
set(CMAKE_C_COMPILER "${CREEKBED_PREFIX}/bin/rccecc")
set(CMAKE_CXX_COMPILER "${CREEKBED_PREFIX}/bin/rccec++")
set(CMAKE_ASM_COMPILER "${CREEKBED_PREFIX}/bin/rccecc")

set(CREEKBED_CORES 1 CACHE STRING "How many cores ctest runs each program on")
set(CMAKE_CROSSCOMPILING_EMULATOR "${CREEKBED_PREFIX}/bin/rccerun" -nue ${CREEKBED_CORES})

# For FindMPI, which would otherwise select the host's launcher and count the host's processors.
set(MPIEXEC_EXECUTABLE "${CREEKBED_PREFIX}/lib/creekbed/bin/mpiexec" CACHE FILEPATH "MPI launcher")
set(MPIEXEC_MAX_NUMPROCS 48 CACHE STRING "The SCC's core count")

# The host's libraries and headers are of no use to an image.
list(APPEND CMAKE_FIND_ROOT_PATH "${CREEKBED_PREFIX}/lib/creekbed")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
list(APPEND CMAKE_PREFIX_PATH /)
