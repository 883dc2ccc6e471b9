#include "base/utf8.h"

#include <string.h>

bool sk_is_utf8(const char *bytes, size_t size) {
  static const int32_t least[] = {0, 0x80, 0x800, 0x10000};
  for (size_t i = 0; i < size;) {
    const int32_t lead = (uint8_t)bytes[i++];
    if (lead < 0x80) continue;
    if (lead < 0xC0 || lead > 0xF7) return false;
    const int32_t extra = 1 + (lead >= 0xE0) + (lead >= 0xF0);
    int32_t point = lead & 0x3F >> extra;
    for (int32_t taken = 0; taken < extra; taken++, i++) {
      if (!is_utf8_continuation(bytes[i])) return false;
      point = point << 6 | (bytes[i] & 0x3F);
    }
    if (point < least[extra] || !is_code_point(point)) return false;
  }
  return true;
}

void sk_trim_cut_character(char *text) {
  size_t length = strlen(text);
  while (length > 0 && is_utf8_continuation(text[length - 1])) length--;
  text[length > 0 ? length - 1 : 0] = '\0';
}
