#pragma once

#include "clabi/compute/buffer.hpp"
#include "clabi/field/vector_field.hpp"

namespace clabi {

/// As VectorField::view, for vectors in device memory: three floats each, with the grid's first
/// axis running fastest. A Tracer takes them in after all that is on `queue` by then.
VectorField view_buffer(const Queue& queue, const Grid& grid, const Buffer<const float>& xyz,
                        Centering centering = Centering::points);

}  // namespace clabi
