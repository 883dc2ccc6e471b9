#include "syntax/source.h"

#include "base/limits.h"
#include "syntax/diagnostics.h"

#include <string.h>
#include <utf8proc.h>

typedef enum { ENCODING_UTF8, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG } Encoding;

typedef struct {
  const uint8_t *bytes;
  size_t size, at;
  Encoding encoding;
  bool guessed;
} Decoder;

enum { REPLACEMENT_CHARACTER = 0xFFFD };

static int32_t take_utf16_unit(Decoder *decoder) {
  decoder->at += 2;
  if (decoder->at > decoder->size) return REPLACEMENT_CHARACTER;
  const uint8_t *pair = decoder->bytes + decoder->at - 2;
  return decoder->encoding == ENCODING_UTF16_BIG ? pair[0] << 8 | pair[1] : pair[1] << 8 | pair[0];
}

static int32_t take_character(Decoder *decoder) {
  int32_t character;
  decoder->guessed = false;
  if (decoder->encoding != ENCODING_UTF8) {
    character = take_utf16_unit(decoder);
    if (character < 0xD800 || character > 0xDFFF) return character;
    const int32_t low = take_utf16_unit(decoder) - 0xDC00;
    return character < 0xDC00 && is_index(low, 0x400) ? 0x10000 + ((character - 0xD800) << 10) + low
                                                      : REPLACEMENT_CHARACTER;
  }
  character = decoder->bytes[decoder->at];
  if (character >= 0x80) {
    int32_t decoded;
    const utf8proc_ssize_t length =
        utf8proc_iterate(decoder->bytes + decoder->at, (utf8proc_ssize_t)(decoder->size - decoder->at), &decoded);
    decoder->guessed = length < 0;
    if (length > 0) {
      decoder->at += (size_t)length;
      return decoded;
    }
  }
  decoder->at++;
  return character;
}

static Decoder start_decoding(const uint8_t *bytes, size_t size) {
  if (size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0) return (Decoder){bytes, size, 3, ENCODING_UTF8, false};
  if (size >= 2 && memcmp(bytes, "\xFF\xFE", 2) == 0) return (Decoder){bytes, size, 2, ENCODING_UTF16_LITTLE, false};
  if (size >= 2 && memcmp(bytes, "\xFE\xFF", 2) == 0) return (Decoder){bytes, size, 2, ENCODING_UTF16_BIG, false};
  return (Decoder){bytes, size, 0, ENCODING_UTF8, false};
}

/* With no `output` it only measures. -1 if there is a NUL, which no text has. */
static int32_t decode(Session *session, Decoder decoder, SourceFile *file, char *output) {
  int32_t length = 0;
  for (int32_t previous = 0; decoder.at < decoder.size;) {
    const int32_t character = take_character(&decoder);
    const bool is_second_half = previous == '\r' && character == '\n';
    /* Some DOS editors end a file with Ctrl-Z. */
    if (character == 0x1A && decoder.at >= decoder.size) break;
    if (character == 0) return -1;
    previous = character;
    if (is_second_half) continue;
    uint8_t scratch[4];
    if (output && decoder.guessed) PUSH(&session->arena, file->not_utf8, length);
    length += (int32_t)utf8proc_encode_char(character == '\r' ? '\n' : character,
                                            output ? (uint8_t *)output + length : scratch);
  }
  return length;
}

/* A path is any bytes, but what names it in a diagnostic or in bytecode must be UTF-8. */
static const char *readable_path(Session *session, const char *path) {
  const Decoder decoder = {(const uint8_t *)path, strlen(path), 0, ENCODING_UTF8, false};
  SourceFile ignored = {0};
  char *text = arena_allocate(&session->arena, 2 * decoder.size + 1);
  decode(session, decoder, &ignored, text);
  return text;
}

