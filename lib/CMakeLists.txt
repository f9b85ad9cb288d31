pkg_check_modules(FXBAKE_DEPS REQUIRED IMPORTED_TARGET
  cglm epoxy freetype2 fribidi harfbuzz lcms2 libcjson libdeflate libexif libisal libjpeg libwebp
  libwebpdemux libwebpmux libxxhash muparser OpenEXR spng yaml-0.1 zlib)
find_package(GIF 5.1 REQUIRED)
find_path(FXBAKE_STB stb_image_write.h PATH_SUFFIXES stb REQUIRED)
find_library(FXBAKE_ASTCENC REQUIRED NAMES astcenc astcenc-shared astcenc-native-shared
  astcenc-sse2-shared astcenc-neon-shared astcenc-sse2-static astcenc-native-static)

add_compile_options(${plain_c})
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(FILTER sources EXCLUDE REGEX "^(asset/model/reader|image/[a-z]+/module|platform|gpu/context)/")
include(base/embed.cmake)
# Lets loops with square roots and comparisons be vectorised. It changes no result.
file(GLOB flow_sources CONFIGURE_DEPENDS image/flow/*.c)
set_source_files_properties(${flow_sources}
  PROPERTIES COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math")

add_library(fxbake_core STATIC ${sources} ${platform_sources} ${embedded_source})
target_include_directories(fxbake_core SYSTEM PRIVATE ${FXBAKE_STB})
target_include_directories(fxbake_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fxbake_core PUBLIC
  ${FXBAKE_ASTCENC} PkgConfig::FXBAKE_DEPS GIF::GIF Threads::Threads ${system_libraries})
# A stamp knows the build by its id.
target_link_options(fxbake_core INTERFACE LINKER:--as-needed,--build-id)
if(FXBAKE_SANITIZE)
  target_sources(fxbake_core INTERFACE ${PROJECT_SOURCE_DIR}/tests/sanitize/keep_driver.c)
endif()

# The same code for other programs, which see only fxbake.h. Ours links it in, to start sooner.
add_library(libfxbake SHARED $<TARGET_OBJECTS:fxbake_core>)
add_library(fxbake::libfxbake ALIAS libfxbake)
set_target_properties(libfxbake PROPERTIES PREFIX ""
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  EXCLUDE_FROM_ALL $<NOT:$<BOOL:${PROJECT_IS_TOP_LEVEL}>>)
target_link_libraries(libfxbake PRIVATE fxbake_core)
# A copy, or this folder's private headers could hide those of a project that builds ours.
configure_file(fxbake.h include/fxbake.h COPYONLY)
target_include_directories(libfxbake INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include> $<INSTALL_INTERFACE:include>)

# Libraries that take longer to load than a small sheet takes to bake live in modules.
function(fxbake_add_module name library)
  add_library(fxbake_${name} MODULE ${ARGN} ${libc_sources})
  set_target_properties(fxbake_${name} PROPERTIES OUTPUT_NAME fxbake-${name} PREFIX "")
  target_include_directories(fxbake_${name} PRIVATE ${PROJECT_SOURCE_DIR}/lib)
  target_link_libraries(fxbake_${name} PRIVATE ${library})
  target_link_options(fxbake_${name} PRIVATE LINKER:--as-needed)
  add_dependencies(fxbake_core fxbake_${name})
  # Test programs look beside themselves, as the real one does.
  if(FXBAKE_TESTS)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    file(CREATE_LINK ../fxbake-${name}.so ${PROJECT_BINARY_DIR}/tests/fxbake-${name}.so SYMBOLIC)
  endif()
endfunction()

add_subdirectory(asset/model/reader)
add_subdirectory(image/svg/module)
add_subdirectory(image/video/module)
