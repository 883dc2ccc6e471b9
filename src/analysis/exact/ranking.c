/* Progress is the round and then, for each frame from the outermost: each loop around its position, as the loop's start
 * and how far it has come; then the position. Only loops jump back, so positions rise within one pass. */
#include "analysis/exact/ranking.h"

#include "vm/battle.h"
#include "world/sets.h"

enum { UNCOUNTED_PASSES = 0 };

typedef enum { COUNTER_NONE, COUNTER_FALLING, COUNTER_RISING, COUNTER_MEMBERS, COUNTER_COPIES, COUNTER_TURNS } Counter;

/* The instructions that drive a loop, and the operand that tells how far it has come. */
static const struct {
  Opcode opcode;
  Counter counter;
  int32_t operand;
} DRIVERS[] = {{OP_TURN, COUNTER_TURNS, 0},       {OP_REPEAT, COUNTER_FALLING, 0},
               {OP_NEXT, COUNTER_MEMBERS, 1},     {OP_NEXT_HELD, COUNTER_RISING, 1},
               {OP_BAG_TAKE, COUNTER_COPIES, 1},  {OP_CELLS_TAKE, COUNTER_MEMBERS, 1},
               {OP_NEXT_TIE, COUNTER_FALLING, 1}, {OP_NEXT_ON_WAY, COUNTER_MEMBERS, 1}};

typedef struct Loop {
  int32_t start, end, outer, depth;
  Counter counter;
  int32_t counter_register, counter_width;
} Loop;

bool jumps_back(const Instruction *instruction) {
  return sk_opcode_shape(instruction->opcode)->operands[OPERAND_COUNT - 1] == OPERAND_BACK;
}

/* The instruction lies directly in the loop. It counts the passes if it is what goes round again, or leaves. */
static void look_for_counter(const Encounter *encounter, Loop *loop, int32_t position) {
  const Instruction *at = &encounter->rules.code.rows[position];
  for (int32_t i = 0; i < COUNT_OF(DRIVERS) && loop->counter == COUNTER_NONE; i++) {
    if (at->opcode != DRIVERS[i].opcode || (!jumps_back(at) && position + at->j <= loop->end)) continue;
    loop->counter = DRIVERS[i].counter;
    loop->counter_register = operand_get(at, DRIVERS[i].operand);
    loop->counter_width = sk_operand_width(encounter, at, DRIVERS[i].operand);
  }
}

bool ranking_analyse(Ranking *ranking, const Encounter *encounter, Budget *budget) {
  const Instruction *code = encounter->rules.code.rows;
  size_t loop_count = 1;
  for (int32_t position = 0; position < encounter->rules.code.count; position++)
    loop_count += jumps_back(&code[position]);
  *ranking = (Ranking){.encounter = encounter,
                       .budget = budget,
                       .loops = budget_allocate(budget, loop_count * sizeof(Loop)),
                       .innermost = budget_allocate(budget, (size_t)encounter->rules.code.count * sizeof(int32_t))};
  if (budget->status != SK_OK) return false;

  Loop *loops = ranking->loops;
  int32_t current = 0, used = 0;
  for (int32_t position = encounter->rules.code.count - 1; position >= 0; position--) {
    while (current && loops[current].start > position) current = loops[current].outer;
    /* Several jumps back to one start belong to one loop. */
    if (jumps_back(&code[position]) && !(current && loops[current].start == position + code[position].j)) {
      loops[++used] = (Loop){
          .start = position + code[position].j, .end = position, .outer = current, .depth = loops[current].depth + 1};
      current = used;
    }
    if (current) look_for_counter(encounter, &loops[current], position);
    ranking->innermost[position] = current;
  }
  return true;
}

void ranking_free(Ranking *ranking) {
  budget_free(ranking->budget, ranking->loops);
  budget_free(ranking->budget, ranking->innermost);
  budget_free(ranking->budget, ranking->words);
}

/* Any number that rises with them. */
static uint64_t passes_done(const Loop *loop, const State *state, const uint64_t *registers) {
  const uint64_t *counter = registers + loop->counter_register;
  uint64_t copies = 0;
  switch (loop->counter) {
  case COUNTER_NONE: return UNCOUNTED_PASSES;
  case COUNTER_FALLING: return ~*counter;
  case COUNTER_RISING: return *counter + 1;
  case COUNTER_TURNS: return ~(uint64_t)state->queue_length;
  case COUNTER_MEMBERS: return ~(uint64_t)set_size(counter, loop->counter_width);
  case COUNTER_COPIES: break;
  }
  for (int32_t name = 0; name < loop->counter_width; name++) copies += counter[name];
  return ~copies;
}

size_t uncounted_prefix(Key left, Key right) {
  size_t prefix = 0;
  for (size_t i = 0; i < left.length && i < right.length && left.words[i] == right.words[i]; i++)
    if (i > 1 && left.words[i] == UNCOUNTED_PASSES) prefix = i + 1;
  return prefix;
}

Key progress_of(Ranking *ranking, const sk_battle *battle) {
  const State *state = battle->world.state;
  const Encounter *encounter = ranking->encounter;
  const uint64_t *registers = (const uint64_t *)battle->registers;
  size_t length = 1;
  for (int32_t frame = 0; frame <= state->call_count; frame++) {
    const int32_t position = frame < state->call_count ? battle->calls[frame] : state->position;
    const Loop *loop = &ranking->loops[ranking->innermost[position]];
    length += 2 * (size_t)loop->depth + 1;
    uint64_t *words = budget_grow(ranking->budget, ranking->words, length, &ranking->capacity, sizeof *words);
    if (!words) return (Key){0};
    ranking->words = words;
    uint64_t *word = words + length;
    *--word = 2 * (uint64_t)position + 1;
    for (; loop->depth; loop = &ranking->loops[loop->outer]) {
      *--word = passes_done(loop, state, registers);
      *--word = 2 * (uint64_t)loop->start;
    }
    if (frame < state->call_count) registers += encounter->rules.code.rows[position].a;
  }
  ranking->words[0] = (uint64_t)state->round;
  return (Key){ranking->words, length};
}
