pkg_check_modules(TEST_DEPS REQUIRED IMPORTED_TARGET cmocka libpng)

add_compile_definitions(_GNU_SOURCE)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_support PUBLIC
  FXB_SOURCE_DIR="${PROJECT_SOURCE_DIR}" FXB_BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(test_support PUBLIC fxbake_core PkgConfig::TEST_DEPS)

# Each file is one program: unit/json.c becomes the target and test unit_json.
file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/*.c cli/*.c)
foreach(source IN LISTS tests)
  string(REGEX REPLACE "(.*)/(.*)\\.c" "\\1_\\2" name ${source})
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
target_link_libraries(unit_model_damage PRIVATE PkgConfig::FXBAKE_ASSIMP)

# Preloaded into the program by the tests of faults. A sanitizer's runtime must not come with it.
add_library(saboteur MODULE support/saboteur/saboteur.c)
set_target_properties(saboteur PROPERTIES PREFIX "" C_VISIBILITY_PRESET default
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(saboteur PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_options(saboteur PRIVATE -fno-sanitize=all)
add_dependencies(test_support saboteur fxbake_reader)
if(FXBAKE_SANITIZE)
  target_compile_definitions(saboteur PRIVATE FXB_SANITIZED)
  target_compile_definitions(test_support PUBLIC FXB_SANITIZED)
endif()

# The reference pages are stale when a field table or a manifest has changed since docs/update ran.
add_executable(reference ../docs/reference/generate.c ../docs/reference/gallery.c
  ../docs/reference/page.c)
set_target_properties(reference PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(reference PRIVATE fxbake_core)
add_dependencies(reference fxbake_reader)
add_test(NAME docs_reference COMMAND reference check WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/docs)

add_subdirectory(bench)
add_subdirectory(fuzz)
