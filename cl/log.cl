// Text from a kernel to the host, in whole records. A kernel gets it, and <clabi/text.cl>, with
// #include <clabi/log.cl>:
//
//   ClabiRecord record;
//   clabi_begin(&record, "speed ");
//   clabi_add(&record, speed);
//   clabi_log(log, &record);

// Longer text is cut, and then ends in "...".
#define CLABI_LONGEST_RECORD 255

// A log is plain words, because rusticl loses the index after a cast from a struct. Three come
// first. Each record then has a global id, its length plus one, and its text.
typedef uint ClabiLog;
enum { CLABI_LOG_CAPACITY, CLABI_LOG_USED, CLABI_LOG_DROPPED, CLABI_LOG_RECORDS };

typedef struct {
  char text[CLABI_LONGEST_RECORD + 1];
  // What the whole text would take.
  uint length;
} ClabiRecord;

static inline uint clabi_kept(const ClabiRecord* record) {
  return min(record->length, (uint)CLABI_LONGEST_RECORD);
}

#define CLABI_RECORD_END(record) \
  record->text + clabi_kept(record), CLABI_LONGEST_RECORD + 1 - clabi_kept(record)

#define CLABI_DEFINE_ADD_TEXT(space)                                           \
  CLABI_OVERLOAD void clabi_add(ClabiRecord* record, space const char* text) { \
    for (uint i = 0; text[i] != 0; ++i) {                                      \
      record->text[clabi_kept(record)] = text[i];                              \
      ++record->length;                                                        \
    }                                                                          \
  }

#define CLABI_DEFINE_ADD_INTEGER(type)                                 \
  CLABI_OVERLOAD void clabi_add(ClabiRecord* record, type value) {     \
    record->length += clabi_itoa(value, 10, CLABI_RECORD_END(record)); \
  }

// clabi_add(&record, value) appends text, an integer, or a float with six digits.
CLABI_DEFINE_ADD_TEXT(constant)
CLABI_DEFINE_ADD_TEXT()
CLABI_DEFINE_ADD_TEXT(local)
CLABI_DEFINE_ADD_TEXT(global)
CLABI_DEFINE_ADD_INTEGER(int)
CLABI_DEFINE_ADD_INTEGER(uint)
CLABI_DEFINE_ADD_INTEGER(long)
CLABI_DEFINE_ADD_INTEGER(ulong)

CLABI_OVERLOAD void clabi_add(ClabiRecord* record, float value, int digits) {
  record->length += clabi_ftoa(value, digits, CLABI_RECORD_END(record));
}

CLABI_OVERLOAD void clabi_add(ClabiRecord* record, float value) { clabi_add(record, value, 6); }

static inline void clabi_begin(ClabiRecord* record, constant const char* text) {
  record->length = 0;
  clabi_add(record, text);
}

// A log that is switched off is a null pointer.
static inline void clabi_log(global ClabiLog* log, const ClabiRecord* record) {
  if (!log) return;
  const uint length = clabi_kept(record), size = 4 + (length + 3) / 4;
  // Looking first keeps a flood of records from wrapping the count around.
  uint start = atomic_add(&log[CLABI_LOG_USED], 0);
  if (start <= log[CLABI_LOG_CAPACITY]) start = atomic_add(&log[CLABI_LOG_USED], size);
  if (start + size > log[CLABI_LOG_CAPACITY]) {
    atomic_inc(&log[CLABI_LOG_DROPPED]);
    return;
  }
  uint next = CLABI_LOG_RECORDS + start;
  for (uint axis = 0; axis < 3; ++axis) log[next++] = get_global_id(axis);
  log[next++] = length + 1;
  for (uint first = 0; first < length; first += 4) {
    uint word = 0;
    for (uint i = first; i < min(first + 4, length); ++i) {
      const uchar c = record->length > length && i + 3 >= length ? '.' : record->text[i];
      word |= (uint)c << 8 * (i - first);
    }
    log[next++] = word;
  }
}
