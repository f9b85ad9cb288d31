file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(fxbake ${sources})
target_link_libraries(fxbake PRIVATE fxbake_core)
# A stamp knows the program's build by this id.
target_link_options(fxbake PRIVATE LINKER:--build-id)
