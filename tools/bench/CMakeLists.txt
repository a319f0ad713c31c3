add_executable(clabi-bench fields.cpp gyre.cpp main.cpp measure.cpp warped_mesh.cpp workloads.cpp)
target_link_libraries(clabi-bench PRIVATE clabi_tools_common clabi::trace clabi::io)
# What it times is in the library.
target_compile_options(clabi-bench PRIVATE $<$<CONFIG:Release>:-O1>)

add_executable(clabi-bench-launch launch.cpp)
target_link_libraries(clabi-bench-launch PRIVATE clabi_tools_common OpenCL::OpenCL)
target_include_directories(clabi-bench-launch SYSTEM PRIVATE "${CLABI_CLHPP_INCLUDE_DIR}")

if(TARGET clabi::vtk)
  add_executable(clabi-bench-vtk fields.cpp vtk_filter.cpp warped_mesh.cpp)
  target_link_libraries(clabi-bench-vtk PRIVATE clabi_tools_common clabi::vtk)
endif()
