#pragma once

// What the readers of VTK XML's grids, meshes and sets of files share.

#include <memory>
#include <optional>
#include <vector>

#include "io/meshes/join_blocks.hpp"
#include "io/vtk/vtk_xml_file.hpp"

namespace clabi::detail {

/// Images, rectilinear grids and structured grids, serial or parallel.
std::unique_ptr<FieldSource> open_xml_grid(VtkXmlFile file, NamedFiles& named,
                                           const ReadOptions& options);
/// A source for each Piece of an UnstructuredGrid or a PolyData that has any cells.
std::vector<std::unique_ptr<FieldSource>> open_xml_meshes(VtkXmlFile file,
                                                          const ReadOptions& options);

inline const char* xml_section(Centering centering) {
  return centering == Centering::cells ? "CellData" : "PointData";
}

/// The TimeStep that `options` select among those of a piece's arrays, if it has any.
std::optional<std::int64_t> choose_xml_step(const VtkXmlFile& file, const XmlElement& piece,
                                            const ReadOptions& options, FieldSource& source);

struct XmlArray {
  ArrayInfo info;
  const XmlElement* element;
};

/// A piece's arrays of numbers. `source` is told of those that are passed over.
std::vector<XmlArray> list_xml_arrays(const VtkXmlFile& file, const XmlElement& piece,
                                      std::optional<std::int64_t> step, FieldSource& source);

/// Gives the time in the FieldData, if there is one.
std::vector<double> xml_time(const VtkXmlFile& file);

/// Keeps the system of coordinates that the file's FieldData declares.
void take_xml_declarations(const VtkXmlFile& file, AxisEvidence& evidence);

}  // namespace clabi::detail
