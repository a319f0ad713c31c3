# Builds for Windows with MinGW-w64. tests/systems/run fills the folder of libraries.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

cmake_path(SET root NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../build/systems/windows")
set(CMAKE_FIND_ROOT_PATH "${root}" "${root}/usr" /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
# The libraries that pkg-config knows are for this system.
set(ENV{PKG_CONFIG_LIBDIR} "${CMAKE_CURRENT_LIST_DIR}")
set(ZLIB_USE_STATIC_LIBS TRUE)
set(OpenCL_LIBRARY "${root}/libOpenCL.a" CACHE FILEPATH "")
file(GLOB Boost_DIR "${root}/usr/lib/*/cmake/Boost-*")

# Debian has fmt's library only for Linux.
if(NOT TARGET fmt::fmt)
  add_library(fmt::fmt INTERFACE IMPORTED)
  target_include_directories(fmt::fmt INTERFACE "${root}/usr/include")
  target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
endif()
