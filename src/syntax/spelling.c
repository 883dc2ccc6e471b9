#include "syntax/spelling.h"

#include "base/common.h"

#include <string.h>

static bool is_word_byte(char byte) {
  return (uint8_t)byte >= 0x80 || byte == '_' || (byte >= '0' && byte <= '9') ||
         ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

static int32_t token_length(const char *at, const char *end) {
  const char *next = at + 1;
  if (*at == '"') {
    while (next < end && *next != '"') next += *next == '\\' ? 2 : 1;
    return (int32_t)lesser(next + 1 - at, end - at);
  }
  while (is_word_byte(*at) && next < end && is_word_byte(*next)) next++;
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
  for (bool clings = true; at < end;) {
    if (*at == '#') at += strcspn(at, "\n");
    if (at >= end || (uint8_t)*at <= ' ' || *at == ';') {
      at++;
      continue;
    }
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
