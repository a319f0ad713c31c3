# clabi_library(PART FOLDER...) makes clabi::PART from the sources in those folders.
function(clabi_library part)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(clabi_${part} ${sources})
  add_library(clabi::${part} ALIAS clabi_${part})
  set_target_properties(clabi_${part} PROPERTIES
    EXPORT_NAME ${part} VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    INSTALL_RPATH "$ORIGIN")
  target_compile_features(clabi_${part} PUBLIC cxx_std_20)
  target_include_directories(clabi_${part}
    PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
    PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(clabi_${part} PRIVATE fmt::fmt Threads::Threads)
  install(TARGETS clabi_${part} EXPORT clabi-targets
          INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
endfunction()

clabi_library(compute layout compute)
target_link_libraries(clabi_compute PUBLIC Boost::headers PRIVATE OpenCL::OpenCL)
target_include_directories(clabi_compute SYSTEM PRIVATE "${CLABI_CLHPP_INCLUDE_DIR}")
target_compile_definitions(clabi_compute PRIVATE CLABI_VERSION="${PROJECT_VERSION}")
clabi_embed(clabi_compute device_libraries
            "${PROJECT_SOURCE_DIR}/cl/text.cl" "${PROJECT_SOURCE_DIR}/cl/log.cl")

clabi_library(field support field)

clabi_library(trace trace)
target_link_libraries(clabi_trace PUBLIC clabi::compute clabi::field)
file(GLOB trace_kernels CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/cl/trace/*.cl")
clabi_embed(clabi_trace trace_sources ${trace_kernels})

clabi_library(io io io/arrays io/picture io/tables io/variables io/vtk)
target_link_libraries(clabi_io PUBLIC clabi::field)
function(clabi_io_option found macro target)
  if(${found})
    target_link_libraries(clabi_io PRIVATE ${target})
    target_compile_definitions(clabi_io PRIVATE ${macro})
  endif()
endfunction()
clabi_io_option(CLABI_CAIRO_FOUND CLABI_HAS_CAIRO PkgConfig::CLABI_CAIRO)
clabi_io_option(EXPAT_FOUND CLABI_HAS_EXPAT EXPAT::EXPAT)
clabi_io_option(ZLIB_FOUND CLABI_HAS_ZLIB ZLIB::ZLIB)
clabi_io_option(LIBLZMA_FOUND CLABI_HAS_LZMA LibLZMA::LibLZMA)
clabi_io_option(CLABI_LZ4_FOUND CLABI_HAS_LZ4 PkgConfig::CLABI_LZ4)
if(clabi_hdf5_library)
  file(GLOB hdf5_sources CONFIGURE_DEPENDS io/hdf5/*.cpp)
  target_sources(clabi_io PRIVATE ${hdf5_sources})
  target_include_directories(clabi_io SYSTEM PRIVATE ${CLABI_HDF5_INCLUDE_DIRS})
  target_compile_definitions(clabi_io PRIVATE CLABI_HDF5_LIBRARY="${clabi_hdf5_library}")
  target_link_libraries(clabi_io PRIVATE ${CMAKE_DL_LIBS})
endif()
