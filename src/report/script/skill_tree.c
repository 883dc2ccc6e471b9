/* The trees as text. Every skill has an entry of its own, so a subskill is unfolded in place only while that keeps the
 * entry short; otherwise skills that each cast the next twice would never end. */
#include "report/script/skill_tree.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_RAIL = 32, UNFOLDED_LINES = 60 };

static const Style PART_STYLES[] = {
    [PART_BLOCK] = STYLE_BOLD,     [PART_CONDITION] = STYLE_GOOD, [PART_RANDOM] = STYLE_WARNING,
    [PART_PASSIVE] = STYLE_STATUS, [PART_VERB] = STYLE_PLAIN,     [PART_CAST] = STYLE_ACCENT,
    [PART_NOTE] = STYLE_DIM};

typedef struct {
  const Terminal *terminal;
  const Outlines *outlines;
  bool rails[DEEPEST_RAIL]; /* whether the branch at each depth goes on below */
  size_t *shown_in;         /* for each skill, the latest entry that has unfolded it */
  size_t entry, room;
} Drawing;

static void draw_branch(Drawing *drawing, int32_t depth, bool is_last) {
  for (int32_t i = 0; i < depth && i < DEEPEST_RAIL; i++)
    terminal_print(drawing->terminal, drawing->rails[i] ? STYLE_DIM : STYLE_PLAIN, drawing->rails[i] ? "│  " : "   ");
  terminal_print(drawing->terminal, STYLE_DIM, is_last ? "└─ " : "├─ ");
  if (depth < DEEPEST_RAIL) drawing->rails[depth] = !is_last;
  if (depth > DEEPEST_RAIL) terminal_print(drawing->terminal, STYLE_DIM, "(%d deep) ", depth);
}

/* Whether this entry has shown the skill already. From now on it has. */
static bool was_shown(Drawing *drawing, const Outline *skill) {
  size_t *entry = &drawing->shown_in[skill - drawing->outlines->skills];
  bool shown = *entry == drawing->entry;
  *entry = drawing->entry;
  return shown;
}

static void draw_parts(Drawing *drawing, const Outline *skill, int32_t depth) {
  for (size_t i = 0; i < skill->part_count; i++) {
    const Part *part = &skill->parts[i];
    draw_branch(drawing, depth + part->depth, part->is_last);
    terminal_print(drawing->terminal, PART_STYLES[part->kind], "%s", part->text);
    bool fits = part->skill && part->skill->part_count <= drawing->room;
    bool unfolds = fits && !was_shown(drawing, part->skill);
    if (part->skill && !unfolds)
      terminal_print(drawing->terminal, STYLE_DIM, fits ? "  (as above)" : "  (see its own entry)");
    terminal_newline(drawing->terminal);
    if (!unfolds) continue;
    drawing->room -= part->skill->part_count;
    draw_parts(drawing, part->skill, depth + part->depth + 1);
  }
}

static void draw_entry(Drawing *drawing, const Outline *skill) {
  terminal_print(drawing->terminal, STYLE_FIRST_TEAM, "\n%s", skill->name);
  for (const char *text = skill->properties; *text;) {
    int length = (int)strcspn(text, "\n");
    terminal_print(drawing->terminal, STYLE_DIM, "%s%.*s", text == skill->properties ? "  " : "; ", length, text);
    text += length + (text[length] != '\0');
  }
  terminal_newline(drawing->terminal);
  drawing->entry++;
  drawing->room = UNFOLDED_LINES;
  draw_parts(drawing, skill, 0);
}

static void draw_unlocks(Drawing *drawing, const Outline *skill, int32_t depth) {
  for (size_t i = 0; i < skill->unlock_count; i++) {
    const Unlock *unlock = &skill->unlocks[i];
    const Outline *next = unlock->skill;
    bool shown = was_shown(drawing, next);
    draw_branch(drawing, depth, i + 1 == skill->unlock_count);
    if (unlock->level > 1) terminal_print(drawing->terminal, STYLE_PLAIN, "at level %d: ", unlock->level);
    terminal_print(drawing->terminal, STYLE_ACCENT, "%s", next->name);
    if (next->need_count > 1)
      terminal_print(drawing->terminal, STYLE_DIM, "  (needs %d skills%s)", next->need_count,
                     shown ? "; see above" : "");
    terminal_newline(drawing->terminal);
    if (!shown) draw_unlocks(drawing, next, depth + 1);
  }
}

static void draw_prerequisites(Drawing *drawing) {
  const Outlines *outlines = drawing->outlines;
  bool has_heading = false;
  drawing->entry++;
  for (const Outline *skill = outlines->skills; skill < outlines->skills + outlines->count; skill++) {
    if (skill->unlock_count == 0 || skill->need_count > 0) continue;
    if (!has_heading) terminal_print(drawing->terminal, STYLE_BOLD, "\nPrerequisites, and what they unlock\n");
    has_heading = true;
    terminal_print(drawing->terminal, STYLE_FIRST_TEAM, "\n%s\n", skill->name);
    draw_unlocks(drawing, skill, 0);
  }
}

void print_skill_tree(const Terminal *terminal, const Outlines *outlines) {
  Drawing drawing = {
      .terminal = terminal, .outlines = outlines, .shown_in = must_allocate(outlines->count, sizeof(size_t))};
  terminal_print(terminal, STYLE_BOLD, outlines->count > 0 ? "Skills, and their parts\n" : "There are no skills.\n");
  for (size_t i = 0; i < outlines->count; i++) draw_entry(&drawing, &outlines->skills[i]);
  draw_prerequisites(&drawing);
  free(drawing.shown_in);
}
