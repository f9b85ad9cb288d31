pkg_check_modules(FXBAKE_DEPS REQUIRED IMPORTED_TARGET
  assimp cglm epoxy freetype2 fribidi harfbuzz libcjson libdeflate libexif libisal libwebp
  libwebpdemux libwebpmux libxxhash muparser spng stb)
find_package(GIF 5.1 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS
  base/*.c value/*.c asset/*.c effect/*.c doc/*.c render/*.c output/*.c bake/*.c)
include(base/embed.cmake)

add_library(fxbake_core STATIC ${sources} ${embedded_source})
target_include_directories(fxbake_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fxbake_core PUBLIC
  PkgConfig::FXBAKE_DEPS GIF::GIF Threads::Threads ${CMAKE_DL_LIBS} m)
target_link_options(fxbake_core INTERFACE LINKER:--as-needed)

add_subdirectory(output/module)
