clabi_library(trace . diagnosis evenly kernels lattice lattice/survey mesh paging rounds series stops team)
target_link_libraries(clabi_trace PUBLIC clabi::compute clabi::field)

# Each folder of kernels becomes a header: cl/trace/line/step.cl is cl_line::step in cl_line.hpp.
foreach(folder math lattice mesh line round batch)
  file(GLOB files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/cl/trace/${folder}/*.cl")
  clabi_embed(clabi_trace cl_${folder} ${files})
endforeach()
clabi_embed(clabi_trace cl_trace "${PROJECT_SOURCE_DIR}/cl/trace/geometry.cl")
