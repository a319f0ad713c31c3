#include "clabi/io/detail/pieces.hpp"

#include <fmt/format.h>

#include <cstring>
#include <numeric>
#include <optional>
#include <utility>

#include "clabi/error.hpp"
#include "io/lines/piece_index.hpp"
#include "io/lines/vtp.hpp"
#include "io/lines/writers.hpp"
#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// What a piece tells the others before it is finished. One that had no lines tells nothing.
struct PieceOutline {
  std::string pack() const {
    std::string bytes(reinterpret_cast<const char*>(&form), sizeof form);
    for (const Attribute& attribute : attributes)
      bytes += fmt::format("{} {} {}", attribute.components, attribute.name.size(), attribute.name);
    return bytes;
  }

  static PieceOutline unpack(const std::string& bytes) {
    PieceOutline outline;
    std::memcpy(&outline.form, bytes.data(), sizeof outline.form);
    for (const char* next = bytes.c_str() + sizeof outline.form; *next != '\0';) {
      char* end = nullptr;
      const std::size_t components = std::strtoul(next, &end, 10);
      const std::size_t size = std::strtoul(end, &end, 10);
      outline.attributes.push_back({std::string(end + 1, size), components, {}});
      next = end + 1 + size;
    }
    return outline;
  }

  PolyData::Form form;
  /// Without their values.
  std::vector<Attribute> attributes;
};

class PieceFile : public PieceSink {
 public:
  PieceFile(const std::filesystem::path& path, std::size_t piece, GatherSteps gather,
            WriteOptions options)
      : piece_(piece), gather_(std::move(gather)), options_(std::move(options)) {
    auto work = std::make_unique<Work>();
    // The processes need not have one current folder.
    const std::string place =
        gather_([&] { return piece == 0 ? open_index(*work, path) : std::string(); }).front();
    tag_ = place.substr(0, place.find(' '));
    path_ = place.substr(tag_.size() + 1);
    in_step([&] { work->file.emplace(piece_path(path_, tag_, piece)); });
    work_ = std::move(work);
  }

  void write(const Streamlines& lines, std::span<const std::uint64_t> seeds) override {
    std::unique_ptr<Work> work = take_work();
    if (seeds.size() != lines.size()) {
      throw InputError(failure("size_mismatch", "{} lines need as many numbers of seeds, not {}",
                               lines.size(), seeds.size()));
    }
    if (lines.size() > 0) {
      const std::vector<Attribute> attributes = chosen_attributes(lines, options_);
      admit(*work, lines.to_world(), attributes);
      work->writer->data().add_seed_numbers(seeds);
      work->writer->write(lines, attributes);
    }
    work_ = std::move(work);
  }

  void finish() override {
    std::unique_ptr<Work> work;
    const std::vector<std::string> outlines = gather_([&] {
      work = take_work();
      if (!work->writer) return std::string();
      return PieceOutline{work->writer->data().form(), work->attributes}.pack();
    });
    // No piece gets its name before all are written, so a process that dies leaves none behind.
    in_step([&] { complete(*work, outlines); });
    try {
      in_step([&] { work->file->commit(); });
      in_step([&] {
        if (piece_ != 0) return;
        commit_piece_index(*work->index, path_, tag_, outlines.size(), work->writer->index_xml());
      });
    } catch (...) {
      std::error_code never_committed;
      std::filesystem::remove(piece_path(path_, tag_, piece_), never_committed);
      throw;
    }
  }

 private:
  struct Work {
    std::optional<OutputFile> index;
    std::optional<OutputFile> file;
    std::unique_ptr<PieceWriter> writer;
    std::optional<BatchForm> form;
    std::vector<Attribute> attributes;
  };

  /// Returns the tag and the whole path.
  static std::string open_index(Work& work, const std::filesystem::path& path) {
    if (lower_case(path.extension().string()) != ".pvtp") {
      throw InputError(failure("unknown_format",
                               "cannot write {} in pieces: the name must end in .pvtp",
                               path.string()));
    }
    work.index.emplace(path);
    return new_piece_tag() + ' ' + std::filesystem::absolute(path).string();
  }

  void in_step(const std::function<void()>& step) const {
    gather_([&] {
      step();
      return std::string();
    });
  }

  /// A call that throws does not put it back, so a piece with a gap is never finished.
  std::unique_ptr<Work> take_work() {
    if (!work_) refuse_closed_file(path_.string());
    return std::move(work_);
  }

  void admit(Work& work, const Transform& to_world, Attributes attributes) const {
    const BatchForm form(to_world, attributes);
    if (work.form) return work.form->require_same(form, path_.string());
    work.form = form;
    work.attributes.assign(attributes.begin(), attributes.end());
    work.writer = start_vtp_piece(*work.file, attributes);
  }

  void complete(Work& work, const std::vector<std::string>& outlines) const {
    for (const std::string& bytes : outlines) {
      if (bytes.empty()) continue;
      const PieceOutline outline = PieceOutline::unpack(bytes);
      admit(work, outline.form.to_world, outline.attributes);
      work.writer->data().make_room_for(outline.form);
    }
    if (!work.writer) admit(work, {}, {});
    work.writer->finish();
  }

  std::size_t piece_;
  GatherSteps gather_;
  WriteOptions options_;
  std::filesystem::path path_;
  std::string tag_;
  std::unique_ptr<Work> work_;
};

class OnlyPiece : public LineSink {
 public:
  OnlyPiece(const std::filesystem::path& path, const WriteOptions& options)
      : piece_(
            path, 0, [](const auto& step) { return std::vector{step()}; }, options) {}

  void write(const Streamlines& lines) override {
    std::vector<std::uint64_t> seeds(lines.size());
    std::iota(seeds.begin(), seeds.end(), std::exchange(next_seed_, next_seed_ + lines.size()));
    piece_.write(lines, seeds);
  }

  void finish() override { piece_.finish(); }

 private:
  PieceFile piece_;
  std::uint64_t next_seed_ = 0;
};

}  // namespace

std::unique_ptr<LineSink> open_only_piece(const std::filesystem::path& path,
                                          const WriteOptions& options, std::size_t /*memory*/) {
  return std::make_unique<OnlyPiece>(path, options);
}

std::unique_ptr<PieceSink> open_line_piece(const std::filesystem::path& path, std::size_t piece,
                                           GatherSteps gather, const WriteOptions& options) {
  return std::make_unique<PieceFile>(path, piece, std::move(gather), options);
}

}  // namespace clabi::detail
