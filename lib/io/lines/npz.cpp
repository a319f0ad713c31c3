// Lines as the arrays of a NumPy .npz.

#include "io/bytes/plain_names.hpp"
#include "io/lines/backlog.hpp"
#include "io/lines/npz_archive.hpp"
#include "io/lines/writers.hpp"

namespace clabi::detail {
namespace {

/// No path, which would unpack elsewhere, and no ".npy", which NumPy would take for another member.
std::string member_name(std::string_view attribute) {
  std::string name = plain_name(attribute);
  std::ranges::replace_if(
      name, [](char c) { return c == '/' || c == '\\'; }, '_');
  if (name.ends_with(".npy")) name[name.rfind('.')] = '_';
  return name;
}

class NpzWriter : public LineWriter {
 public:
  NpzWriter(OutputFile& file, Attributes attributes, std::size_t memory)
      : archive_(file), backlog_(file, attributes, memory) {
    archive_.begin("points");
  }

  void write(const Streamlines& lines, Attributes attributes) override {
    const auto points = lines.points();
    archive_.write(binary_array(points.size(), [points, to_world = lines.to_world()](
                                                   std::size_t i) { return to_world(points[i]); }));
    backlog_.add(lines, attributes, /*with_points=*/false);
  }

  void finish() override {
    const std::uint64_t points = backlog_.point_count();
    archive_.end("f8", {points, 3});
    add_offsets();
    add_reasons("reason_forward", &LineRecord::forward);
    add_reasons("reason_backward", &LineRecord::backward);
    UniqueNames names{"points", "offsets", "reason_forward", "reason_backward"};
    for (WaitingAttribute& attribute : backlog_.attributes) {
      NpzArchive::Shape shape{points};
      if (attribute.components > 1) shape.push_back(attribute.components);
      archive_.add(names.claim(member_name(attribute.name)), "f4", shape, attribute.array());
    }
    archive_.finish();
  }

 private:
  void add_offsets() {
    const std::uint64_t seeds = backlog_.lines.size();
    archive_.begin("offsets");
    archive_.write(backlog_.array_over_lines<std::uint64_t>(
        seeds, [](std::uint64_t, std::uint64_t first_point, const LineRecord&,
                  RunWriter<std::uint64_t>& out) { out.add(first_point); }));
    archive_.write(binary_array(1, [&](std::size_t) { return backlog_.point_count(); }));
    archive_.end("i8", {seeds + 1});
  }

  void add_reasons(const char* name, Reason LineRecord::*end) {
    const std::uint64_t seeds = backlog_.lines.size();
    archive_.add(name, "u1", {seeds},
                 backlog_.array_over_lines<Reason>(
                     seeds, [end](std::uint64_t, std::uint64_t, const LineRecord& line,
                                  RunWriter<Reason>& out) { out.add(line.*end); }));
  }

  NpzArchive archive_;
  Backlog backlog_;
};

}  // namespace

std::unique_ptr<LineWriter> start_npz(OutputFile& file, Attributes attributes, std::size_t memory) {
  return std::make_unique<NpzWriter>(file, attributes, memory);
}

}  // namespace clabi::detail
