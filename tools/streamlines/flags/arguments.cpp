#include "streamlines/flags/arguments.hpp"

#include <fmt/format.h>

#include "clabi/error.hpp"
#include "common/examples.hpp"
#include "field/lines/quantities.hpp"
#include "io/formats.hpp"
#include "io/lines/replaced_files.hpp"
#include "streamlines/flags/byte_count.hpp"
#include "streamlines/flags/picture_flags.hpp"
#include "streamlines/flags/read_flags.hpp"
#include "streamlines/flags/trace_flags.hpp"
#include "streamlines/launcher.hpp"
#include "support/platform/path.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

namespace fs = std::filesystem;

constexpr const char* file_group = "Reading the file";

constexpr const char* footer = R"(Examples:
  clabi-streamlines --example tornado --picture tornado.png
  clabi-streamlines flow.vti --vectors velocity --seed-grid 10,10,10 -o lines.vtp
  clabi-streamlines flow.vtk --seed -1,0,2 --direction forward --attributes time,speed -o line.csv
  clabi-streamlines wind.nc --select time=0 --evenly-spaced 3 --picture wind.svg
  clabi-streamlines room.vtr --seed-plane x=0.5,8,8 --picture room.png --color-by T --view 30,20
  clabi-streamlines block_*.vts --slice y=0 --picture middle.png
  clabi-streamlines flow.vti --seeds inlet.csv --ends-only -o ends.npz
  clabi-streamlines sea.nc --pathlines --max-time 3d --record-every 1h --seeds buoys.csv -o paths.csv
  clabi-streamlines --example double-gyre --ftle 512,256 --picture ftle.png
  mpirun -n 16 clabi-streamlines large.nc --seed-random 1000000 -o lines.pvtp

Steps and errors are in cells; lengths, speeds and positions are in the file's units.
Under mpirun the ranks share one job, unless CLABI_MPI=0.
Exit status: 0 done, 2 bad usage or input, 3 no device, or a device or system failure.)";

Plane parse_plane(const std::string& value) {
  try {
    if (const std::optional<std::size_t> axis = named_axis(value)) {
      Plane plane{{}, {}};
      plane.point[*axis] = parse_numbers("--slice", "AT", value.substr(2))[0];
      plane.normal[*axis] = 1;
      return plane;
    }
    const Numbers n = parse_numbers("--slice", "X,Y,Z,NX,NY,NZ", value);
    return {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}};
  } catch (const InputError&) {
    throw InputError(fmt::format(
        "--slice is '{}'; it takes a plane as in z=0.5, or a point and a normal as X,Y,Z,NX,NY,NZ",
        value));
  }
}

void add_field_flags(CommandLine& line, Arguments& a) {
  Flags flags = line.group("Field");
  flags.text(
      "FIELD", "",
      "The field or its parts, as " + detail::format_names(detail::FormatUse::field) +
          ". With VTK's readers, also " +
          detail::format_names(detail::FormatUse::field_through_vtk),
      [&](const std::string& path) { a.fields.push_back(detail::path_of(path)); }, Repeats::yes);
  flags.text("--example", "NAME", "A built-in field: " + example_names(),
             [&](const std::string& name) { a.example = name; });
  flags.toggle("--info", "Print the grid or mesh and the arrays, and trace nothing", a.info);
  flags.text("--slice", "x=AT | X,Y,Z,NX,NY,NZ",
             "Trace the flow's part within a plane, at one x, y or z or by a point and a normal",
             [&](const std::string& value) { a.slice = parse_plane(value); });
  flags.text("--memory-limit", "DEVICE_BYTES",
             "As in 2G. A larger field stays in its file, and is traced block by block",
             [&](const std::string& size) {
               a.limits.memory = parse_byte_count("--memory-limit", size);
               a.reading.memory_limit = a.limits.memory;
             });
  add_read_flags(line.group(file_group), a.reading);
}

void add_output_flags(Flags flags, Arguments& a) {
  const auto path_flag = [&](const char* flag, const char* form, detail::FormatUse use,
                             fs::path& path) {
    flags.text(flag, form, "A " + detail::format_extensions(use),
               [=, &path](const std::string& name) {
                 if (name.empty())
                   throw InputError(fmt::format("{} needs the name of a file", flag));
                 path = detail::path_of(name);
               });
  };
  path_flag("-o,--output", "LINES", detail::FormatUse::lines, a.output);
  path_flag("--picture", "PICTURE", detail::FormatUse::picture, a.picture);
  flags.list("--explain", "SEED_INDEX", "Print that line's steps, as the kernel logs them",
             [&](const Numbers& n) { a.explain = whole("--explain", n[0], 0); });
  flags.toggle("-q,--quiet", "Print no messages but warnings and errors", a.quiet);
}

