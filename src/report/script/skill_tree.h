/* The skills, their parts and their prerequisites, drawn. */
#ifndef SKIRMISH_REPORT_SCRIPT_SKILL_TREE_H
#define SKIRMISH_REPORT_SCRIPT_SKILL_TREE_H

#include "report/script/outline.h"

void print_skill_tree(const Terminal *terminal, const Outlines *outlines);
/* For Graphviz. */
void write_skill_graph(FILE *file, const Outlines *outlines);

#endif
