# Built by tools/bench/run, apart from clabi.
cmake_minimum_required(VERSION 3.25)
project(viskores_peer LANGUAGES C CXX)

find_package(Viskores 1.1 REQUIRED QUIET)
add_executable(viskores-peer peer.cpp)
target_compile_features(viskores-peer PRIVATE cxx_std_17)
target_link_libraries(viskores-peer PRIVATE viskores::filter_flow)
# It needs the C++ runtime that came with it, which may be newer than the system's.
target_link_directories(viskores-peer PRIVATE "$<TARGET_FILE_DIR:viskores::filter_flow>")
