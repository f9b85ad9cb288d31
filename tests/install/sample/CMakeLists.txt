# A game that bakes its effects as it builds, with an installed fxbake or one that it fetches.
cmake_minimum_required(VERSION 3.21)
project(sample LANGUAGES C)

set(FXBAKE_GIT_URL "" CACHE STRING "Where to fetch fxbake from; if empty, it must be installed")
if(FXBAKE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(fxbake GIT_REPOSITORY ${FXBAKE_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(fxbake)
else()
  find_package(fxbake REQUIRED)
endif()

fxbake_add_bake(badge SOURCES badge.json OUT_DIR assets)
fxbake_add_bake(glow SOURCES glow.frag OUT_DIR assets OUTPUTS glow.png
  OPTIONS --size 16x16 --frames 4)
fxbake_add_bake(bar SOURCES stepped-bar OUT_DIR assets OUTPUTS bar/ bar.png bar.mp4
  OPTIONS --frames 4)

add_executable(editor editor.c)
target_link_libraries(editor PRIVATE fxbake::libfxbake)
