#pragma once

#include <memory>

#include "streamlines/seeding.hpp"

namespace clabi::tools {

/// Throws InputError for an output that cannot be written, so that it need not wait for a large
/// file to be read.
void check_outputs(const Arguments& a);

/// The files of -o and --picture, for lines or for --ftle.
class OutputFiles : public LineSink {
 public:
  /// `a` and `console` must outlive this. Without `has_line_file`, the caller writes that itself.
  OutputFiles(const Arguments& a, const VectorField& field, const Seeding& seeding,
              Console& console, bool has_line_file = true);

  void write(const Streamlines& batch) override;
  void finish() override;

 private:
  const Arguments& a_;
  Console& console_;
  PictureOptions drawing_;
  std::shared_ptr<detail::FtleJob> ftle_;
  std::unique_ptr<LineSink> line_file_;
  std::unique_ptr<LineSink> picture_;
};

}  // namespace clabi::tools
