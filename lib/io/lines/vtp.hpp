#pragma once

// What a .pvtp needs of the .vtp writer.

#include <memory>
#include <string>
#include <string_view>

#include "io/lines/poly_data.hpp"

namespace clabi::detail {

/// Up to the end of the VTKFile tag.
std::string vtk_xml_start(std::string_view type);

class PieceWriter : public LineWriter {
 public:
  virtual PolyData& data() = 0;
  /// After finish(), the arrays as a .pvtp declares them.
  virtual std::string index_xml() const = 0;
};

std::unique_ptr<PieceWriter> start_vtp_piece(OutputFile& file, Attributes attributes);

}  // namespace clabi::detail
