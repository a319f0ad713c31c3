#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "io/bytes/output_file.hpp"

namespace clabi::detail {

/// Values that wait for their place in a file: first where they are, and once spilled, in a
/// temporary file beside it.
template <class Value>
class Spool {
 public:
  /// `owner` keeps the values alive.
  void append(std::span<const Value> values, std::shared_ptr<const void> owner) {
    if (!values.empty()) pieces_.push_back({values, std::move(owner)});
    size_ += values.size();
  }

  /// Moves all that is in memory to disk.
  void spill(const OutputFile& beside) {
    if (!file_ && !pieces_.empty()) file_ = beside.scratch();
    for (const Piece& piece : pieces_) file_->write(std::as_bytes(piece.values));
    pieces_.clear();
  }

  std::uint64_t size() const { return size_; }

  /// Calls take(std::span<const Value>) for one run after another.
  template <class Take>
  void read(const Take& take) const {
    read_runs(take, /*is_last_time=*/false);
  }

  /// The same, and empties it. The disk gets its space back as the values leave.
  template <class Take>
  void drain(const Take& take) {
    read_runs(take, /*is_last_time=*/true);
    *this = {};
  }

 private:
  struct Piece {
    std::span<const Value> values;
    std::shared_ptr<const void> owner;
  };

  template <class Take>
  void read_runs(const Take& take, bool is_last_time) const {
    // Whole disk blocks, since only those can be given back.
    constexpr std::uint64_t run_length = 1U << 18U;
    const std::uint64_t spooled = file_ ? file_->size() / sizeof(Value) : 0;
    std::vector<Value> run;
    for (std::uint64_t first = 0; first < spooled; first += run_length) {
      run.resize(std::min(run_length, spooled - first));
      file_->read(first * sizeof(Value), std::as_writable_bytes(std::span(run)));
      if (is_last_time) file_->release(first * sizeof(Value), run.size() * sizeof(Value));
      take(std::span<const Value>(run));
    }
    for (const Piece& piece : pieces_) take(piece.values);
  }

  /// Its values come before those of the pieces.
  std::unique_ptr<OutputFile> file_;
  std::vector<Piece> pieces_;
  std::uint64_t size_ = 0;
};

}  // namespace clabi::detail
