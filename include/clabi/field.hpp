#pragma once

#include "clabi/error.hpp"
#include "clabi/field/array_info.hpp"
#include "clabi/field/field_series.hpp"
#include "clabi/field/ftle_field.hpp"
#include "clabi/field/line_sink.hpp"
#include "clabi/field/mesh.hpp"
#include "clabi/field/piece_sink.hpp"
#include "clabi/field/section.hpp"
#include "clabi/field/seeds.hpp"
#include "clabi/field/streamlines.hpp"
#include "clabi/field/vector_field.hpp"
