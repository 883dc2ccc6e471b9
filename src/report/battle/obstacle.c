/* Counts steps in an array of its own: the atlas's searches cost the battle work, and one may be under way. */
#include "report/battle/obstacle.h"

#include "vm/battle.h"

#include <stdlib.h>

static int32_t fact_of(const sk_battle *battle, int32_t unit, sk_unit_fact fact) {
  return sk_unit_get(battle, unit, fact, 0);
}

static int32_t cell_of(const sk_battle *battle, int32_t unit) {
  return cell_at(&battle->world.atlas, fact_of(battle, unit, SK_UNIT_X), fact_of(battle, unit, SK_UNIT_Y));
}

/* 0 unless a step that way enters a cell that is not solid. */
static int32_t step_from(const Atlas *atlas, int32_t cell, int32_t direction) {
  const int32_t next = neighbour_of(atlas, cell, direction);
  return is_on_map(atlas, next) && has_bit(atlas->open, next) && !is_cornered(atlas, cell, direction) ? next : 0;
}

/* For each cell, 1 more than the steps from the origin, or 0 if it is walled off. */
static int32_t *count_steps(const Atlas *atlas, int32_t origin) {
  int32_t *steps = must_allocate((size_t)atlas->cell_count, sizeof *steps);
  int32_t *queue = must_allocate((size_t)atlas->cell_count, sizeof *queue);
  queue[0] = origin;
  steps[origin] = 1;
  for (int32_t head = 0, tail = 1; head < tail; head++) {
    for (int32_t direction = 0; direction < atlas->grid->direction_count; direction++) {
      const int32_t next = step_from(atlas, queue[head], direction);
      if (!next || steps[next]) continue;
      steps[next] = steps[queue[head]] + 1;
      queue[tail++] = next;
    }
  }
  free(queue);
  return steps;
}

static int32_t nearest_enemy(const sk_battle *battle, int32_t unit) {
  const Atlas *atlas = &battle->world.atlas;
  const int32_t side = sk_team_side(battle, fact_of(battle, unit, SK_UNIT_TEAM));
  const CellFacts here = atlas->cells[cell_of(battle, unit)];
  int32_t *steps = count_steps(atlas, cell_of(battle, unit));
  int32_t nearest = SK_NONE, least = INT32_MAX;
  for (int32_t other = 0; other < sk_name_count(battle, SK_SORT_UNIT); other++) {
    const int32_t cell = cell_of(battle, other);
    if (!cell || fact_of(battle, other, SK_UNIT_HP) == 0 || fact_of(battle, other, SK_UNIT_BENCHED) ||
        sk_team_side(battle, fact_of(battle, other, SK_UNIT_TEAM)) == side)
      continue;
    int32_t distance = abs(atlas->cells[cell].x - here.x) + abs(atlas->cells[cell].y - here.y);
    if (atlas->rules.distance == DISTANCE_WALKING) distance = steps[cell] ? steps[cell] : atlas->cell_count + distance;
    if (distance < least) nearest = other, least = distance;
  }
  free(steps);
  return nearest;
}

/* SK_NONE if some step towards the goal is free, or is the goal. */
static int32_t find_blocker(const sk_battle *battle, int32_t cell, const int32_t *steps) {
  const Atlas *atlas = &battle->world.atlas;
  int32_t blocker = SK_NONE;
  for (int32_t direction = 0; direction < atlas->grid->direction_count; direction++) {
    const int32_t next = step_from(atlas, cell, direction);
    if (!next || steps[next] >= steps[cell]) continue;
    blocker = sk_cell_get(battle, atlas->cells[next].x, atlas->cells[next].y, SK_CELL_UNIT);
    if (blocker == SK_NONE || steps[next] == 1) return SK_NONE;
  }
  return blocker;
}

bool sentence_add_obstacle(Sentence *sentence, const sk_battle *battle, int32_t unit) {
  if (!battle->world.has_map || !cell_of(battle, unit)) return false;
  const int32_t enemy = nearest_enemy(battle, unit);
  if (enemy == SK_NONE) return false;
  int32_t *steps = count_steps(&battle->world.atlas, cell_of(battle, enemy));
  const bool is_walled_off = steps[cell_of(battle, unit)] == 0;
  const int32_t blocker = is_walled_off ? SK_NONE : find_blocker(battle, cell_of(battle, unit), steps);
  free(steps);
  if (!is_walled_off && blocker == SK_NONE) return false;
  if (is_walled_off) {
    sentence_add(sentence, STYLE_DIM, "Solid ground cuts ");
    sentence_add_unit(sentence, battle, unit);
    sentence_add(sentence, STYLE_DIM, " off from its nearest enemy, ");
  } else {
    sentence_add_unit(sentence, battle, blocker);
    sentence_add(sentence, STYLE_DIM, " stands in the way of ");
    sentence_add_unit(sentence, battle, unit);
    sentence_add(sentence, STYLE_DIM, " to its nearest enemy, ");
  }
  sentence_add_unit(sentence, battle, enemy);
  sentence_add(sentence, STYLE_DIM, ". With `tactic: veteran`, a unit goes for one that it can reach.");
  return true;
}
