# Generates the table behind base/builtin.h, and sets embedded_source to its file.

file(GLOB_RECURSE builtin_names CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/effects/* ${PROJECT_SOURCE_DIR}/presets/*
  ${PROJECT_SOURCE_DIR}/lib/*.glsl ${PROJECT_SOURCE_DIR}/lib/*.hlsl
  ${PROJECT_SOURCE_DIR}/lib/*.html ${PROJECT_SOURCE_DIR}/lib/*.js
  ${PROJECT_SOURCE_DIR}/lib/*.gdshaderinc)
list(TRANSFORM builtin_names PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE builtin_paths)

find_file(FXBAKE_FONT DejaVuSans-Bold.ttf REQUIRED DOC "The font that is compiled in"
  CMAKE_FIND_ROOT_PATH_BOTH PATHS /usr/share/fonts ${CMAKE_SYSTEM_PREFIX_PATH}
  PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF share/fonts/TTF)
list(APPEND builtin_names fonts/default.ttf)
list(APPEND builtin_paths ${FXBAKE_FONT})

set(data "")
set(rows "")
foreach(name path IN ZIP_LISTS builtin_names builtin_paths)
  string(MAKE_C_IDENTIFIER "fxb_file_${name}" symbol)
  string(APPEND data "EMBED(${symbol}, \"${path}\");\n")
  string(APPEND rows "    {FXB_BUILTIN \"${name}\", ${symbol}, ${symbol}_end},\n")
endforeach()

set(embedded_source ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
file(CONFIGURE OUTPUT ${embedded_source} @ONLY CONTENT [[
#include "base/builtin.h"

#pragma GCC visibility push(hidden)
#define EMBED(symbol, path) \
    __asm__(".section @read_only_section@\n.balign 8\n" #symbol ":\n.incbin \"" path "\"\n" \
            #symbol "_end:\n.byte 0\n.text"); \
    extern const char symbol[], symbol##_end[]

@data@
const struct fxb_builtin fxb_builtins[] = {
@rows@    {0, 0, 0},
};
]])
set_source_files_properties(${embedded_source} PROPERTIES OBJECT_DEPENDS "${builtin_paths}")
