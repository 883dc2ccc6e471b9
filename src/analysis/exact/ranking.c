/* Progress is the round and then, for each frame from the outermost: each loop around its position, as the loop's start
 * and what it has left to do; then the position. Only loops jump back, so positions rise within one pass. */
#include "analysis/exact/ranking.h"

#include "vm/battle.h"
#include "world/sets.h"

typedef enum { COUNTER_NONE, COUNTER_NUMBER, COUNTER_SET, COUNTER_TURNS } Counter;

typedef struct Loop {
  int32_t start, outer, depth;
  Counter counter;
  int32_t counter_register;
} Loop;

bool jumps_back(const Instruction *instruction) {
  return sk_opcode_shape(instruction->opcode)->operands[OPERAND_COUNT - 1] == OPERAND_BACK;
}

/* The instruction lies directly in the loop, and may be the one that counts its passes. */
static void look_for_counter(Loop *loop, const Instruction *instruction) {
  if (loop->counter != COUNTER_NONE) return;
  if (instruction->opcode == OP_TURN) {
    loop->counter = COUNTER_TURNS;
  } else if (instruction->opcode == OP_REPEAT) {
    loop->counter = COUNTER_NUMBER;
    loop->counter_register = instruction->a;
  } else if (instruction->opcode == OP_NEXT) {
    loop->counter = COUNTER_SET;
    loop->counter_register = instruction->b;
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
      loops[++used] = (Loop){.start = position + code[position].j, .outer = current, .depth = loops[current].depth + 1};
      current = used;
    }
    if (current) look_for_counter(&loops[current], &code[position]);
    ranking->innermost[position] = current;
  }
  return true;
}

void ranking_free(Ranking *ranking) {
  budget_free(ranking->budget, ranking->loops);
  budget_free(ranking->budget, ranking->innermost);
  budget_free(ranking->budget, ranking->words);
}

static uint64_t passes_left(const Ranking *ranking, const Loop *loop, const State *state, const uint64_t *registers) {
  switch (loop->counter) {
  case COUNTER_NUMBER: return registers[loop->counter_register];
  case COUNTER_TURNS: return (uint64_t)state->queue_length;
  case COUNTER_SET: return (uint64_t)set_size(registers + loop->counter_register, ranking->encounter->layout.set_words);
  case COUNTER_NONE: break;
  }
  return 0;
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
      *--word = ~passes_left(ranking, loop, state, registers);
      *--word = 2 * (uint64_t)loop->start;
    }
    if (frame < state->call_count) registers += encounter->rules.code.rows[position].a;
  }
  ranking->words[0] = (uint64_t)state->round;
  return (Key){ranking->words, length};
}
