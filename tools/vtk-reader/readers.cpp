#include "vtk-reader/readers.hpp"

#include <vtkAMREnzoReader.h>
#include <vtkAMRFlashReader.h>
#include <vtkAMReXGridReader.h>
#include <vtkCGNSReader.h>
#include <vtkDataArraySelection.h>
#include <vtkExodusIIReader.h>
#include <vtkFLUENTReader.h>
#include <vtkGenericEnSightReader.h>
#include <vtkPOpenFOAMReader.h>
#include <vtkVersionMacros.h>

#ifdef CLABI_HAS_VTK_IOFLUENTCFF
#include <vtkFLUENTCFFReader.h>
#endif
#ifdef CLABI_HAS_VTK_IOXdmf3
#include <vtkXdmf3Reader.h>
#endif

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

#include "clabi/error.hpp"
#include "io/solvers/signatures.hpp"
#include "support/parse_number.hpp"

namespace clabi::tools {
namespace {

namespace fs = std::filesystem;
using Reader = vtkSmartPointer<vtkAlgorithm>;

template <class Kind>
vtkSmartPointer<Kind> reader_of(const fs::path& path) {
  auto reader = vtkSmartPointer<Kind>::New();
  reader->SetFileName(path.c_str());
  return reader;
}

[[noreturn, maybe_unused]] void refuse_missing_module(const std::string& module) {
  throw InputError("this build's VTK lacks the module " + module +
                   ", which reads it; open it in ParaView, and save it as .vtm");
}

/// OpenFOAM names a folder after each time.
double latest_time_in(const fs::path& folder) {
  double latest = -HUGE_VAL;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder))
    latest =
        std::max(latest, detail::parse_number(entry.path().filename().string()).value_or(latest));
  return latest;
}

Reader open_openfoam(const fs::path& path) {
  // VTK takes the folder from the file's name, and never opens the file.
  const fs::path file = fs::absolute(fs::is_directory(path) ? path / "case.foam" : path);
  const fs::path folder = file.parent_path();
  const bool is_decomposed = fs::is_directory(folder / "processor0") &&
                             (!fs::exists(folder / "constant/polyMesh") ||
                              latest_time_in(folder / "processor0") > latest_time_in(folder));
  if (!is_decomposed && !fs::exists(folder / "constant"))
    throw InputError("its folder has neither 'constant' nor 'processor0', so it holds no case");
  const auto reader = reader_of<vtkPOpenFOAMReader>(file);
  reader->SetCaseType(is_decomposed ? vtkPOpenFOAMReader::DECOMPOSED_CASE
                                    : vtkPOpenFOAMReader::RECONSTRUCTED_CASE);
  // VTK's plain mean of the cells around a point would bend a linear field on a graded mesh.
  reader->SetCreateCellToPoint(0);
  reader->SetSkipZeroTime(false);
#if VTK_VERSION_NUMBER < VTK_VERSION_CHECK(9, 3, 0)
  reader->SetDecomposePolyhedra(0);
#endif
  reader->UpdateInformation();
  reader->EnableAllCellArrays();
  reader->EnableAllPointArrays();
  for (int i = 0; i < reader->GetNumberOfPatchArrays(); ++i) {
    const std::string name = reader->GetPatchArrayName(i);
    reader->SetPatchArrayStatus(name.c_str(), name.ends_with("internalMesh") ? 1 : 0);
  }
  return reader;
}

Reader open_cgns(const fs::path& path) {
  const auto reader = reader_of<vtkCGNSReader>(path);
  reader->SetLoadBndPatch(false);
  reader->UpdateInformation();
  reader->EnableAllBases();
  reader->EnableAllPointArrays();
  reader->EnableAllCellArrays();
  return reader;
}

Reader open_exodus(const fs::path& path) {
  require_whole_netcdf(path);
  const auto reader = reader_of<vtkExodusIIReader>(path);
  reader->SetGenerateObjectIdCellArray(0);
  reader->UpdateInformation();
  reader->SetAllArrayStatus(vtkExodusIIReader::NODAL, 1);
  reader->SetAllArrayStatus(vtkExodusIIReader::ELEM_BLOCK, 1);
  return reader;
}

