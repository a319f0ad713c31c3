// Reads a solver's files with VTK, and writes them as a .vtm for clabi-streamlines. VTK's readers
// can crash or hang, so they have a process of their own.

#include <fmt/format.h>
#include <vtkCellData.h>
#include <vtkDummyController.h>
#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkLogger.h>
#include <vtkNew.h>
#include <vtkOutputWindow.h>
#include <vtkPointData.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkXMLDataObjectWriter.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <thread>

#include "clabi/error.hpp"
#include "support/platform/free_memory.hpp"
#include "support/platform/program/child.hpp"
#include "support/platform/program/resources.hpp"
#include "support/text.hpp"
#include "vtk-reader/readers.hpp"
#include "vtk/arrays.hpp"
#include "vtk/leaves.hpp"

namespace clabi::tools {
namespace {

namespace fs = std::filesystem;
using namespace detail::filter;

/// Keeps what VTK would print.
class Complaints : public vtkOutputWindow {
 public:
  // NOLINTNEXTLINE(readability-identifier-naming)
  static Complaints* New() {
    auto* made = new Complaints;
    made->InitializeObjectBase();
    return made;
  }

  void DisplayText(const char* text) override {
    constexpr std::size_t most = 5;
    const MessageTypes type = GetCurrentMessageType();
    if (type == MESSAGE_TYPE_TEXT || type == MESSAGE_TYPE_DEBUG) return;
    std::vector<std::string>& list = type == MESSAGE_TYPE_ERROR ? errors : warnings;
    const std::string words = words_in(text);
    if (list.size() < most && std::ranges::count(list, words) == 0) list.push_back(words);
  }

  /// A reader goes on after an error, and may then return a part of the data or wrong numbers.
  void throw_first_error() const {
    if (!errors.empty()) throw InputError("VTK's reader reports: " + errors.front());
  }

  std::vector<std::string> errors;
  std::vector<std::string> warnings;

