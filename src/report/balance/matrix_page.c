/* A matrix's part of the report page. */
#include "report/balance/estimates.h"
#include "report/balance/matrix.h"
#include "report/balance/summary_page.h"
#include "report/formats/markup.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_WITH_FIGURES = 20 };

static void write_findings(FILE *file, const Matrix *matrix) {
  fputs("<div class=\"cards\">\n<section class=\"card tint-accent\" id=\"findings\"><h2>What stands out</h2>\n", file);
  char *finding;
  for (int32_t i = 0; (finding = matrix_finding(matrix, i)); i++) {
    MARKUP(file, "<p class=\"notice\">$.</p>\n", finding);
    free(finding);
  }
  fputs("</section>\n", file);
  if (matrix->worst_count > 0)
    fputs("<section class=\"card\" id=\"matchups\"><h2>Worst matchups</h2>\n<table><tbody>", file);
  for (const Matchup *matchup = matrix->worst; matchup < matrix->worst + matrix->worst_count; matchup++) {
    Record record = matrix_record(matrix, matchup->winner, matchup->loser);
    MARKUP(file, "<tr><td>$ beats $</td><td class=\"number\">", matrix->ranking[matchup->winner].name,
           matrix->ranking[matchup->loser].name);
    write_estimate(file, matrix->study->points[0], &record.wins, true);
    fputs("</td></tr>\n", file);
  }
  fputs(matrix->worst_count > 0 ? "</tbody></table></section></div>\n" : "</div>\n", file);
}

static void write_ranking(FILE *file, const Matrix *matrix) {
  const Summary *summary = matrix->study->points[0];
  fputs("<section class=\"card\" id=\"ranking\"><h2>Ranking <span>against all the others, from both sides</span></h2>\n"
        "<div class=\"scroll tall\"><table><thead><tr><th>Rank</th><th>Name</th><th>Wins</th><th>Loses</th>"
        "<th>Worst against</th><th>Wins there</th></tr></thead><tbody>\n",
        file);
  for (int32_t rank = 0; rank < matrix->count; rank++) {
    const Entrant *entrant = &matrix->ranking[rank];
    Record worst = matrix_record(matrix, rank, entrant->nemesis);
    fprintf(file, "<tr class=\"tint-accent\"><td class=\"muted\" data-value=\"%d\">%d</td>", rank + 1, rank + 1);
    MARKUP(file, "<td class=\"name\">$</td>", entrant->name);
    write_estimate_meter(file, summary, &entrant->record.wins, true, 1);
    write_estimate_meter(file, summary, &entrant->record.losses, true, 1);
    MARKUP(file, "<td>$</td>", matrix->ranking[entrant->nemesis].name);
    write_estimate_meter(file, summary, &worst.wins, true, 1);
    fputs("</tr>\n", file);
  }
  fputs("</tbody></table></div></section>\n", file);
}

static void write_cell(FILE *file, const Matrix *matrix, int32_t rank, int32_t opponent) {
  Record record = matrix_record(matrix, rank, opponent);
  double edge = record_edge(record).value;
  if (rank == opponent) {
    fputs("<td></td>", file);
    return;
  }
  fprintf(file, "<td class=\"%s\" style=\"--heat:%.0f%%\"", tint_class(edge < 0), 60 * fabs(edge));
  MARKUP(file, " title=\"$ beats $: $\">$</td>", matrix->ranking[rank].name, matrix->ranking[opponent].name,
         rate_text(matrix->study->points[0], record.wins.value).text,
         matrix->count <= MOST_WITH_FIGURES ? percent_text(record.wins.value, 0).text : "");
}

static void write_grid(FILE *file, const Matrix *matrix) {
  fprintf(file,
          "<section class=\"card\" id=\"matrix\"><h2>Matrix <span>how often each row beats each column</span></h2>\n"
          "<div class=\"scroll\"><table class=\"matrix%s\"><thead><tr><td></td>",
          matrix->count > MOST_WITH_FIGURES ? " dense" : "");
  for (int32_t rank = 0; rank < matrix->count; rank++)
    MARKUP(file, "<th scope=\"col\"><span>$</span></th>", matrix->ranking[rank].name);
  fputs("</tr></thead><tbody>\n", file);
  for (int32_t rank = 0; rank < matrix->count; rank++) {
    MARKUP(file, "<tr><th scope=\"row\">$</th>", matrix->ranking[rank].name);
    for (int32_t opponent = 0; opponent < matrix->count; opponent++) write_cell(file, matrix, rank, opponent);
    fputs("</tr>\n", file);
  }
  MARKUP(file,
         "</tbody></table></div>\n<p class=\"scale\">the column wins<i class=\"$\"></i><i class=\"$\"></i>the row "
         "wins</p></section>\n",
         tint_class(1), tint_class(0));
}

void write_matrix_cards(FILE *file, const Matrix *matrix) {
  write_findings(file, matrix);
  write_ranking(file, matrix);
  write_grid(file, matrix);
}
