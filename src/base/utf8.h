/* The little that the runtime has to know of UTF-8. */
#ifndef SKIRMISH_BASE_UTF8_H
#define SKIRMISH_BASE_UTF8_H

#include "base/common.h"

static inline bool is_code_point(int64_t value) {
  return is_index(value, 0x110000) && (value < 0xD800 || value > 0xDFFF);
}
/* A NUL must follow the bytes. */
bool sk_is_utf8(const char *bytes, size_t size);
/* Drops the last character of a string that was cut to fit, since it may be incomplete. */
void sk_trim_cut_character(char *text);

#endif
