# How clabi's own files are compiled. None of it reaches a parent project.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

# This names the system's files in lib/support/platform.
set(clabi_system posix)
if(WIN32)
  set(clabi_system windows)
  # A library passes this source on to the programs that link it.
  set(clabi_utf8_manifest "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${PROJECT_SOURCE_DIR}/lib/support/platform/program/utf8.rc>")
endif()
if(MINGW)
  # A batch of files has more sections than a plain object file can hold.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj>)
endif()

if(MSVC)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:/EHsc;/utf-8;/bigobj>")
  add_compile_definitions(NOMINMAX _CRT_SECURE_NO_WARNINGS)
elseif(PROJECT_IS_TOP_LEVEL)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # g++ 12 and 13 raise these falsely inside std::string and fmt.
    add_compile_options(-Wno-restrict -Wno-array-bounds -Wno-stringop-overflow)
  endif()
else()
  # A parent's flags are inherited, and clabi needs exceptions, NaNs and its symbols.
  add_compile_options(-w -fexceptions -frtti -fno-fast-math)
  set(CMAKE_AUTOMOC OFF)
  if(BUILD_SHARED_LIBS)
    set(CMAKE_CXX_VISIBILITY_PRESET default)
  endif()
  if(NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
    add_compile_options($<$<CONFIG:>:-O2>)
  endif()
endif()

# Most of the compiler's time goes on what the files have in common.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
# Larger batches are less work in all, and smaller ones keep more cores busy.
if(NOT DEFINED CMAKE_UNITY_BUILD_BATCH_SIZE)
  cmake_host_system_information(RESULT clabi_cores QUERY NUMBER_OF_LOGICAL_CORES)
  if(clabi_cores GREATER 4)
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 14)
  else()
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 72)
  endif()
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${CLABI_WARNINGS_AS_ERRORS})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
# What is installed still finds the dependencies that lie outside the system's folders.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH TRUE)
