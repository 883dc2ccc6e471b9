/* Makes, merges and frees totals. */
#include "analysis/sampling/totals.h"

#include <stdlib.h>
#include <string.h>

const char *figure_key(UnitFigure figure) {
  static const char *const keys[FIGURE_COUNT] = {"hp", "damage_dealt", "damage_taken", "healing_given",
                                                 "healing_received"};
  return keys[figure];
}

static void init_unit(UnitTotals *unit) {
  for (int32_t figure = 0; figure < FIGURE_COUNT; figure++) moments_init(&unit->figures[figure]);
}

static void free_unit(UnitTotals *unit) {
  for (int32_t figure = 0; figure < FIGURE_COUNT; figure++) moments_free(&unit->figures[figure]);
}

bool totals_init(Totals *totals, const Roster *roster) {
  *totals = (Totals){
      .endings = calloc((size_t)roster->teams.count + OTHER_ENDING_COUNT, sizeof *totals->endings),
      .units = calloc((size_t)roster->units.count + 1, sizeof *totals->units),
      .skills = calloc((size_t)roster->skills.count + 1, sizeof *totals->skills),
      .measures = calloc((size_t)roster->measures.count + 1, sizeof *totals->measures),
  };
  if (!totals->endings || !totals->units || !totals->skills || !totals->measures) return false;
  totals->ending_count = roster->teams.count + OTHER_ENDING_COUNT;
  totals->unit_count = roster->units.count;
  totals->skill_count = roster->skills.count;
  totals->measure_count = roster->measures.count;
  moments_init(&totals->rounds);
  moments_init(&totals->turns);
  for (int32_t i = 0; i < totals->unit_count; i++) init_unit(&totals->units[i]);
  for (int32_t i = 0; i < totals->measure_count; i++) moments_init(&totals->measures[i].moments);
  return true;
}

typedef struct {
  void *rows;
  int32_t *count;
  size_t size;
  int (*compare)(const void *, const void *);
} SortedRows;

/* The index of the row that equals `blank`, which is put in its place if there is none. -1 if memory ran out. */
static int32_t find_or_insert(SortedRows *list, const void *blank) {
  size_t low = 0, high = (size_t)*list->count, size = list->size;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    int order = list->compare((char *)list->rows + middle * size, blank);
    if (order == 0) return (int32_t)middle;
    if (order < 0)
      low = middle + 1;
    else
      high = middle;
  }
  char *rows = realloc(list->rows, ((size_t)*list->count + 1) * size);
  if (!rows) return -1;
  memmove(rows + (low + 1) * size, rows + low * size, ((size_t)(*list->count)++ - low) * size);
  memcpy(rows + low * size, blank, size);
  list->rows = rows;
  return (int32_t)low;
}

static int compare_sites(const void *left, const void *right) {
  const Mishap *one = left, *other = right;
  return (one->site > other->site) - (one->site < other->site);
}

static Mishap *mishap_at(Totals *totals, uint64_t site) {
  SortedRows list = {totals->mishaps, &totals->mishap_count, sizeof(Mishap), compare_sites};
  int32_t index = find_or_insert(&list, &(Mishap){.site = site, .first_battle = UINT64_MAX});
  totals->mishaps = list.rows;
  return index < 0 ? NULL : &totals->mishaps[index];
}

static int compare_summons(const void *left, const void *right) {
  const SummonTotals *one = left, *other = right;
  return one->team != other->team ? one->team - other->team : strcmp(one->name, other->name);
}

SummonTotals *totals_summon(Totals *totals, int32_t team, const char *name) {
  SortedRows list = {totals->summons, &totals->summon_count, sizeof(SummonTotals), compare_summons};
  int32_t known = totals->summon_count,
          index = find_or_insert(&list, &(SummonTotals){.name = (char *)name, .team = team});
  totals->summons = list.rows;
  if (index < 0) return NULL;
  SummonTotals *summon = &totals->summons[index];
  if (totals->summon_count == known) return summon;
  moments_init(&summon->number);
  init_unit(&summon->unit);
  summon->name = strdup(name);
  return summon->name ? summon : NULL;
}

static int compare_statuses(const void *left, const void *right) {
  return strcmp(((const StatusTotals *)left)->name, ((const StatusTotals *)right)->name);
}

StatusTotals *totals_status(Totals *totals, const char *name) {
  SortedRows list = {totals->statuses, &totals->status_count, sizeof(StatusTotals), compare_statuses};
  int32_t known = totals->status_count, index = find_or_insert(&list, &(StatusTotals){.name = (char *)name});
  totals->statuses = list.rows;
  if (index < 0) return NULL;
  StatusTotals *status = &totals->statuses[index];
  if (totals->status_count == known) return status;
  moments_init(&status->turns);
  status->name = strdup(name);
  status->units = calloc((size_t)totals->unit_count + 1, sizeof *status->units);
  return status->name && status->units ? status : NULL;
}

FightTotals *totals_fight(Totals *totals, int32_t index) {
  if (index < totals->fight_count) return &totals->fights[index];
  FightTotals *fights = realloc(totals->fights, ((size_t)index + 1) * sizeof *fights);
  if (!fights) return NULL;
  totals->fights = fights;
  fights[index] = (FightTotals){.endings = calloc((size_t)totals->ending_count, sizeof(uint64_t))};
  if (!fights[index].endings) return NULL;
  moments_init(&fights[totals->fight_count++].rounds);
  return &fights[index];
}

