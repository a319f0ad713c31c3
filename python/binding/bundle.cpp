// A wheel that stands alone has the data of its libraries in a folder of the package.

#include "binding.hpp"
#include "io/fields/udunits.hpp"

#ifdef CLABI_BUNDLES_FONT
#include <fontconfig/fontconfig.h>
#endif

namespace clabi::python {
namespace {

void use_bundle(const std::filesystem::path& folder) {
  detail::set_unit_database(folder / "udunits2.xml");
#ifdef CLABI_BUNDLES_FONT
  // The wheel has a Fontconfig of its own, so no other module sees this configuration.
  FcConfig* fonts = FcConfigCreate();
  const std::filesystem::path font = folder / "DejaVuSans.ttf";
  FcConfigAppFontAddFile(fonts, reinterpret_cast<const FcChar8*>(font.c_str()));
  FcConfigSetCurrent(fonts);
  FcConfigDestroy(fonts);
#endif
}

}  // namespace

void bind_bundle(nb::module_& module) { module.def("use_bundle", use_bundle); }

}  // namespace clabi::python
