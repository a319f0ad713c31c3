# PATH may lead to a conda environment with only vtk-base, whose CMake files end in a fatal error.
find_package(VTK 9.1 CONFIG QUIET NO_SYSTEM_ENVIRONMENT_PATH
             COMPONENTS CommonCore CommonDataModel CommonExecutionModel FiltersFlowPaths)
clabi_part_needs(VTK_FOUND "VTK 9.1 or later (see docs/vtk.md)")
clabi_library(vtk .)
target_link_libraries(clabi_vtk PUBLIC clabi::trace ${VTK_LIBRARIES})
