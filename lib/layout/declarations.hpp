#pragma once

#include <string>
#include <vector>

#include "clabi/layout/layout.hpp"

namespace clabi::detail {

/// Who supplies the padding after a struct's last member.
enum class TailPadding { compiler, member };

/// The structs of one program, each under a name of its own.
class Declarations {
 public:
  /// Takes the structs in `layouts` and all that they contain.
  explicit Declarations(const std::vector<Layout>& layouts);

  /// Inner structs come before those that hold them.
  const std::vector<Layout>& structs() const { return structs_; }
  bool contains(const Layout& layout) const;

  /// The OpenCL C name of a scalar, vector or struct, or of an array's innermost element.
  std::string type_name(const Layout& layout) const;

  /// The typedefs, and the pragmas and macros that they need.
  std::string text(TailPadding tail = TailPadding::compiler) const;

 private:
  void collect(const Layout& layout);

  std::vector<Layout> structs_;
  std::vector<std::string> names_;
  bool uses_half_ = false;
  bool uses_double_ = false;
};

/// Whether a member lies off its own alignment.
bool needs_packing(const Layout& layout);

/// What an array of any rank holds, or the layout itself if it is no array.
const Layout& innermost_element(const Layout& layout);

/// "[2][3]" for an array, and otherwise nothing.
std::string array_suffix(const Layout& layout);

}  // namespace clabi::detail
