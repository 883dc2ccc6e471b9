/* Gathers the series of a study, and finds where they cross 50%. */
#include "report/balance/series.h"

#include "report/balance/estimates.h"
#include "report/formats/json.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
  SeriesList list;
  size_t capacity;
  json_t *indexes; /* by key */
  const Study *study;
  int32_t point;
} Gatherer;

/* Takes over the description's key and label. */
static void gather(Gatherer *gatherer, Series description, const Estimate *value) {
  SeriesList *list = &gatherer->list;
  const json_t *known = json_object_get(gatherer->indexes, description.key);
  int32_t index = known ? (int32_t)json_integer_value(known) : list->count;
  if (known) {
    free(description.key);
    free(description.label);
  } else {
    json_put(gatherer->indexes, description.key, json_integer(index));
    description.values = must_allocate((size_t)grid_size(&gatherer->study->grid), sizeof(Estimate *));
    list->series = must_grow(list->series, (size_t)list->count, &gatherer->capacity, sizeof *list->series);
    list->series[list->count++] = description;
  }
  list->series[index].values[gatherer->point] = value;
  list->series[index].featured |= description.featured;
}

/* A figure that only the CSV has room for. Takes over the key. */
static void gather_detail(Gatherer *gatherer, char *key, bool is_rate, const Estimate *value) {
  gather(gatherer, (Series){SERIES_UNIT, key, format_text("%s", key), is_rate, false, SK_NONE, NULL}, value);
}

static void gather_wins(Gatherer *gatherer, const Summary *summary) {
  for (int32_t i = 0; i < summary->roster.teams.count; i++) {
    if (!names_side(&summary->roster, i)) continue;
    char *key = format_text("wins.%s", summary->roster.teams.members[i].name);
    gather(gatherer, (Series){SERIES_WIN, key, ending_label(summary, i), true, true, i, NULL},
           has_rates(summary) ? &summary->endings[i].probability : NULL);
  }
}

static void gather_other_endings(Gatherer *gatherer, const Summary *summary) {
  for (OtherEnding other = 0; other < OTHER_ENDING_COUNT; other++) {
    int32_t ending = summary->roster.teams.count + (int32_t)other;
    char *key = format_text("%s", ending_key(other)), *label = ending_label(summary, ending);
    gather(gatherer, (Series){SERIES_OTHER_ENDING, key, label, true, ending_matters(summary, ending), SK_NONE, NULL},
           has_rates(summary) ? &summary->endings[ending].probability : NULL);
  }
}

static void gather_errors(Gatherer *gatherer, const Summary *summary) {
  char *key = format_text("error_rate"), *label = format_text("error");
  gather(gatherer, (Series){SERIES_OTHER_ENDING, key, label, true, summary->error_count > 0, SK_NONE, NULL},
         &summary->error_rate);
}

static void gather_measures(Gatherer *gatherer, const Summary *summary) {
  if (summary->roster.given)
    gather(gatherer,
           (Series){SERIES_MEASURE, format_text("given"), format_text("%s", summary->roster.given), true, true, SK_NONE,
                    NULL},
           &summary->given);
  bool varies = summary->fought || summary->rounds.count > 1;
  gather(gatherer, (Series){SERIES_ROUNDS, format_text("rounds"), format_text("rounds"), false, varies, SK_NONE, NULL},
         summary->rounds.count ? &summary->rounds.mean : NULL);
  for (int32_t i = 0; i < summary->roster.measures.count; i++) {
    const Member *measure = &summary->roster.measures.members[i];
    char *key = format_text("measure.%s", measure->name), *label = format_text("%s", measure->name);
    gather(gatherer, (Series){SERIES_MEASURE, key, label, measure->is_bool, true, SK_NONE, NULL},
           summary->measures[i].count ? &summary->measures[i].mean : NULL);
  }
}

/* Units get pictures only where no outcome and no measure tells what the question was. */
static void gather_unit(Gatherer *gatherer, const Summary *summary, int32_t index, const char *name) {
  const Member *member = &summary->roster.units.members[index];
  const UnitSummary *unit = &summary->units[index];
  bool finished = summary->rounds.count > 0;
  bool featured = finished && !summary->fought && summary->roster.measures.count == 0 && !member->is_summoned;
  char *key = format_text("survival.%s", name), *label = format_text("%s survives", name);
  bool falls = unit->survival.value + summary->error_rate.value < 1 - 1e-12;
  gather(gatherer, (Series){SERIES_UNIT, key, label, true, featured && falls, member->team, NULL},
         has_rates(summary) ? &unit->survival : NULL);
  for (UnitFigure figure = 0; figure < figure_count(summary); figure++) {
    key = format_text("%s.%s", figure_key(figure), name);
    label = format_text("%s's %s", name, figure_key(figure));
    bool hurt = figure == FIGURE_HP && hp_varies(summary, index);
    gather(gatherer, (Series){SERIES_UNIT, key, label, false, featured && hurt, member->team, NULL},
           finished ? &unit->figures[figure].mean : NULL);
  }
}

