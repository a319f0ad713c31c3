// Lines as CF trajectories in NetCDF, in a contiguous ragged array.

#include "clabi/error.hpp"
#include "field/lines/legend.hpp"
#include "field/lines/quantities.hpp"
#include "field/series/series_data.hpp"
#include "field/storage.hpp"
#include "io/bytes/plain_names.hpp"
#include "io/lines/backlog.hpp"
#include "io/lines/trajectories/netcdf_writer.hpp"
#include "io/lines/writers.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

/// NetCDF's names have no slash, begin with a letter, a digit or an underscore, and end in no
/// space.
std::string netcdf_name(std::string_view attribute) {
  std::string name = plain_name(attribute);
  std::ranges::replace(name, '/', '_');
  if (name.back() == ' ') name.back() = '_';
  const auto first = static_cast<unsigned char>(name.front());
  return first < 0x80 && first != '_' && std::isalnum(first) == 0 ? "_" + name : name;
}

const Attribute* attribute_called(Attributes attributes, std::string_view name) {
  const auto found = std::ranges::find(attributes, name, &Attribute::name);
  return found == attributes.end() ? nullptr : &*found;
}

class TrajectoryWriter : public LineWriter {
 public:
  TrajectoryWriter(OutputFile& file, Attributes attributes, const WriteOptions& options,
                   std::size_t memory)
      : file_(file), backlog_(file, attributes, memory) {
    const std::optional<VectorField> field =
        options.series ? FieldAccess::first(*options.series) : options.field;
    legend_ = legend_of(field);
    // Without the time of its release, a line's times can only count from its seed.
    if (field && FieldAccess::series(*field) && attribute_called(attributes, release_time_name))
      clock_ = FieldAccess::series(*field)->axis();
    if (clock_.unit.empty()) clock_.unit = legend_.units["time"];
    for (const Attribute& attribute : attributes)
      widest_ = std::max(widest_, attribute.components * sizeof(float));
  }

  void write(const Streamlines& lines, Attributes attributes) override {
    to_world_ = lines.to_world();
    backlog_.add(lines, attributes, /*with_points=*/true);
    const std::uint64_t most = NetcdfWriter::most_bytes / widest_;
    if (std::max(backlog_.point_count(), backlog_.lines.size()) > most) {
      throw InputError(failure("too_many_points",
                               "a NetCDF file holds {} of these points at most; write .vtp or .npz",
                               most));
    }
    if (const Attribute* age = attribute_called(attributes, find_quantity("time")->array_name))
      add_times(*age, attribute_called(attributes, release_time_name));
  }

  void finish() override {
    const std::uint64_t lines = backlog_.lines.size();
    by_line_ = out_.add_dimension("trajectory", lines);
    by_point_ = lines == 0 ? by_line_ : out_.add_dimension("obs", backlog_.point_count());
    add_line_variables();
    add_attributes(add_coordinates());
    out_.write(file_,
               {{"Conventions", "CF-1.8"}, {"featureType", "trajectory"}, {"source", "clabi"}});
  }

 private:
  using Type = NetcdfWriter::Type;

  void add_times(const Attribute& age, const Attribute* release) {
    const auto values = std::make_shared<std::vector<double>>(age.values.begin(), age.values.end());
    for (std::size_t i = 0; i < values->size(); ++i) {
      const double since_first = (*values)[i] + (release != nullptr ? release->values[i] : 0.0F);
      (*values)[i] = clock_.times.front() + since_first / clock_.scale;
    }
    times_.append(*values, values);
    times_.spill(file_);
    has_times_ = true;
  }

  template <class ValueOf>
  void add_line_variable(const char* name, NetcdfWriter::Metadata metadata, ValueOf value_of) {
    const auto emit = [value_of](std::uint64_t seed, std::uint64_t, const LineRecord& line,
                                 RunWriter<std::int32_t>& out) { out.add(value_of(seed, line)); };
    out_.add_variable(names_.claim(name), {by_line_}, Type::int32, std::move(metadata),
                      backlog_.array_over_lines<std::int32_t>(backlog_.lines.size(), emit));
  }

