/* warlord.skill, hard-coded. Build with -O2; the argument is the number of battles. */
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

/* A unit's index is its place in placement order. Raiders fill the slots from RAIDER up. */
enum { CAPTAIN, RANGER, MAGE, CHAPLAIN, WARLORD, RAIDER, UNITS = RAIDER + 8, MAX_ROUNDS = 100 };
enum { PARTY = (1 << WARLORD) - 1, HORDE = (1 << UNITS) - 1 - PARTY };

typedef struct {
  int16_t hp, max_hp, mana, max_mana, fury, max_fury, attack, base_attack, armor, base_armor, speed, base_speed, crit;
  int16_t wounds; /* stacks of bleeding */
  /* The bearer's turn ends until each status goes, so one that a unit gives itself gets one more. */
  int16_t sundered, inspired, bleeding, shielded, cowed, chilled;
  /* The first round in which each skill can be cast again. `special` is the unit's own skill. */
  int16_t sunder, gash, special, whirlwind, bellow;
} Unit;

#define UNIT(hp_, mana_, fury_, attack_, armor_, speed_, crit_) \
  { \
    .hp = hp_, .max_hp = hp_, .mana = mana_, .max_mana = mana_, .max_fury = fury_, .attack = attack_, \
    .base_attack = attack_, .armor = armor_, .base_armor = armor_, .speed = speed_, .base_speed = speed_, \
    .crit = crit_ \
  }

static const Unit roster[RAIDER + 1] = {
    UNIT(190, 0, 50, 13, 24, 6, 5), UNIT(150, 0, 0, 16, 14, 12, 20),  UNIT(130, 50, 0, 17, 10, 8, 5),
    UNIT(160, 50, 0, 11, 18, 7, 5), UNIT(720, 0, 100, 21, 22, 8, 10), UNIT(40, 0, 0, 8, 8, 9, 10),
};

static Unit units[UNITS];
static unsigned living; /* one bit for each unit */
static int placed, round_no;

#define EACH(i, side) \
  for (unsigned rest_ = living & (side), i; rest_ && (i = __builtin_ctz(rest_), 1); rest_ &= rest_ - 1)

static inline int min(int a, int b) { return a < b ? a : b; }
static inline int max(int a, int b) { return a > b ? a : b; }
static inline unsigned without_first(unsigned set) { return set & (set - 1); }

static inline void restat(Unit *u) {
  u->attack = u->base_attack * (u->inspired ? 125u : 100u) * (u->chilled ? 9 : 10) / 1000;
  u->speed = u->base_speed * (u->inspired ? 12u : 10u) * (u->chilled ? 1 : 2) / 20;
}

static void inspire(Unit *u, unsigned side) {
  EACH(i, side) {
    units[i].inspired = 3;
    restat(units + i);
  }
  u->inspired = 4;
}

/* Damage is the fraction n / d until every share is taken, so that it is rounded once. */

static inline void hurt(int i, unsigned n, unsigned d) {
  Unit *t = units + i;
  bool guarded = (t->shielded > 0) | ((i == WARLORD) & (living >> RAIDER > 0));
  t->hp -= n * (4 - guarded) / (d * 4);
  t->fury = min(t->fury + 5, t->max_fury);
  living &= ~((unsigned)(t->hp <= 0) << i);
}

static inline void deal(const Unit *u, int t, unsigned n, unsigned d) { hurt(t, n * (u->cowed ? 4 : 5), d * 5); }

static inline void swing(const Unit *u, int t, int tenths, uint64_t *bits) {
  int n = (u->attack + die(bits, 6)) * tenths;
  deal(u, t, n * (chance(bits, u->crit) ? 6 : 4), 20 + units[t].armor);
}

/* The index in the low bits of a key sends ties to the first placed. */
static inline int weakest(unsigned side) {
  int best = INT32_MAX;
  EACH(i, side) best = min(best, units[i].hp << 4 | i);
  return best & 15;
}

/* Skills that several units know */

static inline void strike(Unit *u, int t, uint64_t r) {
  if (chance(&r, 90)) swing(u, t, 10, &r);
}

static inline void sunder_or_strike(Unit *u, int t, uint64_t r) {
  if (u->sunder > round_no) {
    strike(u, t, r);
    return;
  }
  u->sunder = round_no + 4;
  swing(u, t, 11, &r);
  units[t].sundered = 3;
  units[t].armor = units[t].base_armor * 6 / 10;
}

static inline void gash_or_strike(Unit *u, int t, uint64_t r) {
  if (u->gash > round_no) {
    strike(u, t, r);
    return;
  }
  u->gash = round_no + 2;
  if (!chance(&r, 85)) return;
  swing(u, t, 9, &r);
  units[t].bleeding = 3;
  units[t].wounds = min(units[t].wounds + 1, 3);
}

/* The standard tactic for each unit: its first skill that can be cast. One draw, r, serves the whole turn. */

static inline void captain(Unit *u, uint64_t r) {
  if (u->fury >= 20 && u->special <= round_no) {
    u->fury -= 20;
    u->special = round_no + 4;
    for (int i = 0; i < WARLORD; i++) units[i].shielded = 2;
    u->shielded = 3;
  } else {
    sunder_or_strike(u, weakest(HORDE), r);
  }
}

static inline void ranger(Unit *u, uint64_t r) {
  int t = weakest(HORDE);
  gash_or_strike(u, t, r);
  u->crit += 5 * (units[t].hp <= 0);
}

