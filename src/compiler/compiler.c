/* The phases in order: read, check, generate, write. An error past which there is no going on jumps back to `guarded`.
 */
#include "compiler/compilation.h"

#include "base/disk.h"
#include "base/limits.h"
#include "base/memory.h"
#include "bytecode/format.h"
#include "check/advice.h"
#include "check/check.h"
#include "syntax/files.h"
#include "syntax/keywords.h"
#include "syntax/notebook.h"
#include "syntax/source.h"

#include <string.h>

extern const unsigned char standard_rules[];
extern const size_t standard_rules_size;

/* Bytecode keeps its settings among its sources, so that compiling it again gives the same game. */
static const char setting_file[] = "--set";

static int32_t add_text(Session *session, const char *name, const char *text) {
  return source_add(session, name, name, text, strlen(text));
}

static void read_embedded(Loader *loader, const sk_program *program) {
  Session *session = loader->session;
  if (program->sources.count <= MAIN_FILE)
    report_fatal(session, NOWHERE, "this bytecode is stripped, so it has no source to compile");
  GivenFile *given = NEW_ARRAY(&session->arena, GivenFile, program->sources.count);
  for (int32_t i = 0; i < program->sources.count; i++) {
    const SourceText *source = &program->sources.rows[i];
    given[i] = (GivenFile){source->name.bytes, {source->text.bytes, source->text.size}};
    if (i <= MAIN_FILE)
      source_add(session, given[i].name, given[i].name, source->text.bytes, (size_t)source->text.size);
  }
  loader->given = given;
  loader->given_count = program->sources.count;
}

static void read_main_file(sk_compilation *compilation, const CompileRequest *request, Loader *loader) {
  Session *session = &compilation->session;
  const char *path = request->path ? request->path : "<input>";
  const char *portable = disk_base_name(path);
  const char *problem = "there is no such file";
  source_add(session, "std.skill", "std.skill", standard_rules, standard_rules_size);
  const void *text = request->text;
  size_t size = request->size;
  const sk_import_answer answer = text ? SK_IMPORT_FOUND
                                  : request->imports_main_file
                                      ? request->importer.read(request->importer.context, path, &text, &size)
                                      : SK_IMPORT_FROM_DISK;
  if (answer == SK_IMPORT_FOUND) {
    source_add(session, path, portable, text, size);
  } else if (answer != SK_IMPORT_FROM_DISK || files_open(loader, path, portable, &problem) < 0) {
    source_add(session, path, portable, "", 0);
    compilation->verdict = SK_ERROR_FILE;
    report_fatal(session, NOWHERE, "cannot be read: %s", problem);
  }
}

static Node *read_steps(Session *session, const CompileRequest *request) {
  NodeList steps = {0};
  Span span = {MAIN_FILE, 0, 0};
  for (const char *const *piece = request->steps; *piece; piece++) {
    span.file = add_text(session, request->steps_name ? request->steps_name : "<steps>", *piece);
    if (piece != request->steps) steps = node_append(steps, node_make(session, NODE_PAUSE, 0, span, NULL));
    EACH_NODE (step, read_source(session, span.file, 0, READ_STEPS)) steps = node_append(steps, step);
  }
  return node_make(session, NODE_BLOCK, BLOCK_PLAIN, span, (Node *[CHILD_COUNT]){NULL, steps.first});
}

static void read_settings(sk_compilation *compilation, const CompileRequest *request, const Loader *loader) {
  Session *session = &compilation->session;
  compilation->first_setting = session->files.count;
  for (int32_t i = MAIN_FILE + 1; i < loader->given_count; i++) {
    if (strcmp(loader->given[i].name, setting_file) == 0) add_text(session, setting_file, loader->given[i].text.bytes);
  }
  for (const char *const *setting = request->options.settings; setting && *setting; setting++)
    add_text(session, setting_file, *setting);
  compilation->setting_count = session->files.count - compilation->first_setting;
}

