/* Backward data flow over the whole encounter, driven by the operand kinds in the opcode table. It assumes no calling
 * convention: a call reads whatever is live at the callee's entry, and a return reads whatever any caller goes on to
 * read at or above its slide. */
#include "analysis/exact/liveness.h"

#include "world/world.h"

#include <string.h>

typedef struct {
  int32_t first_call; /* the position of a CALL of it, plus 1 */
  bool queued;
} Function;

typedef struct {
  int32_t next, caller;
} Call;

typedef struct {
  Liveness *liveness;
  Function *functions;
  Call *calls;       /* by position */
  uint64_t *results; /* for each function, what is read after it succeeds, then after it fails */
  uint64_t *scratch; /* two sets */
  int32_t *queue, queue_length;
} Solver;

static int32_t operand_width(const Encounter *encounter, const Instruction *instruction, int32_t position,
                             uint64_t kinds) {
  return kinds >> sk_opcode_shape(instruction->opcode)->operands[position] & 1
             ? sk_operand_width(encounter, instruction, position)
             : 0;
}

int32_t operand_reads(const Encounter *encounter, const Instruction *instruction, int32_t position) {
  return operand_width(encounter, instruction, position, READ_KINDS);
}

int32_t operand_writes(const Encounter *encounter, const Instruction *instruction, int32_t position) {
  return operand_width(encounter, instruction, position, WRITTEN_KINDS);
}

void registers_add(uint64_t *set, int32_t first, int32_t count) {
  for (int32_t index = first; index < first + count; index++) set_bit(set, index);
}

static uint64_t below(int32_t limit, size_t word) {
  const int64_t bits = limit - (int64_t)word * 64;
  return bits >= 64 ? UINT64_MAX : bits <= 0 ? 0 : (UINT64_C(1) << bits) - 1;
}

uint64_t live_across_call(const Liveness *liveness, int32_t position, size_t word) {
  const Instruction *call = &liveness->encounter->rules.code.rows[position];
  const uint64_t live = call->opcode == OP_CALL
                            ? live_at(liveness, position + 1)[word] | live_at(liveness, position + call->j)[word]
                            : live_at(liveness, position)[word];
  return live & below(call->a, word);
}

/* Adds the members of `from`, from `first` on, moved by `shift`. Returns whether any was new. */
static bool add_shifted(const Liveness *liveness, uint64_t *into, const uint64_t *from, int32_t first, int32_t shift) {
  bool changed = false;
  for (size_t word = 0; word < liveness->words; word++) {
    for (uint64_t bits = from[word] & ~below(first, word); bits; bits &= bits - 1) {
      const int32_t index = (int32_t)word * 64 + lowest_bit(bits) + shift;
      if (index >= liveness->encounter->rules.settings.window || has_bit(into, index)) continue;
      set_bit(into, index);
      changed = true;
    }
  }
  return changed;
}

static bool unite(size_t words, uint64_t *into, const uint64_t *from) {
  uint64_t added = 0;
  for (size_t word = 0; word < words; word++) {
    added |= from[word] & ~into[word];
    into[word] |= from[word];
  }
  return added != 0;
}

static void enqueue(Solver *solver, int32_t function) {
  if (solver->functions[function].queued) return;
  solver->functions[function].queued = true;
  solver->queue[solver->queue_length++] = function;
}

static uint64_t *results_of(const Solver *solver, int32_t function, bool failed) {
  return solver->results + ((size_t)function * 2 + failed) * solver->liveness->words;
}

static void flow_through_call(Solver *solver, int32_t position, uint64_t *live) {
  const Liveness *liveness = solver->liveness;
  const Instruction *call = &liveness->encounter->rules.code.rows[position];
  for (int32_t failed = 0; failed < 2; failed++) {
    const uint64_t *after = live_at(liveness, position + (failed ? call->j : 1));
    if (add_shifted(liveness, results_of(solver, call->k, failed), after, call->a, -call->a)) enqueue(solver, call->k);
  }
  for (size_t word = 0; word < liveness->words; word++) live[word] = live_across_call(liveness, position, word);
  add_shifted(liveness, live, live_at(liveness, liveness->encounter->rules.function_starts[call->k]), FIRST_ARGUMENT,
              call->a);
}

