/* skirmish check: compiles each file and reports what is wrong with it. */
#include "cli/commands/commands.h"
#include "cli/files/load.h"
#include "report/formats/json.h"
#include "report/script/diagnostics.h"
#include "syntax/diagnostics.h"

typedef struct {
  int32_t errors, warnings, advice;
} Counts;

static Counts count_diagnostics(const sk_compilation *compilation) {
  Counts counts = {0};
  for (int32_t i = 0; compilation && i < sk_diagnostic_count(compilation); i++) {
    if (sk_diagnostic_get(compilation, i)->severity == SK_SEVERITY_ERROR)
      counts.errors++;
    else if (is_advice(sk_diagnostic_get(compilation, i)->name))
      counts.advice++;
    else
      counts.warnings++;
  }
  return counts;
}

static void print_verdict(const Options *options, const char *name, Counts counts) {
  const Terminal *out = &options->out;
  terminal_print(out, STYLE_PLAIN, "%s: ", name);
  if (counts.errors > 0) terminal_print(out, STYLE_ERROR, "%d error%s", counts.errors, plural(counts.errors));
  if (counts.errors > 0 && counts.warnings > 0) terminal_print(out, STYLE_PLAIN, ", ");
  if (counts.warnings > 0) terminal_print(out, STYLE_WARNING, "%d warning%s", counts.warnings, plural(counts.warnings));
  const bool is_ok = counts.errors + counts.warnings == 0 && !(options->pedantic && counts.advice > 0);
  if (is_ok) terminal_print(out, STYLE_GOOD, "ok");
  if (counts.advice > 0 && (is_ok || counts.warnings > 0)) terminal_print(out, STYLE_PLAIN, ", ");
  if (counts.advice > 0)
    terminal_print(out, STYLE_WARNING, "%d piece%s of advice", counts.advice, plural(counts.advice));
  terminal_newline(out);
}

static json_t *file_json(const Input *input, const sk_compilation *compilation, ExitStatus status) {
  json_t *diagnostics = json_array();
  if (*input->problem.message)
    json_push(diagnostics,
              diagnostic_json(&(sk_diagnostic){.name = "", .message = input->problem.message, .help = ""}));
  for (int32_t i = 0; compilation && i < sk_diagnostic_count(compilation); i++)
    json_push(diagnostics, diagnostic_json(sk_diagnostic_get(compilation, i)));
  return json_pack("{so sb so}", "file", json_text(input->name), "ok", status == STATUS_OK, "diagnostics", diagnostics);
}

static ExitStatus check_file(const Options *options, const char *path, Counts *totals, json_t *files) {
  Input input;
  Script script = {0};
  ExitStatus status = input_read(options, path, &input);
  if (status == STATUS_OK) {
    /* Warnings are this command's results, so --quiet keeps them. */
    Options loud = *options;
    loud.quiet = false;
    CompileRequest request = input_request(options, &input, COMPILE_EVERYTHING);
    status = script_load(&loud, &input, &request, LOAD_ADVICE | (options->json ? LOAD_SILENT : 0), &script);
  }
  Counts counts = count_diagnostics(script.compilation);
  bool was_judged = status == STATUS_OK || counts.errors > 0;
  if (!was_judged) counts.errors = 1;
  const int32_t failings = options->pedantic ? counts.warnings + counts.advice : options->strict * counts.warnings;
  if (status == STATUS_OK && failings > 0) status = STATUS_BAD_INPUT;
  totals->errors += counts.errors;
  totals->warnings += counts.warnings;
  totals->advice += counts.advice;

  if (options->json)
    json_push(files, file_json(&input, script.compilation, status));
  else if (was_judged && !options->quiet)
    print_verdict(options, input.name, counts);
  script_free(&script);
  input_free(&input);
  return status;
}

ExitStatus command_check(const Options *options) {
  ExitStatus worst = STATUS_OK;
  Counts totals = {0};
  json_t *files = must_exist(json_array());
  for (int32_t i = 0; i < options->operands.count; i++) {
    ExitStatus status = check_file(options, options->operands.items[i], &totals, files);
    if (status > worst) worst = status;
  }
  json_t *report = must_exist(json_pack("{sb si si so}", "ok", worst == STATUS_OK, "errors", totals.errors, "warnings",
                                        totals.warnings, "files", files));
  if (totals.advice > 0) json_put(report, "advice", json_integer(totals.advice));
  if (options->json) json_write(options->out.file, report, JSON_INDENT(2));
  json_decref(report);
  return worst;
}