 private:
  /// VTK begins with its source file on a line, and then its object's class and address.
  static std::string words_in(std::string_view text) {
    constexpr std::size_t longest = 400;
    text = detail::trimmed(text);
    text.remove_prefix(text.find('\n') + 1);
    if (const auto end = text.find("): "); text.starts_with("vtk") && end != std::string::npos)
      text.remove_prefix(end + 3);
    std::string words;
    for (const std::string_view word : detail::words_of(text.substr(0, longest)))
      words.append(words.empty() ? "" : " ").append(word);
    return detail::printable(words);
  }
};

/// At the end of a damaged file, some readers loop for ever, and some take memory as they do.
void end_when_stuck() {
  limit_memory(detail::free_host_memory());
  std::thread([] {
    constexpr double seconds_to_start = 10;
    constexpr double seconds_per_byte = 5e-6;
    for (;;) {
      std::this_thread::sleep_for(std::chrono::seconds(1));
      const std::optional<std::uint64_t> bytes = bytes_read();
      if (!bytes) return;
      const double seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
      if (seconds < seconds_to_start + seconds_per_byte * static_cast<double>(*bytes)) continue;
      fmt::print(stderr, "it ran for {:.0f} s without reading on\n", seconds);
      std::_Exit(1);
    }
  }).detach();
}

/// Exodus's reader joins u_x and u_y as "u_".
void trim_names(vtkFieldData& arrays) {
  for (int i = 0; i < arrays.GetNumberOfArrays(); ++i) {
    vtkAbstractArray& array = *arrays.GetAbstractArray(i);
    std::string name = array.GetName() != nullptr ? array.GetName() : "";
    if (array.GetNumberOfComponents() == 1 || name.size() < 2 || name.back() != '_') continue;
    name.pop_back();
    if (arrays.HasArray(name.c_str()) == 0) array.SetName(name.c_str());
  }
}

/// Gives the name of the file, which is `stem` with the extension for this kind of data set.
fs::path write_block(vtkDataSet& leaf, const HiddenCells& hidden, const std::string& stem) {
  const auto block = vtk::TakeSmartPointer(leaf.NewInstance());
  block->ShallowCopy(&leaf);
  block->GetFieldData()->Initialize();
  for (vtkFieldData* arrays :
       std::initializer_list<vtkFieldData*>{block->GetPointData(), block->GetCellData()}) {
    arrays->RemoveArray(vtkDataSetAttributes::GhostArrayName());
    trim_names(*arrays);
  }
  if (!hidden.empty()) {
    auto* flag = add_array<unsigned char>(*block->GetCellData(),
                                          vtkDataSetAttributes::GhostArrayName(), 1, hidden.size());
    for (const std::uint8_t is_hidden : hidden)
      *flag++ = is_hidden != 0 ? vtkDataSetAttributes::HIDDENCELL : 0;
  }
  const auto writer =
      vtk::TakeSmartPointer(vtkXMLDataObjectWriter::NewWriter(block->GetDataObjectType()));
  if (!writer) throw InputError(std::string("VTK returned a ") + block->GetClassName());
  const fs::path path = stem + '.' + writer->GetDefaultFileExtension();
  writer->SetFileName(path.c_str());
  writer->SetInputDataObject(block);
  writer->SetCompressorTypeToNone();
  writer->SetHeaderTypeToUInt64();
  writer->SetDataModeToAppended();
  writer->EncodeAppendedDataOff();
  // A failure to write has its own message, which VTK's must not replace.
  vtkObject::GlobalWarningDisplayOff();
  if (writer->Write() == 0 || writer->GetErrorCode() != vtkErrorCode::NoError) return {};
  return path.filename();
}

void write_blocks(vtkDataObject& data, const fs::path& output) {
  std::vector<vtkDataSet*> leaves = leaves_of(data);
  drop_boundaries(leaves);
  if (leaves.empty()) throw InputError("VTK's reader found no cells in it");
  const std::vector<HiddenCells> hidden = find_hidden_cells(leaves, data);
  const std::string stem = fs::path(output).replace_extension().string();
  std::ofstream list(output);
  list << "<VTKFile type=\"vtkMultiBlockDataSet\" version=\"1.0\">\n<vtkMultiBlockDataSet>\n";
  for (std::size_t i = 0; i < leaves.size() && list; ++i) {
    const fs::path name = write_block(*leaves[i], hidden[i], fmt::format("{}-{}", stem, i));
    list << fmt::format("<DataSet index=\"{}\" file=\"{}\"/>\n", i, name.string());
    if (name.empty()) list.setstate(std::ios::failbit);
  }
  if (!(list << "</vtkMultiBlockDataSet>\n</VTKFile>\n" << std::flush)) {
    throw InputError("its copy does not fit in " + output.parent_path().parent_path().string() +
                     "; set TMPDIR to a folder with more room");
  }
}

ConversionAnswer convert(const ConversionRequest& request, const Complaints& complaints) {
  const vtkSmartPointer<vtkAlgorithm> reader = open_reader(request);
  reader->UpdateInformation();
  complaints.throw_first_error();
  vtkInformation& about = *reader->GetOutputInformation(0);
  auto* const key = vtkStreamingDemandDrivenPipeline::TIME_STEPS();
  ConversionAnswer answer;
  for (int i = 0; i < about.Length(key); ++i) answer.times.push_back(about.Get(key)[i]);
  const std::size_t count = std::max<std::size_t>(answer.times.size(), 1);
  const std::size_t index = request.time.value_or(count - 1);
  if (index >= count) return answer;
  if (about.Length(key) > 0) {
    const double time = about.Get(key)[index];
    reader->UpdateTimeStep(time);
  } else {
    reader->Update();
  }
  complaints.throw_first_error();
  vtkDataObject* data = reader->GetOutputDataObject(0);
  if (data == nullptr) throw InputError("VTK's reader returned nothing");
  write_blocks(*data, request.output);
  answer.warnings = complaints.warnings;
  return answer;
}

std::string answer_request(const std::string& request) {
  end_when_stuck();
  vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
  vtkNew<Complaints> complaints;
  vtkOutputWindow::SetInstance(complaints);
  vtkNew<vtkDummyController> one_process;
  vtkMultiProcessController::SetGlobalController(one_process);
  try {
    return convert(ConversionRequest::from(request), *complaints).text();
  } catch (const InputError&) {
    // VTK's own error is nearer to the cause.
    complaints->throw_first_error();
    throw;
  } catch (const std::bad_alloc&) {
    throw InputError("VTK's reader ran out of memory, so it is damaged or too large");
  }
}

}  // namespace
}  // namespace clabi::tools

int main() { clabi::tools::answer_parent(clabi::tools::answer_request); }
