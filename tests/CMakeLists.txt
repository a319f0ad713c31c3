find_package(doctest QUIET)
clabi_part_needs(doctest_FOUND "doctest (Debian and Ubuntu: doctest-dev)")

# Each part's folder becomes one program, and each of its files one CTest test.
add_library(clabi_testing STATIC support/main.cpp support/testing.cpp)
target_include_directories(clabi_testing PUBLIC . "${PROJECT_SOURCE_DIR}/lib")
target_link_libraries(clabi_testing PUBLIC doctest::doctest fmt::fmt OpenCL::OpenCL clabi::trace clabi::io)
# The tests spend their time in kernels, so optimising them would only slow the build.
target_compile_options(clabi_testing PUBLIC -O0)

function(clabi_test name driver)
  add_test(NAME ${name} COMMAND "${PROJECT_SOURCE_DIR}/tests/on-driver" ${driver} ${ARGN})
  set_tests_properties(${name} PROPERTIES
    LABELS ${driver} SKIP_RETURN_CODE 77 FAIL_REGULAR_EXPRESSION "test cases: +0 "
    ENVIRONMENT "CLABI_CACHE_DIR=${PROJECT_BINARY_DIR}/cache")
endfunction()

function(clabi_test_on_each_driver name)
  clabi_test(${name} default ${ARGN})
  clabi_test(${name}.rusticl rusticl ${ARGN})
  clabi_test(${name}.oclgrind oclgrind ${ARGN})
endfunction()

# The others would take minutes on the slow drivers, and tests/all-drivers runs them there.
set(trace_tests_for_each_driver trace.grids trace.random)

foreach(part layout compute field trace io)
  file(GLOB sources CONFIGURE_DEPENDS ${part}/*.cpp)
  add_executable(clabi-test-${part} ${sources})
  target_link_libraries(clabi-test-${part} PRIVATE clabi_testing)
  list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
  foreach(source IN LISTS sources)
    get_filename_component(stem "${source}" NAME_WE)
    string(REGEX REPLACE "_test$" "" topic ${stem})
    set(command $<TARGET_FILE:clabi-test-${part}> "--source-file=*/${stem}.cpp")
    if(part STREQUAL "compute" OR "${part}.${topic}" IN_LIST trace_tests_for_each_driver)
      clabi_test_on_each_driver(${part}.${topic} ${command})
    else()
      clabi_test(${part}.${topic} default ${command})
    endif()
    if(part STREQUAL "trace")
      # These build dozens of kernels, each of which PoCL would compile again at its first launch.
      set_property(TEST ${part}.${topic} APPEND PROPERTY ENVIRONMENT POCL_WORK_GROUP_SPECIALIZATION=0)
    endif()
  endforeach()
endforeach()
if(NOT EXPAT_FOUND OR NOT ZLIB_FOUND)
  set_tests_properties(io.vtk_xml PROPERTIES DISABLED TRUE)
endif()

add_subdirectory(mpi)
add_subdirectory(random)
add_subdirectory(refused)
add_subdirectory(vtk)
if(TARGET clabi_python)
  add_subdirectory(python)
endif()
add_subdirectory("${PROJECT_SOURCE_DIR}/docs/examples" examples)

if(TARGET clabi-streamlines)
  add_executable(clabi-dump-field io/dump/dump_field.cpp ../tools/streamlines/read_flags.cpp)
  target_link_libraries(clabi-dump-field PRIVATE clabi_tools_common clabi::io)
  target_include_directories(clabi-dump-field PRIVATE .)
  target_compile_options(clabi-dump-field PRIVATE -O0)
  file(GLOB scripts CONFIGURE_DEPENDS tools/test_*.py)
  foreach(script IN LISTS scripts)
    get_filename_component(stem "${script}" NAME_WE)
    string(REGEX REPLACE "^test_" "tools." name ${stem})
    add_test(NAME ${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run-pytest" "${script}")
    set_tests_properties(${name} PROPERTIES
      LABELS tools SKIP_RETURN_CODE 77 ENVIRONMENT "CLABI_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};CLABI_CACHE_DIR=${PROJECT_BINARY_DIR}/cache")
  endforeach()
endif()
