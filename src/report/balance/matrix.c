/* Ranks the entrants of a matrix, and finds what stands out. */
#include "report/balance/matrix.h"

#include "report/balance/estimates.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Odds in doubles differ by less than this only through rounding. */
static const double ROUNDING = 1e-12;

static void add_share(Estimate *sum, const Estimate *part, double share) {
  sum->value += share * part->value;
  sum->low += share * part->low;
  sum->high += share * part->high;
}

static void add_record(Record *sum, const Estimate *wins, const Estimate *losses, double share) {
  add_share(&sum->wins, wins, share);
  add_share(&sum->losses, losses, share);
}

Estimate record_edge(Record record) {
  return (Estimate){record.wins.value - record.losses.value, record.wins.low - record.losses.high,
                    record.wins.high - record.losses.low, NULL};
}

static const Estimate *wins_at(const Matrix *matrix, int32_t first, int32_t second) {
  int32_t point = matrix->ranking[first].positions[0] * matrix->count + matrix->ranking[second].positions[1];
  return &matrix->wins[(size_t)point * MAX_SWEEPS];
}

Record matrix_record(const Matrix *matrix, int32_t rank, int32_t opponent) {
  const Estimate *home = wins_at(matrix, rank, opponent), *away = wins_at(matrix, opponent, rank);
  Record record = {0};
  add_record(&record, &home[0], &home[1], 0.5);
  add_record(&record, &away[1], &away[0], 0.5);
  return record;
}

static double edge_of(const Matrix *matrix, int32_t rank, int32_t opponent) {
  return record_edge(matrix_record(matrix, rank, opponent)).value;
}

int32_t matrix_rank(const Matrix *matrix, int32_t sweep, int32_t position) {
  int32_t rank = 0;
  while (matrix->ranking[rank].positions[sweep] != position) rank++;
  return rank;
}

static bool pair_names(Matrix *matrix) {
  const Sweep *sweeps = matrix->study->grid.sweeps;
  for (int32_t i = 0; i < matrix->count; i++) {
    Entrant *entrant = &matrix->ranking[i];
    entrant->positions[0] = i;
    entrant->positions[1] = sweep_find(&sweeps[1], sweep_label(&sweeps[0], i, entrant->name));
    if (entrant->positions[1] < 0) return false;
  }
  return true;
}

static bool gather_wins(Matrix *matrix) {
  const Study *study = matrix->study;
  for (int32_t point = 0; point < study->count; point++) {
    const Summary *summary = study->points[point];
    int32_t teams[MAX_SWEEPS];
    for (int32_t i = 0; i < MAX_SWEEPS; i++) {
      teams[i] = members_find(&summary->roster.teams, study->grid.sweeps[i].team);
      if (teams[i] == SK_NONE || !has_rates(summary)) return false;
      teams[i] = summary->roster.teams.members[teams[i]].team;
      matrix->wins[point * MAX_SWEEPS + i] = summary->endings[teams[i]].probability;
    }
    if (teams[0] == teams[1]) return false;
    matrix->first_sweep = teams[1] < teams[0];
  }
  for (int32_t point = 0; point < study->count; point++) {
    const Estimate *wins = &matrix->wins[(size_t)point * MAX_SWEEPS];
    add_record(&matrix->first_mover, &wins[matrix->first_sweep], &wins[1 - matrix->first_sweep], 1.0 / study->count);
  }
  return matrix->first_mover.wins.value + matrix->first_mover.losses.value > 0;
}

static int compare_entrants(const void *left, const void *right) {
  const Entrant *one = left, *other = right;
  double lead = round(record_edge(one->record).value / ROUNDING) - round(record_edge(other->record).value / ROUNDING);
  return lead > 0 ? -1 : lead < 0 ? 1 : one->positions[0] - other->positions[0];
}

