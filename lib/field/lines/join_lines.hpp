#pragma once

#include "clabi/field/line_sink.hpp"
#include "field/storage.hpp"

namespace clabi::detail {

/// The memory that a copy of `batch` keeps alive.
std::size_t bytes_of(const Streamlines& batch);

/// Joins the batches of one trace, which have the same frame and attributes.
class LineJoiner : public LineSink {
 public:
  /// It reuses the memory of `old`.
  explicit LineJoiner(Streamlines old = {});

  void write(const Streamlines& batch) override;
  /// All the lines. It is the last call.
  Streamlines take() { return std::move(lines_); }

 private:
  Streamlines lines_;
  LineData* data_;
};

}  // namespace clabi::detail
