#pragma once

#include <clocale>

namespace clabi::detail {

/// While one lives, C functions on this thread read numbers with a decimal point, whatever locale
/// the application has set.
class CLocale {
 public:
  CLocale() : c_(newlocale(LC_ALL_MASK, "C", nullptr)), before_(uselocale(c_)) {}
  CLocale(const CLocale&) = delete;
  CLocale& operator=(const CLocale&) = delete;
  ~CLocale() {
    uselocale(before_);
    if (c_ != nullptr) freelocale(c_);
  }

 private:
  locale_t c_;
  locale_t before_;
};

}  // namespace clabi::detail