static void rank_entrants(Matrix *matrix) {
  for (int32_t i = 0; i < matrix->count; i++) {
    Entrant *entrant = &matrix->ranking[i];
    entrant->beats_all = entrant->loses_to_all = true;
    for (int32_t other = 0; other < matrix->count; other++) {
      if (other == i) continue;
      Record record = matrix_record(matrix, i, other);
      add_record(&entrant->record, &record.wins, &record.losses, 1.0 / (matrix->count - 1));
      entrant->beats_all &= record_edge(record).low > ROUNDING;
      entrant->loses_to_all &= record_edge(record).high < -ROUNDING;
    }
  }
  qsort(matrix->ranking, (size_t)matrix->count, sizeof *matrix->ranking, compare_entrants);
}

static void consider_matchup(Matrix *matrix, Matchup matchup) {
  double edge = edge_of(matrix, matchup.winner, matchup.loser);
  int32_t place = matrix->worst_count;
  while (place > 0 &&
         edge > edge_of(matrix, matrix->worst[place - 1].winner, matrix->worst[place - 1].loser) + ROUNDING)
    place--;
  if (edge <= ROUNDING || place == MOST_WORST_MATCHUPS) return;
  matrix->worst_count += matrix->worst_count < MOST_WORST_MATCHUPS;
  memmove(&matrix->worst[place + 1], &matrix->worst[place],
          (size_t)(matrix->worst_count - 1 - place) * sizeof(Matchup));
  matrix->worst[place] = matchup;
}

static void find_matchups(Matrix *matrix) {
  for (int32_t rank = 0; rank < matrix->count; rank++) {
    int32_t *nemesis = &matrix->ranking[rank].nemesis;
    *nemesis = rank == 0;
    for (int32_t other = 0; other < matrix->count; other++) {
      if (other == rank) continue;
      if (edge_of(matrix, rank, other) < edge_of(matrix, rank, *nemesis) - ROUNDING) *nemesis = other;
      consider_matchup(matrix, (Matchup){rank, other});
    }
  }
}

bool matrix_of_study(const Study *study, Matrix *matrix) {
  const Sweep *sweeps = study->grid.sweeps;
  *matrix = (Matrix){.study = study, .count = sweeps[0].count};
  if (study->grid.sweep_count < MAX_SWEEPS || !sweeps[0].has_names || !sweeps[1].has_names ||
      sweeps[0].count != sweeps[1].count || matrix->count < 2 || study->count < grid_size(&study->grid))
    return false;
  matrix->ranking = must_allocate((size_t)matrix->count, sizeof *matrix->ranking);
  matrix->wins = must_allocate((size_t)study->count * MAX_SWEEPS, sizeof *matrix->wins);
  if (!pair_names(matrix) || !gather_wins(matrix)) return false;
  rank_entrants(matrix);
  find_matchups(matrix);
  return true;
}

void matrix_free(Matrix *matrix) {
  free(matrix->ranking);
  free(matrix->wins);
}

static char *first_mover_finding(const Matrix *matrix) {
  const Summary *summary = matrix->study->points[0];
  const Sweep *sweeps = matrix->study->grid.sweeps;
  Estimate edge = record_edge(matrix->first_mover);
  Phrase margin = {""};
  if (summary->sampled)
    snprintf(margin.text, sizeof margin.text, " (%+.1f to %+.1f)", floor(1000 * edge.low) / 10,
             ceil(1000 * edge.high) / 10);
  return format_text("First mover's edge: %+.*f points%s; %s, placed first, wins %s and %s %s",
                     summary->sampled ? 1 : 2, fabs(edge.value) < ROUNDING ? 0 : 100 * edge.value, margin.text,
                     sweeps[matrix->first_sweep].team, rate_text(summary, matrix->first_mover.wins.value).text,
                     sweeps[1 - matrix->first_sweep].team, rate_text(summary, matrix->first_mover.losses.value).text);
}

char *matrix_finding(const Matrix *matrix, int32_t index) {
  for (const Entrant *entrant = matrix->ranking; entrant < matrix->ranking + matrix->count; entrant++)
    if ((entrant->beats_all || entrant->loses_to_all) && index-- == 0)
      return format_text("%s %s everything", entrant->name, entrant->beats_all ? "beats" : "loses to");
  return index == 0 ? first_mover_finding(matrix) : NULL;
}
