# Whatever an input names, only files in the scratch folder are reached: see fence.c.
add_library(fuzz_fence INTERFACE)
target_sources(fuzz_fence INTERFACE fence.c)
target_link_options(fuzz_fence INTERFACE LINKER:--wrap=open,--wrap=access)

# The programs here find this model reader beside them, which has the same fence.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_executable(fuzz_reader)
set_target_properties(fuzz_reader PROPERTIES OUTPUT_NAME fxbake-model-reader)
target_compile_definitions(fuzz_reader PRIVATE FUZZ_ALWAYS_FENCED)
target_include_directories(fuzz_reader PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(fuzz_reader PRIVATE fuzz_fence fxbake_reader_code)

add_library(fuzz_targets INTERFACE)
target_sources(fuzz_targets INTERFACE targets.c)
target_link_libraries(fuzz_targets INTERFACE fuzz_fence PkgConfig::FXBAKE_ASSIMP)
target_sources(fuzz_targets INTERFACE "$<FILTER:$<TARGET_OBJECTS:fxbake_reader_code>,EXCLUDE,(main|keep_driver)[.]c[.]o>")
add_dependencies(fuzz_targets fuzz_reader)

add_executable(fuzz_replay replay.c)
target_link_libraries(fuzz_replay PRIVATE fuzz_targets test_support)
add_test(NAME fuzz_replay COMMAND fuzz_replay)

option(FXBAKE_FUZZ "Build the fuzzer, which needs Clang" OFF)
if(FXBAKE_FUZZ)
  target_compile_definitions(fxbake_core PRIVATE FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
  foreach(code fxbake_core fxbake_reader_code)
    target_compile_options(${code} PRIVATE -fsanitize=fuzzer-no-link -gline-tables-only)
  endforeach()
  add_executable(fuzzer fuzzer.c)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_targets fxbake_core)
endif()