static void check(sk_compilation *compilation, const CompileRequest *request) {
  Session *session = &compilation->session;
  Loader loader = {.session = session,
                   .forbids_imports = request->options.flags & SK_COMPILE_NO_IMPORTS,
                   .importer = request->importer};
  if (request->takes_notes) session->notebook = &compilation->notebook;
  compilation->notebook = (Notebook){.session = session, .blank = request->blank};
  keywords_install(session);
  if (request->embedded) read_embedded(&loader, request->embedded);
  if (!request->embedded) read_main_file(compilation, request, &loader);
  if (request->only_reads) {
    compilation->notebook.declarations = read_source(session, MAIN_FILE, 0, READ_DECLARATIONS);
    return;
  }
  files_include(&loader, STANDARD_FILE);
  files_include(&loader, MAIN_FILE);
  for (const char *const *text = request->declarations; text && *text; text++)
    files_include(&loader, add_text(session, "<input>", *text));
  CheckRequest wanted = {.declarations = loader.declarations.first,
                         .lacks_files = loader.lacks_files,
                         .max_steps = request->max_steps > 0 ? request->max_steps : DEFAULT_MAX_STEPS,
                         .chooses_encounter = request->scope == COMPILE_ONE_ENCOUNTER,
                         .encounter = request->encounter,
                         .placeable = request->placeable,
                         .steps_self = request->steps_self,
                         .steps_target = request->steps_target};
  if (request->steps) wanted.steps = read_steps(session, request);
  if (request->given)
    wanted.given = read_source(session, add_text(session, "--given", request->given), 0, READ_PROPERTY_VALUE);
  read_settings(compilation, request, &loader);
  wanted.first_setting = compilation->first_setting;
  wanted.setting_count = compilation->setting_count;
  compilation->notebook.declarations = wanted.declarations;
  compilation->notebook.model = compilation->model = check_program(session, &wanted);
  if (session->error_count == 0 && request->options.flags & SK_COMPILE_ADVISE) give_advice(compilation->model);
  if (session->error_count > 0 || !compilation->model->why_none_chosen) return;
  compilation->verdict = SK_ERROR_ARGUMENT;
  report_error(session, NOWHERE, "%s", compilation->model->why_none_chosen);
}

static void generate_rulesets(sk_compilation *compilation, const CompileRequest *request) {
  const Model *model = compilation->model;
  const uint32_t flags = request->options.flags;
  const bool explains = flags & SK_COMPILE_EXPLAIN;
  CodeOptions options = {!request->unoptimised && !explains,
                         explains,
                         flags & SK_COMPILE_STRIP,
                         flags & SK_COMPILE_OPEN ? BREADTH_OPEN : BREADTH_HOSTED,
                         false,
                         false};
  const bool is_one = request->scope == COMPILE_ONE_ENCOUNTER;
  if (is_one && !request->is_hosted && !(flags & SK_COMPILE_OPEN)) options.breadth = BREADTH_SEALED;
  options.is_unattended = options.breadth == BREADTH_SEALED && request->is_unattended;
  options.keeps_constants = options.is_unattended && options.optimises && request->keeps_constants;
  Listed encounters = {0};
  for (int32_t i = 0; i < model->declarations.count; i++) {
    const Declaration *declaration = model->declarations.items[i];
    if (is_one ? declaration == model->chosen : declaration->sort == SORT_ENCOUNTER)
      PUSH(&compilation->session.arena, encounters, declaration);
  }
  if (request->scope != COMPILE_TESTS) generate_ruleset(model, encounters, options, &compilation->workspace);
  if (is_one || request->scope == COMPILE_ENCOUNTERS || options.strips) return;
  options.breadth = BREADTH_SEALED;
  for (int32_t i = 0; i < model->declarations.count; i++) {
    const Declaration *test = model->declarations.items[i];
    if (test->sort == SORT_TEST && test->span.file == MAIN_FILE)
      generate_ruleset(model, (Listed){.items = &test, .count = 1}, options, &compilation->workspace);
  }
}

static Blob blob_of(const char *bytes, size_t size) { return (Blob){(int32_t)size, (char *)bytes}; }

