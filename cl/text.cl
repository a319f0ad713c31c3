// Numbers as text, and checked conversions. A kernel gets them with #include <clabi/text.cl>.
//
// The formatting functions take private, local or global memory. Like snprintf, they write at most
// `capacity` bytes, end what fits with a zero, and return the length of the whole text without it.

#define CLABI_OVERLOAD static inline __attribute__((overloadable))

// Room for a sign and 64 binary digits, and for any float.
#define CLABI_LONGEST_NUMBER 65
#define CLABI_MOST_FLOAT_DIGITS 40

typedef struct {
  char text[CLABI_LONGEST_NUMBER];
  uint length;
} ClabiNumber;

static inline void clabi_push(ClabiNumber* number, char c) { number->text[number->length++] = c; }

static inline void clabi_push_digits(ClabiNumber* number, ulong value, uint base) {
  uint count = 1;
  for (ulong rest = value / base; rest > 0; rest /= base) ++count;
  number->length += count;
  for (uint place = 1; place <= count; ++place, value /= base) {
    const uint digit = value % base;
    number->text[number->length - place] = digit < 10 ? '0' + digit : 'a' + digit - 10;
  }
}

static inline void clabi_spell_integer(ClabiNumber* number, ulong bits, int negative, int base) {
  number->length = 0;
  if (base < 2 || base > 36) return;
  if (negative) clabi_push(number, '-');
  // Negating as unsigned is right for the most negative value too.
  clabi_push_digits(number, negative ? 0 - bits : bits, base);
}

// A float's exact value as a whole number in base 10^8, times a power of ten. It needs no double.
typedef struct {
  uint limbs[16];
  int count;
  int exponent;
} ClabiDecimal;

static inline void clabi_expand(ClabiDecimal* decimal, uint magnitude_bits) {
  const int biased = magnitude_bits >> 23;
  const int twos = max(biased, 1) - 150;
  decimal->limbs[0] = (magnitude_bits & 0x7fffff) | (biased > 0 ? 0x800000 : 0);
  decimal->count = 1;
  // Halving is multiplying by five and moving the point.
  decimal->exponent = min(twos, 0);
  for (int left = abs(twos); left > 0; --left) {
    uint carry = 0;
    for (int i = 0; i < decimal->count; ++i) {
      const uint product = decimal->limbs[i] * (twos > 0 ? 2 : 5) + carry;
      decimal->limbs[i] = product % 100000000;
      carry = product / 100000000;
    }
    if (carry > 0) decimal->limbs[decimal->count++] = carry;
  }
}

// The digit of 10^place.
static inline uint clabi_digit(const ClabiDecimal* decimal, int place) {
  if (place < 0 || place >= 8 * decimal->count) return 0;
  uint limb = decimal->limbs[place / 8];
  for (int i = place % 8; i > 0; --i) limb /= 10;
  return limb % 10;
}

// Rounds to `count` digits, ties to even, and returns the power of ten of the first.
static inline int clabi_round(const ClabiDecimal* decimal, int count, char* digits) {
  int top = 8 * decimal->count - 1;
  while (top > 0 && clabi_digit(decimal, top) == 0) --top;
  for (int i = 0; i < count; ++i) digits[i] = clabi_digit(decimal, top - i);
  uint tips_over = digits[count - 1] % 2;
  for (int place = top - count - 1; place >= 0; --place) tips_over |= clabi_digit(decimal, place);
  if (2 * clabi_digit(decimal, top - count) + (tips_over != 0) > 10) {
    int i = count - 1;
    for (; i >= 0 && digits[i] == 9; --i) digits[i] = 0;
    ++digits[max(i, 0)];
    top += i < 0;
  }
  return top + decimal->exponent;
}

static inline void clabi_spell_float(ClabiNumber* number, float value, int precision) {
  const uint magnitude = as_uint(value) & 0x7fffffff;
  number->length = 0;
  if (as_int(value) < 0) clabi_push(number, '-');
  if (magnitude == 0) {
    clabi_push(number, '0');
    return;
  }
  if (magnitude >= 0x7f800000) {
    const bool is_nan = magnitude > 0x7f800000;
    clabi_push(number, is_nan ? 'n' : 'i');
    clabi_push(number, is_nan ? 'a' : 'n');
    clabi_push(number, is_nan ? 'n' : 'f');
    return;
  }
  ClabiDecimal decimal;
  clabi_expand(&decimal, magnitude);
  char digits[CLABI_MOST_FLOAT_DIGITS];
  precision = clamp(precision, 1, CLABI_MOST_FLOAT_DIGITS);
  const int power = clabi_round(&decimal, precision, digits);
  int count = precision;
  while (count > 1 && digits[count - 1] == 0) --count;

  const bool scientific = power < -4 || power >= precision;
  const int units = scientific ? 0 : power;
  for (int i = min(units, 0); i < max(count, units + 1); ++i) {
    if (i == units + 1) clabi_push(number, '.');
    clabi_push(number, '0' + (i >= 0 ? digits[i] : 0));
  }
  if (!scientific) return;
  clabi_push(number, 'e');
  clabi_push(number, power < 0 ? '-' : '+');
  if (abs(power) < 10) clabi_push(number, '0');
  clabi_push_digits(number, abs(power), 10);
}

