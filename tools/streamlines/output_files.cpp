#include "streamlines/output_files.hpp"

#include "field/seeds/field_seeds.hpp"
#include "io/bytes/output_file.hpp"
#include "io/formats.hpp"

namespace clabi::tools {

void check_outputs(const Arguments& a) {
  if (!a.output.empty() && a.time.ftle.empty()) open_line_file(a.output, a.writing);
  if (!a.output.empty() && !a.time.ftle.empty()) {
    detail::output_format(a.output, detail::FormatUse::ftle);
    const detail::OutputFile trial(a.output);
  }
  if (!a.picture.empty()) open_picture_file(a.picture, {}, a.drawing);
}

OutputFiles::OutputFiles(const Arguments& a, const VectorField& field, const Seeding& seeding,
                         Console& console, bool has_line_file)
    : a_(a), console_(console), drawing_(a.drawing), ftle_(seeding.ftle) {
  drawing_.field = field;
  drawing_.section = a.tracing.section;
  if (ftle_) return;
  WriteOptions writing = a.writing;
  writing.field = field;
  if (!a.output.empty() && has_line_file) line_file_ = open_line_file(a.output, writing);
  if (!a.picture.empty())
    picture_ =
        open_picture_file(a.picture, detail::bounds_within(field, a.tracing.bounds), drawing_);
}

void OutputFiles::write(const Streamlines& batch) {
  if (ftle_) ftle_->sink().write(batch);
  if (line_file_) line_file_->write(batch);
  if (picture_) picture_->write(batch);
}

void OutputFiles::finish() {
  const FtleField exponents = ftle_ ? ftle_->finish() : FtleField{};
  if (line_file_ || (ftle_ && !a_.output.empty())) {
    console_.begin("writing");
    ftle_ ? write_ftle(a_.output, exponents) : line_file_->finish();
    console_.report("wrote " + a_.output.string());
  }
  if (!a_.picture.empty()) {
    console_.begin("drawing");
    ftle_ ? write_ftle_picture(a_.picture, exponents, drawing_) : picture_->finish();
    console_.report("drew " + a_.picture.string());
  }
  console_.begin("");
}

}  // namespace clabi::tools