void refuse_contradictions(const CommandLine& line, const Arguments& a) {
  if (a.fields.empty() && a.example.empty()) {
    throw InputError("name a field file, or try --example tornado; see --help");
  }
  line.refuse_together("--example", "FIELD", "leave one out");
  for (const std::string& flag : line.given_in(file_group)) {
    line.refuse_together("--example", flag, "leave one out");
  }
  line.refuse_together("--explain", "--evenly-spaced", "explain one line's seed with --seed");
  refuse_stray_picture_flags(line, a);
}

/// A solver's case may be a folder, which is named as "run/" or ".".
std::string stem_of_field(const fs::path& field) {
  const fs::path whole = (fs::current_path() / field).lexically_normal();
  return (whole.has_filename() ? whole.stem() : whole.parent_path().filename()).string();
}

std::string default_ending(const TimeRequest& time) {
  if (!time.ftle.empty()) return ".ftle.vti";
  const char* kind = time.pathlines ? "path" : time.streaklines ? "streak" : "stream";
  return fmt::format(".{}lines.{}", kind, find_launch() ? "pvtp" : "vtp");
}

/// The files that a field's header names are known only once it is read, so the reader checks them.
void refuse_overwriting_input(Arguments& a) {
  detail::ReplacedFiles replaced;
  for (const fs::path& output : {a.output, a.picture}) {
    if (!output.empty()) replaced.add_output(output);
  }
  // A shell may have been told to append the JSON or the log to an input.
  if (a.json || a.info || a.explain) replaced.add_output("/dev/stdout");
  for (const fs::path& seeds : a.seeds.files) replaced.refuse_input(seeds);
  a.reading.on_file = [replaced](const fs::path& input) { replaced.refuse_input(input); };
}

}  // namespace

void settle_attributes(Arguments& a) {
  if (a.tracing.ends_only) {
    add_attribute(a.tracing, "arc_length");
    add_attribute(a.tracing, "time");
  }
  // Trajectories have a time at each point.
  if (detail::lower_case(a.output.extension().string()) == ".nc") {
    add_attribute(a.tracing, "time");
    if (a.time.is_unsteady()) add_attribute(a.tracing, detail::release_time_name);
  }
  a.reading.arrays.clear();
  // What colours the picture is traced, but written only if it was asked for too.
  a.writing.attributes = a.tracing.attributes;
  add_picture_needs(a);
  for (const std::string& name : a.tracing.attributes) {
    if (a.time.is_unsteady() && name == detail::release_time_name) continue;
    if (detail::find_quantity(name) == nullptr) a.reading.arrays.push_back(name);
  }
  for (const auto& stop : a.tracing.stop_at) {
    const auto* threshold = std::get_if<Threshold>(&stop);
    if (threshold != nullptr && detail::find_quantity(threshold->array) == nullptr)
      a.reading.arrays.push_back(threshold->array);
  }
}

std::optional<Arguments> parse_arguments(int argc, const char* const* argv) {
  Arguments a;
  // The best one. Only those who ask get "all".
  a.device = "";
  CommandLine line("clabi-streamlines", "Traces streamlines of a vector field on an OpenCL device.",
                   footer, "An index, part of a name, cpu, gpu, or all to share the seeds", a);
  line.group("Options").toggle("--self-test", "Trace lines with known ends on each device",
                               a.self_test);
  add_output_flags(line.group("Output (default: <name>.streamlines.vtp, or .pvtp under mpirun)"),
                   a);
  add_picture_flags(line, a.drawing);
  add_field_flags(line, a);
  add_seed_flags(line.group("Seeds, numbered in this order (default: all over the field)"),
                 a.seeds);
  add_trace_flags(line, a.tracing, a.time);
  if (!line.parse(argc, argv)) return std::nullopt;
  line.refuse_together("--self-test", "FIELD", "leave one out");
  line.refuse_together("--self-test", "--json", "leave one out");
  if (a.list_devices || a.self_test) return a;

  refuse_contradictions(line, a);
  settle_time_flags(line, a.tracing, a.time);
  complete_trace_options(line, a.tracing);
  a.attribute_lists = line.values_of("--attributes");
  settle_attributes(a);
  if (a.output.empty() && a.picture.empty()) {
    a.output = detail::path_of((a.example.empty() ? stem_of_field(a.fields[0]) : a.example) +
                               default_ending(a.time));
  }
  refuse_overwriting_input(a);
  return a;
}

}  // namespace clabi::tools
