/* A* on rows of bits. Each row holds the cells reached by a *level*, which rises as time goes on.
 *
 * Where the grid allows, a level counts only the ground lost against a straight run along the row. Such a run is then
 * free, and one addition carries it to the next wall. A run always goes to higher bits, so the map is kept in four
 * views: mirrored, turned, both and neither. Elsewhere a level is simply the number of steps.
 *
 * A row's level lags behind the time by its distance from the rows of the targets. Taking the farthest rows first then
 * makes it free to close in on those, too. */
#include "world/sweep.h"

#include "base/limits.h"

#include <string.h>

/* What each direction adds to the level, for runs to the east. */
typedef enum {
  SQUARE_RUNS, /* east 0, north and south 1, west 2 */
  HEX_RUNS,    /* east 0, the two beside it 1, the next two 3, west 4 */
  HEX_STEPS,   /* all 1 */
  DIAGONAL_STEPS
} Pace;

enum {
  LONGEST_WAIT = 4,     /* the most that one step adds to a level */
  WORDS_FOR_A_CELL = 8, /* sweeping so many takes as long as a search spends on one cell */
  FREE_WORDS = 200      /* before a sweep has to show that it pays */
};

typedef struct {
  Pace pace;
  int32_t view;
  uint64_t *rows;
  int32_t x, y;            /* of the origin, in the view */
  int32_t top, bottom;     /* the rows whose level is the time */
  int32_t highest, lowest; /* the rows that may have been reached */
  int32_t first, last;     /* and the words */
  int32_t words, grown_rows;
  int32_t looks; /* at targets */
  bool has_hit;
} Sweep;

/* Rows to be raised in order, with the level of the first. */
typedef struct {
  int32_t y, count, apart;
  int32_t level, rise;
} Pass;

static ALWAYS_INLINE uint64_t eastward(uint64_t before, uint64_t cells) { return cells << 1 | before >> 63; }
static ALWAYS_INLINE uint64_t westward(uint64_t cells, uint64_t after) { return cells >> 1 | after << 63; }
static ALWAYS_INLINE uint64_t upright(const uint64_t *word) { return word[-VIEW_PITCH] | word[VIEW_PITCH]; }

/* Where in a row a level is kept. Square runs need only the latest, and the others the one before it too. */
static ALWAYS_INLINE ptrdiff_t level_part(Pace pace, int32_t level) {
  return pace != SQUARE_RUNS && level & (pace == HEX_RUNS ? 2 : 1) ? PART_WORDS : 0;
}

/* Whether a row of hexes lies to the east of its neighbours, in the view. */
static ALWAYS_INLINE bool is_indented(int32_t view, int32_t y) { return (y ^ view) & VIEW_MIRRORED; }

/* The cells of a word that are a slanting step from those in the row `apart` words away. */
static ALWAYS_INLINE uint64_t past_corners(const uint64_t *cells, const uint64_t *open, ptrdiff_t apart) {
  const uint64_t here = cells[apart] & open[0];
  return (eastward(cells[apart - 1] & open[-1], here) | westward(here, cells[apart + 1] & open[1])) & open[apart];
}

/* The cells of a word that one step, other than a free one, brings in at a level. `own` is the board that the level is
 * written to, and `near` that of the level before. */
static ALWAYS_INLINE uint64_t stepped_to(Pace pace, bool is_east, const uint64_t *own, const uint64_t *near,
                                         const uint64_t *far, const uint64_t *open) {
  const uint64_t level = eastward(near[-1], near[0]) | westward(near[0], near[1]) | upright(near);
  switch (pace) {
  case SQUARE_RUNS: return upright(own) | westward(own[0], own[1]);
  case HEX_RUNS:
    return is_east ? upright(near) | westward(own[0] | upright(far), own[1] | upright(far + 1))
                   : eastward(upright(near - 1), upright(near)) | upright(far) | westward(own[0], own[1]);
  case HEX_STEPS:
    return level | (is_east ? westward(upright(near), upright(near + 1)) : eastward(upright(near - 1), upright(near)));
  default: return level | past_corners(near, open, -VIEW_PITCH) | past_corners(near, open, VIEW_PITCH);
  }
}

