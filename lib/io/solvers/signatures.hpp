#pragma once

// Recognises the solvers' formats, which only VTK's readers read.

#include <filesystem>

#include "io/bytes/file_head.hpp"

namespace clabi::detail {

/// These go by what lies at or beside a path, which may be a folder or an empty file.
bool is_openfoam_case(const std::filesystem::path& path);
bool is_amrex_plot(const std::filesystem::path& path);
bool is_enzo_dump(const std::filesystem::path& path);
bool is_fluent_case(const std::filesystem::path& path);

bool is_cgns(const FileHead& head);
bool is_exodus(const FileHead& head);
bool is_flash(const FileHead& head);
bool is_ensight_case(const FileHead& head);
bool is_xdmf(const FileHead& head);

/// These give the file or the folder that VTK's reader takes, for any path that names the data.
std::filesystem::path amrex_folder(const std::filesystem::path& path);
std::filesystem::path enzo_hierarchy(const std::filesystem::path& path);

}  // namespace clabi::detail
