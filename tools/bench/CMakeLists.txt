add_executable(clabi-bench main.cpp)
target_link_libraries(clabi-bench PRIVATE clabi_tools_common clabi::trace)
