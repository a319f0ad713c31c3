find_package(VTK 9.1 QUIET COMPONENTS CommonCore CommonDataModel CommonExecutionModel FiltersFlowPaths)
clabi_part_needs(VTK_FOUND "VTK 9.1 or later (see docs/vtk.md)")
clabi_library(vtk .)
target_link_libraries(clabi_vtk PUBLIC clabi::trace ${VTK_LIBRARIES})
