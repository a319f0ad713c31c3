#include "io/formats.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "io/arrays/array_formats.hpp"
#include "io/arrays/numpy_file.hpp"
#include "io/html/html.hpp"
#include "io/lines/ftle_files.hpp"
#include "io/lines/writers.hpp"
#include "io/picture/page/drawing.hpp"
#include "io/seeds/read_seeds.hpp"
#include "io/solvers/plot3d_layout.hpp"
#include "io/solvers/signatures.hpp"
#include "io/tables/table_field.hpp"
#include "io/vtk/vtk_formats.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

using namespace std::string_view_literals;

bool begins_with_any(std::string_view start, std::initializer_list<std::string_view> signatures) {
  return std::ranges::any_of(
      signatures, [&](std::string_view signature) { return start.starts_with(signature); });
}

/// The start of the first line, in lower case.
std::string opening_of(const FileHead& head) {
  return lower_case(head.text.substr(0, std::min<std::size_t>(head.text.find('\n'), 32)));
}

bool is_netcdf_classic(const FileHead& head, const ReadOptions& /*options*/) {
  const std::string& bytes = head.bytes;
  return bytes.starts_with("CDF") && bytes.size() > 3 &&
         static_cast<unsigned char>(bytes[3]) < '\t';
}

/// HDF5's signature may follow a block of the user's, as in MATLAB's files.
bool is_hdf5(const FileHead& head, const ReadOptions& /*options*/) {
  constexpr std::string_view signature = "\x89HDF\r\n\x1a\n";
  InputFile file(head.path);
  const std::uint64_t size = file.remaining();
  for (const std::uint64_t at : {0U, 512U, 1024U, 2048U, 4096U, 8192U}) {
    if (at + signature.size() > size) break;
    file.seek(at);
    if (take_text(file, signature.size()) == signature) return true;
  }
  return false;
}

bool is_legacy_vtk(const FileHead& head, const ReadOptions& /*options*/) {
  const std::string opening = opening_of(head);
  return opening.starts_with('#') && contains(opening, "vtk") &&
         (contains(opening, "datafile") || contains(opening, "version"));
}

bool is_text_table(const FileHead& head, const ReadOptions& /*options*/) {
  // 0x1a ends a file under DOS.
  const auto is_binary = [](char c) {
    return static_cast<unsigned char>(c) < 0x20 && !is_space(c) && c != '\x1a';
  };
  const std::string_view text = trimmed(head.text);
  return std::ranges::none_of(text.empty() ? std::string_view(head.text) : text, is_binary) &&
         !begins_with_any(opening_of(head), {"<", "# vtk"});
}

std::unique_ptr<Table> open_table(const FileHead& head, const ReadOptions& options) {
  return open_text_table(InputFile(head.path), options);
}

using Head = const FileHead&;
using Reading = const ReadOptions&;

template <bool (*IsFormat)(const FileHead&)>
bool by_head(Head head, Reading /*options*/) {
  return IsFormat(head);
}

