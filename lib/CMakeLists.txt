clabi_library(compute layout compute compute/device compute/launch compute/memory compute/program
              compute/source compute/verify)
target_link_libraries(clabi_compute PUBLIC Boost::headers PRIVATE OpenCL::OpenCL)
target_include_directories(clabi_compute SYSTEM PRIVATE "${CLABI_CLHPP_INCLUDE_DIR}")
target_compile_definitions(clabi_compute PRIVATE CLABI_VERSION="${PROJECT_VERSION}")
clabi_embed(clabi_compute device_libraries
            "${PROJECT_SOURCE_DIR}/cl/text.cl" "${PROJECT_SOURCE_DIR}/cl/log.cl")

clabi_library(field support support/platform support/platform/${clabi_system} field field/mesh field/mesh/cut field/seeds field/series field/curved
              field/lines)
target_link_libraries(clabi_field PRIVATE ${CMAKE_DL_LIBS} $<BUILD_INTERFACE:Boost::headers>)
if(APPLE)
  target_link_libraries(clabi_field PRIVATE iconv)
endif()

clabi_add_part(trace trace)
clabi_add_part(io io)
clabi_add_part(vtk vtk trace)
clabi_add_part(mpi mpi trace io)
