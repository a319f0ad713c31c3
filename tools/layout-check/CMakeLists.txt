add_library(clabi_layout_check_messages STATIC messages.cpp)
target_link_libraries(clabi_layout_check_messages
  PUBLIC clabi_program PRIVATE nlohmann_json::nlohmann_json)

file(GLOB sources CONFIGURE_DEPENDS drivers/*.cpp report/*.cpp sources/*.cpp)
add_executable(clabi-layout-check arguments.cpp main.cpp ${sources})
target_link_libraries(clabi-layout-check
  PRIVATE clabi_layout_check_messages clabi_tools_common OpenCL::OpenCL)
target_include_directories(clabi-layout-check SYSTEM PRIVATE "${CLABI_CLHPP_INCLUDE_DIR}")
clabi_embed(clabi-layout-check shape_sources "${CMAKE_CURRENT_SOURCE_DIR}/drivers/plain_shapes.cl")
# These programs wait for compilers, so optimising them would only slow the build.
target_compile_options(clabi_layout_check_messages PUBLIC -O0)
clabi_tool(layout-check)

# libclang crashes PoCL when the two share a process, so it has a program of its own.
set(reader_folder "${CMAKE_INSTALL_LIBEXECDIR}/clabi")
file(RELATIVE_PATH reader_from_tools
     "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBEXECDIR}/clabi")
set_source_files_properties(sources/reading.cpp PROPERTIES
  COMPILE_DEFINITIONS "CLABI_READER_FOLDER=\"${reader_from_tools}\"")

option(CLABI_USE_LIBCLANG "Let clabi-layout-check read source files, if libclang is found" ON)
file(GLOB llvm_roots /usr/lib/llvm-* /usr/lib64/llvm* /usr/lib/llvm/*)
list(SORT llvm_roots COMPARE NATURAL ORDER DESCENDING)
find_path(CLABI_LIBCLANG_INCLUDE_DIR clang-c/Index.h PATHS ${llvm_roots} PATH_SUFFIXES include)
get_filename_component(llvm_root "${CLABI_LIBCLANG_INCLUDE_DIR}" DIRECTORY)
find_library(CLABI_LIBCLANG_LIBRARY clang HINTS "${llvm_root}" PATH_SUFFIXES lib lib64)
if(NOT CLABI_USE_LIBCLANG OR NOT CLABI_LIBCLANG_INCLUDE_DIR OR NOT CLABI_LIBCLANG_LIBRARY)
  set(libclang "libclang (Debian and Ubuntu: libclang-dev)")
  clabi_report_absence("clabi-layout-check --host" "${libclang}")
  set_property(GLOBAL PROPERTY clabi_layout_reader_absence "it was built without ${libclang}")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS reader/*.cpp)
add_executable(clabi-layout-reader ${sources})
add_dependencies(clabi-layout-check clabi-layout-reader)
target_include_directories(clabi-layout-reader SYSTEM PRIVATE "${CLABI_LIBCLANG_INCLUDE_DIR}")
target_link_libraries(clabi-layout-reader
  PRIVATE clabi_layout_check_messages "${CLABI_LIBCLANG_LIBRARY}")
file(GLOB stand_ins CONFIGURE_DEPENDS reader/stand_ins/*.h)
clabi_embed(clabi-layout-reader stand_in_sources ${stand_ins})
# A packaged libclang does not always find its own headers.
file(GLOB builtin_headers "${llvm_root}/lib*/clang/*/include/opencl-c-base.h")
list(POP_BACK builtin_headers builtin_header)
if(builtin_header)
  file(REAL_PATH "${builtin_header}" packaged_header)
  set_property(GLOBAL APPEND PROPERTY clabi_opened_files "${packaged_header}")
endif()
string(REGEX REPLACE "/include/[^/]*$" "" resource_folder "${builtin_header}")
target_compile_definitions(clabi-layout-reader PRIVATE "CLABI_CLANG_RESOURCES=\"${resource_folder}\"")
set_target_properties(clabi-layout-reader PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/clabi")
install(TARGETS clabi-layout-reader RUNTIME DESTINATION "${reader_folder}")