constexpr Format format_table[] = {
    // Several of the solvers' formats are kinds of NetCDF, HDF5 or XML, so they come first.
    {.name = "an OpenFOAM case", .vtk_reader = "OpenFOAM", .recognizes_path = is_openfoam_case},
    {.name = "a CGNS file", .recognizes = by_head<is_cgns>, .vtk_reader = "CGNS"},
    {.name = "an Exodus file", .recognizes = by_head<is_exodus>, .vtk_reader = "Exodus"},
    {.name = "an EnSight case", .recognizes = by_head<is_ensight_case>, .vtk_reader = "EnSight"},
    {.name = "an XDMF file", .recognizes = by_head<is_xdmf>, .vtk_reader = "XDMF"},
    {.name = "a Fluent case",
     .vtk_reader = "Fluent",
     .recognizes_path = is_fluent_case,
     .takes_all_files = true},
    {.name = "an Enzo dump", .vtk_reader = "Enzo", .recognizes_path = is_enzo_dump},
    {.name = "a FLASH file",
     .recognizes = by_head<is_flash>,
     .vtk_reader = "FLASH",
     .has_plain_arrays = true},
    {.name = "an AMReX plot file", .vtk_reader = "AMReX", .recognizes_path = is_amrex_plot},
    {.name = "a PLOT3D file",
     .recognizes = [](Head head,
                      Reading options) { return !options.shape && !plot3d_layouts(head).empty(); },
     .vtk_reader = "PLOT3D",
     .takes_all_files = true},

    {.name = "NetCDF",
     .extensions = ".nc",
     .recognizes = is_netcdf_classic,
     .open_field = [](Head head,
                      Reading options) { return open_netcdf(InputFile(head.path), options); },
     .has_blocks = true},
    // NetCDF 4 and VTKHDF are HDF5 too.
    {.name = "HDF5",
     .extensions = ".h5 .hdf5 .nc4 .vtkhdf",
     .needs = &optional_hdf5,
     .recognizes = is_hdf5,
     .open_field = [](Head head,
                      Reading options) { return open_hdf5(head.path.string(), options); },
     .has_blocks = true},
    {.name = "legacy VTK",
     .extensions = ".vtk",
     .recognizes = is_legacy_vtk,
     .open_field = open_legacy_vtk,
     .read_points = legacy_vtk_points,
     .has_blocks = true},
    {.name = "VTK XML",
     .extensions = ".vti .vtr .vts .vtu .vtp .vtm .pvti .pvtr .pvts .pvtu .pvtp .pvd",
     .needs = &optional_expat,
     .recognizes =
         [](Head head, Reading) {
           return begins_with_any(opening_of(head), {"<?xml", "<vtk", "<!"});
         },
     .open_field = open_vtk_xml,
     .read_points = vtk_xml_points,
     .has_blocks = true},
    {.name = "NumPy",
     .extensions = ".npy .npz",
     .recognizes = [](Head head, Reading) { return is_numpy(head.bytes); },
     .open_field = open_numpy,
     .open_seed_table = open_numpy_seeds,
     .has_blocks = true},
    {.name = "NRRD",
     .extensions = ".nrrd .nhdr",
     .recognizes = [](Head head, Reading) { return opening_of(head).starts_with("nrrd00"); },
     .open_field = open_nrrd,
     .has_blocks = true},
    // Raw numbers may begin with any bytes, so a shape outranks the foreign formats' signatures.
    {.name = "raw binary",
     .recognizes = [](Head, Reading options) { return options.shape.has_value(); },
     .open_field = open_raw,
     .has_blocks = true},

    {.name = "compressed",
     .recognizes =
         [](Head head, Reading) {
           return begins_with_any(head.bytes,
                                  {"\x1f\x8b", "BZh", "\xfd\x37zXZ", "\x28\xb5\x2f\xfd"});
         },
     .conversion = "unpack it first"},
    {.name = "a binary Tecplot file",
     .recognizes =
         [](Head head, Reading) {
           return begins_with_any(head.bytes, {"#!TDV", "#!SZPLT"});
         },
     .conversion = "save it from Tecplot as ASCII"},
    {.name = "a MATLAB file",
     .recognizes = [](Head head, Reading) { return head.bytes.starts_with("MATLAB "); },
     .conversion = "load it with scipy.io.loadmat, and save it with numpy.savez"},
    {.name = "a spreadsheet or a document",
     .recognizes = [](Head head, Reading) { return head.bytes.starts_with("\xd0\xcf\x11\xe0"); },
     .conversion = "save the table as CSV"},
    {.name = "an AmiraMesh file",
     .recognizes =
         [](Head head, Reading) {
           return begins_with_any(
               opening_of(head), {"# amiramesh ", "# avizo ascii", "# avizo binary", "# avizo 3d"});
         },
     .conversion = "its lattice follows the line @1, so load that with numpy.fromfile and save it "
                   "with numpy.savez"},
    {.name = "a GRIB file",
     .recognizes =
         [](Head head, Reading) {
           return head.bytes.starts_with("GRIB") && head.bytes.find_first_of("\1\2", 7) == 7;
         },
     .conversion = "convert it with 'cdo -f nc copy'"},
    {.name = "an HDF4 file",
     .recognizes = [](Head head, Reading) { return head.bytes.starts_with("\x0e\x03\x13\x01"); },
     .conversion = "convert it with h4toh5"},
    {.name = "a FITS file",
     .recognizes = [](Head head, Reading) { return head.bytes.starts_with("SIMPLE  ="); },
     .conversion = "load it with astropy.io.fits, and save it with numpy.savez"},
    {.name = "a NIfTI image",
     .recognizes = [](Head head, Reading) { return head.bytes.find("n+1\0"sv, 344) == 344; },
     .conversion = "load it with nibabel, and save it with numpy.savez"},
    {.name = "a MetaImage",
     .recognizes =
         [](Head head, Reading) {
           return begins_with_any(head.text, {"ObjectType = Image", "NDims = "});
         },
     .conversion = "open it in ParaView, and save it as .vti"},
    {.name = "a Parquet table",
     .recognizes = [](Head head, Reading) { return head.bytes.starts_with("PAR1\x15"); },
     .conversion = "load it with pandas.read_parquet, and save it as CSV"},
    // A bare list of vectors, such as a mesh's points, is left to be read as a table of seeds.
    {.name = "an OpenFOAM file",
     .recognizes =
         [](Head head, Reading) {
           return begins_with_any(head.text, {"/*", "FoamFile"}) &&
                  contains(head.text, "FoamFile") && !contains(head.text, " vectorField;");
         },
     .conversion = "name the folder of its case, or a .foam file in that"},
    {.name = "a Git LFS pointer, and not the data",
     .recognizes = [](Head head,
                      Reading) { return head.text.starts_with("version https://git-lfs"); },
     .conversion = "fetch the data with 'git lfs pull'"},

    // Tecplot's ASCII files are tables too.
    {.name = "a table",
     .extensions = ".csv .tsv",
     .recognizes = is_text_table,
     .open_field = [](Head head,
                      Reading options) { return open_text_field(InputFile(head.path), options); },
     .open_seed_table = open_table},

    {.name = "parallel VTK PolyData", .extensions = ".pvtp", .open_lines = open_only_piece},
    {.name = "VTK PolyData", .extensions = ".vtp", .open_lines = open_one_file<start_vtp>},
    {.name = "legacy VTK", .extensions = ".vtk", .open_lines = open_one_file<start_legacy_vtk>},
    {.name = "CSV", .extensions = ".csv", .open_lines = open_one_file<start_csv>},
    {.name = "NumPy",
     .extensions = ".npz",
     .needs = &optional_zlib,
     .open_lines = open_one_file<start_npz>},
    {.name = "CF NetCDF", .extensions = ".nc", .open_lines = open_trajectories},

    {.name = "VTK ImageData", .extensions = ".vti", .write_ftle = write_ftle_vti},
    {.name = "NumPy", .extensions = ".npz", .needs = &optional_zlib, .write_ftle = write_ftle_npz},

    {.name = "PNG", .extensions = ".png", .needs = &optional_cairo, .paint = picture::write_png},
    {.name = "SVG", .extensions = ".svg", .paint = picture::write_svg},
    {.name = "PDF", .extensions = ".pdf", .needs = &optional_cairo, .paint = picture::write_pdf},
    {.name = "HTML",
     .extensions = ".html",
     .paint = picture::write_still_html,
     .show = picture::write_viewer},
};