// clabi_itoa(value, base, text, capacity) takes every integer type, and bases 2 to 36. Another
// base gives an empty text and 0.
#define CLABI_DEFINE_ITOA(type, space)                                                      \
  CLABI_OVERLOAD uint clabi_itoa(type value, int base, space char* text, size_t capacity) { \
    ClabiNumber number;                                                                     \
    clabi_spell_integer(&number, (ulong)value, value < 0, base);                            \
    return clabi_deliver(&number, text, capacity);                                          \
  }

// clabi_ftoa(value, digits, text, capacity) gives the text of printf's %.*g, for 1 to 40 digits.
// Nine are enough to get the same float back.
#define CLABI_DEFINE_FORMATS(space)                                                            \
  CLABI_OVERLOAD uint clabi_deliver(const ClabiNumber* number, space char* text,               \
                                    size_t capacity) {                                         \
    if (capacity == 0) return number->length;                                                  \
    const uint count = capacity > number->length ? number->length : capacity - 1;              \
    for (uint i = 0; i < count; ++i) text[i] = number->text[i];                                \
    text[count] = 0;                                                                           \
    return number->length;                                                                     \
  }                                                                                            \
  CLABI_OVERLOAD uint clabi_ftoa(float value, int digits, space char* text, size_t capacity) { \
    ClabiNumber number;                                                                        \
    clabi_spell_float(&number, value, digits);                                                 \
    return clabi_deliver(&number, text, capacity);                                             \
  }                                                                                            \
  CLABI_DEFINE_ITOA(int, space)                                                                \
  CLABI_DEFINE_ITOA(uint, space)                                                               \
  CLABI_DEFINE_ITOA(long, space)                                                               \
  CLABI_DEFINE_ITOA(ulong, space)

// With no qualifier it is private memory, or any memory where pointers are generic.
CLABI_DEFINE_FORMATS()
CLABI_DEFINE_FORMATS(local)
CLABI_DEFINE_FORMATS(global)

#define CLABI_CONVERTED 0
#define CLABI_NOT_A_NUMBER 1
#define CLABI_OUT_OF_RANGE 2

// clabi_convert(value, &result) rounds toward zero into any integer type, and returns one of the
// three above. The result is then 0 for a NaN, and the nearest limit for a value out of range.
#define CLABI_DEFINE_CONVERT(type, least, most, past_most)                                   \
  CLABI_OVERLOAD int clabi_convert(float value, type* result) {                              \
    const float whole = trunc(value);                                                        \
    const bool is_nan = (as_uint(value) & 0x7fffffff) > 0x7f800000;                          \
    const bool low = whole < (float)least, high = whole >= past_most;                        \
    /* LLVM 19 crashes on the plain choice among these three for a char. */                  \
    *result = (type)(is_nan || low || high ? 0.0f : whole) + low * least + high * most;      \
    return is_nan ? CLABI_NOT_A_NUMBER : low || high ? CLABI_OUT_OF_RANGE : CLABI_CONVERTED; \
  }

CLABI_DEFINE_CONVERT(char, CHAR_MIN, CHAR_MAX, 0x1p7f)
CLABI_DEFINE_CONVERT(uchar, 0, UCHAR_MAX, 0x1p8f)
CLABI_DEFINE_CONVERT(short, SHRT_MIN, SHRT_MAX, 0x1p15f)
CLABI_DEFINE_CONVERT(ushort, 0, USHRT_MAX, 0x1p16f)
CLABI_DEFINE_CONVERT(int, INT_MIN, INT_MAX, 0x1p31f)
CLABI_DEFINE_CONVERT(uint, 0, UINT_MAX, 0x1p32f)
CLABI_DEFINE_CONVERT(long, LONG_MIN, LONG_MAX, 0x1p63f)
CLABI_DEFINE_CONVERT(ulong, 0, ULONG_MAX, 0x1p64f)
