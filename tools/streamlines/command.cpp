#include "streamlines/command.hpp"

#include <cstdlib>

#include "common/examples.hpp"
#include "field/speeds.hpp"
#include "streamlines/field_loading.hpp"
#include "streamlines/info.hpp"
#include "streamlines/interruption.hpp"
#include "streamlines/self_test.hpp"
#include "streamlines/solver_files.hpp"
#include "streamlines/trace_field.hpp"
#include "support/platform/process.hpp"

namespace clabi::tools {
namespace {

FileSummary summarize(const Arguments& a) {
  if (a.example.empty()) return summarize_files(a.fields, a.reading);
  const VectorField field = example_field(a.example);
  const detail::Speeds speeds = detail::speeds_in(field);
  return {field.grid(), {{{"velocity", 3}, speeds.least, speeds.greatest}}};
}

}  // namespace

void set_up_process() {
  // PoCL would compile each kernel again for the shape of its launch, which gains these nothing.
  const char* specialization = "POCL_WORK_GROUP_SPECIALIZATION";
  if (std::getenv(specialization) == nullptr) detail::set_variable(specialization, "0");
  end_cleanly_when_interrupted();
}

int run_command(const std::function<void()>& body) {
  return run_tool("clabi-streamlines", [&] {
    body();
    return done;
  });
}

void report_to(Console& console, Arguments& a) {
  a.reading.on_message = [&](const Message& message) { console.tell(message); };
  a.tracing.on_message = a.reading.on_message;
}

void run_alone(const Arguments& a, Console& console) {
  if (a.list_devices) return list_devices(a.json);
  if (a.self_test) return self_test(a.device);
  if (!a.info) {
    Arguments mended = a;
    return with_whole_names(mended, [&] { trace_field(mended, console); });
  }
  const FileSummary summary = summarize(a);
  a.json ? print_summary_as_json(summary, console.messages()) : print_summary(summary);
}

}  // namespace clabi::tools
