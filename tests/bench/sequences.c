/* Picks the rows of src/vm/quick/sequences.h. It traces the first encounter of each script that it is given, sealed and
 * hosted, and then again and again takes the sequence that saves the most handlers. */
#include "vm/quick/sequences.h"
#include "compiler/compiler.h"
#include "vm/quick/steps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TRACED_STEPS = 400000, MOST_SCRIPTS = 64, MOST_CANDIDATES = 40000, PASSES = 3 };
/* Of a trace's steps. A sequence that saves less than this in all games but one is that game's own. */
static const double least_share = 0.0002;

#define KIND_NAME(name, ...) #name,
static const char *const kind_names[] = {"NOTHING", STEP_KINDS(KIND_NAME)};

typedef struct {
  uint8_t kinds[LONGEST_SEQUENCE];
  int32_t length;
  double gain; /* when it was last worked out; it seldom rises */
  bool is_taken;
} Candidate;

typedef struct {
  uint8_t kind;
  int32_t follower, next;
  double share, share_going_on;             /* of the trace */
  int32_t candidates[LONGEST_SEQUENCE + 1]; /* that start here, by length; 0 for none */
  int32_t length, handlers_ahead;
  double entered, covered;
} Place;

typedef struct {
  int32_t script, count;
  Place *places;
  double handlers;
} Trace;

static Candidate candidates[MOST_CANDIDATES];
static int32_t candidate_count = 1, trace_count;
static Trace traces[2 * MOST_SCRIPTS];

static void *must_exist(void *memory) {
  if (!memory) abort();
  return memory;
}

static int32_t candidate_for(Candidate wanted) {
  int32_t index = 1;
  while (index < candidate_count && memcmp(candidates[index].kinds, wanted.kinds, LONGEST_SEQUENCE) != 0) index++;
  if (index == MOST_CANDIDATES) abort();
  if (index == candidate_count) candidates[candidate_count++] = wanted;
  return index;
}

static void note_visit(Place *places, int32_t *before, int32_t place) {
  if (*before != SK_NONE && places[*before].follower == place) places[*before].share_going_on += 1.0 / TRACED_STEPS;
  places[place].share += 1.0 / TRACED_STEPS;
  *before = place;
}

static void count_steps(sk_battle *battle, const Drafts *all, Place *places) {
  for (int32_t traced = 0, seed = 1; traced < TRACED_STEPS; seed++) {
    sk_battle_restart(battle, (uint64_t)seed);
    int32_t before = SK_NONE;
    for (const Instruction *at = battle->code + battle->world.state->position; at;
         at = sk_perform(battle, at, battle->registers + battle->world.state->base)) {
      const int32_t place = all->drafts[at - battle->code].place;
      if (place == SK_NONE) continue;
      const int32_t leap = before == SK_NONE ? SK_NONE : places[before].next;
      if (leap != SK_NONE && all->order[leap] >= all->rules->code.count && places[leap].next == place)
        note_visit(places, &before, leap);
      note_visit(places, &before, place);
      traced++;
    }
  }
}

static int32_t place_of(const Drafts *all, int32_t draft) {
  return draft == SK_NONE ? SK_NONE : all->drafts[draft].place;
}

static void trace_script(int32_t script, const char *path, const char *encounter, bool is_hosted) {
  const CompileRequest request = {.encounter = encounter,
                                  .path = path,
                                  .scope = COMPILE_ONE_ENCOUNTER,
                                  .is_hosted = is_hosted,
                                  .is_unattended = true,
                                  .keeps_constants = true};
  sk_compilation *compilation;
  sk_program *program;
  sk_battle *battle;
  size_t size;
  if (compile(&request, &compilation) != SK_OK) {
    fprintf(stderr, "%s is left out: it needs one encounter, or one named `main`\n", path);
    sk_compilation_free(compilation);
    return;
  }
  const void *bytecode = sk_compilation_bytecode(compilation, &size);
  if (sk_program_load(bytecode, size, NULL, &program, NULL) != SK_OK || sk_battle_new(program, 0, 1, &battle) != SK_OK)
    abort();
  const size_t room = 2 * (size_t)battle->world.rules->code.count;
  Drafts all = {battle->world.rules, must_exist(calloc(room, sizeof(Draft))), must_exist(calloc(room, sizeof(int32_t))),
                0, 0};
  Place *places = must_exist(calloc(room, sizeof *places));
  sk_draft_steps(&all);
  for (int32_t at = 0; at < all.step_count; at++) {
    const Draft *draft = &all.drafts[all.order[at]];
    places[at] = (Place){.kind = draft->kind,
                         .follower = place_of(&all, sk_follower(all.drafts, draft)),
                         .next = place_of(&all, draft->next)};
  }
  count_steps(battle, &all, places);
  for (int32_t first = 0; first < all.step_count; first++) {
    Candidate wanted = {0};
    for (int32_t at = first; at != SK_NONE && places[at].share > least_share / 2 && places[at].kind != STEP_HAND_OVER &&
                             wanted.length < LONGEST_SEQUENCE;
         at = places[at].follower) {
      wanted.kinds[wanted.length++] = places[at].kind;
      if (wanted.length > 1) places[first].candidates[wanted.length] = candidate_for(wanted);
    }
  }
  traces[trace_count++] = (Trace){script, all.step_count, places, 0};
  free(all.drafts);
  free(all.order);
  sk_battle_free(battle);
  sk_program_free(program);
  sk_compilation_free(compilation);
}

