/* Draws errors and warnings:
 *
 *   duel.skill:2:20: error: there is no skill named `firebal`
 *     2 | skill combo { cast firebal }
 *       |                    ^^^^^^^
 *     help: did you mean `fireball`?
 *     2 | skill combo { cast fireball }
 *       |                    ~~~~~~~~
 */
#include "report/script/diagnostics.h"

#include <stdlib.h>
#include <string.h>

#include "report/formats/json.h"
#include "report/script/excerpt.h"
#include "syntax/diagnostics.h"

/* How many places to show at each end of a long chain. */
enum { CHAIN_END_LENGTH = 8 };

/* Text that may run over several lines, each indented so that none can pass for a diagnostic of its own. */
static void print_lines(const Terminal *terminal, Style style, const char *text, int32_t indent) {
  for (;;) {
    size_t length = strcspn(text, "\n");
    terminal_write(terminal, style, text, length);
    terminal_newline(terminal);
    if (!text[length] || !text[length + 1]) return;
    text += length + 1;
    terminal_repeat(terminal, STYLE_PLAIN, " ", indent);
  }
}

static void print_heading(const Terminal *terminal, const sk_place *place, sk_severity severity, const char *message) {
  terminal_print(terminal, STYLE_BOLD, "%s:", place->file && *place->file ? place->file : "skirmish");
  if (place->line > 0) terminal_print(terminal, STYLE_BOLD, "%d:%d:", place->line, place->column);
  bool is_error = severity == SK_SEVERITY_ERROR;
  terminal_print(terminal, is_error ? STYLE_ERROR : STYLE_WARNING, " %s: ", is_error ? "error" : "warning");
  print_lines(terminal, STYLE_BOLD, message, 4);
}

static void print_note(const Terminal *terminal, const char *label, const char *text) {
  terminal_print(terminal, STYLE_ACCENT, "  %s: ", label);
  print_lines(terminal, STYLE_PLAIN, text, text_width(label) + 4);
}

static sk_place place_of_span(const sk_span *span) {
  return (sk_place){
      .file = span->file, .line = span->line, .column = span->column, .length = span->length, .text = span->text};
}

void print_excerpt(const Terminal *terminal, const sk_place *place) { draw_excerpt(terminal, place, STYLE_ERROR); }

void print_diagnostic(const Terminal *terminal, const sk_diagnostic *diagnostic) {
  sk_place place = place_of_span(&diagnostic->span), fix = place_of_span(&diagnostic->fix);
  print_heading(terminal, &place, diagnostic->severity, diagnostic->message);
  draw_excerpt(terminal, &place, diagnostic->severity == SK_SEVERITY_ERROR ? STYLE_ERROR : STYLE_WARNING);

  bool shows_fix = diagnostic->replacement && fix.line > 0 && diagnostic->fix.end_line == fix.line &&
                   !strchr(diagnostic->replacement, '\n');
  if (*diagnostic->help || shows_fix) print_note(terminal, "help", *diagnostic->help ? diagnostic->help : "write");
  if (shows_fix) draw_mended(terminal, &fix, diagnostic->replacement);
  if (*diagnostic->name)
    terminal_print(terminal, STYLE_DIM,
                   "  note: %sif this is meant, end the line with `# allow: %s`, or use --allow %s\n",
                   is_advice(diagnostic->name) ? "only advice; " : "", diagnostic->name, diagnostic->name);
}

static json_t *span_json(const sk_span *span) {
  if (span->line == 0) return json_null();
  return json_pack("{so si si si si si si}", "file", json_text(span->file), "line", span->line, "column", span->column,
                   "end_line", span->end_line, "end_column", span->end_column, "offset", span->offset, "length",
                   span->length);
}

static json_t *text_or_null(const char *text) { return json_text(*text ? text : NULL); }

json_t *diagnostic_json(const sk_diagnostic *diagnostic) {
  json_t *object = json_object(), *fix = json_null();
  if (diagnostic->replacement)
    fix = json_pack("{so so}", "span", span_json(&diagnostic->fix), "replacement", json_text(diagnostic->replacement));
  json_put(object, "severity", json_text(diagnostic->severity == SK_SEVERITY_ERROR ? "error" : "warning"));
  json_put(object, "name", text_or_null(diagnostic->name));
  if (is_advice(diagnostic->name)) json_put(object, "advice", json_true());
  json_put(object, "message", json_text(diagnostic->message));
  json_put(object, "help", text_or_null(diagnostic->help));
  json_put(object, "span", span_json(&diagnostic->span));
  json_put(object, "fix", fix);
  return object;
}

void print_chain_link(const Terminal *terminal, const sk_place *place, int32_t depth) {
  terminal_print(terminal, STYLE_PLAIN, depth == 0 ? "  in " : "  from ");
  terminal_print(terminal, STYLE_ACCENT, "%s", place->within);
  terminal_print(terminal, STYLE_DIM, " (%s:%d:%d)\n", place->file, place->line, place->column);
}

static void print_chain(const Terminal *terminal, const sk_battle *battle) {
  sk_place place;
  int32_t length = 0;
  while (sk_battle_place(battle, length, &place)) length++;
  for (int32_t depth = 0; depth < length; depth++) {
    int32_t hidden = length - 2 * CHAIN_END_LENGTH;
    if (depth == CHAIN_END_LENGTH && hidden > 1) {
      terminal_print(terminal, STYLE_DIM, "  ... %d more ...\n", hidden);
      depth += hidden;
    }
    sk_battle_place(battle, depth, &place);
    print_chain_link(terminal, &place, depth);
  }
}

void print_battle_error(const Terminal *terminal, const sk_battle *battle, const char *file) {
  sk_place place;
  if (!sk_battle_place(battle, 0, &place)) place = (sk_place){.file = file};
  print_heading(terminal, &place, SK_SEVERITY_ERROR, sk_battle_error(battle));
  print_excerpt(terminal, &place);
  print_chain(terminal, battle);
}

json_t *place_json(const sk_place *place) {
  return json_pack("{so si si so}", "file", json_text(place->file), "line", place->line, "column", place->column,
                   "within", json_text(place->within));
}

json_t *battle_error_json(const sk_battle *battle) {
  json_t *places = json_array();
  sk_place place;
  for (int32_t depth = 0; sk_battle_place(battle, depth, &place); depth++) json_push(places, place_json(&place));
  return must_exist(json_pack("{so so}", "message", json_text(sk_battle_error(battle)), "places", places));
}
