/* lich.skill, hard-coded. Build with -O2; the argument is the number of battles. */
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

enum { CRUSADER, RANGER, PYROMANCER, ABBESS, LICH, SKELETON, WRAITH, ROLES, UNITS = 19, MAX_ROUNDS = 25 };
enum { SLASHING, PIERCING, BLUNT, FIRE, SHADOW, RADIANT, ELEMENTS };

/* Each role, with its gear and passive skills worked in. might and focus are whole, then withered. */
#define PLATE(armour) (50.0 / (50 + armour))
#define ARMOUR(armour) PLATE(armour), PLATE(armour), PLATE(armour)
static const struct {
  int hp, mana, regen, speed, bloodlust, might[2], focus[2];
  double resist[ELEMENTS];
} roles[ROLES] = {
    {180, 30, 2, 1, 2, {22, 17}, {0, 0}, {ARMOUR(36), 1, 1, 1}},
    {130, 30, 2, 7, 1, {21, 16}, {0, 0}, {ARMOUR(14), 1, 1, 1}},
    {110, 60, 4, 5, 0, {0, 0}, {23, 17}, {ARMOUR(6), 1, 0.9, 1}},
    {132, 60, 3, 4, 0, {12, 9}, {18, 14}, {ARMOUR(16), 1, 0.65, 1}},
    {600, 100, 4, 6, 0, {0, 0}, {28, 21}, {ARMOUR(20), 0.8, 0, 1.25}},
    {42, 0, 0, 3, 0, {14, 11}, {0, 0}, {PLATE(12), PLATE(12) * 0.75, PLATE(12) * 1.5, 1, 0.25, 1.5}},
    {34, 0, 0, 8, 0, {0, 0}, {18, 14}, {ARMOUR(50), 0.75, 0.25, 1.5}},
};

/* A status field counts the turn ends it has left, so one applied on the bearer's own turn gets one more. */
typedef struct {
  int16_t role, hp, max_hp, mana;
  int8_t withered, terrified, elixir;
  int8_t ready[5]; /* the first round in which each skill with a cooldown can be cast again */
} Unit;

typedef struct {
  int n;
  Unit *at[5];
} Side; /* the living, in placement order */

static Unit units[UNITS], *const lich = units + LICH;
static Side delvers, crypt;
static int placed, round_no, raised, souls, marked, bone_armour, phylactery, bolt_level, bolt_xp;

static inline void enter(int role) {
  Side *side = role < LICH ? &delvers : &crypt;
  units[placed] = (Unit){role, roles[role].hp, roles[role].hp, roles[role].mana, .elixir = role < LICH};
  side->at[side->n++] = units + placed++;
}

static inline int might(const Unit *u) { return roles[u->role].might[u->withered > 0]; }
static inline int focus(const Unit *u) { return roles[u->role].focus[u->withered > 0]; }
static inline int nearest(double x) { return (int)(x + (0.5 + 1e-9)); }
static inline int dice(uint64_t *bits, int count, int sides) {
  int n = 0;
  while (count--) n += die(bits, sides);
  return n;
}

/* Verbs */

static inline void heal(Unit *t, double n) { t->hp = min(t->hp + nearest(t->withered ? n * 0.5 : n), t->max_hp); }

static void slay(Unit *u, Unit *t) {
  Side *side = t->role < LICH ? &delvers : &crypt;
  int n = 0;
  for (int i = 0; i < side->n; i++)
    if (side->at[i] != t) side->at[n++] = side->at[i];
  side->n = n;
  t->hp = 0;
  souls = min(souls + (t->role > LICH) + 2 * (u == lich), 6);
  if (roles[u->role].bloodlust) {
    heal(u, 6 * roles[u->role].bloodlust);
    u->mana = min(u->mana + 4, roles[u->role].mana);
  }
}

/* Returns the hit points taken, or -1 if the phylactery cancels the blow. */
static inline int damage(Unit *u, Unit *t, double n, int element) {
  n *= roles[t->role].resist[element];
  if (t == lich) {
    if (marked) n *= 1.2;
    if (bone_armour) n *= 0.75;
    if (phylactery && n + 1e-9 >= t->hp) {
      t->hp = t->max_hp / 4;
      phylactery = 0;
      return -1;
    }
  }
  int lost = min(nearest(n), t->hp);
  t->hp -= lost;
  if (!t->hp) slay(u, t);
  return lost;
}

static inline void damage_all(Unit *u, Side *side, double n, int element) {
  for (int i = side->n; i--;) damage(u, side->at[i], n, element);
}

/* Pays for a skill and starts its cooldown, if it can be cast. */
static inline bool pay(Unit *u, int cost, int slot, int cooldown) {
  if (u->mana < cost || u->ready[slot] > round_no) return false;
  u->mana -= cost;
  u->ready[slot] = round_no + cooldown + 1;
  return true;
}

