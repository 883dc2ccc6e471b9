/* dragon.skill, hard-coded. Build with -O2; the argument is the number of battles. */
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

enum { KNIGHT, THIEF, MAGE, PRIEST, DRAGON, WHELP, UNITS = WHELP + 12, MAX_ROUNDS = 100 };
enum { PHYSICAL, FIRE, FROST, OTHER };

/* A status field counts the turn ends it has left, so one applied on the bearer's own turn gets one more. */
typedef struct {
  int16_t role, hp, max_hp, mp, max_mp, atk, def, mag, res, agi, luck; /* the dragon's mp is its fury */
  int16_t ready[3]; /* the first round in which each skill with a cooldown can be cast again */
  int8_t burning, burning_turns, bleeding, bleeding_turns, sundered, sundered_turns;
  int8_t chilled, blessed, warded, taunting, enraged;
} Unit;

static const Unit roster[] = {
    {KNIGHT, 320, 320, 24, 24, 30, 30, 5, 18, 6, 5},     {THIEF, 220, 220, 30, 30, 36, 19, 5, 18, 15, 25},
    {MAGE, 180, 180, 80, 80, 10, 15, 38, 27, 10, 5},     {PRIEST, 210, 210, 85, 85, 12, 19, 28, 29, 8, 5},
    {DRAGON, 1600, 1600, 30, 100, 50, 28, 47, 26, 9, 0}, {WHELP, 60, 60, 0, 0, 18, 15, 18, 15, 12, 10},
};

typedef struct {
  int n;
  Unit *at[4];
} Side; /* the living, in placement order */

static Unit units[UNITS];
static Side party, brood;
static int placed, round_no;

static inline void enter(int role) {
  Side *side = role < DRAGON ? &party : &brood;
  units[placed] = roster[role];
  side->at[side->n++] = units + placed++;
}

static void restat(Unit *u) {
  const Unit *base = roster + u->role;
  int bless = u->blessed ? 12 : 10;
  u->atk = base->atk * (u->enraged ? 13 : 10) * (u->chilled ? 85 : 100) * bless / 10000;
  u->mag = base->mag * bless / 10;
  u->agi = (base->agi + 5 * u->enraged) >> (u->chilled > 0);
  u->def = base->def * (10 - u->sundered) / 10;
}

/* Verbs */

static void fall(Unit *t) {
  Side *side = t->role < DRAGON ? &party : &brood;
  int n = 0;
  for (int i = 0; i < side->n; i++)
    if (side->at[i] != t) side->at[n++] = side->at[i];
  side->n = n;
  t->hp = 0;
}

/* The 1e-9 keeps a product that should be whole from rounding down. */
static inline void damage(Unit *t, double n, int element) {
  if (t->role >= DRAGON) {
    n *= element == PHYSICAL ? 0.9 : element == FROST ? 1.25 : 1;
    if (t->enraged) n *= 1.1;
  } else {
    if (element == FIRE && t->warded) n *= 0.6;
    if (t->taunting) n *= 0.75;
  }
  t->hp -= (int)(n + 1e-9);
  if (t->hp <= 0) {
    fall(t);
  } else if (t->role == DRAGON) {
    t->mp = min(t->mp + 2, 100);
    if (!t->enraged && t->hp * 100 < t->max_hp * 35) {
      t->enraged = 1;
      restat(t);
    }
  }
}

static inline void hit(Unit *u, Unit *t, int power, double scale) {
  if (u->role == THIEF && t->hp * 2 < t->max_hp) scale *= 1.2;
  damage(t, u->atk * power * scale / t->def, PHYSICAL);
}

static inline void spell(Unit *u, Unit *t, int power, double scale, int element) {
  damage(t, u->mag * power * scale / t->res, element);
}

static inline void heal(Unit *t, int halves) {
  t->hp = min(t->hp + halves * (t->role == KNIGHT ? 6 : 5) / 10, t->max_hp);
}

static inline double spread(uint64_t *bits) { return (90 + take(bits, 21)) * 0.01; }
static inline void burn(Unit *t) { t->burning = min(t->burning + 1, 3), t->burning_turns = 3; }
static inline void bleed(Unit *t, int n) { t->bleeding = min(t->bleeding + n, 5), t->bleeding_turns = 3; }
static inline void chill(Unit *t) { t->chilled = 2, restat(t); }

