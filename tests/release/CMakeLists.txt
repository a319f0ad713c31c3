# The last release's examples are built against today's library, and scripts try its interfaces.
set(shipped "${CMAKE_CURRENT_SOURCE_DIR}/shipped")
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${shipped}" "${shipped}/*.frozen")
foreach(file IN LISTS files)
  cmake_path(REMOVE_EXTENSION file LAST_ONLY OUTPUT_VARIABLE thawed)
  configure_file("${shipped}/${file}" "${thawed}" COPYONLY)
endforeach()
set(examples "${CMAKE_CURRENT_BINARY_DIR}/examples")

add_custom_target(clabi-release-examples)
function(clabi_released_example name)
  add_executable(released_${name} "${examples}/${name}.cpp")
  add_dependencies(clabi-release-examples released_${name})
  target_link_libraries(released_${name} PRIVATE ${ARGN})
  # Frozen code cannot answer a new warning, or a linter that reads the compile commands.
  target_compile_options(released_${name} PRIVATE -O0 -w)
  set_target_properties(released_${name} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${examples}" EXPORT_COMPILE_COMMANDS OFF)
endfunction()

function(clabi_release_script name script bin)
  add_test(NAME release.${name} COMMAND "${PROJECT_SOURCE_DIR}/tests/run-pytest" "${script}")
  set(environment "CLABI_BIN=${bin}" "CLABI_RELEASED_EXAMPLES=${examples}"
      "CLABI_CACHE_DIR=${PROJECT_BINARY_DIR}/cache" POCL_WORK_GROUP_SPECIALIZATION=0
      "PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/tests/tools/project")
  set_tests_properties(release.${name} PROPERTIES
    LABELS release SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
endfunction()

foreach(name block_matching circles inside_an_app random_colors springs threshold_region work_item_ids)
  clabi_released_example(${name} clabi::compute clabi::trace clabi::io)
endforeach()
target_link_libraries(released_inside_an_app PRIVATE OpenCL::OpenCL)

set(topics examples)
if(TARGET clabi-streamlines)
  list(APPEND topics streamlines layout_check line_files)
endif()
if(TARGET clabi_python)
  list(APPEND topics python)
endif()
foreach(topic IN LISTS topics)
  clabi_release_script(${topic} "${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py"
                       "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endforeach()

if(TARGET clabi::mpi)
  clabi_released_example(many_ranks clabi::mpi)
  clabi_test_on_ranks(release.many_ranks 2 $<TARGET_FILE:released_many_ranks>)
  set_property(TEST release.many_ranks APPEND PROPERTY LABELS release)
endif()

# The test of today's widget drives the released one too.
if(TARGET clabi-seed-widget)
  # Debian's VTK finds MPI for C only where that language is enabled.
  enable_language(C)
  get_directory_property(modules DIRECTORY ../vtk DEFINITION VTK_LIBRARIES)
  list(TRANSFORM modules REPLACE "^VTK::" "" OUTPUT_VARIABLE components)
  find_package(VTK QUIET REQUIRED COMPONENTS ${components})
  clabi_released_example(seed_widget clabi::vtk ${modules})
  set_target_properties(released_seed_widget PROPERTIES OUTPUT_NAME clabi-seed-widget)
  vtk_module_autoinit(TARGETS released_seed_widget MODULES ${modules})
  clabi_release_script(seed_widget "${PROJECT_SOURCE_DIR}/tests/tools/test_seed_widget.py" "${examples}")
endif()