bool totals_add_mishap(Totals *totals, const Mishap *mishap) {
  Mishap *kept = mishap_at(totals, mishap->site);
  if (!kept) return false;
  uint64_t count = kept->count + mishap->count;
  if (mishap->first_battle < kept->first_battle) {
    free(kept->message);
    free(kept->file);
    *kept = *mishap;
    kept->message = strdup(mishap->message);
    kept->file = strdup(mishap->file);
  }
  kept->count = count;
  return kept->message && kept->file;
}

static void merge_unit(UnitTotals *unit, const UnitTotals *more) {
  unit->survivals += more->survivals;
  unit->turns += more->turns;
  for (int32_t figure = 0; figure < FIGURE_COUNT; figure++)
    moments_merge(&unit->figures[figure], &more->figures[figure]);
}

static void merge_skill(SkillTotals *skill, const SkillTotals *more) {
  skill->known |= more->known;
  skill->casts += more->casts;
  skill->successes += more->successes;
  skill->damage += more->damage;
  for (int32_t reason = 0; reason < REASON_COUNT; reason++) skill->refusals[reason] += more->refusals[reason];
}

static bool merge_status(Totals *totals, const StatusTotals *more) {
  StatusTotals *status = totals_status(totals, more->name);
  if (!status) return false;
  moments_merge(&status->turns, &more->turns);
  status->products += more->products;
  for (int32_t unit = 0; unit < totals->unit_count; unit++) status->units[unit] += more->units[unit];
  return true;
}

static bool merge_fight(Totals *totals, int32_t index, const FightTotals *more) {
  FightTotals *fight = totals_fight(totals, index);
  if (!fight) return false;
  fight->count += more->count;
  moments_merge(&fight->rounds, &more->rounds);
  for (int32_t i = 0; i < totals->ending_count; i++) fight->endings[i] += more->endings[i];
  return true;
}

bool totals_merge(Totals *totals, const Totals *more) {
  totals->battles += more->battles;
  totals->finished += more->finished;
  totals->excluded += more->excluded;
  moments_merge(&totals->rounds, &more->rounds);
  moments_merge(&totals->turns, &more->turns);
  for (int32_t i = 0; i < more->status_count; i++)
    if (!merge_status(totals, &more->statuses[i])) return false;
  for (int32_t i = 0; i < more->fight_count; i++)
    if (!merge_fight(totals, i, &more->fights[i])) return false;
  for (int32_t i = 0; i < totals->unit_count; i++) merge_unit(&totals->units[i], &more->units[i]);
  for (int32_t i = 0; i < totals->skill_count; i++) merge_skill(&totals->skills[i], &more->skills[i]);
  for (int32_t i = 0; i < totals->ending_count; i++)
    if (!histogram_merge(&totals->endings[i], &more->endings[i])) return false;
  for (int32_t i = 0; i < totals->measure_count; i++) {
    moments_merge(&totals->measures[i].moments, &more->measures[i].moments);
    if (!histogram_merge(&totals->measures[i].values, &more->measures[i].values)) return false;
  }
  for (int32_t i = 0; i < more->summon_count; i++) {
    SummonTotals *summon = totals_summon(totals, more->summons[i].team, more->summons[i].name);
    if (!summon) return false;
    summon->count += more->summons[i].count;
    moments_merge(&summon->number, &more->summons[i].number);
    merge_unit(&summon->unit, &more->summons[i].unit);
  }
  for (int32_t i = 0; i < more->mishap_count; i++)
    if (!totals_add_mishap(totals, &more->mishaps[i])) return false;
  return true;
}

static void free_breakdown(Totals *totals) {
  for (int32_t i = 0; i < totals->status_count; i++) {
    free(totals->statuses[i].name);
    free(totals->statuses[i].units);
    moments_free(&totals->statuses[i].turns);
  }
  for (int32_t i = 0; i < totals->fight_count; i++) {
    free(totals->fights[i].endings);
    moments_free(&totals->fights[i].rounds);
  }
  free(totals->statuses);
  free(totals->fights);
}

void totals_free(Totals *totals) {
  if (totals->ending_count > 0) moments_free(&totals->rounds);
  if (totals->ending_count > 0) moments_free(&totals->turns);
  free_breakdown(totals);
  for (int32_t i = 0; i < totals->ending_count; i++) histogram_free(&totals->endings[i]);
  for (int32_t i = 0; i < totals->unit_count; i++) free_unit(&totals->units[i]);
  for (int32_t i = 0; i < totals->summon_count; i++) {
    SummonTotals *summon = &totals->summons[i];
    free(summon->name);
    moments_free(&summon->number);
    free_unit(&summon->unit);
  }
  free(totals->summons);
  for (int32_t i = 0; i < totals->measure_count; i++) {
    moments_free(&totals->measures[i].moments);
    histogram_free(&totals->measures[i].values);
  }
  for (int32_t i = 0; i < totals->mishap_count; i++) {
    free(totals->mishaps[i].message);
    free(totals->mishaps[i].file);
  }
  free(totals->endings);
  free(totals->units);
  free(totals->skills);
  free(totals->measures);
  free(totals->mishaps);
  *totals = (Totals){0};
}
