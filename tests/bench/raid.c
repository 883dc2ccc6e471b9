/* raid.skill, hard-coded. Build with -O2; the argument is the number of battles. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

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
static inline int below(unsigned n) { return (int)((next() >> 32) * n >> 32); }
static inline bool chance(int percent) { return below(100) < percent; }

enum { MAX_ROUNDS = 40, PARTY_SIZE = 4, MAX_HORDE = 17, MAX_BURNING = 3 };

typedef enum { KNIGHT, ROGUE, MAGE, PRIEST, DEMON, IMP } Sort;
/* The statuses that wear off. */
typedef enum { GUARDED, EXPOSED, BLESSED, WEAKENED, CURSED, BURNING, STATUS_COUNT } Status;

typedef struct {
  int hp, mana, atk, def, mag, res, spd, crit;
} Sheet;

static const Sheet sheets[] = {
    [KNIGHT] = {420, 50, 46, 60, 0, 25, 8, 5},     [ROGUE] = {290, 60, 58, 25, 0, 20, 15, 25},
    [MAGE] = {240, 120, 0, 12, 56, 45, 11, 0},     [PRIEST] = {280, 110, 0, 20, 42, 50, 9, 0},
    [DEMON] = {2500, 150, 88, 45, 54, 35, 10, 10}, [IMP] = {85, 0, 34, 10, 0, 10, 13, 10}};

typedef struct {
  Sort sort;
  Sheet base;
  int hp, mana, fury, burns;
  bool is_enraged;
  uint8_t timers[STATUS_COUNT]; /* 1 more than the turns left; 0 if it is absent */
  int ready[3];                 /* the round from which each skill with a cooldown can be cast */
} Unit;

/* The living, in placement order. */
typedef struct {
  Unit *units[MAX_HORDE];
  int count;
} Side;

static Unit units[PARTY_SIZE + MAX_HORDE];
static Side party, horde;
static int unit_count, round_no;

static inline int min(int a, int b) { return a < b ? a : b; }
static inline void apply(Unit *u, Status status, int turns) { u->timers[status] = (uint8_t)(turns + 1); }
static inline int share(const Unit *u, Status status, int percent) { return u->timers[status] ? percent : 100; }

static inline int atk(const Unit *u) {
  return u->base.atk * share(u, BLESSED, 120) * share(u, WEAKENED, 85) * (u->is_enraged ? 140 : 100) / 1000000;
}
static inline int def(const Unit *u) { return u->base.def * share(u, GUARDED, 150) * share(u, EXPOSED, 80) / 10000; }
static inline int mag(const Unit *u) { return u->base.mag * share(u, BLESSED, 120) / 100; }
static inline int res(const Unit *u) { return u->base.res * share(u, CURSED, 70) / 100; }
static inline int spd(const Unit *u) {
  return u->base.spd * share(u, BLESSED, 110) * (u->is_enraged ? 130 : 100) / 10000;
}

static void place(Side *side, Sort sort) {
  Unit *u = side->units[side->count++] = &units[unit_count++];
  *u = (Unit){.sort = sort, .base = sheets[sort], .hp = sheets[sort].hp, .mana = sheets[sort].mana, .fury = 100};
}

static void bury(const Unit *u) {
  Side *side = u->sort < DEMON ? &party : &horde;
  int i = 0;
  while (side->units[i] != u) i++;
  for (side->count--; i < side->count; i++) side->units[i] = side->units[i + 1];
}

/* An amount is `over` / `under`, and is rounded once. `u` is NULL if there is no dealer. */
static inline void damage(Unit *u, Unit *t, int64_t over, int64_t under, int armour) {
  over *= 100;
  under *= 100 + armour;
  if (u && u->timers[WEAKENED]) over *= 9, under *= 10;
  if (t->timers[GUARDED]) over *= 3, under *= 4;
  if (t->timers[EXPOSED]) over *= 5, under *= 4;
  if (t->sort == KNIGHT && t->hp * 5 < t->base.hp * 2) over *= 4, under *= 5;
  int lost = min(t->hp, (int)(over / under));
  t->hp -= lost;
  if (u && u->sort == IMP) u->hp = min(u->base.hp, u->hp + lost * 35 / 100);
  if (!t->hp) {
    bury(t);
  } else if (t->sort == DEMON) {
    t->fury = min(100, t->fury + lost * 15 / 100);
    t->is_enraged |= t->hp * 10 < t->base.hp * 3;
  }
}

