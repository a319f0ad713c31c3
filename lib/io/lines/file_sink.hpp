#pragma once

// What every sink that ends in a file has in common, whatever its format.

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "clabi/field/line_sink.hpp"
#include "io/bytes/output_file.hpp"

namespace clabi::detail {

using Attributes = std::span<const Attribute>;

/// One format. It gets at least one batch, and all have the same frame and attributes.
class LineWriter {
 public:
  virtual ~LineWriter() = default;
  /// `attributes` are those of the lines' that go into the file.
  virtual void write(const Streamlines& lines, Attributes attributes) = 0;
  virtual void finish() = 0;
};

/// What the batches of one file must agree in.
class BatchForm {
 public:
  BatchForm(const Transform& to_world, Attributes chosen);
  bool operator==(const BatchForm&) const = default;
  void require_same(const BatchForm& other, const std::string& file) const;

 private:
  Matrix linear_;
  Point translation_;
  std::vector<std::pair<std::string, std::size_t>> attributes_;
};

[[noreturn]] void refuse_closed_file(const std::string& file);

using ChooseAttributes = std::function<std::vector<Attribute>(const Streamlines&)>;
/// It is given the attributes of the first batch.
using StartWriter = std::function<std::unique_ptr<LineWriter>(OutputFile&, Attributes)>;

/// Throws InputError if nothing can be written at `path`. After any failure the sink frees its
/// disk space and refuses all further calls.
std::unique_ptr<LineSink> open_file_sink(const std::filesystem::path& path, ChooseAttributes choose,
                                         StartWriter start);

}  // namespace clabi::detail