static ALWAYS_INLINE void raise_at_pace(Sweep *sweep, Pass pass, Pace pace) {
  const bool runs = pace <= HEX_RUNS;
  const ptrdiff_t to_open = view_part(sweep->view);
  uint64_t *first = sweep->rows + (ptrdiff_t)pass.y * VIEW_PITCH + sweep->first;
  ptrdiff_t length = sweep->last - sweep->first + 1;
  uint64_t hits = 0;
  int32_t grown_rows = 0;
  do {
    const ptrdiff_t own = level_part(pace, pass.level);
    uint64_t *at = first;
    uint64_t cells = 0;
    uint64_t growth = 0;
    for (const uint64_t *end = first + length;; end++, length++, sweep->last++) {
      do {
        const uint64_t open = at[to_open];
        const uint64_t before = at[level_part(pace, pass.level - 1 - runs)];
        cells = before | (runs ? cells >> 63 : 0) |
                stepped_to(pace, is_indented(sweep->view, pass.y), at + own, at + level_part(pace, pass.level - 1),
                           at + level_part(pace, pass.level - 3), at + to_open);
        cells = (runs ? cells | ~(open + (cells & open)) : cells) & open;
        at[own] = cells;
        growth |= cells ^ before;
        hits |= cells & at[GOALS_PART];
      } while (++at < end);
      /* The words taken widen as soon as a cell at either end of them is reached. */
      if (!UNLIKELY(cells >> 63) || sweep->last == PART_WORDS - 2) break;
    }
    if (UNLIKELY(sweep->first > 0 && first[own] & 1)) {
      sweep->first--;
      first--;
      length++;
    }
    grown_rows += growth != 0;
    first += (ptrdiff_t)pass.apart * VIEW_PITCH;
    pass.y += pass.apart;
    pass.level += pass.rise;
  } while (--pass.count > 0);
  sweep->has_hit |= hits != 0;
  sweep->grown_rows += grown_rows;
}

static OUT_OF_LINE void raise_square_runs(Sweep *sweep, const Pass *pass) { raise_at_pace(sweep, *pass, SQUARE_RUNS); }
static OUT_OF_LINE void raise_hex_runs(Sweep *sweep, const Pass *pass) { raise_at_pace(sweep, *pass, HEX_RUNS); }
static OUT_OF_LINE void raise_steps(Sweep *sweep, const Pass *pass) {
  raise_at_pace(sweep, *pass, sweep->pace == HEX_STEPS ? HEX_STEPS : DIAGONAL_STEPS);
}

static ALWAYS_INLINE void raise_rows(Sweep *sweep, Pass pass) {
  /* Level 0 is there from the start. */
  if (pass.level == 0) pass = (Pass){pass.y + pass.apart, pass.count - 1, pass.apart, 1, pass.rise};
  if (pass.count <= 0) return;
  (sweep->pace == SQUARE_RUNS ? raise_square_runs
   : sweep->pace == HEX_RUNS  ? raise_hex_runs
                              : raise_steps)(sweep, &pass);
  sweep->words += pass.count * (sweep->last - sweep->first + 1);
}

/* Down to the rows of the targets, up to them, and then through them. With runs, a row can gain cells only at every
 * other level. */
static void raise_all(Sweep *sweep, int32_t time, int32_t rows) {
  const int32_t runs = sweep->pace <= HEX_RUNS;
  const int32_t y = sweep->y;
  const int32_t top = sweep->top;
  const int32_t bottom = sweep->bottom;
  const int32_t highest = sweep->highest = (int32_t)greater(greater(y - time, (y + top - time + 1) / 2), 0);
  const int32_t lowest = sweep->lowest = (int32_t)lesser(lesser(y + time, (y + bottom + time) / 2), rows - 1);
  if (!((time ^ top ^ y) & runs)) raise_rows(sweep, (Pass){highest, top - highest, 1, time - top + highest, 1});
  if (!((time ^ bottom ^ y) & runs)) raise_rows(sweep, (Pass){lowest, lowest - bottom, -1, time - lowest + bottom, 1});
  int32_t start = (int32_t)greater(top, highest);
  start += (time ^ start ^ y) & runs;
  raise_rows(sweep, (Pass){start, ((int32_t)lesser(bottom, lowest) - start + 1 + runs) >> runs, 1 + runs, time, 0});
}

/* Picks the pace and the view that suit a target, and starts from the origin. */
static Sweep start_sweep(const Atlas *atlas, CellFacts origin, CellFacts target, int32_t level) {
  const Grid *grid = atlas->grid;
  const Views *views = &atlas->views;
  const int32_t across = half_column(grid, target) - half_column(grid, origin);
  const int32_t down = target.y - origin.y;
  const bool is_flat = abs(across) >= (2 - grid->stagger) * abs(down);
  const Pace pace = grid->has_corners ? DIAGONAL_STEPS : !grid->stagger ? SQUARE_RUNS : is_flat ? HEX_RUNS : HEX_STEPS;
  const bool runs = pace <= HEX_RUNS;
  const bool is_turned = is_flat != runs;
  const int32_t view =
      level | (is_turned ? VIEW_TURNED : 0) | (runs && (is_turned ? down : across) < 0 ? VIEW_MIRRORED : 0);
  const CellFacts start = in_view(views, origin, view);
  Sweep sweep = {.pace = pace,
                 .view = view,
                 .rows = views->rows,
                 .x = start.x,
                 .y = start.y,
                 .first = (int32_t)greater(start.x - 1, 0) >> 6};
  int32_t bit = view_bit(start);
  do {
    set_bit(sweep.rows, bit++);
  } while (runs && has_bit(sweep.rows + view_part(view), bit));
  sweep.last = (int32_t)lesser((bit >> 6) - start.y * VIEW_PITCH, PART_WORDS - 2);
  return sweep;
}