/* Choosing a unit: the first placed wins a tie. */

static inline Unit *weakest(const Side *side) {
  Unit *best = side->units[0];
  for (int i = 1; i < side->count; i++) best = side->units[i]->hp < best->hp ? side->units[i] : best;
  return best;
}

static inline Unit *toughest(const Side *side) {
  Unit *best = side->units[0];
  for (int i = 1; i < side->count; i++) best = side->units[i]->hp > best->hp ? side->units[i] : best;
  return best;
}

static inline Unit *fiercest(const Side *side) {
  Unit *best = side->units[0];
  for (int i = 1; i < side->count; i++) best = atk(side->units[i]) > atk(best) ? side->units[i] : best;
  return best;
}

static inline Unit *most_hurt(const Side *side) {
  Unit *best = side->units[0];
  for (int i = 1; i < side->count; i++) {
    Unit *t = side->units[i];
    best = t->hp * best->base.hp < best->hp * t->base.hp ? t : best;
  }
  return best;
}

/* Skills and tactics */

static inline bool pay(Unit *u, int *pool, int cost, int skill, int cooldown) {
  if (*pool < cost || round_no < u->ready[skill]) return false;
  *pool -= cost;
  u->ready[skill] = round_no + cooldown + 1;
  return true;
}

static bool attack(Unit *u, Unit *t) {
  if (!chance(92)) return false;
  int blow = atk(u) * (90 + below(21));
  damage(u, t, (int64_t)blow * (chance(u->base.crit) ? 7 : 4), 400, def(t));
  return true;
}

static void spark(Unit *u) {
  Unit *t = weakest(&horde);
  damage(u, t, (int64_t)mag(u) * (60 + below(21)), 100, res(t));
}

static void defend(Unit *u) {
  int hurt = 0;
  for (int i = 0; i < party.count; i++) hurt += party.units[i]->hp * 10 < party.units[i]->base.hp * 7;
  if (hurt >= 2 && pay(u, &u->mana, 14, 0, 4)) {
    for (int i = 0; i < party.count; i++) apply(party.units[i], GUARDED, 2);
  } else if (pay(u, &u->mana, 8, 1, 2)) {
    Unit *t = toughest(&horde);
    if (attack(u, t)) apply(t, EXPOSED, 2);
  } else {
    attack(u, weakest(&horde));
  }
}

static void stalk(Unit *u) {
  if (pay(u, &u->mana, 10, 0, 2)) {
    Unit *t = most_hurt(&horde);
    damage(u, t, (int64_t)atk(u) * (5 * t->base.hp - 2 * t->hp), (int64_t)2 * t->base.hp, def(t));
  } else if (pay(u, &u->mana, 6, 1, 1)) {
    Unit *t = fiercest(&horde);
    if (attack(u, t) && chance(70)) apply(t, WEAKENED, 2);
  } else {
    attack(u, weakest(&horde));
  }
}

/* Going backward through a side is safe while its members fall. */
static void bombard(Unit *u) {
  if (horde.count >= 3 && pay(u, &u->mana, 24, 0, 2)) {
    for (int i = horde.count - 1; i >= 0; i--) damage(u, horde.units[i], (int64_t)mag(u) * 9, 10, res(horde.units[i]));
  } else if (u->mana >= 12) {
    Unit *t = toughest(&horde);
    u->mana -= 12;
    int roll = 2 + below(6);
    roll += below(6);
    damage(u, t, (int64_t)mag(u) * 14 + (int64_t)roll * 10, 10, res(t));
    if (!chance(50)) return;
    apply(t, BURNING, 3);
    t->burns = min(MAX_BURNING, t->burns + 1);
  } else {
    spark(u);
  }
}

