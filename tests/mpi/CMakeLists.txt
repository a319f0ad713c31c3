if(NOT TARGET clabi::mpi)
  add_test(NAME mpi COMMAND sh -c "echo SKIPPED: clabi was built without MPI; exit 77")
  set_tests_properties(mpi PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()

function(clabi_test_on_ranks name ranks)
  clabi_test(${name} default "${PROJECT_SOURCE_DIR}/tests/on-ranks" -n ${ranks} ${ARGN})
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT
               "MPIEXEC=${MPIEXEC_EXECUTABLE}" POCL_WORK_GROUP_SPECIALIZATION=0)
  set_property(TEST ${name} PROPERTY TIMEOUT 600)
endfunction()

add_executable(clabi-test-mpi dealing_test.cpp ranks_test.cpp)
target_link_libraries(clabi-test-mpi PRIVATE clabi_testing clabi::mpi)
clabi_test(mpi.dealing default $<TARGET_FILE:clabi-test-mpi> "--source-file=*/dealing_test.cpp")
foreach(ranks 1 2 3)
  clabi_test_on_ranks(mpi.ranks.${ranks} ${ranks}
                      $<TARGET_FILE:clabi-test-mpi> "--source-file=*/ranks_test.cpp")
endforeach()

add_executable(many_ranks "${PROJECT_SOURCE_DIR}/docs/examples/many_ranks.cpp")
target_link_libraries(many_ranks PRIVATE clabi::mpi)
target_compile_options(many_ranks PRIVATE -O0)
set_target_properties(many_ranks PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
clabi_test_on_ranks(many_ranks 2 $<TARGET_FILE:many_ranks>)
