/* duelists.skill, hard-coded. Build with -O2; the argument is the number of battles. */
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

/* Rows are padded to eight cells with a wall, so that a set of cells is one word and a shift cannot wrap. */
enum { W = 8, H = 7, CELLS = W * H, SIDE = 3, UNITS = 2 * SIDE, MAX_ROUNDS = 100 };
enum { MAX_MOVEMENT = 4, MAX_RANGE = 2, FAR = 31 };

static const char map[] = "..*...a#"
                          "A...#..#"
                          "..*+...#"
                          "B..+..b#"
                          "...+*..#"
                          "..#...c#"
                          "C...*..#";

enum { SLASH, PIERCE, CRUSH };
enum { LEATHER, MAIL, PLATE };
static const int bite[3][3] = {{3, 0, -2}, {1, 2, -1}, {-1, 1, 3}};

static const struct {
  uint8_t marker, max_hp, finesse, defence, armour, movement, power, range, edge, flurries, parries;
} roster[UNITS] = {
    {'A', 80, 5, 14, MAIL, 3, 5, 1, SLASH, false, true},     {'B', 85, 4, 15, PLATE, 3, 4, 2, PIERCE, false, false},
    {'C', 65, 5, 15, LEATHER, 4, 2, 1, PIERCE, true, false}, {'a', 75, 6, 15, LEATHER, 4, 5, 1, SLASH, false, true},
    {'b', 95, 4, 14, PLATE, 3, 6, 1, CRUSH, false, true},    {'c', 80, 4, 14, MAIL, 3, 4, 2, PIERCE, false, false},
};

/* A set of cells, one bit each in reading order, so the lowest bit is the topmost, then leftmost. */
typedef uint64_t Cells;
static inline Cells only(int c) { return 1ull << c; }
static inline Cells neighbours(Cells x) { return x << 1 | x >> 1 | x << W | x >> W; }

/* A status counts the bearer's turn ends until it goes, so one gained in the bearer's own turn gets one more. */
typedef struct {
  int16_t hp, cell, poise, off_balance, hamstrung, cordial;
} Unit;

/* Fixed for the whole run */
static Cells plain, brambles;
static Cells near[CELLS][MAX_RANGE + 1]; /* [goal][n]: the cells at most n steps from goal */
static Cells closer[CELLS][FAR + 1];     /* [goal][n]: the cells from which the way to goal costs at most n */
static uint8_t dist[CELLS][CELLS + 1];   /* the last column is for the defeated */
static uint8_t onward[CELLS][CELLS];     /* [goal][cell]: the cost of the way from cell to goal */
static uint8_t cover[CELLS], wound[UNITS][UNITS];
static Unit start[UNITS];

/* One battle */
static Unit units[UNITS];
static Cells held[2];
static int favour, acting, round_no;

static void flood(uint8_t *out, int goal, int bramble_cost) {
  static const int dx[] = {0, -1, 1, 0}, dy[] = {-1, 0, 0, 1};
  memset(out, FAR, CELLS);
  out[goal] = 0;
  for (int n = 0, last = 0; n <= last; n++)
    for (int c = 0; c < CELLS; c++) {
      if (out[c] != n) continue;
      int cost = n + (map[c] == '*' ? bramble_cost : 1);
      for (int k = 0; k < 4; k++) {
        int x = c % W + dx[k], y = c / W + dy[k], to = y * W + x;
        if (x < 0 || x >= W || y < 0 || y >= H || map[to] == '#' || out[to] <= cost) continue;
        out[to] = cost;
        if (cost > last) last = cost;
      }
    }
}

