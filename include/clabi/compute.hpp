#pragma once

#include "clabi/compute/buffer.hpp"
#include "clabi/compute/device.hpp"
#include "clabi/compute/event.hpp"
#include "clabi/compute/image.hpp"
#include "clabi/compute/kernel.hpp"
#include "clabi/compute/log.hpp"
#include "clabi/compute/program.hpp"
#include "clabi/compute/queue.hpp"
#include "clabi/compute/range.hpp"
#include "clabi/error.hpp"
#include "clabi/layout/reflect.hpp"
