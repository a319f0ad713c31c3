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

void run(Arguments a) {
  if (a.list_devices) return list_devices(a.json);
  Console console(a.quiet);
  a.reading.on_note = a.tracing.on_note = [&](const std::string& text) { console.note(text); };
  a.reading.on_warning = [&](const std::string& text) { console.warn(text); };
  a.info ? print_summary(summarize(a), a.json) : trace_field(a, console);
}

int run(int argc, const char* const* argv) {
  // PoCL would compile each kernel again for the shape of its launch, which gains these nothing.
  setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
  end_cleanly_when_interrupted();
  try {
    if (std::optional<Arguments> a = parse_arguments(argc, argv)) run(std::move(*a));
  } catch (const InputError& error) {
    throw InputError(in_terms_of_flags(error.what()));
  }
  return done;
}

}  // namespace
}  // namespace clabi::tools

int main(int argc, char** argv) {
  return clabi::tools::run_tool("clabi-streamlines", [&] { return clabi::tools::run(argc, argv); });
}
