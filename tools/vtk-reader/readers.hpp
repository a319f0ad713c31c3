#pragma once

#include <vtkAlgorithm.h>
#include <vtkSmartPointer.h>

#include <filesystem>
#include <span>

#include "vtk-reader/messages.hpp"

namespace clabi::tools {

/// Gives VTK's reader for the files, set to read every array and level but no boundary patches.
vtkSmartPointer<vtkAlgorithm> open_reader(const ConversionRequest& request);

/// Reads a PLOT3D grid with its solution, its functions or both, in any order. Throws InputError if
/// the files do not belong together, or if what VTK makes of them cannot be right.
vtkSmartPointer<vtkAlgorithm> read_plot3d(std::span<const std::filesystem::path> files);

/// These throw InputError for a file that is cut short.
void require_whole_netcdf(const std::filesystem::path& path);
void require_whole_fluent(const std::filesystem::path& path);
void require_whole_amrex(const std::filesystem::path& folder);

}  // namespace clabi::tools
