#include "editor/positions.h"

#include "syntax/source.h"

#include <string.h>

Ruler *ruler_make(Arena *arena, Text text, ColumnUnit unit) {
  Ruler *ruler = NEW(arena, Ruler);
  *ruler = (Ruler){.text = text, .unit = unit};
  PUSH(arena, ruler->starts, 0);
  for (const char *at = text.bytes; (at = memchr(at, '\n', (size_t)(text.bytes + text.length - at)));)
    PUSH(arena, ruler->starts, (int32_t)(++at - text.bytes));
  return ruler;
}

/* Moves past a character, and gives its columns. */
static int32_t take_columns(const Ruler *ruler, int32_t *offset) {
  const int32_t start = *offset;
  const bool is_pair = text_next(ruler->text, offset) > 0xFFFF;
  return ruler->unit == COLUMNS_UTF8 ? *offset - start : 1 + (is_pair && ruler->unit == COLUMNS_UTF16);
}

Position ruler_position(Ruler *ruler, int32_t offset) {
  offset = (int32_t)clamped(offset, 0, ruler->text.length);
  int32_t line = 0;
  for (int32_t end = ruler->starts.count; end - line > 1;) {
    const int32_t middle = line + (end - line) / 2;
    if (ruler->starts.items[middle] <= offset) {
      line = middle;
    } else {
      end = middle;
    }
  }
  if (ruler->latest.line != line || ruler->latest_offset > offset) {
    ruler->latest = (Position){line, 0};
    ruler->latest_offset = ruler->starts.items[line];
  }
  while (ruler->latest_offset < offset) ruler->latest.column += take_columns(ruler, &ruler->latest_offset);
  return ruler->latest;
}

int32_t ruler_offset(const Ruler *ruler, const json_t *position) {
  const json_int_t line = greater(json_integer_value(json_object_get(position, "line")), 0);
  json_int_t columns = greater(json_integer_value(json_object_get(position, "character")), 0);
  if (line >= ruler->starts.count) return ruler->text.length;
  int32_t offset = ruler->starts.items[line];
  for (int32_t next = offset; offset < ruler->text.length && ruler->text.bytes[offset] != '\n'; offset = next) {
    columns -= take_columns(ruler, &next);
    if (columns < 0) break;
  }
  return offset;
}

static json_t *position_json(Position position) {
  return json_pack("{si si}", "line", position.line, "character", position.column);
}

json_t *ruler_range(Ruler *ruler, int32_t offset, int32_t length) {
  const Position start = ruler_position(ruler, offset);
  return json_pack("{so so}", "start", position_json(start), "end",
                   position_json(ruler_position(ruler, offset + length)));
}

json_t *ruler_edit(Ruler *ruler, int32_t offset, int32_t length, const char *replacement) {
  return json_pack("{so ss}", "range", ruler_range(ruler, offset, length), "newText", replacement);
}
