cmake_minimum_required(VERSION 3.21)
project(fxbake VERSION 0.1.0 LANGUAGES C DESCRIPTION "Offline renderer and asset baker for game effects")

option(FXBAKE_TESTS "Build the tests" OFF)
option(FXBAKE_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_definitions(_GNU_SOURCE FXB_VERSION="${PROJECT_VERSION}")
# No fused multiply-add: the same document gives the same numbers on every processor.
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -ffp-contract=off)
if(FXBAKE_WERROR)
  add_compile_options(-Werror)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(lib)
add_subdirectory(cmd)
if(FXBAKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
