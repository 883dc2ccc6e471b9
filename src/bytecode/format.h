/* The payload of a .skb file: tagged sections, each of which holds a table, some text or the code. */
#ifndef SKIRMISH_BYTECODE_FORMAT_H
#define SKIRMISH_BYTECODE_FORMAT_H

#include "bytecode/program.h"

enum { FLAG_STRIPPED = 1, FLAG_PACKED = 2 /* only in version 1 */ };
enum { MAX_TABLE_BYTES = 1 << 28 };

/* Sections that belong to no ruleset or setup. */
enum { TAG_COUNTS = 0, TAG_SOURCE = 2 };

typedef enum {
  HOLDS_HEADING, /* a table of one row, which begins the next ruleset or setup */
  HOLDS_TABLE,
  HOLDS_TEXT,
  HOLDS_CODE
} Contents;

#define COLUMN(Row, column) offsetof(Row, column)
enum { MOST_COLUMNS = 27 };

/* Where a section goes in memory. The file depends only on the tags and on the order of each one's columns. */
typedef struct {
  uint8_t tag, contents;
  bool is_of_setup, is_debug;
  uint16_t member; /* of the ruleset or the setup */
  uint8_t row_size, column_count, columns[MOST_COLUMNS];
} Section;

/* Any table, whatever its rows. */
typedef struct {
  char *rows;
  int32_t count;
} AnyTable;

/* NULL past the last. */
const Section *sk_section(int32_t index);

/* Each reads into a zeroed program, which sk_program_free can free whatever happens. */
sk_status sk_read_version_1(sk_program *program, const uint8_t *payload, size_t size, bool is_packed);
sk_status sk_read_sections(sk_program *program, const uint8_t *payload, size_t size);

/* A whole .skb file, from the program's allocator; NULL if that fails. It gives each ruleset its fingerprint. Only the
 * compiler links it. */
uint8_t *sk_program_write(sk_program *program, size_t *size);

#endif
