#include "io/lines/file_sink.hpp"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "clabi/error.hpp"
#include "support/message.hpp"

namespace clabi::detail {

BatchForm::BatchForm(const Transform& to_world, Attributes chosen)
    : linear_(to_world.linear), translation_(to_world.translation) {
  for (const Attribute& attribute : chosen)
    attributes_.emplace_back(attribute.name, attribute.components);
}

void BatchForm::require_same(const BatchForm& other, const std::string& file) const {
  if (*this == other) return;
  throw InputError(failure(
      "batches_differ",
      "these lines have another grid or other attributes than the first in {}; write them to a "
      "file of their own",
      file));
}

void refuse_closed_file(const std::string& file) {
  throw InputError(
      failure("file_closed", "{} is finished already, or writing it failed; open it again", file));
}

namespace {

class FileSink : public LineSink {
 public:
  FileSink(const std::filesystem::path& path, ChooseAttributes choose, StartWriter start)
      : name_(path.string()),
        choose_(std::move(choose)),
        start_(std::move(start)),
        work_(std::make_unique<Work>(path)) {}

  void write(const Streamlines& lines) override {
    std::unique_ptr<Work> work = take_work();
    if (lines.size() > 0) {
      add(*work, lines);
    } else {
      work->empty_batch = lines;
    }
    work_ = std::move(work);
  }

  void finish() override {
    const std::unique_ptr<Work> work = take_work();
    if (!work->writer) add(*work, work->empty_batch);
    work->writer->finish();
    work->file.commit();
  }

 private:
  struct Work {
    explicit Work(const std::filesystem::path& path) : file(path) {}

    OutputFile file;
    std::unique_ptr<LineWriter> writer;
    std::optional<BatchForm> form;
    /// It names the attributes of a file without lines.
    Streamlines empty_batch;
  };

  /// A call that throws does not put it back, so a file with a gap is never finished.
  std::unique_ptr<Work> take_work() {
    if (!work_) refuse_closed_file(name_);
    return std::move(work_);
  }

  void add(Work& work, const Streamlines& lines) const {
    const std::vector<Attribute> attributes = choose_(lines);
    const BatchForm form(lines.to_world(), attributes);
    if (work.form) {
      work.form->require_same(form, name_);
    } else {
      work.writer = start_(work.file, attributes);
      work.form = form;
    }
    work.writer->write(lines, attributes);
  }

  std::string name_;
  ChooseAttributes choose_;
  StartWriter start_;
  std::unique_ptr<Work> work_;
};

}  // namespace

std::unique_ptr<LineSink> open_file_sink(const std::filesystem::path& path, ChooseAttributes choose,
                                         StartWriter start) {
  return std::make_unique<FileSink>(path, std::move(choose), std::move(start));
}

}  // namespace clabi::detail
