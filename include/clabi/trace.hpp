#pragma once

#include "clabi/compute/device.hpp"
#include "clabi/field.hpp"
#include "clabi/trace/buffer_field.hpp"
#include "clabi/trace/evenly.hpp"
#include "clabi/trace/ftle.hpp"
#include "clabi/trace/live_trace.hpp"
#include "clabi/trace/overview.hpp"
#include "clabi/trace/tracer.hpp"
