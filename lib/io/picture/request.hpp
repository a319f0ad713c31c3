#pragma once

// Checks a picture's options, and turns their names into captions.

#include "clabi/io/picture.hpp"
#include "io/picture/page/colors.hpp"

namespace clabi::detail::picture {

/// Throws InputError for an option or a domain that cannot be.
void check_request(const Box& domain, const PictureOptions& options);

/// Adds what the field knows of its coordinates and units.
PictureOptions with_legend(PictureOptions options);

/// Makes a user's text fit to be a label.
std::string shortened(std::string_view text, std::size_t most_bytes = 60);

/// Gives the title of a colour bar, as in "velocity magnitude (m/s)".
std::string caption_of(const std::string& name, bool is_magnitude, const PictureOptions& options);

/// Gives `choice` the colour map and the range that were asked for.
ColorChoice as_asked(ColorChoice choice, const PictureOptions& options);

/// Gives a drawing of the size that was asked for.
Drawing blank_drawing(const PictureOptions& options);

}  // namespace clabi::detail::picture
