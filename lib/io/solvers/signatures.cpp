#include "io/solvers/signatures.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace clabi::detail {
namespace {

bool is_there(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

bool is_named_with(const std::filesystem::path& path, std::string_view endings) {
  const std::string name = lower_case(path.filename().string());
  return std::ranges::any_of(words_of(endings),
                             [&](std::string_view ending) { return name.ends_with(ending); });
}

bool mentions_any(const FileHead& head, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names,
                             [&](std::string_view name) { return contains(head.bytes, name); });
}

/// HDF5 may keep the names of its objects anywhere, so the file's own name must often decide.
bool begins_as_hdf5(const FileHead& head) { return head.bytes.starts_with("\x89HDF"); }

/// Fluent's text is a list of numbered sections, each in parentheses.
bool begins_as_fluent(const std::filesystem::path& path) {
  std::error_code error;
  if (std::filesystem::file_size(path, error) == 0 || error) return false;
  const std::string text = FileHead(path).text;
  return text.size() > 1 && text[0] == '(' && text[1] >= '0' && text[1] <= '9';
}

}  // namespace

bool is_openfoam_case(const std::filesystem::path& path) {
  return (is_named_with(path, ".foam .openfoam") && is_there(path)) ||
         is_there(path / "system/controlDict") || is_there(path / "constant/polyMesh") ||
         is_there(path / "processor0/constant");
}

std::filesystem::path amrex_folder(const std::filesystem::path& path) {
  return path.filename() == "Header" ? path.parent_path() / "." : path;
}

bool is_amrex_plot(const std::filesystem::path& path) {
  return is_there(amrex_folder(path) / "Header") && is_there(amrex_folder(path) / "Level_0");
}

std::filesystem::path enzo_hierarchy(const std::filesystem::path& path) {
  if (!is_named_with(path, ".hierarchy .boundary"))
    return std::filesystem::path(path) += ".hierarchy";
  return std::filesystem::path(path).replace_extension(".hierarchy");
}

bool is_enzo_dump(const std::filesystem::path& path) { return is_there(enzo_hierarchy(path)); }

bool is_fluent_case(const std::filesystem::path& path) {
  if (is_named_with(path, ".cas.h5 .dat.h5"))
    return is_there(path.parent_path() / (path.stem().stem() += ".cas.h5"));
  if (is_named_with(path, ".cas")) return begins_as_fluent(path);
  return is_named_with(path, ".dat") && begins_as_fluent(path) &&
         contains(lower_case(FileHead(path).text), "fluent");
}

bool is_cgns(const FileHead& head) {
  return head.bytes.find("ADF Database Version") == 4 ||
         (begins_as_hdf5(head) && (is_named_with(head.path, ".cgns") ||
                                   mentions_any(head, {"HDF5 MotherNode", "CGNSLibraryVersion"})));
}

bool is_exodus(const FileHead& head) {
  if (!begins_as_hdf5(head) && !head.bytes.starts_with("CDF")) return false;
  // The pieces of a parallel run are named as out.e.4.0 is, and adapted meshes as out.e-s002.
  const std::string name = lower_case(head.path.filename().string()) + '.';
  const auto is_in_name = [&](std::string_view part) { return contains(name, part); };
  return mentions_any(head, {"num_el_blk", "floating_point_word_size"}) ||
         (begins_as_hdf5(head) && !is_named_with(head.path, ".nc .nc4 .h5 .hdf5 .hdf .vtkhdf") &&
          std::ranges::any_of(words_of(".e. .e-s .exo. .ex2. .exii."), is_in_name));
}

bool is_flash(const FileHead& head) {
  const std::string name = head.path.filename().string();
  return begins_as_hdf5(head) &&
         (contains(name, "_hdf5_plt_cnt_") || contains(name, "_hdf5_chk_") ||
          name.ends_with(".flash") || mentions_any(head, {"refine level", "unknown names"}));
}

bool is_ensight_case(const FileHead& head) {
  return contains(head.text, "FORMAT") && contains(head.text, "type:") &&
         contains(head.text, "ensight") && head.bytes.find('\0') == std::string::npos;
}

bool is_xdmf(const FileHead& head) {
  return head.text.starts_with('<') && contains(head.text, "<Xdmf");
}

}  // namespace clabi::detail
