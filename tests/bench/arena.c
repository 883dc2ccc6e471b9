/* arena.skill, hard-coded. Build with -O2; the argument is the number of battles. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* xoshiro256++ */
static uint64_t s0 = 0x9e3779b97f4a7c15, s1 = 0xbf58476d1ce4e5b9, s2 = 0x94d049bb133111eb, s3 = 0x2545f4914f6cdd1d;
static inline uint64_t rotl(uint64_t x, int k) { return x << k | x >> (64 - k); }
static inline uint64_t next(void) {
  uint64_t r = rotl(s0 + s3, 23) + s0, t = s1 << 17;
  s2 ^= s0;
  s3 ^= s1;
  s1 ^= s2;
  s0 ^= s3;
  s2 ^= t;
  s3 = rotl(s3, 45);
  return r;
}

/* Takes 0..n-1 from the top of a draw and leaves the rest, so one draw serves several small rolls. */
static inline int take(uint64_t *bits, unsigned n) {
  unsigned __int128 m = (unsigned __int128)*bits * n;
  *bits = (uint64_t)m;
  return (int)(m >> 64);
}
static inline int die(uint64_t *bits, unsigned sides) { return take(bits, sides) + 1; }
static inline bool chance(uint64_t *bits, int percent) { return take(bits, 100) < percent; }

static inline int min(int a, int b) { return a < b ? a : b; }
static inline int max(int a, int b) { return a > b ? a : b; }

enum { NORMAL, FIRE, WATER, GRASS, ROCK };
enum { SIDE = 4, UNITS = 2 * SIDE, MAX_ROUNDS = 40, GOAL = 12 };
enum { W = 7, CELLS = 35, SHRINE = 2 * W + 3, OFF = -1 };

static const char map[] = "..,.^.."
                          "....,.."
                          "...*..."
                          ".,....."
                          "..^.,..";

/* In halves. */
static const int8_t matchup[5][5] = {
    {2, 2, 2, 2, 1}, {2, 1, 1, 4, 1}, {2, 4, 1, 1, 4}, {2, 1, 4, 1, 4}, {2, 4, 2, 2, 2}};

typedef struct {
  int8_t element, power, range, accuracy, uses, cooldown;
} Move;

/* A monster lists its moves in this order, which breaks ties. 99 uses outlast any battle. */
#define TACKLE \
  { NORMAL, 12, 1, 100, 99, 0 }
#define SWIFT \
  { NORMAL, 8, 3, 100, 99, 0 }
#define EMBER \
  { FIRE, 10, 2, 100, 99, 0 }
#define FIRE_BLAST \
  { FIRE, 20, 3, 75, 2, 0 }
#define BUBBLE \
  { WATER, 10, 2, 100, 99, 0 }
#define TORRENT \
  { WATER, 18, 2, 80, 2, 0 }
#define VINE_WHIP \
  { GRASS, 11, 2, 95, 99, 0 }
#define SOLAR_BEAM \
  { GRASS, 20, 3, 90, 99, 3 }
#define ROCK_THROW \
  { ROCK, 11, 2, 90, 99, 0 }
#define LANDSLIDE \
  { ROCK, 19, 1, 85, 99, 2 }

typedef struct {
  int16_t team, cell, element, hp, max_hp, attack, defence, speed, movement;
  Move moves[3];
  int8_t burned, rooted, resting; /* the turns left plus one, or 0 for none */
  int8_t tagged;
} Unit;

