/* Two sweeps over the same names, each changing one team: everyone against everyone, from both sides of the field. */
#ifndef SKIRMISH_REPORT_BALANCE_MATRIX_H
#define SKIRMISH_REPORT_BALANCE_MATRIX_H

#include "report/balance/study.h"

enum { MOST_WORST_MATCHUPS = 5 };

/* Mean rates over some points. They share their seeds, so their intervals are averaged too, which errs on the wide
 * side. */
typedef struct {
  Estimate wins, losses;
} Record;

typedef struct {
  char name[SWEEP_LABEL_SIZE];
  int32_t positions[MAX_SWEEPS];
  Record record;                /* against all the others */
  int32_t nemesis;              /* the rank of the one that it does worst against */
  bool beats_all, loses_to_all; /* by more than the intervals, against each of the others */
} Entrant;

typedef struct {
  int32_t winner, loser; /* ranks */
} Matchup;

typedef struct {
  const Study *study;
  Entrant *ranking; /* by wins less losses, the best first */
  int32_t count;
  Matchup worst[MOST_WORST_MATCHUPS]; /* the most one-sided first */
  int32_t worst_count;
  int32_t first_sweep; /* the one whose team is placed first */
  Record first_mover;  /* that team's, over every point */
  Estimate *wins;      /* [point * MAX_SWEEPS + sweep], of that sweep's team */
} Matrix;

/* False unless the study is a whole matrix. Free it either way. */
bool matrix_of_study(const Study *study, Matrix *matrix);
void matrix_free(Matrix *matrix);
/* Of one rank against another. */
Record matrix_record(const Matrix *matrix, int32_t rank, int32_t opponent);
/* Wins less losses. */
Estimate record_edge(Record record);
/* The rank of a sweep's value. */
int32_t matrix_rank(const Matrix *matrix, int32_t sweep, int32_t position);
/* Sentences on who beats or loses to everything and on the first mover, by index, for the caller to free; NULL past the
 * last. */
char *matrix_finding(const Matrix *matrix, int32_t index);

void print_matrix(const Terminal *terminal, const Matrix *matrix);
void write_matrix_cards(FILE *file, const Matrix *matrix);

#endif