/* An instruction with two ways on writes its result only when it finds one: going back for NEXT, else going on. */
static void flow_through_successors(const Solver *solver, int32_t position, uint64_t *live) {
  const Liveness *liveness = solver->liveness;
  const Instruction *instruction = &liveness->encounter->rules.code.rows[position];
  const OpcodeShape *shape = sk_opcode_shape(instruction->opcode);
  uint64_t *written = solver->scratch + liveness->words;
  memset(written, 0, liveness->words * sizeof *written);
  for (int32_t i = 0; i < OPERAND_COUNT; i++) {
    const int32_t count = operand_writes(liveness->encounter, instruction, i);
    if (count) registers_add(written, operand_get(instruction, i), count);
  }
  const OperandKind last = shape->operands[OPERAND_COUNT - 1];
  const bool writes_and_jumps = last == OPERAND_BACK || (last == OPERAND_JUMP && shape->effect == EFFECT_LEAVE);
  for (size_t word = 0; word < liveness->words; word++) {
    const uint64_t next = shape->effect == EFFECT_LEAVE ? 0 : live_at(liveness, position + 1)[word];
    live[word] = writes_and_jumps ? next | (live_at(liveness, position + instruction->j)[word] & ~written[word])
                                  : next & ~written[word];
  }
  for (int32_t i = 0; i < OPERAND_COUNT && !writes_and_jumps; i++)
    if (shape->operands[i] == OPERAND_JUMP)
      unite(liveness->words, live, live_at(liveness, position + operand_get(instruction, i)));
}

static bool update(Solver *solver, int32_t function, int32_t position) {
  const Liveness *liveness = solver->liveness;
  const Instruction *instruction = &liveness->encounter->rules.code.rows[position];
  uint64_t *live = solver->scratch;
  if (instruction->opcode == OP_CALL)
    flow_through_call(solver, position, live);
  else if (instruction->opcode == OP_RETURN || instruction->opcode == OP_FAIL)
    memcpy(live, results_of(solver, function, instruction->opcode == OP_FAIL), liveness->words * sizeof *live);
  else
    flow_through_successors(solver, position, live);
  for (int32_t i = 0; i < OPERAND_COUNT; i++) {
    const int32_t count = operand_reads(liveness->encounter, instruction, i);
    if (count) registers_add(live, operand_get(instruction, i), count);
  }
  return unite(liveness->words, live_at(liveness, position), live);
}

/* One backward pass. The function is queued again until a pass changes nothing. */
static void sweep(Solver *solver, int32_t function) {
  const Encounter *encounter = solver->liveness->encounter;
  const int32_t start = encounter->rules.function_starts[function];
  bool changed = false;
  for (int32_t position = start + encounter->rules.functions.rows[function].length - 1; position >= start; position--) {
    changed = update(solver, function, position);
    if (changed) enqueue(solver, function);
  }
  if (!changed) return; /* at the entry, which is all that callers see */
  for (int32_t call = solver->functions[function].first_call; call; call = solver->calls[call - 1].next)
    enqueue(solver, solver->calls[call - 1].caller);
}

static void list_calls(Solver *solver) {
  const Encounter *encounter = solver->liveness->encounter;
  for (int32_t function = 0; function < encounter->rules.functions.count; function++) {
    const int32_t start = encounter->rules.function_starts[function];
    for (int32_t position = start; position < start + encounter->rules.functions.rows[function].length; position++) {
      if (encounter->rules.code.rows[position].opcode != OP_CALL) continue;
      Function *callee = &solver->functions[encounter->rules.code.rows[position].k];
      solver->calls[position] = (Call){callee->first_call, function};
      callee->first_call = position + 1;
    }
    enqueue(solver, function);
  }
}

bool liveness_analyse(Liveness *liveness, const Encounter *encounter, Budget *budget) {
  const size_t words = (size_t)encounter->rules.settings.window / 64 + 1, set_size = words * sizeof(uint64_t);
  const size_t length = (size_t)encounter->rules.code.count, functions = (size_t)encounter->rules.functions.count;
  *liveness = (Liveness){encounter, words, budget_allocate(budget, (length + 1) * set_size)};
  Solver solver = {.liveness = liveness,
                   .functions = budget_allocate(budget, functions * sizeof(Function)),
                   .calls = budget_allocate(budget, length * sizeof(Call)),
                   .results = budget_allocate(budget, functions * 2 * set_size),
                   .scratch = budget_allocate(budget, 2 * set_size),
                   .queue = budget_allocate(budget, functions * sizeof(int32_t))};
  if (budget->status == SK_OK) list_calls(&solver);
  /* The analysis has an allowance of its own, so that a small --max-states still suits a large program. */
  Budget allowance = budget_for(1 << 23);
  while (solver.queue_length > 0 && budget_allows(&allowance, 0)) {
    const int32_t function = solver.queue[--solver.queue_length];
    solver.functions[function].queued = false;
    allowance.effort += encounter->rules.functions.rows[function].length * (int64_t)(words + 8);
    sweep(&solver, function);
  }
  if (allowance.status != SK_OK) budget->status = allowance.status;
  budget_free(budget, solver.functions);
  budget_free(budget, solver.calls);
  budget_free(budget, solver.results);
  budget_free(budget, solver.scratch);
  budget_free(budget, solver.queue);
  return budget->status == SK_OK;
}

void liveness_free(Liveness *liveness, Budget *budget) { budget_free(budget, liveness->sets); }
