#pragma once

#include <clocale>
#include <string>

#ifdef __APPLE__
#include <xlocale.h>
#endif

namespace clabi::detail {

/// While one lives, C functions on this thread read numbers with a decimal point, whatever locale
/// the application has set.
class CLocale {
 public:
  CLocale(const CLocale&) = delete;
  CLocale& operator=(const CLocale&) = delete;

#ifdef _WIN32
  CLocale()
      : mode_(_configthreadlocale(_ENABLE_PER_THREAD_LOCALE)),
        before_(std::setlocale(LC_NUMERIC, nullptr)) {
    std::setlocale(LC_NUMERIC, "C");
  }
  ~CLocale() {
    std::setlocale(LC_NUMERIC, before_.c_str());
    _configthreadlocale(mode_);
  }

 private:
  int mode_;
  std::string before_;
#else
  CLocale() : c_(newlocale(LC_ALL_MASK, "C", nullptr)), before_(uselocale(c_)) {}
  ~CLocale() {
    uselocale(before_);
    if (c_ != nullptr) freelocale(c_);
  }

 private:
  locale_t c_;
  locale_t before_;
#endif
};

}  // namespace clabi::detail
