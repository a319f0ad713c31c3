#pragma once

#include "clabi/field.hpp"
#include "clabi/io/picture.hpp"
#include "clabi/io/read.hpp"
#include "clabi/io/seeds.hpp"
#include "clabi/io/write.hpp"
