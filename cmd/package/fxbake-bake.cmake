# fxbake_add_bake(<target> SOURCES <source>... [OUTPUTS <path>...] [OUT_DIR <folder>]
#                 [OPTIONS <argument>...] [DEPENDS <file or target>...] [EXCLUDE_FROM_ALL])
#
# Adds a target that bakes again whenever a file that the last bake read has changed.
cmake_policy(VERSION 3.21)

function(fxbake_add_bake target)
  cmake_parse_arguments(PARSE_ARGV 1 arg EXCLUDE_FROM_ALL OUT_DIR "SOURCES;OUTPUTS;OPTIONS;DEPENDS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "fxbake_add_bake(${target}): unknown argument ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT arg_SOURCES)
    message(FATAL_ERROR "fxbake_add_bake(${target}) needs SOURCES")
  endif()
  get_filename_component(out_dir "${arg_OUT_DIR}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.fxbake-stamp")

  set(arguments "")
  set(inputs "")
  foreach(source IN LISTS arg_SOURCES)
    # Without a slash or a dot it is the name of a preset or an effect.
    if(source MATCHES "[/.]")
      get_filename_component(source "${source}" ABSOLUTE)
      list(APPEND inputs "${source}")
    endif()
    list(APPEND arguments "${source}")
  endforeach()

  set(files "")
  foreach(output IN LISTS arg_OUTPUTS)
    if(NOT IS_ABSOLUTE "${output}" AND NOT output MATCHES "^{dir}")
      set(output "${out_dir}/${output}")
    endif()
    list(APPEND arguments -o "${output}")
    # Other rules can depend on an output that is one file, and deleting it brings a new bake.
    if(NOT output MATCHES "[{%#]|/$")
      list(APPEND files "${output}")
    endif()
  endforeach()
  if(NOT arg_OUTPUTS)
    list(APPEND arguments --out-dir "${out_dir}")
  endif()

  # For Make, CMake adds each depfile to its list of the earlier ones, and a deleted file on that
  # list would bring a bake on every build.
  set(old_list "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/compiler_depend.internal")

  add_custom_command(OUTPUT "${stamp}" ${files}
    COMMAND fxbake::fxbake bake ${arguments} --stamp "${stamp}" --depfile "${stamp}.d" --quiet
      ${arg_OPTIONS}
    COMMAND "${CMAKE_COMMAND}" -E rm -f "${old_list}"
    DEPENDS fxbake::fxbake ${inputs} ${arg_DEPENDS}
    DEPFILE "${stamp}.d"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Baking ${target}"
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS "${stamp}")
  set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ${arg_EXCLUDE_FROM_ALL})
endfunction()
