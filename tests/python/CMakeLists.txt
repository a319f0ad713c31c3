# One process runs them all, so that they share the kernels and the slow imports.
add_test(NAME python.package COMMAND "${PROJECT_SOURCE_DIR}/tests/run-pytest" "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(python.package PROPERTIES LABELS python SKIP_RETURN_CODE 77 ENVIRONMENT
  "PYTHONPATH=${PROJECT_BINARY_DIR}/python;CLABI_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};CLABI_CACHE_DIR=${PROJECT_BINARY_DIR}/cache;POCL_WORK_GROUP_SPECIALIZATION=0")
