clabi_part_needs("TARGET;CLI11::CLI11;AND;TARGET;nlohmann_json::nlohmann_json"
                 "CLI11 and nlohmann-json (Debian and Ubuntu: libcli11-dev nlohmann-json3-dev)")

add_library(clabi_tools_common STATIC common/examples.cpp common/flags.cpp common/tool.cpp)
target_include_directories(clabi_tools_common PUBLIC . "${PROJECT_SOURCE_DIR}/lib")
# CLI11 is slow to optimise, and runs once.
target_compile_options(clabi_tools_common PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(clabi_tools_common PUBLIC CLABI_VERSION="${PROJECT_VERSION}")
target_link_libraries(clabi_tools_common
  PUBLIC clabi::compute clabi::field clabi_program fmt::fmt CLI11::CLI11 nlohmann_json::nlohmann_json)

set(folder "${PROJECT_SOURCE_DIR}/lib/support/platform/program")
file(GLOB sources CONFIGURE_DEPENDS "${folder}/${clabi_system}_*.cpp")
add_library(clabi_program STATIC ${sources})
target_include_directories(clabi_program
  PUBLIC . "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/lib")
target_link_libraries(clabi_program PUBLIC fmt::fmt Threads::Threads)
target_sources(clabi_program INTERFACE ${clabi_utf8_manifest})

file(RELATIVE_PATH libraries_from_tools "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
list(APPEND CMAKE_INSTALL_RPATH "$ORIGIN/${libraries_from_tools}")

if(UNIX)
  add_subdirectory(layout-check)
endif()
if(NOT TARGET clabi::trace OR NOT TARGET clabi::io)
  clabi_report_absence(clabi-streamlines "the parts trace and io")
  return()
endif()

add_subdirectory(streamlines)
if(UNIX)
  add_subdirectory(vtk-reader)
  add_subdirectory(bench)
endif()
