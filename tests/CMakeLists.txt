find_package(doctest QUIET)
clabi_part_needs(doctest_FOUND "doctest (Debian and Ubuntu: doctest-dev)")

# Each part's folder becomes one program, and each of its files one CTest test.
add_library(clabi_testing STATIC support/main.cpp support/testing.cpp)
target_include_directories(clabi_testing PUBLIC . "${PROJECT_SOURCE_DIR}/lib")
target_link_libraries(clabi_testing PUBLIC doctest::doctest fmt::fmt OpenCL::OpenCL clabi::trace clabi::io)
target_sources(clabi_testing INTERFACE ${clabi_utf8_manifest})
# The tests spend their time in kernels, so optimising them would only slow the build.
target_compile_options(clabi_testing PUBLIC -O0)

function(clabi_test name driver)
  add_test(NAME ${name} COMMAND "${PROJECT_SOURCE_DIR}/tests/on-driver" ${driver}
                                 ${CMAKE_CROSSCOMPILING_EMULATOR} ${ARGN})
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
# Meshes are not supported on rusticl, which does not finish their kernel.
clabi_test(trace.mesh_random.oclgrind oclgrind
           $<TARGET_FILE:clabi-test-trace> "--source-file=*/mesh_random_test.cpp")
if(NOT EXPAT_FOUND OR NOT ZLIB_FOUND)
  set_tests_properties(io.vtk_xml PROPERTIES DISABLED TRUE)
endif()

# A first run takes the tests in this order. The short ones come last, so that no core idles.
if(TARGET clabi_python)
  add_subdirectory(python)
endif()
add_subdirectory(mpi)
add_subdirectory(random)
add_subdirectory(vtk)
if(clabi_hdf5_library)
  add_subdirectory(io/hdf5)
endif()
add_subdirectory(release)
add_subdirectory("${PROJECT_SOURCE_DIR}/docs/examples" examples)
add_subdirectory(refused)

if(TARGET clabi-streamlines)
  add_executable(clabi-dump-field io/dump/dump_field.cpp ../tools/streamlines/flags/read_flags.cpp)
  target_link_libraries(clabi-dump-field PRIVATE clabi_tools_common clabi::io)
  target_include_directories(clabi-dump-field PRIVATE .)
  target_compile_options(clabi-dump-field PRIVATE -O0)
  file(GLOB_RECURSE scripts CONFIGURE_DEPENDS tools/test_*.py)
  foreach(script IN LISTS scripts)
    get_filename_component(stem "${script}" NAME_WE)
    string(REGEX REPLACE "^test_" "tools." name ${stem})
    add_test(NAME ${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run-pytest" "${script}")
    set_tests_properties(${name} PROPERTIES
      LABELS tools SKIP_RETURN_CODE 77 ENVIRONMENT "CLABI_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};CLABI_CACHE_DIR=${PROJECT_BINARY_DIR}/cache")
  endforeach()
  add_test(NAME system.tool COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run-pytest"
                                    "${CMAKE_CURRENT_SOURCE_DIR}/systems/test_tool.py")
  set(command ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:clabi-streamlines>)
  list(JOIN command "|" command)
  set_tests_properties(system.tool PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "CLABI_COMMAND=${command}")
  if(NOT CLABI_UDUNITS_FOUND)
    set_tests_properties(tools.cf PROPERTIES DISABLED TRUE)
  endif()
endif()

# Scripts and other presets compile these. Nothing builds this target: it gives CI their flags.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS app/*.cpp fuzz/*.cpp tools/*.cpp)
add_library(clabi_only_linted OBJECT EXCLUDE_FROM_ALL ${sources})
target_include_directories(clabi_only_linted PRIVATE fuzz)
target_link_libraries(clabi_only_linted PRIVATE clabi_testing)
set_target_properties(clabi_only_linted PROPERTIES UNITY_BUILD OFF)

# Whatever the build left out is a skipped test, so that the results show it.
get_property(left_out GLOBAL PROPERTY clabi_left_out)
foreach(feature IN LISTS left_out)
  string(REGEX REPLACE "[^A-Za-z0-9]+" "_" name "${feature}")
  add_test(NAME left_out.${name} COMMAND echo "SKIPPED: this build leaves out ${feature}")
  set_tests_properties(left_out.${name} PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
endforeach()

# Appends `value` to a property of each test of this folder whose whole name matches `pattern`.
function(clabi_append_to_tests pattern property value)
  get_property(tests DIRECTORY PROPERTY TESTS)
  list(FILTER tests INCLUDE REGEX "^(${pattern})$")
  set_property(TEST ${tests} APPEND PROPERTY ${property} ${value})
endfunction()

set(without_device "(layout|field|io)\\.[a-z0-9_]+")
set(on_default_device "(compute|trace)\\.[a-z0-9_]+")

# `tools/quickstart check` runs these. They try each layer, and build few kernels.
clabi_append_to_tests("${without_device}|compute\\.kernel|trace\\.views" LABELS quick)
clabi_append_to_tests("tools\\.(docs|sources|tables|numpy|layout_check_reading)" LABELS quick)

# .ci/sanitize builds this target and runs these tests. Of the scripts, it runs the cases that
# need no program but clabi-dump-field.
add_custom_target(clabi-sanitized-tests)
add_dependencies(clabi-sanitized-tests
  clabi-test-layout clabi-test-compute clabi-test-field clabi-test-trace clabi-test-io)
if(TARGET clabi-dump-field)
  add_dependencies(clabi-sanitized-tests clabi-dump-field)
endif()
clabi_append_to_tests("${without_device}|${on_default_device}" LABELS sanitize)
clabi_append_to_tests("tools\\.(tables|tecplot.*|curvilinear_arrays|numpy|nrrd|vtk_fields|vtk_meshes|vtkhdf_meshes|parts|netcdf|cf|hdf5|regions|formats)"
                      LABELS sanitize)
# The tracer's kernels do not depend on the host's compiler, so another build's cache saves minutes.
if(CLABI_TRACE_TEST_CACHE)
  clabi_append_to_tests("trace\\..+" ENVIRONMENT "CLABI_CACHE_DIR=${CLABI_TRACE_TEST_CACHE}")
endif()
# PoCL leaks, and its LLVM replaces the stack that the sanitizer keeps for signals.
clabi_append_to_tests("${on_default_device}"
                      ENVIRONMENT ASAN_OPTIONS=detect_leaks=0:use_sigaltstack=0:allocator_may_return_null=1)
