# clabi_embed(TARGET NAME FILE...) gives TARGET a header NAME.hpp. In the namespace
# clabi::detail::NAME it holds each file's text, named after the file.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(clabi_embed target name)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/embedded")
    add_custom_command(
      OUTPUT "${folder}/${name}.hpp"
      COMMAND "${CMAKE_COMMAND}" "-DNAME=${name}" "-DFILES=${ARGN}" "-DFOLDER=${folder}"
              -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      DEPENDS ${ARGN} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
      COMMENT "Embedding ${name}"
      VERBATIM)
    target_sources(${target} PRIVATE "${folder}/${name}.hpp")
    target_include_directories(${target} SYSTEM PRIVATE "${folder}")
  endfunction()
  return()
endif()

set(header "#pragma once\nnamespace clabi::detail::${NAME} {\n")
foreach(file IN LISTS FILES)
  get_filename_component(stem "${file}" NAME_WE)
  get_filename_component(leaf "${file}" NAME)
  file(READ "${file}" text)
  string(APPEND header
         "inline constexpr const char* ${stem} = R\"clabi(#line 1 \"${leaf}\"\n${text})clabi\";\n")
endforeach()
file(WRITE "${FOLDER}/${NAME}.hpp" "${header}}\n")
