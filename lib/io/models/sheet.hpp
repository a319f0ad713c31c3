#pragma once

#include <cstddef>
#include <vector>

namespace clabi::detail {

/// Values on a lattice with two indices, of which i runs fastest.
template <class Value>
struct Sheet {
  const Value& operator()(std::size_t i, std::size_t j) const { return values[i + ni * j]; }
  Value& operator()(std::size_t i, std::size_t j) { return values[i + ni * j]; }

  std::size_t ni = 0;
  std::size_t nj = 0;
  std::vector<Value> values{};
};

/// Makes a sheet of value_at(i, j).
template <class Function>
auto sheet_of(std::size_t ni, std::size_t nj, const Function& value_at) {
  Sheet<decltype(value_at(ni, nj))> sheet{ni, nj};
  sheet.values.reserve(ni * nj);
  for (std::size_t j = 0; j < nj; ++j) {
    for (std::size_t i = 0; i < ni; ++i) sheet.values.push_back(value_at(i, j));
  }
  return sheet;
}

}  // namespace clabi::detail
