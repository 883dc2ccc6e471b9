/* Which files make up a program, and checking it. A file may rely on what its importer declares, so it is checked as a
 * part of that. */
#include "base/memory.h"
#include "check/advice.h"
#include "compiler/compilation.h"
#include "editor/workspace.h"

#include <string.h>

static Text read_document(LanguageService *service, const Document *document) {
  if (document->is_open)
    return document_source(&service->scratch, document->trial.bytes ? document->trial : document->text);
  if (document->trial.bytes) return document->trial;
  size_t size = 0;
  const char *bytes = service->disk ? service->disk->read(document->path, &size, service->disk->context) : NULL;
  return bytes ? (Text){arena_copy_text(&service->scratch, bytes, size), (int32_t)size} : (Text){"", 0};
}

/* The lexer alone is enough, and much quicker than the parser: nothing else puts a string after that word. */
static void skim_imports(LanguageService *service, Document *document, Text text) {
  static const char word[] = "import";
  Reader *reader = start_skimming(&service->scratch, text);
  bool follows_word = false;
  for (Token token; (token = lexer_next(reader)).kind != TOKEN_YYEOF;) {
    const char *start = text.bytes + token.span.offset;
    const size_t length = (size_t)token.span.length;
    if (follows_word && token.kind == TOKEN_STRING) {
      const char *written = arena_copy_text(&service->scratch, start + 1, length - 2);
      Document *imported = document_at(service, files_resolve(&service->scratch, document->path, written));
      PUSH(&document->arena, document->imports, imported);
    }
    follows_word = length == strlen(word) && memcmp(start, word, length) == 0;
  }
}

static Documents imports_of(LanguageService *service, Document *document) {
  if (document->knows_imports || !document->is_script) return document->imports;
  document->knows_imports = true;
  const Text bytes = read_document(service, document);
  if (strstr(bytes.bytes, "import")) skim_imports(service, document, (Text){bytes.bytes, (int32_t)strlen(bytes.bytes)});
  return document->imports;
}

void search_workspace(LanguageService *service) {
  if (!service->disk) return;
  for (int32_t i = 0; i < service->documents.count; i++) {
    service->documents.items[i]->was_found = false;
    if (!service->documents.items[i]->is_open) document_forget(service, service->documents.items[i]);
  }
  for (int32_t i = 0; i < service->folders.count; i++)
    service->disk->search(service->folders.items[i], service, service->disk->context);
}

static bool holds(Documents documents, const Document *document) {
  for (int32_t i = 0; i < documents.count; i++) {
    if (documents.items[i] == document) return true;
  }
  return false;
}

/* One that this walk has not been to, and an open one if there is any. */
static Document *find_importer(LanguageService *service, const Document *document) {
  Document *found = NULL;
  for (int32_t i = 0; i < service->documents.count && !(found && found->is_open); i++) {
    Document *other = service->documents.items[i];
    if (other->mark != service->walk && (!found || other->is_open) && holds(imports_of(service, other), document))
      found = other;
  }
  return found;
}

Document *root_of(LanguageService *service, Document *document) {
  service->walk++;
  for (;;) {
    document->mark = service->walk;
    Document *importer = find_importer(service, document);
    if (!importer) return document;
    document = importer;
  }
}

typedef struct {
  LanguageService *service;
  Analysis *analysis;
} Importing;

static sk_import_answer supply_import(void *context, const char *path, const void **bytes, size_t *size) {
  const Importing *importing = context;
  Document *document = document_at(importing->service, path);
  PUSH(&importing->analysis->arena, importing->analysis->wanted, document);
  if (!document->is_open && !document->trial.bytes)
    return importing->service->disk ? SK_IMPORT_FROM_DISK : SK_IMPORT_MISSING;
  const Text text = read_document(importing->service, document);
  *bytes = text.bytes;
  *size = (size_t)text.length;
  return SK_IMPORT_FOUND;
}

static void advise(LanguageService *service, sk_compilation *compilation) {
  if (setjmp(compilation->escape) != 0) longjmp(service->escape, SK_ERROR_MEMORY);
  if (compilation->session.error_count == 0) give_advice(compilation->model);
}

