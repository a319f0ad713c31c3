#include "io/fields/udunits.hpp"

#ifdef CLABI_HAS_UDUNITS

#include <udunits2.h>

#include <cmath>
#include <memory>
#include <mutex>

#include "support/platform/c_locale.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

using Udunit = std::unique_ptr<ut_unit, decltype(&ut_free)>;

std::string& unit_database() {
  static std::string path;
  return path;
}

/// Mends spellings that are common in files, but that UDUNITS refuses or takes for another unit.
std::string udunits_spelling(std::string_view unit) {
  // The parser would print a line break.
  std::string text(unit);
  std::ranges::replace_if(text, is_space, ' ');
  std::erase_if(text, [](char c) { return c == '[' || c == ']'; });
  text = std::string(trimmed(text));
  const std::string lower = lower_case(text);
  // To UDUNITS, mb is a millibarn.
  if (lower == "mb" || lower == "hpa") return "hPa";
  if (lower == "mb/s" || lower == "hpa/s") return "hPa/s";
  // To UDUNITS, ms-1 is per millisecond.
  for (const std::string_view end : {"ms-1", "ms^-1", "ms**-1", "m_s-1"}) {
    if (lower.ends_with(end)) return text.substr(0, text.size() - end.size()) + "m/s";
  }
  return text;
}

/// Every call to UDUNITS comes while one of these lives. Its parser and its handler of errors
/// belong to the whole process, so this keeps other threads out and then restores the handler.
class Udunits {
 public:
  Udunits() : lock_(mutex()), handler_(ut_set_error_message_handler(ut_ignore)) {}
  Udunits(const Udunits&) = delete;
  Udunits& operator=(const Udunits&) = delete;
  ~Udunits() {
    ut_set_error_message_handler(handler_);
    ut_set_status(status_);
  }

  /// Null if the database does not load.
  ut_system* system() const {
    static ut_system* const loaded =
        ut_read_xml(unit_database().empty() ? nullptr : unit_database().c_str());
    return loaded;
  }

  /// Null if a unit is unknown.
  Udunit product(const std::vector<std::string_view>& units) const {
    Udunit whole(ut_get_dimensionless_unit_one(system()), ut_free);
    for (const std::string_view unit : units) {
      const Udunit part = parse(udunits_spelling(unit));
      whole.reset(whole && part ? ut_multiply(whole.get(), part.get()) : nullptr);
    }
    return whole;
  }

 private:
  static std::mutex& mutex() {
    static std::mutex one;
    return one;
  }

  /// Units in capitals, such as M/S, get a second try.
  Udunit parse(const std::string& text) const {
    constexpr std::size_t longest = 100;
    Udunit unit(nullptr, ut_free);
    if (text.size() > longest || contains(text, " since ")) return unit;
    unit.reset(ut_parse(system(), text.c_str(), UT_UTF8));
    if (!unit) unit.reset(ut_parse(system(), lower_case(text).c_str(), UT_UTF8));
    return unit;
  }

  std::lock_guard<std::mutex> lock_;
  CLocale locale_;
  ut_status status_ = ut_get_status();
  ut_error_message_handler handler_;
};

}  // namespace

void set_unit_database(const std::filesystem::path& path) { unit_database() = path.string(); }

bool converts_units() { return Udunits().system() != nullptr; }

std::optional<double> unit_ratio(const std::vector<std::string_view>& above,
                                 const std::vector<std::string_view>& below) {
  const Udunits udunits;
  if (udunits.system() == nullptr) return std::nullopt;
  const Udunit from = udunits.product(above);
  const Udunit to = udunits.product(below);
  if (!from || !to) return std::nullopt;
  const std::unique_ptr<cv_converter, decltype(&cv_free)> converter(
      ut_get_converter(from.get(), to.get()), cv_free);
  if (!converter) return std::nullopt;
  // UDUNITS also converts between reciprocals, logarithms and scales with different zeros.
  const double ratio = cv_convert_double(converter.get(), 1);
  const double twice = cv_convert_double(converter.get(), 2);
  if (!std::isnormal(ratio) || !(std::abs(twice / ratio - 2) < 1e-9)) return std::nullopt;
  return std::abs(ratio - 1) < 1e-12 ? 1 : ratio;
}

std::optional<double> convert_time(double time, std::string_view from, std::string_view to) {
  const Udunits udunits;
  if (udunits.system() == nullptr) return std::nullopt;
  const auto parse = [&](std::string_view unit) {
    const std::string text = udunits_spelling(unit.substr(0, 100));
    return Udunit(ut_parse(udunits.system(), text.c_str(), UT_UTF8), ut_free);
  };
  const Udunit source = parse(from);
  const Udunit target = parse(to);
  if (!source || !target) return std::nullopt;
  const std::unique_ptr<cv_converter, decltype(&cv_free)> converter(
      ut_get_converter(source.get(), target.get()), cv_free);
  return converter ? std::optional(cv_convert_double(converter.get(), time)) : std::nullopt;
}

}  // namespace clabi::detail

#else

namespace clabi::detail {

std::optional<double> convert_time(double /*time*/, std::string_view /*from*/,
                                   std::string_view /*to*/) {
  return std::nullopt;
}

void set_unit_database(const std::filesystem::path& /*path*/) {}

bool converts_units() { return false; }

std::optional<double> unit_ratio(const std::vector<std::string_view>& /*above*/,
                                 const std::vector<std::string_view>& /*below*/) {
  return std::nullopt;
}

}  // namespace clabi::detail

#endif
