#include "syntax/spelling.h"

#include "base/common.h"
#include "syntax/source.h"

#include <string.h>

static bool is_word_byte(char byte) {
  return (uint8_t)byte >= 0x80 || byte == '_' || (byte >= '0' && byte <= '9') ||
         ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

/* The bytes of the comment or the blank that is there, or 0. */
static int32_t gap_length(const char *at, const char *end) {
  if (*at == '#' || (at[0] == '/' && at[1] == '/')) return (int32_t)lesser((int64_t)strcspn(at, "\n"), end - at);
  int32_t length = 0;
  const int32_t character = text_next((Text){at, (int32_t)(end - at)}, &length);
  return character <= ' ' || character == 0x2060 || is_blank_character(character) ? length : 0;
}

/* Whether it may be a trailing comma, which formatting takes out. */
static bool may_trail(const char *comma, const char *end, int32_t parentheses) {
  const char *next = comma + 1;
  while (next < end && gap_length(next, end) > 0 && (*next != '\n' || parentheses > 0)) next += gap_length(next, end);
  return next >= end || strchr(")};\n", *next);
}

static int32_t token_length(const char *at, const char *end) {
  const char *next = at + 1;
  if (*at == '"') {
    while (next < end && *next != '"') next += *next == '\\' ? 2 : 1;
    return (int32_t)lesser(next + 1 - at, end - at);
  }
  while (is_word_byte(*at) && next < end && is_word_byte(*next) &&
         (is_utf8_continuation(*next) || gap_length(next, end) == 0))
    next++;
  return (int32_t)(next - at) +
         (next < end && ((strchr("<>=!+-*/", *at) && *next == '=') || (*at == '.' && *next == '.')));
}

/* Whether a value ends with this token, so that a `(` after it is a call and a `-` a subtraction. */
static bool ends_a_value(Text token) {
  static const char words[][7] = {"and", "or", "not", "if", "then", "else", "where", "within", "of", "in", "is", "has"};
  for (int32_t i = 0; i < COUNT_OF(words); i++) {
    if (strlen(words[i]) == (size_t)token.length && memcmp(words[i], token.bytes, (size_t)token.length) == 0)
      return false;
  }
  return token.length > 0 && (is_word_byte(*token.bytes) || strchr(")%\"", *token.bytes));
}

const char *plain_spelling(Session *session, Span span) {
  const char *at = session->files.items[span.file].text.bytes + span.offset;
  const char *end = at + span.length;
  char *text = arena_allocate(&session->arena, (size_t)span.length * 2 + 1);
  char *out = text;
  Text previous = {"", 0};
  int32_t parentheses = 0;
  for (bool clings = true; at < end;) {
    const int32_t idle = *at == ';' || (*at == ',' && may_trail(at, end, parentheses)) ? 1 : gap_length(at, end);
    at += idle;
    if (idle > 0) continue;
    parentheses += (*at == '(') - (*at == ')');
    const Text token = {at, token_length(at, end)};
    if (!clings && !strchr("),.%", *at) && !(*at == '!' && token.length == 1) &&
        !(*at == '(' && ends_a_value(previous)))
      *out++ = ' ';
    clings = strchr("(.", *at) || (*at == '-' && token.length == 1 && !ends_a_value(previous));
    memcpy(out, at, (size_t)token.length);
    out += token.length;
    at += token.length;
    previous = token;
  }
  return text;
}
