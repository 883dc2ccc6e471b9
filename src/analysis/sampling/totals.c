/* Makes, merges and frees totals. */
#include "analysis/sampling/totals.h"

#include <stdlib.h>
#include <string.h>

const char *figure_key(UnitFigure figure) {
  static const char *const keys[FIGURE_COUNT] = {"hp", "damage_dealt", "damage_taken", "healing_given",
                                                 "healing_received"};
  return keys[figure];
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
  for (int32_t i = 0; i < totals->unit_count; i++)
    for (int32_t figure = 0; figure < FIGURE_COUNT; figure++) moments_init(&totals->units[i].figures[figure]);
  for (int32_t i = 0; i < totals->measure_count; i++) moments_init(&totals->measures[i].moments);
  return true;
}

/* The mishap at a site, which is added with no battles if it is new. NULL if memory ran out. */
static Mishap *mishap_at(Totals *totals, uint64_t site) {
  int32_t low = 0, high = totals->mishap_count;
  while (low < high) {
    int32_t middle = low + (high - low) / 2;
    if (totals->mishaps[middle].site < site)
      low = middle + 1;
    else
      high = middle;
  }
  if (low < totals->mishap_count && totals->mishaps[low].site == site) return &totals->mishaps[low];
  Mishap *mishaps = realloc(totals->mishaps, ((size_t)totals->mishap_count + 1) * sizeof *mishaps);
  if (!mishaps) return NULL;
  memmove(mishaps + low + 1, mishaps + low, (size_t)(totals->mishap_count++ - low) * sizeof *mishaps);
  mishaps[low] = (Mishap){.site = site, .first_battle = UINT64_MAX};
  totals->mishaps = mishaps;
  return &mishaps[low];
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

bool totals_merge(Totals *totals, const Totals *more) {
  totals->battles += more->battles;
  totals->finished += more->finished;
  moments_merge(&totals->rounds, &more->rounds);
  for (int32_t i = 0; i < totals->unit_count; i++) merge_unit(&totals->units[i], &more->units[i]);
  for (int32_t i = 0; i < totals->skill_count; i++) merge_skill(&totals->skills[i], &more->skills[i]);
  for (int32_t i = 0; i < totals->ending_count; i++)
    if (!histogram_merge(&totals->endings[i], &more->endings[i])) return false;
  for (int32_t i = 0; i < totals->measure_count; i++) {
    moments_merge(&totals->measures[i].moments, &more->measures[i].moments);
    if (!histogram_merge(&totals->measures[i].values, &more->measures[i].values)) return false;
  }
  for (int32_t i = 0; i < more->mishap_count; i++)
    if (!totals_add_mishap(totals, &more->mishaps[i])) return false;
  return true;
}

void totals_free(Totals *totals) {
  if (totals->ending_count > 0) moments_free(&totals->rounds);
  for (int32_t i = 0; i < totals->ending_count; i++) histogram_free(&totals->endings[i]);
  for (int32_t i = 0; i < totals->unit_count; i++)
    for (int32_t figure = 0; figure < FIGURE_COUNT; figure++) moments_free(&totals->units[i].figures[figure]);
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
