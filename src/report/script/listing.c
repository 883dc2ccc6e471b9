/* Lists each function's instructions under the source lines that they came from. */
#include "report/script/listing.h"

#include <stdlib.h>
#include <string.h>

#include "report/script/excerpt.h"
#include "report/script/operands.h"

#define OPCODE_NAME(name, ...) #name,
static const char *const OPCODE_NAMES[] = {OPCODES(OPCODE_NAME)};

enum { OPERAND_COLUMN = 20 };

/* Where each line of one source file starts. Counting afresh for each instruction would take quadratic time. */
typedef struct {
  int32_t *starts;
  size_t count;
} Lines;

typedef struct {
  const Terminal *terminal;
  const sk_program *program;
  Lines *lines; /* for each source */
} Listing;

static Lines find_lines(const Blob *text) {
  Lines lines = {0};
  size_t capacity = 0;
  for (int32_t at = 0; at <= text->size; at++) {
    if (at > 0 && text->bytes[at - 1] != '\n') continue;
    lines.starts = must_grow(lines.starts, lines.count, &capacity, sizeof *lines.starts);
    lines.starts[lines.count++] = at;
  }
  return lines;
}

static sk_place place_of(const Listing *listing, const Ruleset *rules, int32_t position) {
  int32_t index = rules->code_places.count > 0 ? rules->code_places.rows[position] : 0;
  if (index == 0) return (sk_place){0};
  const PlaceRow *row = &rules->places.rows[index];
  const Lines *lines = &listing->lines[row->file];
  size_t low = 0;
  for (size_t high = lines->count; high - low > 1;) {
    size_t middle = low + (high - low) / 2;
    *(lines->starts[middle] <= row->offset ? &low : &high) = middle;
  }
  const SourceText *source = &listing->program->sources.rows[row->file];
  return (sk_place){.file = source->name.bytes,
                    .within = rules->debug_strings.bytes + row->within,
                    .line = (int32_t)low + 1,
                    .text = source->text.bytes + lines->starts[low]};
}

static void print_source(const Terminal *terminal, const sk_place *place, const sk_place *previous) {
  terminal_print(terminal, STYLE_DIM, "  ; %s:%d  ", short_file_name(place), place->line);
  draw_source_line(terminal, place, STYLE_BOLD);
  if (!previous->within || strcmp(previous->within, place->within) != 0)
    terminal_print(terminal, STYLE_DIM, "  [%s]", place->within);
  terminal_newline(terminal);
}

static void print_purpose(const Terminal *terminal, const Ruleset *rules, int32_t function) {
  static const char *const orders[ORDER_KIND_COUNT] = {
      [SK_ORDER_MOVE] = "move",       [SK_ORDER_COMBAT] = "combat", [SK_ORDER_CAST] = "cast",
      [SK_ORDER_USE] = "use",         [SK_ORDER_TRADE] = "trade",   [SK_ORDER_EQUIP] = "equip",
      [SK_ORDER_UNEQUIP] = "unequip", [SK_ORDER_DROP] = "drop"};
  static const char *const services[SERVICE_COUNT] = {
      [SERVICE_FILL] = "fills pools", [SERVICE_SETTLE] = "settles pools", [SERVICE_SURVEY] = "surveys a move"};
  for (int32_t i = 0; i < rules->scenes.count; i++) {
    if (rules->scenes.rows[i].steps != function) continue;
    const char *name = rules->settings.is_sealed ? "" : rules_string(rules, rules->scenes.rows[i].name);
    terminal_print(terminal, STYLE_PLAIN, ": the steps%s%s", *name ? " of " : "", name);
    return;
  }
  for (int32_t i = 0; i < SERVICE_COUNT; i++)
    if (service_function(rules, (Service)i) == function) terminal_print(terminal, STYLE_PLAIN, ": %s", services[i]);
  for (int32_t i = 0; i < ORDER_KIND_COUNT; i++)
    if (order_function(rules, (sk_order_kind)i) == function)
      terminal_print(terminal, STYLE_PLAIN, ": the order %s", orders[i]);
  for (int32_t i = 0; i < rules->skills.count; i++)
    if (rules->skills.rows[i].pricer == function)
      terminal_print(terminal, STYLE_PLAIN, ": prices %s", rules_string(rules, rules->skills.rows[i].name));
  for (int32_t i = 0; i < rules->skills.count; i++)
    if (rules->skills.rows[i].order == function)
      terminal_print(terminal, STYLE_PLAIN, ": the order cast %s", rules_string(rules, rules->skills.rows[i].name));
  for (int32_t i = 0; i < rules->stats.count; i++)
    if (rules->stats.rows[i].reader == function)
      terminal_print(terminal, STYLE_PLAIN, ": reads %s", rules_string(rules, rules->stats.rows[i].name));
}

static void print_function(const Listing *listing, const Ruleset *rules, int32_t function) {
  const Terminal *terminal = listing->terminal;
  terminal_print(terminal, STYLE_WARNING, "\nfunction %d", function);
  print_purpose(terminal, rules, function);
  terminal_newline(terminal);

  sk_place previous = {0};
  int32_t start = rules->function_starts[function];
  for (int32_t position = start; position < start + rules->functions.rows[function].length; position++) {
    sk_place place = place_of(listing, rules, position);
    if (place.text && place.text != previous.text) {
      print_source(terminal, &place, &previous);
      previous = place;
    }
    const char *name = OPCODE_NAMES[rules->code.rows[position].opcode];
    terminal_print(terminal, STYLE_DIM, "%8d  ", position);
    terminal_print(terminal, STYLE_PLAIN, "%s", name);
    print_operands(terminal, rules, position, (int32_t)greater(OPERAND_COLUMN - text_width(name), 1));
    terminal_newline(terminal);
  }
}

static void print_heading(const Terminal *terminal, const Encounter *encounter) {
  const char *name = setup_string(&encounter->setup, encounter->setup.name);
  int32_t functions = encounter->rules.functions.count, instructions = encounter->rules.code.count;
  terminal_print(terminal, STYLE_BOLD, encounter->setup.is_test ? "test \"%s\"" : "encounter %s", name);
  terminal_print(terminal, STYLE_PLAIN, ": %d instruction%s in %d function%s, %d bytes of state\n", instructions,
                 plural(instructions), functions, plural(functions), encounter->layout.size);
}

/* The encounters that share the code are named together above it. */
static void print_ruleset(const Listing *listing, int32_t ruleset, int32_t only) {
  const sk_program *program = listing->program;
  for (int32_t i = 0; i < program->setups.count; i++) {
    if (program->setups.rows[i].ruleset != ruleset || (only != SK_NONE && only != i)) continue;
    const Encounter encounter = sk_encounter_at(program, i);
    print_heading(listing->terminal, &encounter);
  }
  const Ruleset *rules = &program->rulesets.rows[ruleset];
  for (int32_t function = 0; function < rules->functions.count; function++) print_function(listing, rules, function);
}

void print_listing(const Terminal *terminal, const sk_program *program, int32_t only) {
  Listing listing = {terminal, program, must_allocate((size_t)program->sources.count, sizeof(Lines))};
  for (int32_t i = 0; i < program->sources.count; i++) listing.lines[i] = find_lines(&program->sources.rows[i].text);
  for (int32_t i = 0; i < program->rulesets.count; i++) {
    if (only == SK_NONE && i > 0) terminal_newline(terminal);
    if (only == SK_NONE || program->setups.rows[only].ruleset == i) print_ruleset(&listing, i, only);
  }
  for (int32_t i = 0; i < program->sources.count; i++) free(listing.lines[i].starts);
  free(listing.lines);
}
