/* The trees for Graphviz: a card for each skill with its outline on it, basic skills on the left. A solid arrow leads
 * from a `cast` to its skill, and a dashed one from a prerequisite to what it unlocks. */
#include <stdlib.h>
#include <string.h>

#include "report/formats/html.h"
#include "report/script/skill_tree.h"

enum { DEEPEST_INDENT = 16 };

#define CAST_COLOUR "#0b7285"
#define NEED_COLOUR "#c8560a"
#define MUTED_COLOUR "#656c78"

static const char *const PART_COLOURS[] = {
    [PART_BLOCK] = "#2563c9", [PART_CONDITION] = "#237a3b", [PART_RANDOM] = "#a86200", [PART_PASSIVE] = "#9440b8",
    [PART_VERB] = "#1e2229",  [PART_CAST] = CAST_COLOUR,    [PART_NOTE] = MUTED_COLOUR};

/* Graphviz reads \N and the like even in an HTML label. */
static void write_text(FILE *file, const char *text) {
  while (*text) {
    int length = (int)strcspn(text, "\\\n");
    char *piece = format_text("%.*s", length, text);
    html_text(file, piece);
    free(piece);
    text += length;
    if (*text) fputs(*text++ == '\n' ? "<br align=\"left\"/>" : "\\\\", file);
  }
}

static void write_part(FILE *file, const Part *part, size_t index) {
  bool is_heading = part->kind == PART_BLOCK || part->kind == PART_CONDITION || part->kind == PART_RANDOM;
  fprintf(file, "    <tr><td align=\"left\" port=\"part%zu\"><font color=\"%s\">", index, PART_COLOURS[part->kind]);
  for (int32_t i = 0; i < part->depth && i < DEEPEST_INDENT; i++) fputs("&#160;&#160;&#160;&#160;", file);
  if (is_heading) fputs("<b>", file);
  write_text(file, part->text);
  fprintf(file, "%s</font></td></tr>\n", is_heading ? "</b>" : "");
}

static void write_card(FILE *file, const Outline *skill, size_t index) {
  fprintf(file,
          "  skill%zu [label=<<table color=\"#b9bec7\" bgcolor=\"white\" cellborder=\"0\" cellspacing=\"0\" "
          "cellpadding=\"3\">\n    <tr><td port=\"name\" bgcolor=\"#26303d\" cellpadding=\"6\">"
          "<font color=\"white\" point-size=\"13\"><b>",
          index);
  write_text(file, skill->name);
  fputs("</b></font></td></tr>\n", file);
  if (*skill->properties) {
    fputs("    <tr><td align=\"left\" bgcolor=\"#f1f0eb\"><font color=\"" MUTED_COLOUR "\" point-size=\"10\">", file);
    write_text(file, skill->properties);
    fputs("<br align=\"left\"/></font></td></tr>\n", file);
  }
  for (size_t i = 0; i < skill->part_count; i++) write_part(file, &skill->parts[i], i);
  fputs("  </table>>]\n", file);
}

static void write_arrows(FILE *file, const Outlines *outlines, size_t index) {
  const Outline *skill = &outlines->skills[index];
  for (size_t i = 0; i < skill->part_count; i++)
    if (skill->parts[i].skill)
      fprintf(file, "  skill%td:name:e -> skill%zu:part%zu:w [dir=back, color=\"" CAST_COLOUR "\"]\n",
              skill->parts[i].skill - outlines->skills, index, i);
  for (size_t i = 0; i < skill->unlock_count; i++) {
    const Unlock *unlock = &skill->unlocks[i];
    fprintf(file, "  skill%zu:name:e -> skill%td:name:w [style=dashed, color=\"" NEED_COLOUR "\", label=\"", index,
            unlock->skill - outlines->skills);
    if (unlock->level > 1) fprintf(file, "level %d ", unlock->level);
    fputs("unlocks\"]\n", file);
  }
}

void write_skill_graph(FILE *file, const Outlines *outlines) {
  fputs("digraph skills {\n"
        "  graph [rankdir=LR, nodesep=0.3, ranksep=0.6, pad=0.2]\n"
        "  node [shape=plain, fontname=\"Helvetica\", fontsize=11]\n"
        "  edge [fontname=\"Helvetica\", fontsize=10, fontcolor=\"" NEED_COLOUR "\", arrowsize=0.8]\n",
        file);
  for (size_t i = 0; i < outlines->count; i++) write_card(file, &outlines->skills[i], i);
  for (size_t i = 0; i < outlines->count; i++) write_arrows(file, outlines, i);
  fputs("}\n", file);
}
