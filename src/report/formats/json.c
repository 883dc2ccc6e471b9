/* Jansson's calls, with their failures handled in one place. */
#include "report/formats/json.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/formats/terminal.h"
#include "system/system.h"

json_t *json_read(const void *bytes, size_t size, json_error_t *problem) {
  static const char mark[] = "\xEF\xBB\xBF";
  const char *text = bytes;
  char *converted = NULL;
  /* Both UTF-16 marks begin with a byte that UTF-8 never has. */
  if (size > 0 && (uint8_t)*text >= 0xFE) {
    text = converted = must_allocate(size, 2);
    size = system_from_utf16(bytes, size, converted, 2 * size);
  }
  size_t skipped = size >= strlen(mark) && memcmp(text, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
  json_t *value = json_loadb(text + skipped, size - skipped, JSON_REJECT_DUPLICATES, problem);
  free(converted);
  if (!value && json_error_code(problem) == json_error_out_of_memory) out_of_memory();
  return value;
}

json_t *json_text_of(const char *text, size_t size) {
  char *valid = valid_text(text, size);
  json_t *string = must_exist(json_string_nocheck(valid));
  free(valid);
  return string;
}

json_t *json_text(const char *text) { return text ? json_text_of(text, strlen(text)) : json_null(); }

json_t *json_seed(uint64_t seed) {
  return seed <= INT64_MAX ? json_integer((json_int_t)seed) : json_sprintf("%" PRIu64, seed);
}

json_t *json_number(double number) {
  bool is_whole = number == floor(number) && fabs(number) < 0x1p53;
  return is_whole ? json_integer((json_int_t)number) : json_real(number);
}

void json_put(json_t *object, const char *key, json_t *value) {
  const char *end = key;
  while (*end && (unsigned char)*end <= '~') end++;
  char *valid = *end ? valid_text(key, strlen(key)) : NULL;
  if (json_object_set_new_nocheck(object, valid ? valid : key, value) != 0) out_of_memory();
  free(valid);
}

void json_push(json_t *array, json_t *value) {
  if (json_array_append_new(array, value) != 0) out_of_memory();
}

/* Outside its strings, JSON holds nothing unsafe but line feeds, so the dump can be escaped as a whole. */
static void write_dump(FILE *file, const json_t *value, size_t flags, const char *also, const char *line_break) {
  char *text = must_exist(json_dumps(value, flags | JSON_ENCODE_ANY));
  size_t size = strlen(text), start = 0;
  bool is_plain[UCHAR_MAX + 1];
  for (int byte = 0; byte <= UCHAR_MAX; byte++) is_plain[byte] = byte >= ' ' && byte <= '~';
  for (; *also; also++) is_plain[(unsigned char)*also] = false;
  for (size_t at = 0, next = 0; at < size; at = next) {
    unsigned char byte = (unsigned char)text[at];
    next = at + 1;
    if (is_plain[byte]) continue;
    next = at + character_size(text + at, size - at);
    int32_t point = byte <= '~' ? byte : unsafe_character(text + at, size - at);
    if (point < 0) continue;
    fwrite(text + start, 1, at - start, file);
    if (point == '\n')
      fputs(line_break, file);
    else
      fprintf(file, "\\u%04X", (unsigned)point);
    start = next;
  }
  fwrite(text + start, 1, size - start, file);
  free(text);
}

void json_write_escaping(FILE *file, const json_t *value, size_t flags, const char *also) {
  write_dump(file, value, flags, also, "\n");
  fputc('\n', file);
}

void json_write(FILE *file, const json_t *value, size_t flags) { json_write_escaping(file, value, flags, ""); }

static void write_rows(FILE *file, const JsonRows *rows) {
  for (int32_t i = 0; i < rows->count; i++) {
    json_t *row = rows->make(rows->context, i);
    fputs(i == 0 ? "[\n    " : ",\n    ", file);
    write_dump(file, row, JSON_FIGURES | JSON_INDENT(2), "", "\n    ");
    json_decref(row);
  }
  fputs("\n  ]", file);
}

void json_write_with_rows(FILE *file, json_t *object, const JsonRows *rows) {
  const char *separator = "{";
  for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at), separator = ",") {
    fprintf(file, "%s\n  \"%s\": ", separator, json_object_iter_key(at));
    if (rows->count > 0 && strcmp(json_object_iter_key(at), rows->key) == 0)
      write_rows(file, rows);
    else
      write_dump(file, json_object_iter_value(at), JSON_FIGURES | JSON_INDENT(2), "", "\n  ");
  }
  fputs("\n}\n", file);
}