/* Moves to the front those targets that lie about as near as one of them, and the same way. Gives their number. */
static int32_t gather_targets(const Atlas *atlas, Sweep *sweep, int32_t count, int32_t nearest_steps) {
  const Views views = atlas->views;
  const Sweep from = *sweep;
  const bool runs = from.pace <= HEX_RUNS;
  int32_t gathered = 0;
  int32_t least_lead = INT32_MAX;
  int32_t top = INT32_MAX;
  int32_t bottom = INT32_MIN;
  for (int32_t i = 0; i < count; i++) {
    const Target target = views.targets[i];
    if (target.steps > nearest_steps + nearest_steps / 2 + 4) continue;
    const CellFacts at = in_view(&views, (CellFacts){.x = target.x, .y = target.y}, from.view);
    const int32_t ahead = runs ? at.x - from.x : abs(at.y - from.y);
    if (3 * ahead + 3 < nearest_steps) continue;
    int32_t lead = runs ? ahead : 0;
    if (from.pace == HEX_RUNS) lead += ahead + is_indented(from.view, at.y) - is_indented(from.view, from.y);
    least_lead = (int32_t)lesser(least_lead, lead);
    top = (int32_t)lesser(top, at.y + lead);
    bottom = (int32_t)greater(bottom, at.y - lead);
    set_bit(from.rows + GOALS_PART, view_bit(at));
    views.targets[i] = views.targets[gathered];
    views.targets[gathered++] = (Target){target.cell, target.steps, view_bit(at), (int16_t)lead, at.x, at.y};
  }
  /* A target that lies behind the foremost ones needs a lower level, so its row can afford to lag. */
  sweep->top = top - least_lead;
  sweep->bottom = bottom + least_lead;
  return gathered;
}

static int32_t lag_of(const Sweep *sweep, int32_t y) {
  return (int32_t)greater(greater(sweep->top - y, y - sweep->bottom), 0);
}

/* What is being asked of a sweep. */
typedef struct {
  int32_t count; /* of the targets, those that are not settled */
  int32_t bound;
  bool only_least;
} Quest;

/* Drops the targets that have been reached, or are out of bounds. Gives the time by which the rest must be. */
static int32_t settle_targets(Atlas *atlas, const Sweep *sweep, Quest *quest, int32_t time) {
  Target *targets = atlas->views.targets;
  const int32_t halves = sweep->pace == HEX_RUNS;
  int32_t least_lead = INT32_MAX / 2;
  for (Target *target = targets + quest->count; target-- > targets;) {
    const int32_t word = target->bit >> 6;
    if ((sweep->rows[word] | sweep->rows[word + PART_WORDS]) >> (target->bit & 63) & 1) {
      const int32_t distance = (time + target->lead) >> halves;
      atlas->found[target->cell] = (uint32_t)distance;
      if (quest->only_least) quest->bound = (int32_t)lesser(quest->bound, distance);
    } else if (target->steps <= quest->bound) {
      least_lead = (int32_t)lesser(least_lead, target->lead);
      continue;
    }
    clear_bit(sweep->rows + GOALS_PART, target->bit);
    *target = targets[--quest->count];
  }
  return (quest->bound << halves) - least_lead;
}