int32_t source_add(Session *session, const char *path, const char *portable, const void *bytes, size_t size) {
  static const char rich_text[] = "{\\rtf";
  const int32_t index = session->files.count;
  SourceFile file = {.path = arena_copy_text(&session->arena, path, strlen(path)), .text = {"", 0}};
  file.shown = readable_path(session, path);
  file.portable = readable_path(session, portable);
  PUSH(&session->arena, session->files, file);
  if (index != STANDARD_FILE &&
      (size > MAX_SOURCE_BYTES || (session->source_bytes += (int64_t)size) > MAX_SOURCE_BYTES)) {
    report_fatal(session, (Span){index, 0, 0}, "the source is past the limit of 64 MiB for all files together");
  }
  const Decoder decoder = start_decoding(bytes, size);
  const int32_t length = decode(session, decoder, &file, NULL);
  if (length < 0) {
    Diagnostic *error =
        report_error(session, (Span){index, 0, 0}, "this is a binary file, not a script: it holds NUL bytes");
    add_help(session, error, "if it is text in UTF-16 with no byte-order mark, save it as UTF-8");
    return index;
  }
  if (size >= strlen(rich_text) && memcmp(bytes, rich_text, strlen(rich_text)) == 0) {
    add_help(session,
             report_error(session, (Span){index, 0, 0}, "this is rich text, as a word processor saves, not a script"),
             "save it as plain text");
    return index;
  }
  char *text = arena_allocate(&session->arena, (size_t)length + 1);
  file.text = (Text){text, decode(session, decoder, &file, text)};
  session->files.items[index] = file;
  return index;
}

Text text_normalise(Session *session, Text text) {
  int32_t plain = 0;
  while (plain < text.length && (uint8_t)text.bytes[plain] < 0x80) plain++;
  if (plain == text.length) return text;
  const utf8proc_option_t options = UTF8PROC_STABLE | UTF8PROC_COMPOSE;
  const uint8_t *bytes = (const uint8_t *)text.bytes;
  /* Sorting a run of accents is quadratic, and no writing system needs a long one. */
  for (int32_t offset = 0, run = 0; offset < text.length;) {
    run = utf8proc_category(text_next(text, &offset)) == UTF8PROC_CATEGORY_MN ? run + 1 : 0;
    if (run > 64) return text;
  }
  const utf8proc_ssize_t count = utf8proc_decompose(bytes, text.length, NULL, 0, options);
  if (count < 0) return text;
  int32_t *characters = NEW_ARRAY(&session->arena, int32_t, count + 1);
  utf8proc_decompose(bytes, text.length, characters, count, options);
  const utf8proc_ssize_t length = utf8proc_reencode(characters, count, options);
  return length < 0 ? text : (Text){(const char *)characters, (int32_t)length};
}

int32_t text_next(Text text, int32_t *offset) {
  int32_t character = REPLACEMENT_CHARACTER;
  *offset +=
      (int32_t)greater(utf8proc_iterate((const uint8_t *)text.bytes + *offset, text.length - *offset, &character), 1);
  return character;
}

bool is_guessed_text(const SourceFile *file, Span span) {
  int32_t low = 0;
  for (int32_t high = file->not_utf8.count; low < high;) {
    const int32_t middle = low + (high - low) / 2;
    if (file->not_utf8.items[middle] < span.offset) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  for (; low < file->not_utf8.count && file->not_utf8.items[low] < span.offset + span.length; low++) {
    int32_t offset = file->not_utf8.items[low];
    if (!is_blank_character(text_next(file->text, &offset))) return true;
  }
  return false;
}

bool is_blank_character(int32_t character) {
  return character == '\t' || character == 0x200B || character == 0xFEFF ||
         utf8proc_category(character) == UTF8PROC_CATEGORY_ZS;
}

/* Marks count, since many scripts write their vowels with them; so do the joiners of Persian and Indic spelling. */
bool is_name_character(int32_t character) {
  const utf8proc_category_t category = utf8proc_category(character);
  return character == '_' || character == 0x200C || character == 0x200D ||
         (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NL);
}