static void gather_units(Gatherer *gatherer, const Summary *summary) {
  const Members *units = &summary->roster.units;
  for (int32_t i = 0; i < units->count && !units->members[i].is_summoned; i++)
    gather_unit(gatherer, summary, i, units->members[i].name);
}

static void gather_summoned(Gatherer *gatherer, const Summary *summary) {
  for (int32_t i = 0; i < summary->roster.units.count; i++) {
    const Member *member = &summary->roster.units.members[i];
    if (!member->is_summoned) continue;
    char *name = format_text("summoned.%s.%s", summary->roster.teams.members[member->team].name, member->name);
    gather_detail(gatherer, format_text("%s", name), false, &summary->units[i].count);
    gather_unit(gatherer, summary, i, name);
    free(name);
  }
}

static void gather_breakdown(Gatherer *gatherer, const Summary *summary) {
  const Members *teams = &summary->roster.teams;
  for (int32_t i = 0; i < summary->fight_count; i++) {
    const FightSummary *fight = &summary->fights[i];
    gather_detail(gatherer, format_text("fight.%d", i + 1), true, &fight->reached);
    for (int32_t team = 0; team < teams->count; team++)
      if (names_side(&summary->roster, team))
        gather_detail(gatherer, format_text("fight.%d.wins.%s", i + 1, teams->members[team].name), true,
                      &fight->endings[team]);
    for (OtherEnding other = 0; other < ENDING_NO_FIGHT; other++)
      gather_detail(gatherer, format_text("fight.%d.%s", i + 1, ending_key(other)), true,
                    &fight->endings[teams->count + (int32_t)other]);
    gather_detail(gatherer, format_text("fight.%d.rounds", i + 1), false, &fight->rounds);
  }
  for (int32_t i = 0; i < summary->status_count; i++)
    gather_detail(gatherer, format_text("status.%s", summary->statuses[i].name), true, &summary->statuses[i].share);
}

static int32_t gather_all(Gatherer *gatherer, void (*gather_point)(Gatherer *, const Summary *)) {
  for (gatherer->point = 0; gatherer->point < gatherer->study->count; gatherer->point++)
    gather_point(gatherer, gatherer->study->points[gatherer->point]);
  return gatherer->list.count;
}

SeriesList series_of_study(const Study *study) {
  Gatherer gatherer = {.indexes = must_exist(json_object()), .study = study};
  bool fought = false;
  for (int32_t i = 0; i < study->count; i++) fought |= study->points[i]->fought;
  if (fought) {
    gatherer.list.win_count = gather_all(&gatherer, gather_wins);
    gather_all(&gatherer, gather_other_endings);
  }
  gatherer.list.outcome_count = gather_all(&gatherer, gather_errors);
  gather_all(&gatherer, gather_measures);
  gather_all(&gatherer, gather_units);
  gather_all(&gatherer, gather_summoned);
  gather_all(&gatherer, gather_breakdown);
  json_decref(gatherer.indexes);
  return gatherer.list;
}

void series_free(SeriesList *list) {
  for (int32_t i = 0; i < list->count; i++) {
    free(list->series[i].key);
    free(list->series[i].label);
    free(list->series[i].values);
  }
  free(list->series);
}

void series_range(const Series *series, const SweepGrid *grid, double *least, double *greatest) {
  *least = INFINITY;
  *greatest = -INFINITY;
  for (int32_t i = 0; i < grid_size(grid); i++) {
    if (!series->values[i]) continue;
    *least = fmin(*least, series->values[i]->value);
    *greatest = fmax(*greatest, series->values[i]->value);
  }
  if (*least > *greatest) *least = *greatest = 0;
}

bool series_mirrors(const SeriesList *list, const Series *series) {
  return list->win_count == 2 && series == &list->series[1];
}

Phrase series_text(const Series *series, double value) {
  return series->is_rate ? percent_text(value, 0) : number_text(value);
}

int32_t crossing_team_count(const SeriesList *list) {
  for (int32_t i = list->win_count; i < list->outcome_count; i++)
    if (list->series[i].featured) return list->win_count;
  return list->win_count == 2 ? 1 : list->win_count;
}

/* How far a rate is above 50%. What odds in doubles cannot tell from it counts as 0. */
static double lead_of(const Estimate *rate) { return fabs(rate->value - 0.5) < 1e-12 ? 0 : rate->value - 0.5; }

