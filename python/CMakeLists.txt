# pip builds the module through pyproject.toml. Any other build leaves the package in this folder of
# the build tree, for the tests and for PYTHONPATH.
if(NOT DEFINED Python_EXECUTABLE AND EXISTS "${PROJECT_SOURCE_DIR}/build/venv/bin/python")
  set(Python_EXECUTABLE "${PROJECT_SOURCE_DIR}/build/venv/bin/python")
endif()
find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
clabi_part_needs(Python_FOUND "Python 3.11 or later with its headers (Debian and Ubuntu: python3-dev)")
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind 3 CONFIG QUIET)
clabi_part_needs(nanobind_FOUND "nanobind 3 (pip install nanobind)")

file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
nanobind_add_module(clabi_python NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
target_link_libraries(clabi_python PRIVATE clabi::trace clabi::io fmt::fmt)
target_include_directories(clabi_python PRIVATE "${PROJECT_SOURCE_DIR}/lib")
target_compile_definitions(clabi_python PRIVATE CLABI_VERSION="${PROJECT_VERSION}")
# Other modules in the process may hold other versions of fmt and of clabi.
target_link_options(clabi_python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
set(package "${CMAKE_CURRENT_BINARY_DIR}/clabi")
set_target_properties(clabi_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}")

# nanobind's own sources are not ours to lint.
get_directory_property(nanobind_library BUILDSYSTEM_TARGETS)
list(FILTER nanobind_library INCLUDE REGEX "^nanobind")
target_compile_options(${nanobind_library} PRIVATE -w)
set_target_properties(${nanobind_library} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

if(SKBUILD)
  install(TARGETS clabi_python LIBRARY DESTINATION clabi COMPONENT python)
  if(CLABI_BUNDLE)
    include(wheel/Bundle.cmake)
  endif()
  return()
endif()

file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/clabi"
     clabi/*.py* clabi/*/*.py)
foreach(name IN LISTS files)
  get_filename_component(folder "${package}/${name}" DIRECTORY)
  file(MAKE_DIRECTORY "${folder}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/clabi/${name}" "${package}/${name}" SYMBOLIC)
endforeach()
