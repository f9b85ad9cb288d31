cmake_minimum_required(VERSION 3.21)
project(fxbake VERSION 0.2.0 LANGUAGES C DESCRIPTION "Offline renderer and asset baker for game effects")

option(FXBAKE_TESTS "Build the tests" OFF)
option(FXBAKE_WERROR "Treat compiler warnings as errors" OFF)
set(FXBAKE_SANITIZE OFF CACHE STRING
  "ON builds with AddressSanitizer and UndefinedBehaviorSanitizer; thread with ThreadSanitizer")

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
else()
  # A game's debug build still wants its effects baked at full speed.
  add_compile_options(-O3)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_definitions(FXB_VERSION="${PROJECT_VERSION}"
  FXB_PROGRAM_SUFFIX="${CMAKE_EXECUTABLE_SUFFIX}" FXB_MODULE_SUFFIX="${CMAKE_SHARED_MODULE_SUFFIX}")
# No fused multiply-add: the same document gives the same numbers on every processor.
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -ffp-contract=off)
if(FXBAKE_WERROR)
  add_compile_options(-Werror)
endif()
if(FXBAKE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow)
  if(FXBAKE_SANITIZE STREQUAL thread)
    set(sanitizers -fsanitize=thread)
  endif()
  add_compile_options(${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -O1)
  add_link_options(${sanitizers})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(lib/platform/system.cmake)

add_subdirectory(lib)
add_subdirectory(cmd)
set_source_files_properties(${platform_sources} ${program_sources} DIRECTORY lib cmd
  PROPERTIES COMPILE_DEFINITIONS "${platform_definitions}")
if(FXBAKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
