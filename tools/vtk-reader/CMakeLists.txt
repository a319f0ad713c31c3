# VTK's readers can crash and are slow to load, so they have a program of their own.
set(reader_folder "${PROJECT_BINARY_DIR}/libexec/clabi")
set(has_readers FALSE)
if(TARGET clabi::vtk)
  find_package(VTK 9.1 CONFIG QUIET COMPONENTS CommonCore CommonDataModel CommonExecutionModel)
  set(has_readers ${VTK_FOUND})
endif()

# As components, the readers would need a C compiler and the headers of NetCDF, MPI and others. So
# their shared libraries are linked as plain files.
set(rare_modules IOFLUENTCFF IOXdmf3)
set(reader_files)
set(reader_macros)
foreach(module IOAMR IOCGNSReader IOEnSight IOExodus IOGeometry IOParallel IOXML ParallelCore
               ${rare_modules})
  set(type "")
  if(TARGET VTK::${module})
    get_target_property(type VTK::${module} TYPE)
  endif()
  if(type STREQUAL "SHARED_LIBRARY")
    get_target_property(library VTK::${module} LOCATION)
    list(APPEND reader_files "${library}")
    list(APPEND reader_macros CLABI_HAS_VTK_${module})
  elseif(NOT module IN_LIST rare_modules)
    set(has_readers FALSE)
  endif()
endforeach()
if(NOT has_readers)
  clabi_report_absence("VTK's readers" "a shared VTK 9.1 or later (run tools/quickstart readers)")
  file(REMOVE "${reader_folder}/clabi-vtk-reader")
  return()
endif()

add_executable(clabi-vtk-reader completeness.cpp main.cpp plot3d.cpp readers.cpp
               ../../lib/vtk/arrays.cpp ../../lib/vtk/leaves.cpp)
add_dependencies(clabi-streamlines clabi-vtk-reader)
target_compile_definitions(clabi-vtk-reader PRIVATE ${reader_macros})
target_link_libraries(clabi-vtk-reader
  PRIVATE clabi_program clabi::io ${reader_files} ${VTK_LIBRARIES})
file(RELATIVE_PATH libraries_from_reader
     "${CMAKE_INSTALL_FULL_LIBEXECDIR}/clabi" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_property(TARGET clabi-vtk-reader APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${libraries_from_reader}")
set_target_properties(clabi-vtk-reader PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${reader_folder}")
install(TARGETS clabi-vtk-reader RUNTIME DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}/clabi")