/* As fuse.c does. */
static void choose_lengths(const Trace *trace) {
  for (int32_t first = trace->count - 1; first >= 0; first--) {
    Place *place = &trace->places[first];
    place->handlers_ahead = INT32_MAX;
    for (int32_t length = 1, last = first; length == 1 || (length <= LONGEST_SEQUENCE && place->candidates[length]);
         length++, last = trace->places[last].follower) {
      const int32_t next = trace->places[last].next;
      const int32_t ahead = 1 + (next > first ? trace->places[next].handlers_ahead : 0);
      if ((length > 1 && !candidates[place->candidates[length]].is_taken) || ahead > place->handlers_ahead) continue;
      place->handlers_ahead = ahead;
      place->length = length;
    }
  }
}

/* For each step of the trace. A sequence may go round a loop, so the shares take a few passes to settle. */
static double count_handlers(const Trace *trace) {
  double handlers = 0;
  choose_lengths(trace);
  for (int32_t at = 0; at < trace->count; at++) trace->places[at].entered = trace->places[at].covered = 0;
  for (int32_t pass = 0; pass < PASSES; pass++) {
    for (Place *first = trace->places; first < trace->places + trace->count; first++) {
      double change = first->share - first->covered - first->entered;
      first->entered += change;
      handlers += change;
      Place *at = first;
      for (int32_t part = 1; part < first->length; part++) {
        change *= at->share_going_on / at->share;
        at = &trace->places[at->follower];
        at->covered += change;
      }
    }
  }
  return handlers;
}

static bool occurs_in(const Trace *trace, int32_t index) {
  for (int32_t at = 0; at < trace->count; at++) {
    if (trace->places[at].candidates[candidates[index].length] == index) return true;
  }
  return false;
}

/* A game that has gained little so far counts for more. */
static double gain_of(int32_t index) {
  double gains[MOST_SCRIPTS] = {0}, best = 0, second = 0, sum = 0;
  candidates[index].is_taken = true;
  for (const Trace *trace = traces; trace < traces + trace_count; trace++)
    if (occurs_in(trace, index)) gains[trace->script] += (trace->handlers - count_handlers(trace)) * trace->handlers;
  candidates[index].is_taken = false;
  for (int32_t script = 0; script < MOST_SCRIPTS; script++) {
    sum += gains[script];
    second = gains[script] > best ? best : gains[script] > second ? gains[script] : second;
    best = gains[script] > best ? gains[script] : best;
  }
  return second < least_share ? 0 : sum;
}

static int32_t take_the_best(bool afresh) {
  for (Trace *trace = traces; trace < traces + trace_count; trace++) trace->handlers = count_handlers(trace);
  int32_t best = 0;
  for (int32_t index = 1; index < candidate_count; index++) {
    Candidate *candidate = &candidates[index];
    if (candidate->is_taken || (!afresh && candidate->gain <= candidates[best].gain)) continue;
    candidate->gain = gain_of(index);
    if (candidate->gain > candidates[best].gain) best = index;
  }
  candidates[best].is_taken = best > 0;
  return best;
}

int main(int argc, char **argv) {
  const long wanted = argc > 2 ? strtol(argv[1], NULL, 10) : 0;
  if (wanted < 1 || argc - 2 > MOST_SCRIPTS) {
    fputs("usage: sequences COUNT SCRIPT[:ENCOUNTER]...\n", stderr);
    return 2;
  }
  for (int32_t script = 0; script < argc - 2; script++) {
    char *encounter = strchr(argv[script + 2], ':');
    if (encounter) *encounter++ = 0;
    trace_script(script, argv[script + 2], encounter, false);
    trace_script(script, argv[script + 2], encounter, true);
  }
  for (int32_t taken = 0, index; taken < wanted && (index = take_the_best(taken % 8 == 0)); taken++) {
    for (int32_t part = 0; part < candidates[index].length; part++)
      printf("%s%s", part ? ", " : "  X(", kind_names[candidates[index].kinds[part]]);
    puts(") \\");
  }
  for (const Trace *trace = traces; trace < traces + trace_count; trace++) {
    fprintf(stderr, "%s: %.2f handlers a step\n", argv[trace->script + 2], count_handlers(trace));
    free(trace->places);
  }
  return 0;
}