static const Unit roster[UNITS] = {
    {0, 1 * W, FIRE, 90, 90, 24, 18, 9, 3, {TACKLE, EMBER, FIRE_BLAST}},
    {0, 3 * W, GRASS, 110, 110, 20, 21, 5, 2, {TACKLE, VINE_WHIP, SOLAR_BEAM}},
    {0, OFF, WATER, 105, 105, 20, 22, 6, 2, {TACKLE, BUBBLE, TORRENT}},
    {0, OFF, ROCK, 115, 115, 22, 27, 3, 2, {EMBER, ROCK_THROW, LANDSLIDE}},
    {1, 1 * W + 6, WATER, 110, 110, 19, 25, 4, 2, {BUBBLE, TORRENT, ROCK_THROW}},
    {1, 3 * W + 6, FIRE, 85, 85, 25, 17, 10, 3, {SWIFT, EMBER, FIRE_BLAST}},
    {1, OFF, GRASS, 100, 100, 22, 20, 7, 2, {SWIFT, VINE_WHIP, SOLAR_BEAM}},
    {1, OFF, ROCK, 120, 120, 23, 25, 2, 2, {TACKLE, ROCK_THROW, LANDSLIDE}},
};

static Unit units[UNITS];
static int round_no;

/* The map. A set of cells is a bit for each, in reading order. */

static uint64_t held[2], within[CELLS][10];
static uint8_t distance[CELLS][CELLS];

static inline uint64_t bit(int cell) { return 1ull << cell; }
static inline int first(uint64_t set) { return __builtin_ctzll(set); }

static void survey(void) {
  for (int a = 0; a < CELLS; a++)
    for (int b = 0; b < CELLS; b++) {
      int dq = (a % W - a / W / 2) - (b % W - b / W / 2), dr = a / W - b / W;
      distance[a][b] = max(max(abs(dq), abs(dr)), abs(dq + dr));
      for (int d = distance[a][b]; d < 10; d++) within[a][d] |= bit(b);
    }
}

/* reach[k] becomes the cells that u can walk to or through in k steps. */
static inline void flood(const Unit *u, uint64_t reach[4]) {
  uint64_t edge = reach[0] = bit(u->cell);
  for (int k = 1; k <= u->movement; k++) {
    uint64_t set = reach[k - 1];
    for (; edge; edge &= edge - 1) set |= within[first(edge)][1];
    reach[k] = set & ~held[!u->team];
    edge = reach[k] & ~reach[k - 1];
  }
}

/* Verbs */

static inline void put(Unit *u, int cell) { u->cell = cell, held[u->team] |= bit(cell); }
static inline void lift(Unit *u) { held[u->team] &= ~bit(u->cell), u->cell = OFF; }

static inline Unit *reserve(int team) {
  Unit *best = NULL;
  int most = 0;
  for (Unit *t = units + SIDE * team; t < units + SIDE * (team + 1); t++)
    if (t->cell == OFF && t->hp > most) best = t, most = t->hp;
  return best;
}

/* Deals n / per. */
static inline void damage(Unit *t, unsigned n, unsigned per) {
  t->hp -= n * (map[t->cell] == ',' ? 3 : 4) / (per * 4);
  if (t->hp > 0) return;
  t->hp = 0;
  Unit *partner = reserve(t->team);
  if (partner) { /* it comes in before the fallen one's cell is free */
    uint64_t vacant = ~(held[0] | held[1]), *near = within[t->cell];
    while (!(*near & vacant)) near++;
    put(partner, first(*near & vacant));
  }
  lift(t);
}

static void approach(Unit *u, const Unit *foe) {
  int gap = distance[u->cell][foe->cell];
  if (gap <= 2) return;
  uint64_t reach[4], vacant = ~(held[0] | held[1]);
  flood(u, reach);
  for (int d = max(2, gap - u->movement); d < gap; d++)
    for (int k = 1; k <= u->movement; k++) {
      uint64_t set = reach[k] & vacant & within[foe->cell][d];
      if (!set) continue;
      lift(u);
      put(u, first(set));
      return;
    }
}