static Analysis *run_compiler(LanguageService *service, Document *root, bool is_trial, const char *blank) {
  RESERVE(&service->lasting, service->analyses, service->analyses.count + 1);
  Analysis *analysis = sk_allocate_zeroed(&service->allocator, sizeof *analysis);
  if (!analysis) longjmp(service->escape, SK_ERROR_MEMORY);
  *analysis = (Analysis){
      .arena = {.allocator = &service->allocator, .escape = &service->escape}, .root = root, .is_trial = true};
  PUSH(&service->lasting, service->analyses, analysis);
  PUSH(&analysis->arena, analysis->wanted, root);

  /* Making bytecode finds only the few limits on an encounter's size, and takes most of the time. */
  const bool only_checks = is_trial || service->is_typing;
  const Text text = read_document(service, root);
  const CompileRequest request = {.path = root->path,
                                  .text = text.bytes,
                                  .size = (size_t)text.length,
                                  .importer = {supply_import, &(Importing){service, analysis}},
                                  .only_checks = only_checks,
                                  .takes_notes = true,
                                  .blank = blank};
  if (compile(&request, &analysis->compilation) == SK_ERROR_MEMORY) longjmp(service->escape, SK_ERROR_MEMORY);
  if (!is_trial) advise(service, analysis->compilation);
  analysis->notebook = compilation_notebook(analysis->compilation);
  const Session *session = analysis->session = analysis->notebook->session;
  analysis->documents = NEW_ARRAY(&analysis->arena, Document *, session->files.count);
  analysis->rulers = NEW_ARRAY(&analysis->arena, Ruler *, session->files.count);
  for (int32_t file = MAIN_FILE; file < session->files.count; file++)
    analysis->documents[file] = document_at(service, session->files.items[file].path);
  analysis->is_trial = is_trial;
  return analysis;
}

Analysis *analyse(LanguageService *service, Document *root) {
  for (int32_t i = 0; i < service->analyses.count; i++) {
    Analysis *analysis = service->analyses.items[i];
    if (analysis->root == root && !analysis->is_trial) return analysis;
  }
  return run_compiler(service, root, false, NULL);
}

Analysis *analyse_trial(LanguageService *service, Document *root, const char *blank) {
  return run_compiler(service, root, true, blank);
}

static bool is_taken_in(Analyses analyses, const Document *document) {
  for (int32_t i = 0; i < analyses.count; i++) {
    if (analysis_file(analyses.items[i], document) >= 0) return true;
  }
  return false;
}

Analyses analyse_around(LanguageService *service, Documents documents) {
  Documents reaching = {0};
  service->walk++;
  for (int32_t i = 0; i < documents.count; i++)
    PUSH(&service->scratch, reaching, documents.items[i])->mark = service->walk;
  for (int32_t i = 0; i < reaching.count; i++) {
    for (Document *importer; (importer = find_importer(service, reaching.items[i]));)
      PUSH(&service->scratch, reaching, importer)->mark = service->walk;
  }
  Analyses analyses = {0};
  for (int32_t i = 0; i < reaching.count; i++) {
    if (!is_taken_in(analyses, reaching.items[i]))
      PUSH(&service->scratch, analyses, analyse(service, root_of(service, reaching.items[i])));
  }
  return analyses;
}

void drop_analyses(LanguageService *service, const Document *document) {
  int32_t kept = 0;
  for (int32_t i = 0; i < service->analyses.count; i++) {
    Analysis *analysis = service->analyses.items[i];
    if (document ? !analysis->is_trial && !holds(analysis->wanted, document) : analysis->is_shown) {
      service->analyses.items[kept++] = analysis;
      continue;
    }
    sk_compilation_free(analysis->compilation);
    arena_release(&analysis->arena);
    sk_release(&service->allocator, analysis);
  }
  service->analyses.count = kept;
}

int32_t analysis_file(const Analysis *analysis, const Document *document) {
  for (int32_t file = MAIN_FILE; file < analysis->session->files.count; file++) {
    if (analysis->documents[file] == document) return file;
  }
  return -1;
}

Ruler *analysis_ruler(const LanguageService *service, Analysis *analysis, int32_t file) {
  if (!analysis->rulers[file])
    analysis->rulers[file] = ruler_make(&analysis->arena, analysis->session->files.items[file].text, service->unit);
  return analysis->rulers[file];
}

static Document *standard_rules_of(LanguageService *service, const Analysis *analysis) {
  const ServiceDisk *disk = service->disk;
  if (service->standard_rules || !disk) return service->standard_rules;
  const char *path = disk->keep_standard_rules(analysis->session->files.items[STANDARD_FILE].text.bytes, disk->context);
  return service->standard_rules = path ? document_at(service, path) : NULL;
}

json_t *analysis_location(LanguageService *service, Analysis *analysis, Span span) {
  if (span.file < 0) return NULL;
  const Document *document =
      span.file == STANDARD_FILE ? standard_rules_of(service, analysis) : analysis->documents[span.file];
  if (!document) return NULL;
  return json_pack("{ss so}", "uri", document->uri, "range",
                   ruler_range(analysis_ruler(service, analysis, span.file), span.offset, span.length));
}

const char *analysis_text(Arena *arena, const Analysis *analysis, Span span) {
  if (span.file < 0) return "";
  return arena_copy_text(arena, analysis->session->files.items[span.file].text.bytes + span.offset,
                         (size_t)span.length);
}
