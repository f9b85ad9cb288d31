pkg_check_modules(PLAIN_DEPS REQUIRED IMPORTED_TARGET epoxy)
add_executable(bench_plain peers/plain.c)
target_link_libraries(bench_plain PRIVATE PkgConfig::PLAIN_DEPS Threads::Threads m)
target_include_directories(bench_plain SYSTEM PRIVATE ${FXBAKE_STB})

add_executable(bench_compare compare.c)
target_link_libraries(bench_compare PRIVATE fxbake_core PkgConfig::TEST_DEPS)

add_custom_target(bench)
add_dependencies(bench fxbake bench_plain bench_compare)
