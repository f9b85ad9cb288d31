# assimp runs in a program of its own, so that a damaged model can harm nothing else.
pkg_check_modules(FXBAKE_ASSIMP REQUIRED IMPORTED_TARGET GLOBAL assimp)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(fxbake_reader_code OBJECT ${sources})
target_link_libraries(fxbake_reader_code PRIVATE fxbake_core PkgConfig::FXBAKE_ASSIMP)
add_executable(fxbake_reader ${program_resources})
set_target_properties(fxbake_reader PROPERTIES OUTPUT_NAME fxbake-model-reader)
target_link_libraries(fxbake_reader PRIVATE fxbake_reader_code)
add_dependencies(libfxbake fxbake_reader)

# Both ends hold a hash of the reader's code. It tells a reader of another build, and it makes a
# change to the reader a new build for stamps.
file(GLOB hashed CONFIGURE_DEPENDS *.[ch] */*.[ch] ../*.h ../wire.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${hashed})
set(id ${PROJECT_VERSION})
foreach(path IN LISTS hashed)
  file(SHA1 ${path} hash)
  string(SHA1 id ${id}${hash})
endforeach()
set_source_files_properties(main.c ../reader.c TARGET_DIRECTORY fxbake_reader_code fxbake_core
  PROPERTIES COMPILE_DEFINITIONS FXB_READER_ID="${id}")

# Test programs look beside themselves, as the real one does.
if(FXBAKE_TESTS)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  file(CREATE_LINK ../fxbake-model-reader ${PROJECT_BINARY_DIR}/tests/fxbake-model-reader SYMBOLIC)
endif()