static void generate(sk_compilation *compilation, const CompileRequest *request) {
  Session *session = &compilation->session;
  const Workspace *workspace = &compilation->workspace;
  generate_rulesets(compilation, request);
  sk_program *program = &compilation->program;
  *program = (sk_program){compilation->allocator,
                          request->options.flags & SK_COMPILE_STRIP,
                          {NEW_ARRAY(&session->arena, SourceText, session->files.count), session->files.count},
                          {workspace->rulesets.items, workspace->rulesets.count},
                          {workspace->setups.items, workspace->setups.count}};
  for (int32_t i = 0; i < session->files.count; i++) {
    const SourceFile *file = &session->files.items[i];
    const char *name = request->keep_paths ? file->shown : file->portable;
    program->sources.rows[i] =
        (SourceText){blob_of(name, strlen(name)), blob_of(file->text.bytes, (size_t)file->text.length)};
  }
  compilation->bytecode = sk_program_write(program, &compilation->size);
  if (!compilation->bytecode) longjmp(compilation->escape, SK_ERROR_MEMORY);
}

static void translate(sk_compilation *compilation, const CompileRequest *request) {
  check(compilation, request);
  if (compilation->session.error_count == 0 && !request->only_reads && !request->only_checks)
    generate(compilation, request);
}

static void publish(sk_compilation *compilation, const CompileRequest *request) {
  (void)request;
  publish_diagnostics(compilation);
}

static void refuse_size(sk_compilation *compilation, const CompileRequest *request) {
  (void)request;
  report_fatal(&compilation->session, (Span){MAIN_FILE, 0, 0},
               "this script, with what it imports, is past the limit of 1.5 GiB of memory for compiling");
}

/* False if memory ran out. */
static bool guarded(void (*phase)(sk_compilation *, const CompileRequest *), sk_compilation *compilation,
                    const CompileRequest *request) {
  switch (setjmp(compilation->escape)) {
  case 0: phase(compilation, request); return true;
  case SK_ERROR_MEMORY: return false;
  default: return true;
  }
}

sk_status compile(const CompileRequest *request, sk_compilation **compilation) {
  const sk_allocator allocator = sk_allocator_or_default(request->options.allocator);
  sk_compilation *made = sk_allocate_zeroed(&allocator, sizeof *made);
  *compilation = NULL;
  if (!made) return SK_ERROR_MEMORY;
  made->allocator = allocator;
  made->budget = MAX_COMPILER_BYTES;
  made->session.arena = made->workspace.stage = made->workspace.function =
      (Arena){.allocator = &made->allocator, .escape = &made->escape, .budget = &made->budget};
  made->session.silenced = request->options.silenced;
  const bool is_translated = guarded(translate, made, request);
  const bool is_too_large = made->budget < 0;
  made->session.arena.budget = NULL;
  if (!is_translated || (is_too_large && !guarded(refuse_size, made, request)) || !guarded(publish, made, request)) {
    sk_compilation_free(made);
    return SK_ERROR_MEMORY;
  }
  *compilation = made;
  if (made->session.error_count == 0) return SK_OK;
  return made->verdict != SK_OK ? made->verdict : SK_ERROR_SOURCE;
}

const sk_program *compilation_program(const sk_compilation *compilation) { return &compilation->program; }

sk_status sk_compile_file(const char *path, const sk_compile_options *options, sk_compilation **compilation) {
  return compile(&(CompileRequest){.options = options ? *options : (sk_compile_options){0}, .path = path}, compilation);
}

sk_status sk_compile_from(const sk_importer *importer, const char *path, const sk_compile_options *options,
                          sk_compilation **compilation) {
  return compile(&(CompileRequest){.options = options ? *options : (sk_compile_options){0},
                                   .path = path,
                                   .importer = *importer,
                                   .imports_main_file = true},
                 compilation);
}

sk_status sk_compile_text(const char *name, const void *text, size_t size, const sk_compile_options *options,
                          sk_compilation **compilation) {
  return compile(&(CompileRequest){.options = options ? *options : (sk_compile_options){0},
                                   .path = name,
                                   .text = text ? text : "",
                                   .size = size},
                 compilation);
}