static inline Unit *pick(const Side *side, uint64_t *bits) { return side->at[take(bits, side->n)]; }
static inline Unit *weakest(const Side *side) {
  Unit *best = side->at[0];
  for (int i = 1; i < side->n; i++)
    if (side->at[i]->hp < best->hp) best = side->at[i];
  return best;
}

/* The living */

static inline void flame_tongue(Unit *u, Unit *t, double base, uint64_t *bits) {
  if (damage(u, t, die(bits, 10) + base, SLASHING) >= 0 && t->hp) damage(u, t, die(bits, 6), FIRE);
}

static inline void crusader(Unit *u, uint64_t r) {
  if (crypt.n >= 3 && pay(u, 10, 0, 2)) /* whirlwind */
    for (int i = crypt.n; i--;) flame_tongue(u, crypt.at[i], might(u) * 0.7, &r);
  else if (pay(u, 8, 1, 1)) /* holy_strike */
    damage(u, lich, dice(&r, 2, 6) + might(u) * 1.2, RADIANT);
  else if (chance(&r, 90)) /* slash */
    flame_tongue(u, weakest(&crypt), might(u), &r);
}

static inline void arrow(Unit *u, Unit *t, double n) { damage(u, t, n * 1.15, PIERCING); }

static inline void ranger(Unit *u, uint64_t r) {
  if (!marked && pay(u, 6, 0, 3)) { /* hunters_mark */
    marked = 3;
    arrow(u, lich, die(&r, 8) + might(u));
  } else if (pay(u, 9, 1, 2)) { /* volley */
    for (int i = 0; i < 3 && crypt.n; i++) {
      if (!take(&r, 5)) continue;
      Unit *t = pick(&crypt, &r);
      arrow(u, t, die(&r, 6) + might(u) * 0.6);
    }
  } else { /* shoot */
    int roll = die(&r, 20);
    if (roll >= 3) arrow(u, weakest(&crypt), (die(&r, 8) + might(u)) << (roll == 20));
  }
}

static inline void pyromancer(Unit *u, uint64_t r) {
  if (crypt.n >= 2 && pay(u, 18, 0, 2)) { /* fireball */
    damage_all(u, &crypt, dice(&r, 4, 6) + focus(u) * 0.5, FIRE);
  } else { /* firebolt */
    damage(u, weakest(&crypt), die(&r, 10) + focus(u) * (0.6 + 0.15 * bolt_level), FIRE);
    if (bolt_level < 5 && (bolt_xp += 25) >= 50 * bolt_level) bolt_level++, bolt_xp = 0;
  }
}

static inline void abbess(Unit *u, uint64_t r) {
  Unit *patient = NULL, *cursed = NULL;
  int hurt = 0, most = -1, most_cursed = -1;
  for (int i = 0; i < delvers.n; i++) {
    Unit *t = delvers.at[i];
    int missing = t->max_hp - t->hp;
    hurt += t->hp * 5 < t->max_hp * 3;
    if (t->hp * 2 < t->max_hp && missing > most) patient = t, most = missing;
    if ((t->withered | t->terrified) && missing > most_cursed) cursed = t, most_cursed = missing;
  }
  if (hurt >= 2 && pay(u, 20, 0, 3)) { /* mass_heal */
    for (int i = 0; i < delvers.n; i++) heal(delvers.at[i], focus(u) + 16);
  } else if (patient && u->mana >= 9) { /* healing_word */
    u->mana -= 9;
    heal(patient, dice(&r, 2, 8) + focus(u) * 1.6);
  } else if (cursed && pay(u, 5, 1, 2)) { /* cleanse */
    cursed->withered = cursed->terrified = 0;
  } else if (crypt.n >= 3 && pay(u, 14, 2, 3)) { /* sunburst */
    damage_all(u, &crypt, die(&r, 8) + focus(u) * 0.7, RADIANT);
  } else { /* mace */
    damage(u, weakest(&crypt), die(&r, 8) + might(u), BLUNT);
  }
}

/* The dead */

static inline void chill_touch(Unit *u, uint64_t r) {
  Unit *t = pick(&delvers, &r);
  damage(u, t, die(&r, 8) + focus(u) * 0.6, SHADOW);
}

static inline void skeleton(Unit *u, uint64_t r) {
  if (!take(&r, 5)) return;
  Unit *t = pick(&delvers, &r);
  damage(u, t, die(&r, 8) + might(u), SLASHING);
}

static inline void wraith(Unit *u, uint64_t r) {
  if (pay(u, 0, 0, 3)) /* wail */
    for (int i = 0; i < delvers.n; i++) delvers.at[i]->terrified |= take(&r, 4) == 0;
  else
    chill_touch(u, r);
}

