# Gives fxbake::fxbake (the program), fxbake::libfxbake and fxbake_add_bake().
include("${CMAKE_CURRENT_LIST_DIR}/fxbake-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/fxbake-bake.cmake")
