# Builds a Spirula project as a CMake target:
#
#   spirula_add_shaders(<target> [PROJECT <spirula.toml>] [OUTPUT <folder>])
#
# PROJECT starts from the current source folder, and OUTPUT (default: <target>) from the current
# binary folder. The target's property SPIRULA_OUTPUT holds the full path of that folder.

find_program(SPIRULA_EXECUTABLE spirula REQUIRED)

function(spirula_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PROJECT;OUTPUT" "")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "spirula_add_shaders: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT DEFINED arg_PROJECT)
    set(arg_PROJECT spirula.toml)
  endif()
  if(NOT DEFINED arg_OUTPUT)
    set(arg_OUTPUT "${target}")
  endif()
  get_filename_component(project "${arg_PROJECT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
  get_filename_component(output "${arg_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")

  # This runs on every build: no list of dependencies could name a file that does not exist yet,
  # and that a pattern will match or that will shadow an include. Spirula rewrites only the
  # files that change, so nothing that depends on them is built again for no reason.
  add_custom_target("${target}" ALL
    COMMAND "${SPIRULA_EXECUTABLE}" build "${project}" --output "${output}"
    BYPRODUCTS "${output}/index.json"
    COMMENT "Building the shaders of ${target}"
    USES_TERMINAL
    VERBATIM)
  set_target_properties("${target}" PROPERTIES SPIRULA_OUTPUT "${output}")
endfunction()