/// VTK 9.1 takes the quotes around a file's name for a part of it. So it gets a copy of the case
/// without them, in a folder of links to all that lies beside the case.
fs::path without_quotes(const fs::path& path, const fs::path& folder) {
  std::stringstream stream;
  stream << std::ifstream(path).rdbuf();
  std::string text = stream.str();
  if (VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 3, 0) || std::erase(text, '"') == 0) return path;
  fs::create_directory(folder);
  for (const fs::path& entry : fs::directory_iterator(path.parent_path())) {
    if (entry.filename() != path.filename()) fs::create_symlink(entry, folder / entry.filename());
  }
  std::ofstream(folder / path.filename()) << text;
  return folder / path.filename();
}

Reader open_ensight(const ConversionRequest& request) {
  const auto reader = vtkSmartPointer<vtkGenericEnSightReader>::New();
  const fs::path scratch = fs::path(request.output).replace_extension();
  reader->SetCaseFileName(without_quotes(fs::absolute(request.files.front()), scratch).c_str());
  reader->ReadAllVariablesOn();
  return reader;
}

Reader open_fluent(const ConversionRequest& request) {
  const fs::path& first = request.files.front();
  if (first.extension() == ".h5") {
#ifdef CLABI_HAS_VTK_IOFLUENTCFF
    return reader_of<vtkFLUENTCFFReader>(first.parent_path() /
                                         (first.stem().stem().string() + ".cas.h5"));
#else
    refuse_missing_module("IOFLUENTCFF");
#endif
  }
  if (request.files.size() > 2) throw InputError("name one .cas and one .dat, and no more");
  // VTK finds the data by the case's name, so links give the two the same one.
  fs::path link = request.output;
  for (const fs::path extension : {".dat", ".cas"}) {
    const auto named = std::ranges::find_if(
        request.files, [&](const fs::path& file) { return file.extension() == extension; });
    const fs::path file =
        named != request.files.end() ? *named : fs::path(first).replace_extension(extension);
    if (!fs::exists(file))
      throw InputError(file.string() + " is missing; name both the .cas and its .dat");
    require_whole_fluent(file);
    fs::create_symlink(fs::absolute(file), link.replace_extension(extension));
  }
  return reader_of<vtkFLUENTReader>(link);
}

template <class Kind>
Reader open_amr(const fs::path& path) {
  const auto reader = reader_of<Kind>(fs::absolute(path));
  reader->UpdateInformation();
  reader->SetMaxLevel(reader->GetNumberOfLevels());
  reader->GetCellDataArraySelection()->EnableAllArrays();
  reader->GetPointDataArraySelection()->EnableAllArrays();
  return reader;
}

Reader open_amrex(const fs::path& folder) {
  require_whole_amrex(folder);
  return open_amr<vtkAMReXGridReader>(folder);
}

Reader open_xdmf([[maybe_unused]] const fs::path& path) {
#ifdef CLABI_HAS_VTK_IOXdmf3
  return reader_of<vtkXdmf3Reader>(path);
#else
  refuse_missing_module("IOXdmf3");
#endif
}

}  // namespace

Reader open_reader(const ConversionRequest& request) {
  const std::string& name = request.reader;
  const fs::path& path = request.files.at(0);
  if (name == "OpenFOAM") return open_openfoam(path);
  if (name == "CGNS") return open_cgns(path);
  if (name == "Exodus") return open_exodus(path);
  if (name == "EnSight") return open_ensight(request);
  if (name == "PLOT3D") return read_plot3d(request.files);
  if (name == "Fluent") return open_fluent(request);
  if (name == "XDMF") return open_xdmf(path);
  if (name == "Enzo") return open_amr<vtkAMREnzoReader>(detail::enzo_hierarchy(path));
  if (name == "FLASH") return open_amr<vtkAMRFlashReader>(path);
  if (name == "AMReX") return open_amrex(detail::amrex_folder(path));
  throw InputError("clabi-vtk-reader is older than the tool; build both again");
}

}  // namespace clabi::tools
