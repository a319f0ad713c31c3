// Stands in for the C++ library of a platform whose headers are not here. A type whose layout is
// the library's own choice is left incomplete, so that no struct is measured with a guess.
#ifndef CLABI_CPP_LIBRARY_H
#define CLABI_CPP_LIBRARY_H

#include <stdlib.h>

namespace std {

using ::int16_t, ::int32_t, ::int64_t, ::int8_t, ::intmax_t, ::intptr_t, ::ptrdiff_t;
using ::int_least16_t, ::int_least32_t, ::int_least64_t, ::int_least8_t;
using ::size_t, ::uint16_t, ::uint32_t, ::uint64_t, ::uint8_t, ::uintmax_t, ::uintptr_t;
using ::uint_least16_t, ::uint_least32_t, ::uint_least64_t, ::uint_least8_t;
enum class byte : unsigned char {};

template <class T, size_t N>
struct array {
  T elements[N];
};

template <class T>
struct complex {
  T real_part, imaginary_part;
};

template <class First, class Second>
struct pair {
  First first;
  Second second;
};

template <class...>
class vector;
class string;
class ostream;

}  // namespace std

#endif