static inline void fight(Unit *u) {
  Unit *foe = NULL, *foes = units + SIDE * !u->team;
  int least = 100;
  for (Unit *t = foes; t < foes + SIDE; t++)
    if (t->cell != OFF && distance[u->cell][t->cell] < least) foe = t, least = distance[u->cell][t->cell];

  if (!u->rooted && u->cell != SHRINE) {
    if (!((held[0] | held[1]) & bit(SHRINE)) && distance[u->cell][SHRINE] <= u->movement) {
      uint64_t reach[4];
      flood(u, reach);
      if (reach[u->movement] & bit(SHRINE)) lift(u), put(u, SHRINE);
    } else {
      approach(u, foe);
    }
  }

  Move *best = NULL;
  int gap = distance[u->cell][foe->cell], most = 0, punch = 0; /* in quarters */
  for (Move *m = u->moves; m < u->moves + 3; m++) {
    if (gap > m->range || !m->uses || (m->cooldown && u->resting)) continue;
    int p = m->power * matchup[m->element][foe->element] * (m->element == u->element ? 3 : 2);
    if (p * m->accuracy > most) best = m, most = p * m->accuracy, punch = p;
  }
  if (!best) return;
  best->uses--;
  if (best->cooldown) u->resting = best->cooldown + 1;
  uint64_t r = next();
  if (!chance(&r, best->accuracy)) return;
  damage(foe, punch * (u->burned ? u->attack * 3 / 4 : u->attack) * (85 + take(&r, 16)), 400 * foe->defence);
  if (best->element == FIRE && chance(&r, 20)) foe->burned = 4;
  if (best->element == GRASS && chance(&r, 30)) foe->rooted = 3;
}

static inline void turn(Unit *u) {
  u->burned -= u->burned > 1;
  u->rooted -= u->rooted > 1;
  u->resting -= u->resting > 1;
  if (!u->tagged && u->hp * 3 < u->max_hp) {
    Unit *partner = reserve(u->team);
    if (partner && partner->hp > u->hp) {
      int spot = u->cell;
      u->tagged = 1;
      lift(u);
      put(partner, spot);
      return;
    }
  }
  fight(u);
  if (map[u->cell] == '^' && u->element != FIRE) damage(u, 6, 1);
  if (u->burned && u->hp) damage(u, u->max_hp, 16);
  u->burned -= u->burned == 1;
  u->rooted -= u->rooted == 1;
  u->resting -= u->resting == 1;
}

/* Returns the winning team, or 2 for neither. */
static int battle(void) {
  int points[2] = {0};
  memcpy(units, roster, sizeof units);
  held[0] = bit(roster[0].cell) | bit(roster[1].cell);
  held[1] = bit(roster[4].cell) | bit(roster[5].cell);
  for (round_no = 1;; round_no++) {
    /* Initiative: a unit's place is the number of keys above its own. Those off the field go last. */
    int16_t key[UNITS], place[UNITS] = {0};
    uint8_t order[UNITS];
    uint64_t r = next();
    int n = 0;
    for (int i = 0; i < UNITS; i++) {
      int initiative = units[i].speed + die(&r, 6);
      key[i] = (units[i].cell != OFF ? initiative : 0) << 3 | (7 - i);
      n += units[i].cell != OFF;
    }
    for (int j = 0; j < UNITS; j++)
      for (int i = 0; i < UNITS; i++) place[i] += key[j] > key[i];
    for (int i = 0; i < UNITS; i++) order[place[i]] = i;

    for (int i = 0; i < n; i++) {
      Unit *u = units + order[i];
      if (u->cell == OFF) continue;
      turn(u);
      if (!held[1]) return held[0] ? 0 : 2;
      if (!held[0]) return 1;
    }
    for (int team = 0; team < 2; team++)
      if (held[team] & bit(SHRINE) && ++points[team] >= GOAL) return team;
    if (round_no == MAX_ROUNDS) return 2;
  }
}

int main(int argc, char **argv) {
  long runs = argc > 1 ? strtol(argv[1], NULL, 10) : 1000, wins[3] = {0}, rounds = 0;
  if (runs < 1) {
    fputs("usage: arena BATTLES\n", stderr);
    return 2;
  }
  survey();
  for (long i = 0; i < runs; i++) {
    wins[battle()]++;
    rounds += round_no;
  }
  printf("{\"runs\":%ld,\"wins\":{\"red\":%.6f,\"blue\":%.6f},\"rounds\":%.6f}\n", runs, (double)wins[0] / runs,
         (double)wins[1] / runs, (double)rounds / runs);
  return 0;
}
