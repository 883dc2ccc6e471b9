/* Building JSON without a check at every call: these end the command if memory runs out. */
#ifndef SKIRMISH_REPORT_FORMATS_JSON_H
#define SKIRMISH_REPORT_FORMATS_JSON_H

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

/* For figures that were worked out in doubles. More digits would only show how those round: 0.61 as
 * 0.60999999999999999. */
#define JSON_FIGURES JSON_REAL_PRECISION(15)

/* Reads UTF-8, or UTF-16 after a byte-order mark, as PowerShell saves a command's output. NULL if it is not JSON. */
json_t *json_read(const void *bytes, size_t size, json_error_t *problem);
/* A string from any bytes, such as a path that is not UTF-8; null for NULL. */
json_t *json_text(const char *text);
json_t *json_text_of(const char *text, size_t size);
/* A seed must come back digit for digit, so one that is too large for Jansson's integers is a string. */
json_t *json_seed(uint64_t seed);
/* An integer if it is whole, and small enough for every reader to keep. */
json_t *json_number(double number);
/* Both take over `value`. */
void json_put(json_t *object, const char *key, json_t *value);
void json_push(json_t *array, json_t *value);
/* Writes `value` and a line feed, with the control characters that JSON allows raw escaped too. */
void json_write(FILE *file, const json_t *value, size_t flags);
/* Also escapes the ASCII characters in `also`, which must be no part of JSON's own syntax. */
void json_write_escaping(FILE *file, const json_t *value, size_t flags, const char *also);

/* An array that is made and written a row at a time, since the whole would take many times its text in memory. */
typedef struct {
  const char *key;
  int32_t count;
  json_t *(*make)(const void *context, int32_t index);
  const void *context;
} JsonRows;

/* Writes an object of figures, indented, with the rows as the value of one of its keys. Those must need no escapes. */
void json_write_with_rows(FILE *file, json_t *object, const JsonRows *rows);

#endif
