/* The values that --sweep gives a const, a property or a placed unit, and the grid that two sweeps make. */
#ifndef SKIRMISH_ANALYSIS_SAMPLING_SWEEP_H
#define SKIRMISH_ANALYSIS_SAMPLING_SWEEP_H

#include "base/fraction.h"

enum { MAX_SWEEPS = 2, MAX_POINTS = 10000, SWEEP_NAME_SIZE = 256, SWEEP_UNIT_SIZE = 64, SWEEP_LABEL_SIZE = 128 };

typedef struct {
  char name[SWEEP_NAME_SIZE];
  char unit[SWEEP_UNIT_SIZE]; /* what follows each number: "%", " turns" or "" */
  Fraction first, step;       /* as written, so 30% is 30 */
  int32_t count;
  const char *list;           /* NULL for a range; or else the values, in the text that grid_add was given */
  bool has_names;             /* some value is no number */
  bool is_unordered;          /* so nothing lies between one value and the next */
  char team[SWEEP_NAME_SIZE]; /* that it changes, or "" if that is not known */
} Sweep;

typedef struct {
  const char *text;
  int length;
} ListItem;

/* A zeroed grid has no sweeps, and one point. The last sweep changes fastest from point to point. */
typedef struct {
  Sweep sweeps[MAX_SWEEPS];
  int32_t sweep_count;
} SweepGrid;

/* Adds "NAME=LO..HI[:STEP]" or "NAME=A,B,...", which must outlive the grid. Returns NULL, or what is wrong with it. */
const char *grid_add(SweepGrid *grid, const char *text);
int32_t grid_size(const SweepGrid *grid);
/* The positions in the second sweep, or 1. */
static inline int32_t grid_rows(const SweepGrid *grid) { return grid->sweep_count > 1 ? grid->sweeps[1].count : 1; }
/* Which of a sweep's values a point has. */
int32_t grid_position(const SweepGrid *grid, int32_t point, int32_t sweep);

/* A value as it is written, such as "18", "30%" or "2 turns". Returns `label`. */
const char *sweep_label(const Sweep *sweep, int32_t position, char label[SWEEP_LABEL_SIZE]);
/* The position of a list's value, or -1. */
int32_t sweep_find(const Sweep *sweep, const char *label);
/* The number in a label, at a position that may lie between two values. */
double sweep_shown(const Sweep *sweep, double position);
/* The same as the script sees it, so 30% is 0.3. */
double sweep_number(const Sweep *sweep, double position);
Fraction sweep_value(const Sweep *sweep, int32_t position);

/* Takes the next value off a list, without the spaces around it. A comma in brackets is part of a value. */
bool list_next(const char **list, ListItem *item);

#endif