static inline Unit *unwithered(void) {
  Unit *best = NULL;
  for (int i = 0; i < delvers.n; i++) {
    Unit *t = delvers.at[i];
    if (!t->withered && (!best || t->hp < best->hp)) best = t;
  }
  return best;
}

static void lich_action(Unit *u, uint64_t r) {
  Unit *t;
  if (souls >= 3 && pay(u, 0, 0, 2)) { /* soul_storm */
    souls -= 3;
    damage_all(u, &delvers, dice(&r, 3, 6) + focus(u) * 0.7, SHADOW);
  } else if (crypt.n < 4 && raised < 12 && pay(u, 15, 1, 2)) { /* raise_dead */
    enter(SKELETON);
    enter(take(&r, 3) ? SKELETON : WRAITH);
    raised += 2;
  } else if (u->hp * 2 < u->max_hp && pay(u, 10, 2, 4)) { /* bone_shield */
    bone_armour = 3;
  } else if (u->ready[3] <= round_no && (t = unwithered()) && pay(u, 8, 3, 2)) { /* wither */
    damage(u, t, dice(&r, 2, 6) + focus(u) * 0.5, SHADOW);
    t->withered = 3;
  } else if (pay(u, 6, 4, 1)) { /* drain_life */
    heal(u, damage(u, weakest(&delvers), dice(&r, 2, 8) + focus(u) * 0.9, SHADOW) * 0.5);
  } else {
    chill_touch(u, r);
  }
}

static inline void turn(Unit *u) {
  u->mana = min(u->mana + roles[u->role].regen, roles[u->role].mana);
  if (u->terrified) {
    u->terrified = 0;
  } else if (u->elixir && u->hp * 10 < u->max_hp * 3) {
    u->elixir = 0;
    heal(u, u->max_hp * 0.4);
  } else {
    uint64_t r = next();
    switch (u->role) {
    case CRUSADER: crusader(u, r); break;
    case RANGER: ranger(u, r); break;
    case PYROMANCER: pyromancer(u, r); break;
    case ABBESS: abbess(u, r); break;
    case SKELETON: skeleton(u, r); break;
    case WRAITH: wraith(u, r); break;
    default:
      lich_action(u, r);
      if (delvers.n) lich_action(u, next());
      marked -= marked > 0;
      bone_armour -= bone_armour > 0;
    }
  }
  u->withered -= u->withered > 0;
}

/* Returns the winning team. */
static int battle(void) {
  delvers.n = crypt.n = placed = raised = souls = marked = bone_armour = bolt_xp = 0;
  phylactery = bolt_level = 1;
  for (int role = CRUSADER; role <= SKELETON; role++) enter(role);
  enter(SKELETON);
  for (round_no = 1;; round_no++) {
    /* Initiative: a unit's place is the number of keys above its own. */
    Unit *line[9], *order[9];
    int8_t place[16] = {0};
    int16_t key[16] = {0};
    int n = 0;
    for (int i = 0; i < delvers.n; i++) line[n++] = delvers.at[i];
    for (int i = 0; i < crypt.n; i++) line[n++] = crypt.at[i];
    uint64_t r = next();
    for (int i = 0; i < n; i++) key[i] = (roles[line[i]->role].speed + dice(&r, 2, 6)) << 4 | (15 - i);
    for (int j = 0; j < n; j++)
      for (int i = 0; i < 16; i++) place[i] += key[j] > key[i];
    for (int i = 0; i < n; i++) order[place[i]] = line[i];

    for (int i = 0; i < n; i++) {
      if (!order[i]->hp) continue;
      turn(order[i]);
      if (!lich->hp) return 0;
      if (!delvers.n) return 1;
    }
    if (round_no == MAX_ROUNDS) return 1;
  }
}

int main(int argc, char **argv) {
  long runs = argc > 1 ? strtol(argv[1], NULL, 10) : 1000, wins[2] = {0}, rounds = 0, survivors = 0, minions = 0;
  if (runs < 1) {
    fputs("usage: lich BATTLES\n", stderr);
    return 2;
  }
  for (long i = 0; i < runs; i++) {
    wins[battle()]++;
    rounds += round_no;
    survivors += delvers.n;
    minions += raised;
  }
  printf("{\"runs\":%ld,\"wins\":{\"delvers\":%.6f,\"crypt\":%.6f},\"rounds\":%.6f,\"survivors\":%.6f,"
         "\"minions_raised\":%.6f}\n",
         runs, (double)wins[0] / runs, (double)wins[1] / runs, (double)rounds / runs, (double)survivors / runs,
         (double)minions / runs);
  return 0;
}
