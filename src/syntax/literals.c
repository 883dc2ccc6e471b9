/* The values of names, numbers, dice and strings. */
#include "base/limits.h"
#include "syntax/diagnostics.h"
#include "syntax/reader.h"
#include "syntax/source.h"

#include <string.h>

/* A guess at a comment's encoding does no harm, but in a name or a string it would change the program. */
static bool check_encoding(Reader *reader, Span span, const char *what) {
  if (!is_guessed_text(&reader->session->files.items[reader->file], span)) return true;
  Diagnostic *error = report_error(reader->session, span,
                                   "this %s is not UTF-8: the file seems to be in Latin-1 or a like encoding", what);
  add_help(reader->session, error, "save the file as UTF-8");
  return false;
}

void read_word(Reader *reader, Token *token, Text text) {
  if (reader->is_quiet) return;
  Session *session = reader->session;
  text = text_normalise(session, text);
  token->name = intern(session, text.bytes, (size_t)text.length);
  if (!check_encoding(reader, token->span, "name")) token->name->is_doubtful = true;
  for (int32_t offset = 0; offset < text.length && !token->name->is_doubtful;) {
    const int32_t start = offset;
    if ((uint8_t)text.bytes[offset] < 0x80) {
      offset++;
    } else if (!is_name_character(text_next(text, &offset))) {
      report_error(session, token->span, "`%.*s` cannot be part of a name, which is made of letters, digits and `_`",
                   offset - start, text.bytes + start);
      token->name->is_doubtful = true;
    }
  }
  const char *source = session->files.items[reader->file].text.bytes;
  const bool touches_number =
      token->span.offset > 0 && source[token->span.offset - 1] >= '0' && source[token->span.offset - 1] <= '9';
  if (touches_number && strcmp(token->name->text, "s") != 0) {
    token->name->is_doubtful = true;
    report_habit(reader, token->span,
                 "a word needs a space between it and a number, and a name cannot start with a digit",
                 arena_format(&session->arena, " %s", token->name->text));
  }
}

static bool is_huge(Wide value) { return wide_high(value) >> 56 != 0; }

/* Once past 2^120 the value stays there. */
static Wide append_digit(Wide value, int32_t digit) {
  if (is_huge(value)) return value;
  const Wide tenfold = wide_sum(unsigned_product(wide_low(value), 10), wide_join(wide_high(value) * 10, 0));
  return wide_sum(tenfold, wide_from(digit));
}

/* Takes digits and underscores from `*offset` on. */
static Wide take_digits(Text text, int32_t *offset, Wide value, Wide *scale) {
  for (; *offset < text.length && !strchr(".dk!", text.bytes[*offset]); ++*offset) {
    if (text.bytes[*offset] == '_') continue;
    value = append_digit(value, text.bytes[*offset] - '0');
    if (scale) *scale = is_huge(*scale) ? wide_join((uint64_t)1 << 56, 1) : append_digit(*scale, 0);
  }
  return value;
}

static int64_t take_count(Text text, int32_t *offset) {
  const Wide count = take_digits(text, offset, wide_from(0), NULL);
  return wide_fits(count) ? (int64_t)wide_low(count) : INT64_MAX;
}

void read_number(Reader *reader, Token *token, Text text) {
  if (reader->is_quiet) return;
  if (memchr(text.bytes, '.', (size_t)text.length)) {
    while (text.bytes[text.length - 1] == '0' || text.bytes[text.length - 1] == '_') text.length--;
  }
  int32_t offset = 0;
  Wide scale = wide_from(1);
  Wide value = take_digits(text, &offset, wide_from(0), NULL);
  offset++;
  value = take_digits(text, &offset, value, &scale);
  if (is_huge(value) || sk_fraction_reduce(value, scale, &token->number) != ARITHMETIC_OK) {
    report_error(reader->session, token->span, "overflow: this number does not fit the limit of 64 bits");
    token->number = whole_fraction(1);
  }
}

static void read_dice_ending(Reader *reader, Token *token, Text text, int32_t offset) {
  if (text.bytes[offset] == '!') {
    token->variant = EXPLODES;
    return;
  }
  const bool keeps_lowest = text.bytes[offset + 1] == 'l';
  offset += 2;
  const int64_t kept = take_count(text, &offset);
  if (kept < 1 || kept > token->number.numerator) {
    report_error(reader->session, token->span, "this keeps %s", kept < 1 ? "no dice" : "more dice than it rolls");
  } else if (kept < token->number.numerator && kept < MAX_DICE) {
    token->variant = (int32_t)(keeps_lowest ? -kept : kept);
  }
}

void read_dice(Reader *reader, Token *token, Text text) {
  if (reader->is_quiet) return;
  int32_t offset = 0;
  const int64_t count = text.bytes[0] == 'd' ? 1 : take_count(text, &offset);
  offset++;
  const int64_t sides = take_count(text, &offset);
  token->number = (Fraction){count, sides};
  if (offset < text.length) read_dice_ending(reader, token, text, offset);
  if (sides >= 1 && sides <= MAX_SIDES && count <= MAX_DICE) return;
  token->number = whole_fraction(1);
  const char *too_many = count > MAX_DICE ? "this is past the limit of 10,000 dice in one roll"
                                          : "this is past the limit of 1,000,000 sides on a die";
  report_error(reader->session, token->span, "%s", sides < 1 ? "a die needs at least 1 side" : too_many);
}

void read_foreign_dice(Reader *reader, Token *token, Text text) {
  token->number = whole_fraction(1);
  int32_t offset = 0;
  const int64_t count = take_count(text, &offset);
  offset++;
  take_count(text, &offset);
  const int32_t ending = offset;
  const bool drops = text.bytes[offset++] == 'd';
  const bool keeps_lowest = text.bytes[offset] == (drops ? 'h' : 'l');
  offset += text.bytes[offset] == 'h' || text.bytes[offset] == 'l';
  const int64_t named = offset < text.length ? take_count(text, &offset) : 1;
  report_habit(reader, token->span, "dice say how many of the highest or the lowest they keep, with `kh` or `kl`",
               arena_format(&reader->session->arena, "%.*sk%c%lld", ending, text.bytes, keeps_lowest ? 'l' : 'h',
                            (long long)greater(lesser(drops ? count - named : named, count), 1)));
}

void read_string(Reader *reader, Token *token, Text inside, bool has_escapes) {
  token->text = (Text){"", 0};
  if (reader->is_quiet) return;
  check_encoding(reader, token->span, "text");
  char *text = arena_allocate(&reader->session->arena, (size_t)inside.length + 1);
  int32_t length = 0;
  for (int32_t at = 0; at < inside.length; at++) {
    char letter = inside.bytes[at];
    if (has_escapes && letter == '\\') {
      if (strchr("\"\\n", inside.bytes[at + 1])) {
        letter = inside.bytes[++at];
        if (letter == 'n') letter = '\n';
      } else {
        report_habit(reader, (Span){reader->file, token->span.offset + 1 + at, 1},
                     "in text, a backslash can only come before `\"`, `n` or another backslash", "\\\\");
      }
    }
    text[length++] = letter;
  }
  token->text = (Text){text, length};
}
