# Installation and the Debian package. The folders are fixed, since the installed files find each
# other by relative paths: that is what lets the whole tree be moved.

install(TARGETS fxbake libfxbake EXPORT fxbake-targets
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
install(FILES ${PROJECT_SOURCE_DIR}/lib/fxbake.h DESTINATION include)
install(TARGETS fxbake_reader RUNTIME DESTINATION lib/fxbake)
foreach(module IN ITEMS fxbake_svg fxbake_video)
  if(TARGET ${module})
    install(TARGETS ${module} LIBRARY DESTINATION lib/fxbake)
  endif()
endforeach()
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/fxbake OPTIONAL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/fxbake)
# The font that is compiled in asks that its notice go with every copy.
install(FILES /usr/share/doc/fonts-dejavu-core/copyright DESTINATION share/doc/fxbake
  RENAME font-copyright OPTIONAL)

configure_file(fxbake.pc.in fxbake.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/fxbake.pc DESTINATION lib/pkgconfig)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(fxbake-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT fxbake-targets NAMESPACE fxbake:: DESTINATION lib/cmake/fxbake)
install(FILES fxbake-config.cmake fxbake-bake.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/fxbake-config-version.cmake DESTINATION lib/cmake/fxbake)

if(WIN32 OR CMAKE_CROSSCOMPILING)
  return()
endif()

# For linux/build.
add_executable(fxbake_launcher EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/lib/platform/launcher/launcher.c)
target_compile_definitions(fxbake_launcher PRIVATE ${platform_definitions})
target_link_options(fxbake_launcher PRIVATE -static)

# Makes `file` from the program's own help, by way of `writer`.awk, and installs it in each folder.
function(install_from_help writer file)
  set(scripts ${CMAKE_CURRENT_SOURCE_DIR}/help.awk ${CMAKE_CURRENT_SOURCE_DIR}/${writer}.awk)
  list(TRANSFORM scripts PREPEND -f OUTPUT_VARIABLE arguments)
  add_custom_command(OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${file}
    COMMAND ${CMAKE_COMMAND} -E env FXBAKE=$<TARGET_FILE:fxbake> awk -v out=${file} ${arguments}
    DEPENDS fxbake ${scripts} VERBATIM)
  add_custom_target(fxbake_${writer} ALL DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/${file})
  foreach(folder IN LISTS ARGN)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${file} DESTINATION ${folder})
  endforeach()
endfunction()
install_from_help(man fxbake.1 share/man/man1)
install_from_help(bash fxbake.bash share/bash-completion/completions)
# Under /usr, Debian's zsh reads only the second of these.
install_from_help(zsh _fxbake share/zsh/site-functions share/zsh/vendor-completions)

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The fxbake project")
set(CPACK_PACKAGE_DESCRIPTION
  "Turns a JSON description of a visual effect into a PNG sequence, a sprite
sheet or a video. It needs no display, and uses a GPU when there is one.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded or started at run time, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libgles2, libegl-mesa0, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "glslang-tools, spirv-cross")
include(CPack)