  void add_line_variables() {
    add_line_variable("trajectory", {{"cf_role", "trajectory_id"}, {"long_name", "seed number"}},
                      [](std::uint64_t seed, const LineRecord&) { return seed; });
    add_line_variable("rowSize", {{"sample_dimension", "obs"}, {"long_name", "number of points"}},
                      [](std::uint64_t, const LineRecord& line) { return line.point_count; });
    std::vector<std::uint32_t> codes;
    std::string meanings;
    while (codes.size() <= static_cast<std::size_t>(Reason::max_crossings)) {
      meanings += std::string(codes.empty() ? "" : " ") +=
          to_string(static_cast<Reason>(codes.size()));
      codes.push_back(static_cast<std::uint32_t>(codes.size()));
    }
    const NetcdfWriter::Metadata flags{{"flag_values", codes}, {"flag_meanings", meanings}};
    add_line_variable("reason_forward", flags,
                      [](std::uint64_t, const LineRecord& line) { return line.forward; });
    add_line_variable("reason_backward", flags,
                      [](std::uint64_t, const LineRecord& line) { return line.backward; });
  }

  template <class Value, class ValueOf>
  void add_coordinate(const std::string& name, NetcdfWriter::Metadata metadata,
                      const Spool<Value>& spool, ValueOf value_of) {
    const auto emit = [&spool, value_of](RunWriter<double>& out) {
      spool.read([&](std::span<const Value> run) {
        out.add_each(run.size(), [&](std::size_t i) { return value_of(run[i]); });
      });
    };
    out_.add_variable(names_.claim(name), {by_point_}, Type::float64, std::move(metadata),
                      emitted_array<double>(spool.size(), emit));
  }

  /// Gives their names, as the attribute `coordinates` lists them.
  std::string add_coordinates() {
    constexpr std::array standard_names{"longitude", "latitude", ""};
    std::string listed = has_times_ ? "time" : "";
    for (std::size_t axis = 0; axis < 3; ++axis) {
      add_coordinate(legend_.axes[axis],
                     {{"standard_name", legend_.is_map ? standard_names[axis] : ""},
                      {"units", legend_.axis_units[axis]},
                      {"axis", std::string(1, "XYZ"[axis])}},
                     backlog_.points,
                     [this, axis](const LocalPoint& point) { return to_world_(point)[axis]; });
      listed += (listed.empty() ? "" : " ") + legend_.axes[axis];
    }
    if (has_times_) {
      add_coordinate("time",
                     {{"standard_name", "time"},
                      {"units", clock_.unit},
                      {"calendar", clock_.calendar},
                      {"axis", "T"}},
                     times_, std::identity());
    }
    return listed;
  }

  void add_attributes(const std::string& coordinates) {
    std::map<std::size_t, std::uint32_t> by_width;
    for (const WaitingAttribute& attribute : backlog_.attributes) {
      const std::size_t width = attribute.components;
      if (width > 1 && !by_width.contains(width))
        by_width[width] =
            out_.add_dimension(names_.claim(fmt::format("component{}", width)), width);
    }
    for (WaitingAttribute& attribute : backlog_.attributes) {
      std::vector dimensions{by_point_};
      if (attribute.components > 1) dimensions.push_back(by_width[attribute.components]);
      out_.add_variable(names_.claim(netcdf_name(attribute.name)), dimensions, Type::float32,
                        {{"units", legend_.units[attribute.name]}, {"coordinates", coordinates}},
                        attribute.array());
    }
  }

  OutputFile& file_;
  Backlog backlog_;
  Legend legend_;
  TimeAxis clock_{{0}};
  Transform to_world_;
  Spool<double> times_;
  bool has_times_ = false;
  /// A point takes this many bytes in the largest variable.
  std::size_t widest_ = sizeof(double);

  NetcdfWriter out_;
  UniqueNames names_{"obs"};
  std::uint32_t by_line_ = 0;
  std::uint32_t by_point_ = 0;
};

}  // namespace

std::unique_ptr<LineSink> open_trajectories(const std::filesystem::path& path,
                                            const WriteOptions& options, std::size_t memory) {
  return open_file_sink(
      path, [options](const Streamlines& lines) { return chosen_attributes(lines, options); },
      [options, memory](OutputFile& file, Attributes attributes) {
        return std::make_unique<TrajectoryWriter>(file, attributes, options, memory);
      });
}

}  // namespace clabi::detail