static void prepare(void) {
  for (int g = 0; g < CELLS; g++) {
    if (map[g] == '#') continue;
    if (map[g] == '*')
      brambles |= only(g);
    else
      plain |= only(g);
    cover[g] = map[g] == '+' ? 2 : 0;
    flood(dist[g], g, 1);
    flood(onward[g], g, 2);
    dist[g][CELLS] = FAR;
    for (int c = 0; c < CELLS; c++) {
      for (int n = dist[g][c]; n <= MAX_RANGE; n++) near[g][n] |= only(c);
      for (int n = onward[g][c]; n <= FAR; n++) closer[g][n] |= only(c);
    }
  }
  for (int u = 0; u < UNITS; u++) {
    start[u] = (Unit){.hp = roster[u].max_hp, .cell = strchr(map, roster[u].marker) - map, .poise = 5, .cordial = 1};
    for (int t = 0; t < UNITS; t++) wound[u][t] = roster[u].power + bite[roster[u].edge][roster[t].armour];
  }
}

static inline int min(int a, int b) { return a < b ? a : b; }
static inline int max(int a, int b) { return a > b ? a : b; }
static inline int team(int u) { return u >= SIDE; }

static inline void put(int u, int to) {
  held[team(u)] ^= only(units[u].cell) ^ only(to);
  units[u].cell = to;
}

static bool move_toward(int u, int goal) {
  int from = units[u].cell, movement = roster[u].movement - (units[u].hamstrung ? 2 : 0);
  Cells blocked = held[!team(u)], friends = held[team(u)] ^ only(from), wanted = near[goal][roster[u].range];

  /* stops[n]: the free cells that cost at most n to reach. */
  Cells stops[MAX_MOVEMENT + 1], reached = only(from), previous = 0, found;
  for (int n = 0;; n++) {
    stops[n] = reached & ~friends;
    if ((found = stops[n] & wanted)) goto arrive;
    if (n == movement) break;
    Cells edge = neighbours(reached);
    reached |= ((edge & plain) | (previous & brambles)) & ~blocked;
    previous = edge;
  }
  int least = max(onward[goal][from] - movement, 0);
  while (!(stops[movement] & closer[goal][least])) least++;
  for (int n = 0; !(found = stops[n] & closer[goal][least]); n++) {
  }

arrive:;
  int to = __builtin_ctzll(found);
  put(u, to);
  return to != from;
}

/* False if it defeats the unit. */
static inline bool hurt(int t, int n) {
  if ((units[t].hp -= n) > 0) return true;
  held[team(t)] ^= only(units[t].cell);
  units[t].hp = 0;
  units[t].cell = CELLS;
  return false;
}

static void flourish(int u, int t, uint64_t r) {
  favour = team(u) ? max(favour - 2, -6) : min(favour + 2, 6);
  int choice = take(&r, 6);
  if (choice < 3) {
    units[t].off_balance = 1 + (t == acting);
  } else if (choice < 5) {
    int from = units[u].cell, at = units[t].cell, dx = at % W - from % W, dy = at / W - from / W;
    int to = at + (abs(dx) >= abs(dy) ? (dx > 0 ? 1 : -1) : (dy > 0 ? W : -W));
    if (to >= 0 && only(to) & (plain | brambles) & ~(held[0] | held[1]))
      put(t, to);
    else
      hurt(t, die(&r, 6));
  } else {
    units[t].hamstrung = 2 + (t == acting);
  }
}

static inline void swing(int u, int t) {
  Unit *victim = units + t;
  uint64_t r = next();
  int roll = die(&r, 20), other = die(&r, 20);
  roll = (team(u) ? -favour : favour) >= 3 ? max(roll, other) : roll;
  int margin = roll + roster[u].finesse - roster[t].defence - cover[victim->cell] + (victim->off_balance ? 3 : 0);
  bool telling = (roll == 20) | (margin >= 8);
  if (margin < 0 && !telling) return;
  bool parried = roster[t].parries & (roster[u].edge != CRUSH) & (victim->poise >= 3);
  int n = die(&r, 6) + wound[u][t];
  n += telling * die(&r, 6);
  n -= parried * die(&r, 8);
  victim->poise -= 3 * parried;
  if (hurt(t, max(n, 0)) && telling) flourish(u, t, r);
}

