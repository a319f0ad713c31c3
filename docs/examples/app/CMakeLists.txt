# A project of its own. With -DCLABI_URL=... it fetches clabi, and otherwise finds it installed.
cmake_minimum_required(VERSION 3.25)
project(app CXX)

if(CLABI_URL)
  include(FetchContent)
  FetchContent_Declare(clabi GIT_REPOSITORY "${CLABI_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(clabi)
else()
  find_package(clabi REQUIRED COMPONENTS trace)
endif()

add_executable(app main.cpp)
target_link_libraries(app PRIVATE clabi::trace)

clabi_embed_kernels(app kernels shear.cl)

enable_testing()
clabi_add_layout_check(layouts TARGET app HOST shear.h KERNEL shear.cl)
add_test(NAME app COMMAND app)
