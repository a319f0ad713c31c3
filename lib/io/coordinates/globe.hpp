#pragma once

// The units of a field in longitude and latitude.

#include "clabi/io/read.hpp"
#include "field/field_source.hpp"

namespace clabi::detail {

/// Says whether a source is traced on the globe. It warns if one that is declared so stays flat.
bool is_traced_on_globe(FieldSource& source, const std::vector<std::size_t>& chosen,
                        const ReadOptions& options);

/// Does for such a source what reconcile_units does for others. It also sets the planet's radius in
/// the vectors' unit, and makes the third component the rate of the level.
void reconcile_globe_units(FieldSource& source, const std::vector<std::size_t>& chosen,
                           const ReadOptions& options);

}  // namespace clabi::detail