/* In the searches below, the index in the low bits of a key sends ties to the first placed. */

static inline bool attack(int u) {
  int at = units[u].cell, range = roster[u].range, foes = team(u) ? 0 : SIDE, best = INT32_MAX;
  if (!(held[!team(u)] & near[at][range])) return false;
  for (int t = foes; t < foes + SIDE; t++)
    best = min(best, dist[at][units[t].cell] <= range ? units[t].hp << 3 | t : INT32_MAX);
  int t = best & 7;
  Unit *victim = units + t;
  uint64_t r = next();
  for (int n = roster[u].flurries ? die(&r, 3) : 1; n && victim->hp; n--) swing(u, t);
  if (victim->off_balance || dist[at][victim->cell] > roster[t].range) return true;
  if (roster[t].flurries ? take(&r, 2) : victim->poise >= 2) {
    victim->poise -= roster[t].flurries ? 0 : 2;
    swing(t, u);
  }
  return true;
}

static inline int nearest_enemy(int u) {
  const uint8_t *d = dist[units[u].cell];
  int best = INT32_MAX;
  for (int foes = team(u) ? 0 : SIDE, t = foes; t < foes + SIDE; t++) best = min(best, d[units[t].cell] << 3 | t);
  return best & 7;
}

static inline void turn(int u) {
  Unit *self = units + u;
  if (brambles & only(self->cell) && !hurt(u, 1 + (int)(next() >> 62))) return;
  acting = u;
  self->poise = min(self->poise + 1, 5);
  if (self->cordial && self->hp * 3 < roster[u].max_hp) {
    uint64_t r = next();
    self->cordial = 0;
    self->hp += 4; /* too little, with the dice, to reach max_hp */
    for (int n = 0; n < 3; n++) self->hp += die(&r, 6);
  } else if (!attack(u) && move_toward(u, units[nearest_enemy(u)].cell)) {
    attack(u);
  }
  self->off_balance -= self->off_balance > 0;
  self->hamstrung -= self->hamstrung > 0;
}

/* Returns the winning team, or 2 for a timeout. */
static int battle(void) {
  memcpy(units, start, sizeof units);
  held[0] = held[1] = favour = 0;
  for (int u = 0; u < UNITS; u++) held[team(u)] |= only(units[u].cell);
  for (round_no = 1;; round_no++) {
    favour -= (favour > 0) - (favour < 0);

    /* Initiative: a unit's place is the number of keys above its own. The defeated go last. */
    int16_t key[8] = {0}, place[8] = {0};
    uint8_t order[UNITS];
    uint64_t r = next();
    int n = 0;
    for (int u = 0; u < UNITS; u++) {
      int initiative = roster[u].finesse + die(&r, 10);
      key[u] = (units[u].hp ? initiative : 0) << 3 | (7 - u);
      n += units[u].hp > 0;
    }
    for (int j = 0; j < UNITS; j++)
      for (int i = 0; i < 8; i++) place[i] += key[j] > key[i];
    for (int u = 0; u < UNITS; u++) order[place[u]] = u;

    for (int i = 0; i < n; i++) {
      if (!units[order[i]].hp) continue;
      turn(order[i]);
      if (!held[1]) return 0;
      if (!held[0]) return 1;
    }
    if (round_no == MAX_ROUNDS) return 2;
  }
}

int main(int argc, char **argv) {
  long runs = argc > 1 ? strtol(argv[1], NULL, 10) : 1000, wins[3] = {0}, rounds = 0;
  if (runs < 1) {
    fputs("usage: duelists BATTLES\n", stderr);
    return 2;
  }
  prepare();
  for (long i = 0; i < runs; i++) {
    wins[battle()]++;
    rounds += round_no;
  }
  printf("{\"runs\":%ld,\"wins\":{\"red\":%.6f,\"blue\":%.6f},\"rounds\":%.6f}\n", runs, (double)wins[0] / runs,
         (double)wins[1] / runs, (double)rounds / runs);
  return 0;
}
