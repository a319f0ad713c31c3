#pragma once

// The lines on the page, with as many points as the eye needs, however many steps they took.

#include <span>
#include <vector>

#include "io/picture/scene.hpp"

namespace clabi::detail::picture {

struct Knot {
  float x;
  float y;
  float nearness;
  /// The attribute that colours the line.
  float value;

  Spot spot() const { return {x, y}; }
};

using Curve = std::span<const Knot>;

class Curves {
 public:
  Curves(const Streamlines& lines, const Coloring& coloring, const Camera& camera);

  /// Those of the lines that are not empty. They run with the flow. A line of which only the ends
  /// were kept gives two, of one knot each.
  std::size_t size() const { return starts_.size() - 1; }
  Curve operator[](std::size_t index) const;
  /// Where the lines began, unless they are only dots.
  Curve seeds() const { return seeds_; }
  /// Of them all, on the page.
  double total_length() const { return total_length_; }
  /// Values from all along the curves.
  std::vector<double> sample() const;

 private:
  void add_smoothly(Curve corners);

  std::vector<Knot> knots_;
  std::vector<Knot> seeds_;
  std::vector<std::size_t> starts_{0};
  double total_length_ = 0;
};

}  // namespace clabi::detail::picture