Crossings find_crossings(const Series *series, const SweepGrid *grid) {
  Crossings found = {must_allocate((size_t)grid_size(grid), sizeof(Crossing)), 0};
  for (int32_t row = 0; row < grid_rows(grid) && !grid->sweeps[0].is_unordered; row++) {
    for (int32_t column = 0; column < grid->sweeps[0].count; column++) {
      const Estimate *here = series_at(series, grid, column, row);
      const Estimate *before = column > 0 ? series_at(series, grid, column - 1, row) : NULL;
      if (!here || (before && lead_of(before) == 0)) continue;
      if (lead_of(here) == 0)
        found.crossings[found.count++] = (Crossing){row, column};
      else if (before && lead_of(before) * lead_of(here) < 0)
        found.crossings[found.count++] = (Crossing){row, column - lead_of(here) / (here->value - before->value)};
    }
  }
  return found;
}

static void write_crossing(FILE *file, const Sweep *sweep, double position) {
  char before[SWEEP_LABEL_SIZE], after[SWEEP_LABEL_SIZE];
  sweep_label(sweep, (int32_t)floor(position), before);
  sweep_label(sweep, (int32_t)ceil(position), after);
  if (position == floor(position))
    fprintf(file, "at %s = %s", sweep->name, before);
  else
    fprintf(file, "at %s ≈ %s%s, between %s and %s", sweep->name, number_text(sweep_shown(sweep, position)).text,
            sweep->unit, before, after);
}

/* Says only what the points that were played, and their intervals, bear out. */
static void write_no_crossing(FILE *file, const Series *series, const Study *study) {
  char first[SWEEP_LABEL_SIZE], last[SWEEP_LABEL_SIZE];
  const Sweep *sweep = study->grid.sweeps;
  bool above = true, below = true;
  for (int32_t point = 0; point < study->count; point++) {
    above &= series->values[point] && series->values[point]->low > 0.5;
    below &= series->values[point] && series->values[point]->high < 0.5;
  }
  if (study->count < sweep->count)
    fprintf(file, "The sweep was interrupted: %s was not played from %s to %s", sweep->name,
            sweep_label(sweep, study->count, first), sweep_label(sweep, sweep->count - 1, last));
  else if (above || below)
    fprintf(file, "%s %s than 50%% throughout", series->label, above ? "more" : "less");
  else
    fprintf(file, "%s: no crossing of 50%% was seen, but these figures do not rule one out", series->label);
}

/* With values that have no order, nothing crosses, and the question is which does best. */
static void write_extremes(FILE *file, const Series *series, const Study *study) {
  char best[SWEEP_LABEL_SIZE], worst[SWEEP_LABEL_SIZE];
  const Estimate **values = series->values;
  int32_t most = SK_NONE, least = SK_NONE;
  for (int32_t point = 0; point < study->count; point++) {
    if (values[point] && (most == SK_NONE || values[point]->value > values[most]->value)) most = point;
    if (values[point] && (least == SK_NONE || values[point]->value < values[least]->value)) least = point;
  }
  const Sweep *sweep = study->grid.sweeps;
  if (most == SK_NONE || values[most]->low <= values[least]->high + 1e-12)
    fprintf(file, "%s no more with one %s than with another, as far as this shows", series->label, sweep->name);
  else
    fprintf(file, "%s most at %s = %s, and least at %s", series->label, sweep->name, sweep_label(sweep, most, best),
            sweep_label(sweep, least, worst));
}

char *sweep_sentence(const Series *series, const Study *study) {
  const SweepGrid *grid = &study->grid;
  Crossings found = find_crossings(series, grid);
  TextBuilder sentence;
  builder_start(&sentence);
  if (grid->sweeps[0].is_unordered && study->count == grid_size(grid)) {
    write_extremes(sentence.file, series, study);
  } else if (found.count == 0) {
    write_no_crossing(sentence.file, series, study);
  } else {
    fprintf(sentence.file, "%s 50%% ", series->label);
    write_crossing(sentence.file, &grid->sweeps[0], found.crossings[0].position);
  }
  if (found.count > 1) {
    fputs(found.count > 2 ? "; it crosses back and forth, last " : "; and again ", sentence.file);
    write_crossing(sentence.file, &grid->sweeps[0], found.crossings[found.count - 1].position);
  }
  free(found.crossings);
  return builder_finish(&sentence);
}

int32_t fairest_point(const SeriesList *list, const Study *study) {
  if (study->count < grid_size(&study->grid)) return SK_NONE;
  int32_t fairest = SK_NONE;
  double least = INFINITY;
  for (int32_t point = 0; point < study->count && list->win_count > 1; point++) {
    double unfairness = 0;
    for (int32_t team = 0; team < list->win_count; team++) {
      const Estimate *rate = list->series[team].values[point];
      unfairness += pow((rate ? rate->value : 0) - 1.0 / list->win_count, 2);
    }
    if (unfairness < least) {
      least = unfairness;
      fairest = point;
    }
  }
  return fairest;
}
