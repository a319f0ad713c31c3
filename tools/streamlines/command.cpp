#include "streamlines/command.hpp"

#include <cstdlib>

#include "clabi/error.hpp"
#include "common/examples.hpp"
#include "streamlines/diagnosis.hpp"
#include "streamlines/info.hpp"
#include "streamlines/interruption.hpp"
#include "streamlines/trace_field.hpp"
#include "streamlines/trace_flags.hpp"

namespace clabi::tools {
namespace {

FileSummary summarize(const Arguments& a) {
  if (a.example.empty()) return summarize_file(a.field, a.reading);
  const VectorField field = example_field(a.example);
  return {field.grid(), {summarize_vectors(field)}};
}

}  // namespace

void set_up_process() {
  // PoCL would compile each kernel again for the shape of its launch, which gains these nothing.
  setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
  end_cleanly_when_interrupted();
}

int run_command(const std::function<void()>& body) {
  return run_tool("clabi-streamlines", [&] {
    try {
      body();
    } catch (const InputError& error) {
      throw InputError(in_terms_of_flags(error.message().text(as_flag)));
    }
    return done;
  });
}

void report_to(Console& console, Arguments& a) {
  a.reading.on_message = [&](const Message& message) {
    const std::string text = message.text(as_flag);
    message.severity == Severity::note ? console.note(text) : console.warn(text);
  };
  a.tracing.on_note = [&](const std::string& text) { console.note(text); };
}

void run_alone(const Arguments& a, Console& console) {
  if (a.list_devices) return list_devices(a.json);
  a.info ? print_summary(summarize(a), a.json) : trace_field(a, console);
}

}  // namespace clabi::tools
