#pragma once

// Checks a picture's options, and turns their names into captions.

#include "clabi/io/picture.hpp"
#include "field/lines/legend.hpp"
#include "io/picture/page/colors.hpp"

namespace clabi::detail::picture {

/// A picture's options, with what their field knows of its coordinates and units.
struct Request : PictureOptions {
  explicit Request(const PictureOptions& options = {});

  /// Gives an axis its name and its unit, or nothing if the unit is not known.
  std::string axis_label(std::size_t axis) const;

  Legend legend;
};

/// Throws InputError for an option or a domain that cannot be.
void check_request(const Box& domain, const Request& options);

/// Makes a user's text fit to be a label.
std::string shortened(std::string_view text, std::size_t most_bytes = 60);

/// Gives the title of a colour bar, as in "velocity magnitude (m/s)".
std::string caption_of(const std::string& name, bool is_magnitude, const Request& options);

/// Gives `choice` the colour map and the range that were asked for.
ColorChoice as_asked(ColorChoice choice, const Request& options);

/// Gives a drawing of the size that was asked for.
Drawing blank_drawing(const Request& options);

}  // namespace clabi::detail::picture
