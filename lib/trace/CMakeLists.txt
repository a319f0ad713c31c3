clabi_library(trace . diagnosis evenly kernels lattice paging rounds team)
target_link_libraries(clabi_trace PUBLIC clabi::compute clabi::field)
file(GLOB trace_kernels CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/cl/trace/*.cl")
clabi_embed(clabi_trace trace_sources ${trace_kernels})