bool serves(const Format& format, FormatUse use) {
  if (use == FormatUse::field) return format.open_field != nullptr;
  if (use == FormatUse::field_through_vtk) return !format.vtk_reader.empty();
  if (use == FormatUse::field_by_blocks) return format.has_blocks;
  if (use == FormatUse::ftle) return format.write_ftle != nullptr;
  if (use == FormatUse::seeds)
    return format.read_points != nullptr || format.open_seed_table != nullptr;
  return use == FormatUse::lines ? format.open_lines != nullptr : format.paint != nullptr;
}

bool is_built(const Format& format) { return format.needs == nullptr || format.needs->is_built; }

const Format* format_by_extension(const std::filesystem::path& path, FormatUse use) {
  const std::string extension = lower_case(path.extension().string());
  for (const Format& format : format_table) {
    if (serves(format, use) && std::ranges::count(words_of(format.extensions), extension) > 0)
      return &format;
  }
  return nullptr;
}

/// Throws InputError for a foreign format, and gives null for an unknown one.
const Format* format_by_content(const FileHead& head, const ReadOptions& options) {
  for (const Format& format : format_table) {
    if (format.recognizes == nullptr || !format.vtk_reader.empty()) continue;
    if (!format.recognizes(head, options)) continue;
    if (format.conversion.empty()) return &format;
    throw InputError(failure("foreign_format", "it is {}; {}", format.name, format.conversion));
  }
  return nullptr;
}

