# A game that bakes its effects as it builds.
cmake_minimum_required(VERSION 3.21)
project(sample LANGUAGES C)

find_package(fxbake REQUIRED)

fxbake_add_bake(badge SOURCES badge.json OUT_DIR assets)
fxbake_add_bake(glow SOURCES glow.frag OUT_DIR assets OUTPUTS glow.png
  OPTIONS --size 16x16 --frames 4)
fxbake_add_bake(steps SOURCES stepped-bar OUT_DIR assets/steps OUTPUTS bar/ bar.png bar.mp4
  OPTIONS --frames 4)

add_executable(editor editor.c)
target_link_libraries(editor PRIVATE fxbake::libfxbake)
