/* The strings, numbers, chains and places that a ruleset's code refers to. Each is kept once. */
#include "codegen/stage.h"

#include <string.h>

/* Returns where the values are in the pool, adding them if they are new. */
#define POOL(index, pool, values, size) \
  MapEntry *entry = map_entry(stage->arena, &stage->index, values, sizeof *(values) * (size_t)(size)); \
  if (entry->number == 0) { \
    entry->number = stage->pool.count + 1; \
    RESERVE(stage->arena, stage->pool, (int64_t)stage->pool.count + (size)); \
    memcpy(stage->pool.items + stage->pool.count, values, sizeof *(values) * (size_t)(size)); \
    stage->pool.count += (size); \
  } \
  return entry->number - 1

int32_t stage_string(Stage *stage, const char *text) { POOL(string_index, strings, text, (int32_t)strlen(text) + 1); }

static int32_t debug_string(Stage *stage, const char *text) {
  POOL(debug_string_index, debug_strings, text, (int32_t)strlen(text) + 1);
}

int32_t stage_table(Stage *stage, const int32_t *numbers, int32_t count) { POOL(table_index, numbers, numbers, count); }

int32_t stage_chain(Stage *stage, const int32_t *skills, int32_t count) {
  ChainRow *rows = NEW_ARRAY(stage->arena, ChainRow, count);
  for (int32_t i = 0; i < count; i++) rows[i] = (ChainRow){skills[i], count - i};
  POOL(chain_index, chains, rows, count);
}

static int32_t pool_place(Stage *stage, const PlaceRow *row) { POOL(place_index, places, row, 1); }

int32_t stage_place(Stage *stage, Span span, const Declaration *within, int32_t outer) {
  if (span.file < 0 || !within) return outer;
  if (!reached(stage, within)->title)
    reached(stage, within)->title = debug_string(stage, describe_declaration(stage->session, within));
  return pool_place(stage, &(PlaceRow){span.file, span.offset, span.length, reached(stage, within)->title, outer});
}

int32_t stage_name(Stage *stage, const Declaration *declaration) { return stage_string(stage, name_of(declaration)); }

void stage_start_pools(Stage *stage) {
  stage_string(stage, "");
  debug_string(stage, "");
  pool_place(stage, &(PlaceRow){0});
}
