#pragma once

// One function for each file format.

#include <memory>

#include "clabi/io/read.hpp"
#include "field/field_source.hpp"
#include "io/bytes/input_file.hpp"

namespace clabi::detail {

class VariableFile;

std::unique_ptr<FieldSource> open_legacy_vtk(InputFile file);
std::unique_ptr<FieldSource> open_vtk_xml(InputFile file);
/// NetCDF 3.
std::unique_ptr<FieldSource> open_netcdf(InputFile file, const ReadOptions& options);
/// NetCDF 4, VTKHDF or plain HDF5.
std::unique_ptr<FieldSource> open_hdf5(const std::string& path, const ReadOptions& options);
std::unique_ptr<FieldSource> open_vtk_hdf(std::unique_ptr<VariableFile> file,
                                          const ReadOptions& options);

}  // namespace clabi::detail
