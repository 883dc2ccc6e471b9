/* cards.skill, hard-coded. Build with -O2; the argument is the number of battles. */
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
static inline int below(unsigned n) { return (int)((next() >> 32) * n >> 32); }

enum { WIDTH = 9, HEIGHT = 7, CELLS = WIDTH * HEIGHT, MAX_ROUNDS = 40, SIDE = 3, CARDS = 4, DECK = 12, HAND = 3 };
enum { MOVEMENT = 2, RANGE = 2, MOST_STOPS = 19, FLAME = 0, TIDE = 1, LEAF = 2 };

static const struct {
  int element, might, splash;
} cards[CARDS] = {{FLAME, 5, 0}, {TIDE, 6, 0}, {LEAF, 4, 0}, {FLAME, 3, 1}};
/* In halves. */
static const int effect[3][3] = {{2, 1, 4}, {4, 2, 1}, {1, 4, 2}};
static const uint8_t decks[3][DECK] = {
    {0, 0, 0, 0, 0, 0, 1, 1, 2, 3, 3, 3}, {0, 0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3}, {0, 0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3}};

/* The first `left` of its cards are the deck, and the rest have been drawn. */
typedef struct {
  int hp, element, cell, left;
  uint8_t cards[DECK];
} Unit;

static Unit units[2 * SIDE];
static int standing[2];
static uint8_t distance[CELLS][CELLS], occupied[CELLS];
/* Within a move of each cell: the cheapest first, then in reading order. */
static uint8_t stops[CELLS][MOST_STOPS], stop_count[CELLS];

static void survey(void) {
  for (int a = 0; a < CELLS; a++) {
    for (int b = 0; b < CELLS; b++) {
      int dy = a / WIDTH - b / WIDTH, dq = a % WIDTH - a / WIDTH / 2 - (b % WIDTH - b / WIDTH / 2);
      distance[a][b] = (uint8_t)((abs(dq) + abs(dy) + abs(dq + dy)) / 2);
    }
    for (int cost = 1; cost <= MOVEMENT; cost++)
      for (int b = 0; b < CELLS; b++)
        if (distance[a][b] == cost) stops[a][stop_count[a]++] = (uint8_t)b;
  }
}

static void approach(Unit *u, const uint8_t *away) {
  int best = u->cell;
  for (int i = 0; i < stop_count[u->cell] && away[best] > RANGE; i++) {
    int cell = stops[u->cell][i];
    if (!occupied[cell] && away[cell] < away[best]) best = cell;
  }
  occupied[u->cell] = 0;
  occupied[u->cell = best] = 1;
}

static void play(int card, int side, const Unit *target) {
  if (below(100) >= 85) return;
  for (Unit *foe = units + side * SIDE; foe < units + (side + 1) * SIDE; foe++) {
    if (foe->hp <= 0 || distance[target->cell][foe->cell] > cards[card].splash) continue;
    foe->hp -= (cards[card].might + 1 + below(4)) * effect[cards[card].element][foe->element] / 2;
    if (foe->hp <= 0) occupied[foe->cell] = 0, standing[side]--;
  }
}

static void turn(Unit *u, int other_side) {
  int hand[CARDS] = {0};
  if (u->left < HAND) u->left = DECK;
  for (int i = 0; i < HAND; i++) {
    int place = below((unsigned)u->left--);
    uint8_t card = u->cards[place];
    u->cards[place] = u->cards[u->left];
    u->cards[u->left] = card;
    hand[card]++;
  }
  const Unit *foe = NULL;
  for (const Unit *t = units + other_side * SIDE; t < units + (other_side + 1) * SIDE; t++)
    if (t->hp > 0 && (!foe || distance[u->cell][t->cell] < distance[u->cell][foe->cell])) foe = t;
  approach(u, distance[foe->cell]);
  for (int i = 0; i < 2 && foe->hp > 0 && distance[u->cell][foe->cell] <= RANGE; i++) {
    int best = 0, most = 0;
    for (int card = 0; card < CARDS; card++) {
      int worth = hand[card] ? cards[card].might * effect[cards[card].element][foe->element] : 0;
      if (worth > most) best = card, most = worth;
    }
    hand[best]--;
    play(best, other_side, foe);
  }
}

/* Returns the winning team, or 2 for a timeout. */
static int battle(long *rounds) {
  static const int elements[] = {FLAME, TIDE, LEAF, FLAME, TIDE, LEAF};
  memset(occupied, 0, sizeof occupied);
  standing[0] = standing[1] = SIDE;
  for (int i = 0; i < 2 * SIDE; i++) {
    units[i] = (Unit){110, elements[i], (1 + i % SIDE * 2) * WIDTH + i / SIDE * (WIDTH - 1), DECK, {0}};
    memcpy(units[i].cards, decks[elements[i]], DECK);
    occupied[units[i].cell] = 1;
  }
  for (int round = 1; round <= MAX_ROUNDS; round++) {
    ++*rounds;
    for (int i = 0; i < 2 * SIDE; i++) {
      if (units[i].hp > 0) turn(&units[i], i < SIDE);
      if (!standing[i < SIDE]) return i >= SIDE;
    }
  }
  return 2;
}

int main(int argc, char **argv) {
  long runs = argc > 1 ? strtol(argv[1], NULL, 10) : 1000, wins[3] = {0}, rounds = 0;
  if (runs < 1) {
    fputs("usage: cards BATTLES\n", stderr);
    return 2;
  }
  survey();
  for (long i = 0; i < runs; i++) wins[battle(&rounds)]++;
  printf("{\"runs\":%ld,\"wins\":{\"west\":%.6f,\"east\":%.6f},\"rounds\":%.6f}\n", runs, (double)wins[0] / runs,
         (double)wins[1] / runs, (double)rounds / runs);
  return 0;
}