/* Pays for a skill and starts its cooldown, if it can be cast. */
static inline bool pay(Unit *u, int cost, int slot, int cooldown) {
  if (u->mp < cost || u->ready[slot] > round_no) return false;
  u->mp -= cost;
  u->ready[slot] = round_no + cooldown + 1;
  return true;
}

static inline Unit *weakest(const Side *side) {
  Unit *best = side->at[0];
  for (int i = 1; i < side->n; i++)
    if (side->at[i]->hp < best->hp) best = side->at[i];
  return best;
}

static inline void attack(Unit *u, Unit *t, uint64_t r) {
  if (!chance(&r, 95)) return;
  double scale = spread(&r);
  hit(u, t, 20, chance(&r, u->luck) ? scale * 1.75 : scale);
}

/* Tactics, with the skills that only they cast. The dragon is first in the brood while it lives. */

static inline void defender(Unit *u, uint64_t r) {
  Unit *boss = brood.at[0];
  if (u->hp * 5 > u->max_hp * 2 && pay(u, 4, 0, 3)) { /* taunt */
    u->taunting = 2;
  } else if (boss->sundered < 3 && u->mp >= 5) { /* sunder */
    u->mp -= 5;
    hit(u, boss, 22, spread(&r));
    boss->sundered++;
    boss->sundered_turns = 3;
    restat(boss);
  } else {
    attack(u, weakest(&brood), r);
  }
}

static inline void cutthroat(Unit *u, uint64_t r) {
  Unit *boss = brood.at[0], *prey = NULL;
  if (boss->bleeding >= 4 && pay(u, 10, 0, 3)) { /* eviscerate */
    hit(u, boss, 25 + 6 * boss->bleeding, spread(&r));
    boss->bleeding = 0;
    return;
  }
  for (int i = 0; i < brood.n; i++) {
    Unit *t = brood.at[i];
    if (t->hp * 10 < t->max_hp * 3 && (!prey || t->hp < prey->hp)) prey = t;
  }
  if (!prey && pay(u, 6, 1, 1)) { /* lacerate */
    for (int i = 0; i < 2 && boss->hp; i++)
      if (chance(&r, 85)) hit(u, boss, 13, 1), bleed(boss, 1);
  } else {
    attack(u, prey ? prey : boss, r);
  }
}

static inline void caster(Unit *u, uint64_t r) {
  if (brood.n >= 3 && pay(u, 18, 0, 2)) { /* blizzard */
    for (int i = brood.n; i--;) {
      Unit *t = brood.at[i];
      spell(u, t, 20, 1, FROST);
      if (take(&r, 4) == 0) chill(t);
    }
  } else if (u->mp >= 9) { /* ice_lance */
    Unit *t = weakest(&brood);
    u->mp -= 9;
    spell(u, t, 26, spread(&r), FROST);
    if (chance(&r, 35)) chill(t);
  } else { /* missile */
    spell(u, weakest(&brood), 12, spread(&r), OTHER);
  }
}

static inline void healer(Unit *u, uint64_t r) {
  Unit *patient = NULL;
  int hurt = 0, hp = 45, of = 100;
  for (int i = 0; i < party.n; i++) {
    Unit *t = party.at[i];
    hurt += t->hp * 5 < t->max_hp * 3;
    if (t->hp * of < hp * t->max_hp) patient = t, hp = t->hp, of = t->max_hp;
  }
  if (hurt >= 3 && pay(u, 18, 0, 3)) { /* prayer */
    for (int i = 0; i < party.n; i++) heal(party.at[i], u->mag * 3);
  } else if (patient && u->mp >= 8) { /* cure */
    u->mp -= 8;
    int n = die(&r, 10);
    heal(patient, 2 * (u->mag * 2 + n + die(&r, 10)));
    patient->burning = 0;
  } else if (units[DRAGON].hp && units[DRAGON].mp >= 50 && pay(u, 8, 1, 3)) { /* fire_ward */
    for (int i = 0; i < DRAGON; i++) units[i].warded = 2;
    u->warded = 3;
  } else if (pay(u, 10, 2, 5)) { /* bless */
    for (int i = 0; i < party.n; i++) party.at[i]->blessed = 3, restat(party.at[i]);
    u->blessed = 4;
  } else { /* smite */
    spell(u, weakest(&brood), 14, spread(&r), OTHER);
  }
}

static inline Unit *prey(uint64_t *bits) {
  return units[KNIGHT].hp && units[KNIGHT].taunting ? units + KNIGHT : party.at[take(bits, party.n)];
}