static inline void mage(Unit *u, uint64_t r) {
  if (u->mana >= 12 && u->special <= round_no && without_first(living & HORDE)) {
    u->mana -= 12;
    u->special = round_no + 3;
    int n = u->attack + die(&r, 6);
    n += die(&r, 6);
    EACH(t, HORDE) deal(u, t, n, 1);
  } else if (u->mana >= 5) {
    u->mana -= 5;
    int t = weakest(HORDE);
    deal(u, t, u->attack * 6 + die(&r, 8) * 5, 5);
    if (take(&r, 2)) {
      units[t].chilled = 2;
      restat(units + t);
    }
  } else {
    strike(u, weakest(HORDE), r);
  }
}

static inline void chaplain(Unit *u, uint64_t r) {
  if (u->mana >= 8) {
    int best = 0;
    for (int i = 0; i < WARLORD; i++) {
      int hp = units[i].hp, max_hp = units[i].max_hp;
      best = max(best, (hp > 0) & (hp * 5 < max_hp * 3) ? (max_hp - hp) << 2 | (3 - i) : 0);
    }
    if (best) {
      Unit *t = units + 3 - (best & 3);
      u->mana -= 8;
      int n = u->attack * 2 + die(&r, 6);
      t->hp = min(t->hp + n + die(&r, 6), t->max_hp);
      t->bleeding = t->wounds = 0;
      return;
    }
  }
  if (u->mana >= 6 && u->special <= round_no) {
    u->mana -= 6;
    u->special = round_no + 5;
    inspire(u, PARTY);
  } else {
    strike(u, weakest(HORDE), r);
  }
}

static inline void warlord(Unit *u, uint64_t r) {
  if (placed < UNITS && u->special <= round_no && !without_first(living >> RAIDER)) {
    u->special = round_no + 4;
    units[placed] = units[placed + 1] = roster[RAIDER];
    living |= 3u << placed;
    placed += 2;
    inspire(u, HORDE);
  } else if (u->fury >= 40 && u->whirlwind <= round_no) {
    u->fury -= 40;
    u->whirlwind = round_no + 2;
    EACH(t, PARTY) swing(u, t, 8, &r);
  } else if (u->bellow <= round_no) {
    u->bellow = round_no + 6;
    for (int t = 0; t < WARLORD; t++) units[t].cowed = chance(&r, 60) ? 2 : units[t].cowed;
  } else {
    sunder_or_strike(u, weakest(PARTY), r);
  }
  if (u->hp * 2 < u->max_hp) {
    u->base_attack++;
    restat(u);
  }
}

static inline void turn(int i) {
  Unit *u = units + i;
  u->mana = min(u->mana + 2, u->max_mana);
  if (u->bleeding) {
    hurt(i, 2 * u->wounds, 1);
    if (u->hp <= 0) return;
    if (!--u->bleeding) u->wounds = 0;
  }
  uint64_t r = next();
  switch (i) {
  case CAPTAIN: captain(u, r); break;
  case RANGER: ranger(u, r); break;
  case MAGE: mage(u, r); break;
  case CHAPLAIN: chaplain(u, r); break;
  case WARLORD: warlord(u, r); break;
  default: gash_or_strike(u, weakest(PARTY), r);
  }
  bool changed = (u->inspired == 1) | (u->chilled == 1);
  u->sundered -= u->sundered > 0;
  u->inspired -= u->inspired > 0;
  u->shielded -= u->shielded > 0;
  u->cowed -= u->cowed > 0;
  u->chilled -= u->chilled > 0;
  u->armor = u->sundered ? u->armor : u->base_armor;
  if (changed) restat(u);
}

/* Returns the winning team, or 2 for a timeout. */
static int battle(void) {
  memcpy(units, roster, RAIDER * sizeof(Unit));
  placed = RAIDER;
  living = (1u << RAIDER) - 1;
  for (round_no = 1;; round_no++) {
    /* Initiative: a unit's place is the number of keys above its own. At most eight are alive at once. */
    int16_t key[8] = {0}, place[8] = {0};
    uint8_t order[8];
    uint64_t r = next();
    int n = 0;
    EACH(i, PARTY | HORDE) key[n++] = (units[i].speed + die(&r, 8)) << 4 | (15 - i);
    for (int j = 0; j < 8; j++)
      for (int i = 0; i < 8; i++) place[i] += key[j] > key[i];
    for (int i = 0; i < 8; i++) order[place[i]] = 15 - (key[i] & 15);

    for (int i = 0; i < n; i++) {
      if (!(living >> order[i] & 1)) continue;
      turn(order[i]);
      if (!(living & HORDE)) return 0;
      if (!(living & PARTY)) return 1;
    }
    if (round_no == MAX_ROUNDS) return 2;
  }
}

int main(int argc, char **argv) {
  long runs = argc > 1 ? strtol(argv[1], NULL, 10) : 1000, wins[3] = {0}, rounds = 0;
  if (runs < 1) {
    fputs("usage: warlord BATTLES\n", stderr);
    return 2;
  }
  for (long i = 0; i < runs; i++) {
    wins[battle()]++;
    rounds += round_no;
  }
  printf("{\"runs\":%ld,\"wins\":{\"party\":%.6f,\"horde\":%.6f},\"rounds\":%.6f}\n", runs, (double)wins[0] / runs,
         (double)wins[1] / runs, (double)rounds / runs);
  return 0;
}
