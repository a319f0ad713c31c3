find_package(Python3 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  add_test(NAME random.quick COMMAND false)
  set_tests_properties(random.quick PROPERTIES DISABLED TRUE)
  return()
endif()

# Each file has 25 structs and 25 signatures.
set(sources "")
foreach(number RANGE 199)
  add_custom_command(OUTPUT random_${number}.cpp
    COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/generate.py" ${number} random_${number}.cpp
    DEPENDS generate.py VERBATIM)
  list(APPEND sources random_${number}.cpp)
endforeach()

# The structs are misaligned on purpose.
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -w)

list(POP_FRONT sources first)
add_library(clabi_random_first OBJECT ${first})
target_link_libraries(clabi_random_first PUBLIC clabi_testing)
add_executable(clabi-test-random-quick $<TARGET_OBJECTS:clabi_random_first>)
add_executable(clabi-test-random EXCLUDE_FROM_ALL ${sources} $<TARGET_OBJECTS:clabi_random_first>)
target_link_libraries(clabi-test-random-quick PRIVATE clabi_testing)
target_link_libraries(clabi-test-random PRIVATE clabi_testing)
set_target_properties(clabi_random_first clabi-test-random PROPERTIES
  EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
clabi_test_on_each_driver(random.quick $<TARGET_FILE:clabi-test-random-quick>)