std::string as_alternatives(std::vector<std::string_view> items) {
  const std::string_view last = items.back();
  items.pop_back();
  return fmt::format("{}{}{}", fmt::join(items, ", "), items.empty() ? "" : " or ", last);
}

[[noreturn]] void refuse_unknown_format(const FileHead& head, FormatUse use) {
  const bool is_markup = begins_with_any(opening_of(head), {"<", "# vtk"});
  Message refusal = failure("unknown_format", "it is {}, in no format that clabi knows",
                            is_markup ? "XML or VTK's own text" : "binary");
  if (const Format* named = format_by_extension(head.path, use)) {
    refusal = phrase("{}: it is named as {} is, but does not begin so", refusal, named->name);
  }
  refusal = phrase("{}. The formats are {}", refusal, format_names(use));
  if (use != FormatUse::field || is_markup) throw InputError(refusal);
  throw InputError(
      phrase("{}; for raw binary, give its {} and {}", refusal, Option{"shape"}, Option{"dtype"}));
}

}  // namespace

const Format& input_format(const FileHead& head, FormatUse use, const ReadOptions& options) {
  const Format* format = format_by_content(head, options);
  if (format == nullptr) refuse_unknown_format(head, use);
  if (!serves(*format, use)) {
    throw InputError(
        failure("wrong_format", "it is {}, and should be {}", format->name, format_names(use)));
  }
  if (!is_built(*format)) throw InputError(format->needs->missing_for("its format"));
  return *format;
}

const Format* solver_format(const std::filesystem::path& path, const ReadOptions& options) {
  for (const Format& format : format_table) {
    if (format.recognizes_path != nullptr && format.recognizes_path(path)) return &format;
  }
  const FileHead head(path);
  const bool asks_for_grid = options.origin || options.spacing || options.axis_order ||
                             std::ranges::any_of(options.select, [](const auto& entry) {
                               return lower_case(entry.first) != "time";
                             });
  for (const Format& format : format_table) {
    if (format.vtk_reader.empty() || format.recognizes == nullptr) continue;
    if (format.has_plain_arrays && asks_for_grid) continue;
    if (format.recognizes(head, options)) return &format;
  }
  return nullptr;
}

void refuse_solver_format(const std::filesystem::path& path, const ReadOptions& options) {
  const Format* format = solver_format(path, options);
  if (format != nullptr && !format->has_plain_arrays) {
    throw InputError(failure("foreign_format",
                             "it is {}, which only VTK reads; trace it with clabi-streamlines, or "
                             "hand what VTK reads to clabi::StreamTracer or to clabi for Python",
                             format->name));
  }
}

const Format& output_format(const std::filesystem::path& path, FormatUse use) {
  const Format* format = format_by_extension(path, use);
  if (format == nullptr) {
    throw InputError(failure("unknown_format", "cannot {} {}: the name must end in {}",
                             use == FormatUse::picture ? "draw" : "write", path.string(),
                             format_extensions(use)));
  }
  if (is_built(*format)) return *format;
  std::vector<std::string_view> others;
  for (const Format& other : format_table) {
    if (serves(other, use) && is_built(other)) others.push_back(other.extensions);
  }
  throw InputError(phrase("{}, or write {}", format->needs->missing_for(format->extensions),
                          as_alternatives(others)));
}

std::string format_names(FormatUse use) {
  std::vector<std::string_view> names;
  for (const Format& format : format_table) {
    if (serves(format, use))
      names.push_back(format.vtk_reader.empty() ? format.name : format.vtk_reader);
  }
  return as_alternatives(names);
}

std::string format_extensions(FormatUse use) {
  std::vector<std::string_view> all;
  for (const Format& format : format_table) {
    if (!serves(format, use)) continue;
    for (const std::string_view extension : words_of(format.extensions)) all.push_back(extension);
  }
  return as_alternatives(all);
}

}  // namespace clabi::detail