static void tend(Unit *u) {
  Unit *t = most_hurt(&party);
  if (t->hp * 5 < t->base.hp * 3 && u->mana >= 12) {
    u->mana -= 12;
    t->hp = min(t->base.hp, t->hp + (mag(u) * 12 + t->base.hp) * share(t, CURSED, 50) / 1000);
  } else if (pay(u, &u->mana, 16, 0, 4)) {
    for (int i = 0; i < party.count; i++) apply(party.units[i], BLESSED, 3);
  } else {
    spark(u);
  }
}

static void swarm(Unit *u) { attack(u, party.units[below((unsigned)party.count)]); }

static void rampage(Unit *u) {
  if (horde.count == 1 && pay(u, &u->mana, 30, 0, 4)) {
    place(&horde, IMP);
    place(&horde, IMP);
  } else if (pay(u, &u->fury, 60, 1, 2)) {
    for (int i = party.count - 1; i >= 0; i--) {
      Unit *t = party.units[i];
      damage(u, t, (int64_t)atk(u) * 45, 45 + spd(t), def(t));
    }
  } else if (pay(u, &u->mana, 15, 2, 2)) {
    Unit *t = most_hurt(&party);
    apply(t, CURSED, 2);
    damage(u, t, (int64_t)mag(u) * 100 + (int64_t)t->hp * 12, 100, res(t));
  } else {
    swarm(u);
  }
}

static void turn(Unit *u) {
  for (int s = 0; s < STATUS_COUNT; s++) u->timers[s] -= u->timers[s] > 1;
  u->mana = min(u->base.mana, u->mana + u->base.mana * 6 / 100);
  if (u->burns) damage(NULL, u, (int64_t)8 * u->burns, 1, res(u));
  if (!u->hp) return;
  switch (u->sort) {
  case KNIGHT: defend(u); break;
  case ROGUE: stalk(u); break;
  case MAGE: bombard(u); break;
  case PRIEST: tend(u); break;
  case DEMON: rampage(u); break;
  case IMP: swarm(u); break;
  }
  for (int s = 0; s < STATUS_COUNT; s++) u->timers[s] -= u->timers[s] == 1;
  if (!u->timers[BURNING]) u->burns = 0;
}

/* Returns the winning team, or 2 for a timeout. */
static int battle(long *rounds) {
  unit_count = party.count = horde.count = 0;
  for (Sort sort = KNIGHT; sort <= DEMON; sort++) place(sort < DEMON ? &party : &horde, sort);
  for (round_no = 1; round_no <= MAX_ROUNDS; round_no++) {
    Unit *order[PARTY_SIZE + MAX_HORDE];
    int initiative[PARTY_SIZE + MAX_HORDE], count = party.count + horde.count;
    ++*rounds;
    for (int i = 0; i < count; i++) {
      Unit *u = i < party.count ? party.units[i] : horde.units[i - party.count];
      int roll = spd(u) + below(8), j = i;
      for (; j > 0 && initiative[j - 1] < roll; j--) initiative[j] = initiative[j - 1], order[j] = order[j - 1];
      initiative[j] = roll, order[j] = u;
    }
    for (int i = 0; i < count; i++) {
      if (order[i]->hp) turn(order[i]);
      if (!horde.count) return 0;
      if (!party.count) return 1;
    }
  }
  return 2;
}

int main(int argc, char **argv) {
  long runs = argc > 1 ? strtol(argv[1], NULL, 10) : 1000, wins[3] = {0}, rounds = 0;
  if (runs < 1) {
    fputs("usage: raid BATTLES\n", stderr);
    return 2;
  }
  for (long i = 0; i < runs; i++) wins[battle(&rounds)]++;
  printf("{\"runs\":%ld,\"wins\":{\"party\":%.6f,\"horde\":%.6f},\"rounds\":%.6f}\n", runs, (double)wins[0] / runs,
         (double)wins[1] / runs, (double)rounds / runs);
  return 0;
}
