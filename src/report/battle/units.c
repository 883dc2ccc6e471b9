/* Labels come from the units' names where they can, so that a map reads without its key. */
#include "report/battle/units.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "report/formats/terminal.h"
#include "vm/inspect.h"

enum { MAX_SECOND_LETTERS = 8 };

static bool is_terrain_symbol(const sk_battle *battle, int32_t point) {
  const Encounter *encounter = sk_battle_encounter(battle);
  for (int32_t i = 0; i < encounter->rules.terrains.count; i++)
    if (encounter->rules.terrains.rows[i].symbol == point) return true;
  return false;
}

static bool is_free(const Label *labels, int32_t unit) {
  for (int32_t i = 0; i < unit; i++)
    if (strcmp(labels[i].text, labels[unit].text) == 0) return false;
  return true;
}

static void choose_label(const sk_battle *battle, Label *labels, int32_t unit) {
  const char *name = sk_name(battle, SK_SORT_UNIT, unit);
  utf8proc_int32_t point = 0;
  utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)name, -1, &point);
  point = size > 0 && point > ' ' ? utf8proc_toupper(point) : '?';
  char initial[5] = {0}, *label = labels[unit].text;
  utf8proc_encode_char(point, (utf8proc_uint8_t *)initial);

  const char *hash = strchr(name, '#'), *number = hash ? hash + 1 : "";
  snprintf(label, LABEL_SIZE, "%s%.4s", initial, number);
  if (is_free(labels, unit) && (*number || !is_terrain_symbol(battle, point))) return;

  /* What tells red_axe from red_bow is the last word. */
  const char *underscore = strrchr(name, '_');
  const char *rest = underscore ? underscore + 1 : name + (size > 0 ? size : 0);
  for (int32_t tries = 0; tries < MAX_SECOND_LETTERS && *rest && rest != hash; tries++) {
    size_t length = character_size(rest, strnlen(rest, 4));
    snprintf(label, LABEL_SIZE, "%s%.*s%.4s", initial, (int)length, rest, number);
    if (is_free(labels, unit)) return;
    rest += length;
  }
  /* No name holds a colon. */
  snprintf(label, LABEL_SIZE, "%s:%u", initial, (uint16_t)(unit + 1));
}

Label *label_units(const sk_battle *battle) {
  int32_t count = sk_name_count(battle, SK_SORT_UNIT);
  Label *labels = must_allocate((size_t)count, sizeof(Label));
  for (int32_t unit = 0; unit < count; unit++) choose_label(battle, labels, unit);
  return labels;
}

Label cell_symbol(const sk_battle *battle, int32_t x, int32_t y) {
  int32_t point = sk_cell_get(battle, x, y, SK_CELL_SYMBOL);
  Label symbol = {{0}};
  utf8proc_encode_char(point > 0 && utf8proc_codepoint_valid(point) ? point : '?', (utf8proc_uint8_t *)symbol.text);
  return symbol;
}

int32_t team_colour(const sk_battle *battle, int32_t team) {
  static const char *const names[TEAM_COLOUR_COUNT] = {"blue", "orange", "green", "purple", "cyan", "red"};
  if (!is_index(team, TEAM_COLOUR_COUNT)) return team;
  int32_t owners[TEAM_COLOUR_COUNT], others_before = team;
  for (int32_t colour = 0; colour < TEAM_COLOUR_COUNT; colour++) {
    owners[colour] = SK_NONE;
    for (int32_t i = 0; i < lesser(sk_name_count(battle, SK_SORT_TEAM), TEAM_COLOUR_COUNT); i++)
      if (strcmp(sk_name(battle, SK_SORT_TEAM, i), names[colour]) == 0) owners[colour] = i;
    if (owners[colour] == team) return colour;
    if (is_index(owners[colour], team)) others_before--;
  }
  /* The other teams take the colours that are left, in order. */
  for (int32_t colour = 0; colour < TEAM_COLOUR_COUNT; colour++)
    if (owners[colour] == SK_NONE && others_before-- == 0) return colour;
  return team;
}

const char *battle_name(const sk_battle *battle) {
  const Encounter *encounter = sk_battle_encounter(battle);
  return setup_string(&encounter->setup, encounter->setup.name);
}

bool is_other_pool(const sk_battle *battle, int32_t stat) {
  static const char prefix[] = "max_";
  const char *name = sk_name(battle, SK_SORT_STAT, stat), *next = sk_name(battle, SK_SORT_STAT, stat + 1);
  return next && strncmp(next, prefix, strlen(prefix)) == 0 && strcmp(next + strlen(prefix), name) == 0 &&
         strcmp(name, "hp") != 0;
}

bool are_allies(const sk_battle *battle, int32_t one, int32_t other) {
  return sk_team_side(battle, sk_unit_get(battle, one, SK_UNIT_TEAM, 0)) ==
         sk_team_side(battle, sk_unit_get(battle, other, SK_UNIT_TEAM, 0));
}

bool is_cast_at_cell(const sk_battle *battle, const sk_event *event) {
  return event->kind == SK_EVENT_CAST && event->other == SK_NONE &&
         aims_at_cell(battle, sk_name_find(battle, SK_SORT_SKILL, event->name));
}

int64_t list_pile(FILE *file, const sk_battle *battle, int32_t unit, int32_t pile) {
  const sk_sort sort = sk_type_sort(sk_type_of(battle, SK_SORT_PILE, pile));
  int64_t total = 0;
  for (int32_t subject = 0; subject < sk_name_count(battle, sort); subject++) {
    const int32_t copies = sk_pile_get(battle, unit, pile, subject);
    if (file && copies > 0) {
      if (total > 0) fputs(", ", file);
      if (copies > 1) fprintf(file, "%d ", copies);
      fputs(sk_name(battle, sort, subject), file);
    }
    total += copies;
  }
  return total;
}

bool measure_text(const sk_battle *battle, int32_t measure, char text[FRACTION_TEXT_SIZE]) {
  Fraction value;
  if (!sk_measure_get(battle, measure, &value.numerator, &value.denominator)) return false;
  if (sk_battle_encounter(battle)->measures.rows[measure].is_bool)
    snprintf(text, FRACTION_TEXT_SIZE, value.numerator ? "true" : "false");
  else
    sk_fraction_format(value, text);
  return true;
}
