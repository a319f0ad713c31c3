#pragma once

#include "common/flags.hpp"
#include "streamlines/flags/arguments.hpp"

namespace clabi::tools {

/// The flags that say how a picture looks.
void add_picture_flags(CommandLine& line, PictureOptions& options);

/// Throws InputError if one of them was given without --picture.
void refuse_stray_picture_flags(const CommandLine& line, const Arguments& a);

/// Adds the attributes that the picture shows to those that are traced, and its background to the
/// arrays that are read.
void add_picture_needs(Arguments& a);

}  // namespace clabi::tools
