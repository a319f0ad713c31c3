# Each file in targets/ becomes a libFuzzer program. The `fuzz` preset instruments the library.
add_library(clabi_fuzz_harness STATIC harness.cpp)
target_include_directories(clabi_fuzz_harness PUBLIC . "${PROJECT_SOURCE_DIR}/lib")
target_link_libraries(clabi_fuzz_harness PUBLIC clabi::io fmt::fmt)

file(GLOB sources CONFIGURE_DEPENDS targets/*.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(clabi-fuzz-${name} "${source}")
  target_link_libraries(clabi-fuzz-${name} PRIVATE clabi_fuzz_harness)
  target_link_options(clabi-fuzz-${name} PRIVATE -fsanitize=fuzzer)
endforeach()
