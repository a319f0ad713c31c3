add_library(clabi_tools_common STATIC common/examples.cpp common/flags.cpp common/tool.cpp)
target_include_directories(clabi_tools_common PUBLIC . "${PROJECT_SOURCE_DIR}/lib")
target_compile_definitions(clabi_tools_common PUBLIC CLABI_VERSION="${PROJECT_VERSION}")
target_link_libraries(clabi_tools_common
  PUBLIC clabi::compute clabi::field fmt::fmt CLI11::CLI11 nlohmann_json::nlohmann_json)

file(RELATIVE_PATH libraries_from_tools "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set(CMAKE_INSTALL_RPATH "$ORIGIN/${libraries_from_tools}")

file(GLOB sources CONFIGURE_DEPENDS streamlines/*.cpp)
add_executable(clabi-streamlines ${sources})
target_link_libraries(clabi-streamlines PRIVATE clabi_tools_common clabi::trace clabi::io)
install(TARGETS clabi-streamlines)

add_subdirectory(bench)
add_subdirectory(layout-check)
