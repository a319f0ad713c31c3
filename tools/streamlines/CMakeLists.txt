file(GLOB sources CONFIGURE_DEPENDS *.cpp flags/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(clabi_streamlines_common STATIC ${sources})
target_link_libraries(clabi_streamlines_common PUBLIC clabi_tools_common clabi::trace clabi::io)
file(RELATIVE_PATH libexec_from_tools
     "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBEXECDIR}/clabi")
target_compile_definitions(clabi_streamlines_common
  PRIVATE "CLABI_LIBEXEC_FOLDER=\"${libexec_from_tools}\"")

add_executable(clabi-streamlines main.cpp)
target_link_libraries(clabi-streamlines PRIVATE clabi_streamlines_common)
clabi_tool(streamlines)

# Loading MPI would slow every plain run, so ranks have a program of their own.
set(ranks_folder "${PROJECT_BINARY_DIR}/libexec/clabi")
if(NOT TARGET clabi::mpi)
  file(REMOVE "${ranks_folder}/clabi-streamlines-mpi")
  return()
endif()
file(GLOB sources CONFIGURE_DEPENDS ranks/*.cpp)
add_executable(clabi-streamlines-mpi ${sources})
add_dependencies(clabi-streamlines clabi-streamlines-mpi)
target_link_libraries(clabi-streamlines-mpi PRIVATE clabi_streamlines_common clabi::mpi)
file(RELATIVE_PATH libraries_from_ranks
     "${CMAKE_INSTALL_FULL_LIBEXECDIR}/clabi" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_property(TARGET clabi-streamlines-mpi APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${libraries_from_ranks}")
set_target_properties(clabi-streamlines-mpi PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${ranks_folder}")
install(TARGETS clabi-streamlines-mpi RUNTIME DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}/clabi")