static inline void tyrant(Unit *u, uint64_t r) {
  if (pay(u, 60, 0, 2)) { /* breath */
    for (int i = party.n; i--;) {
      Unit *t = party.at[i];
      spell(u, t, 24, spread(&r), FIRE);
      if (take(&r, 2)) burn(t);
    }
  } else if (round_no >= 2 && round_no <= 30 && brood.n < 3 && pay(u, 0, 1, 4)) { /* hatch */
    enter(WHELP);
    enter(WHELP);
  } else if (party.n >= 3 && pay(u, 0, 2, 2)) { /* tail_sweep */
    for (int i = party.n; i--;)
      if (take(&r, 4)) hit(u, party.at[i], 15, 1);
  } else { /* rend */
    Unit *t = prey(&r);
    hit(u, t, 32, spread(&r));
    if (chance(&r, 40)) bleed(t, 2);
  }
}

static inline void pest(Unit *u, uint64_t r) {
  Unit *exposed[4];
  int n = 0;
  if (u->ready[0] <= round_no)
    for (int i = 0; i < party.n; i++) exposed[n] = party.at[i], n += !party.at[i]->warded;
  if (n) { /* spit */
    Unit *t = exposed[take(&r, n)];
    u->ready[0] = round_no + 3;
    spell(u, t, 18, 1, FIRE);
    burn(t);
  } else {
    Unit *t = prey(&r);
    attack(u, t, r);
  }
}

static inline void turn(Unit *u) {
  u->taunting -= u->taunting > 0;
  if (u->burning) {
    damage(u, u->max_hp * u->burning * 0.02, OTHER);
    if (!u->hp) return;
    if (!--u->burning_turns) u->burning = 0;
  }
  u->mp = min(u->mp + (u->role == DRAGON ? 10 : 3), u->max_mp);
  uint64_t r = next();
  switch (u->role) {
  case KNIGHT: defender(u, r); break;
  case THIEF: cutthroat(u, r); break;
  case MAGE: caster(u, r); break;
  case PRIEST: healer(u, r); break;
  case DRAGON: tyrant(u, r); break;
  default: pest(u, r);
  }
  if (u->bleeding) {
    damage(u, 4 * u->bleeding, OTHER);
    if (!--u->bleeding_turns) u->bleeding = 0;
  }
  u->warded -= u->warded > 0;
  bool changed = false;
  if (u->sundered && !--u->sundered_turns) u->sundered = 0, changed = true;
  if (u->chilled && !--u->chilled) changed = true;
  if (u->blessed && !--u->blessed) changed = true;
  if (changed) restat(u);
}

/* Returns the winning team, or 2 for neither. */
static int battle(void) {
  party.n = brood.n = placed = 0;
  for (int role = KNIGHT; role <= DRAGON; role++) enter(role);
  for (round_no = 1;; round_no++) {
    /* Initiative: a unit's place is the number of keys above its own. */
    Unit *line[8], *order[8];
    int16_t key[8] = {0}, place[8] = {0};
    int n = 0;
    for (int i = 0; i < party.n; i++) line[n++] = party.at[i];
    for (int i = 0; i < brood.n; i++) line[n++] = brood.at[i];
    uint64_t r = next();
    for (int i = 0; i < n; i++) key[i] = (line[i]->agi + die(&r, 12)) << 3 | (7 - i);
    for (int j = 0; j < 8; j++)
      for (int i = 0; i < 8; i++) place[i] += key[j] > key[i];
    for (int i = 0; i < n; i++) order[place[i]] = line[i];

    for (int i = 0; i < n; i++) {
      if (!order[i]->hp) continue;
      turn(order[i]);
      if (!brood.n) return party.n ? 0 : 2;
      if (!party.n) return 1;
    }
    if (round_no == MAX_ROUNDS) return 2;
  }
}

int main(int argc, char **argv) {
  long runs = argc > 1 ? strtol(argv[1], NULL, 10) : 1000, wins[3] = {0}, rounds = 0;
  if (runs < 1) {
    fputs("usage: dragon BATTLES\n", stderr);
    return 2;
  }
  for (long i = 0; i < runs; i++) {
    wins[battle()]++;
    rounds += round_no;
  }
  printf("{\"runs\":%ld,\"wins\":{\"party\":%.6f,\"brood\":%.6f},\"rounds\":%.6f}\n", runs, (double)wins[0] / runs,
         (double)wins[1] / runs, (double)rounds / runs);
  return 0;
}
