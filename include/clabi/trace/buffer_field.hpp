#pragma once

#include "clabi/compute/buffer.hpp"
#include "clabi/field/vector_field.hpp"

namespace clabi {

/// Like VectorField::view, but for vectors in device memory. Each is three floats, and the grid's
/// first axis runs fastest. A Tracer reads them after the commands that are on `queue` by then.
VectorField view_buffer(const Queue& queue, const Grid& grid, const Buffer<const float>& xyz,
                        Centering centering = Centering::points);

}  // namespace clabi