/* False if it gave up, because a search would have done better: that visits a cell or more for each row that grew. */
static bool reach_targets(Atlas *atlas, Sweep *sweep, Quest *quest) {
  Target *targets = atlas->views.targets;
  const int32_t rows = sweep->view & VIEW_TURNED ? atlas->rules.width : atlas->rules.height;
  for (int32_t i = 0; i < quest->count; i++) targets[i].lead = (int16_t)(targets[i].lead - lag_of(sweep, targets[i].y));
  int32_t time = lag_of(sweep, sweep->y);
  int32_t deadline = time;
  bool is_paying = true;
  const int32_t tick = sweep->pace <= HEX_RUNS && sweep->top == sweep->bottom ? 2 : 1;
  sweep->has_hit = true;
  for (int32_t grown_at = time; is_paying && time <= lesser(deadline, grown_at + LONGEST_WAIT + 1); time += tick) {
    const int32_t grown_rows = sweep->grown_rows;
    raise_all(sweep, time, rows);
    if (sweep->grown_rows > grown_rows) grown_at = time;
    is_paying = sweep->words <= FREE_WORDS + WORDS_FOR_A_CELL * sweep->grown_rows;
    if (!sweep->has_hit) continue;
    sweep->has_hit = false;
    sweep->looks += quest->count;
    deadline = settle_targets(atlas, sweep, quest, time);
  }
  for (int32_t i = 0; i < quest->count; i++) clear_bit(sweep->rows + GOALS_PART, targets[i].bit);
  for (ptrdiff_t y = sweep->highest; y <= sweep->lowest; y++) {
    memset(sweep->rows + y * VIEW_PITCH, 0, (PART_WORDS - 1) * sizeof(uint64_t));
    if (sweep->pace != SQUARE_RUNS)
      memset(sweep->rows + y * VIEW_PITCH + PART_WORDS, 0, (PART_WORDS - 1) * sizeof(uint64_t));
  }
  return is_paying || time > deadline;
}

/* On a large map, working this out is quicker than waiting for `atlas->cells`. */
static ALWAYS_INLINE CellFacts place_of(int32_t cell, int32_t stride, uint64_t reciprocal) {
  const int32_t row = (int32_t)((uint32_t)cell * reciprocal >> 32);
  return (CellFacts){.x = (int16_t)(cell - row * stride), .y = (int16_t)(row - 1)};
}

static bool sweep_to_cells(World *world, int32_t origin, const int32_t *cells, Quest quest, int32_t level) {
  Atlas *atlas = &world->atlas;
  Target *targets = atlas->views.targets;
  const Grid grid = *atlas->grid;
  const CellFacts from = atlas->cells[origin];
  const int32_t stride = atlas->stride;
  const uint64_t reciprocal = UINT32_MAX / (uint32_t)stride + 1;
  int32_t count = quest.count;
  for (int32_t i = 0; i < count; i++) {
    if (!has_bit(atlas->open, cells[i])) return false;
    const CellFacts at = place_of(cells[i], stride, reciprocal);
    targets[i].cell = cells[i];
    targets[i].steps = steps_between(&grid, from, at);
    targets[i].x = at.x;
    targets[i].y = at.y;
    atlas->found[cells[i]] = NO_WAY_THROUGH;
  }
  for (;;) {
    int64_t nearest = INT64_MAX;
    for (int32_t i = 0; i < count; i++) nearest = lesser(nearest, (int64_t)targets[i].steps << 32 | targets[i].cell);
    if (nearest >> 32 > quest.bound) return true;
    Sweep sweep = start_sweep(atlas, from, atlas->cells[(int32_t)(nearest & INT32_MAX)], level);
    const int32_t gathered = quest.count = gather_targets(atlas, &sweep, count, (int32_t)(nearest >> 32));
    const bool has_paid = reach_targets(atlas, &sweep, &quest);
    world->work -= 1 + (sweep.words + (sweep.looks + count) / 2) / WORDS_FOR_A_CELL;
    if (!has_paid) return false;
    count -= gathered;
    memmove(targets, targets + gathered, (size_t)count * sizeof *targets);
  }
}

bool sk_sweep_distances(World *world, int32_t origin, int64_t bound, bool only_least) {
  const Atlas *atlas = &world->atlas;
  if (!atlas->views.rows || !has_bit(atlas->open, origin) || atlas->list_length > MOST_TARGETS) return false;
  const Quest quest = {atlas->list_length, (int32_t)lesser(bound, NO_WAY_THROUGH), only_least};
  return sweep_to_cells(world, origin, atlas->list, quest, 0);
}

/* What the two ends cost is the same for every way, so they are let in for the time being. */
static void flip_dear_ends(Atlas *atlas, const int32_t ends[2]) {
  for (int32_t i = 0; i < 2; i++) {
    if (atlas->terrains[atlas->cells[ends[i]].terrain].facts.cost != 1) sk_flip_in_views(atlas, ends[i], VIEW_LEVEL);
  }
}

bool sk_sweep_level_way(World *world, int32_t origin, int32_t goal, int32_t steps) {
  Atlas *atlas = &world->atlas;
  if (origin == goal) return true;
  const int32_t ends[] = {origin, goal};
  flip_dear_ends(atlas, ends);
  sweep_to_cells(world, origin, &goal, (Quest){1, steps, true}, VIEW_LEVEL);
  flip_dear_ends(atlas, ends);
  return atlas->found[goal] == (uint32_t)steps;
}
