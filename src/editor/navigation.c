/* From a name to its definition and its other mentions, in every program that can see it; and renaming them all. */
#include "editor/workspace.h"

#include <stdlib.h>
#include <string.h>

/* What a name means, in terms that hold from one program to another. */
typedef struct {
  Analysis *analysis;
  const Mention *mention; /* NULL if there is no name at the place */
} Subject;

typedef struct {
  Analysis *analysis;
  const Mention *mention;
  Document *document;
} Sighting;

typedef VECTOR(Sighting) Sightings;

static Subject subject_of(const Request *request) {
  Analysis *analysis = analyse(request->service, root_of(request->service, request->document));
  const int32_t file = analysis_file(analysis, request->document);
  return (Subject){analysis, find_mention(analysis, file, request->offset)};
}

static bool is_of_subject(Subject subject, const Analysis *analysis, const Mention *mention) {
  const Span home = subject.mention->home;
  if (home.file < 0 || mention->home.file < 0)
    return home.file == mention->home.file && subject.mention->declaration->builtin == mention->declaration->builtin;
  return mention->home.offset == home.offset &&
         analysis->documents[mention->home.file] == subject.analysis->documents[home.file];
}

static bool is_definition(const Mention *mention) {
  return mention->span.file == mention->home.file && mention->span.offset == mention->home.offset;
}

static int by_place(const void *left, const void *right) {
  const Sighting *first = left;
  const Sighting *second = right;
  const int order = strcmp(first->document->path, second->document->path);
  return order != 0 ? order : first->mention->span.offset - second->mention->span.offset;
}

/* In the user's files, each once, in order of path and offset. */
static Sightings sight(Arena *arena, Subject subject, Analyses analyses) {
  Sightings all = {0};
  for (int32_t i = 0; i < analyses.count; i++) {
    Analysis *analysis = analyses.items[i];
    gather_mentions(analysis);
    for (int32_t j = 0; j < analysis->mentions.count; j++) {
      const Mention *mention = &analysis->mentions.items[j];
      if (mention->span.file != STANDARD_FILE && is_of_subject(subject, analysis, mention))
        PUSH(arena, all, (Sighting){analysis, mention, analysis->documents[mention->span.file]});
    }
  }
  if (all.count > 1) qsort(all.items, (size_t)all.count, sizeof(Sighting), by_place);
  int32_t kept = 0;
  for (int32_t i = 0; i < all.count; i++) {
    if (kept == 0 || by_place(&all.items[kept - 1], &all.items[i]) != 0) all.items[kept++] = all.items[i];
  }
  all.count = kept;
  return all;
}

static Sightings sight_everywhere(const Request *request, Subject subject) {
  const Span home = subject.mention->home;
  Analyses analyses = {0};
  if (home.file > STANDARD_FILE)
    analyses = analyse_around(request->service, (Documents){&subject.analysis->documents[home.file], 1, 1});
  PUSH(request->arena, analyses, subject.analysis);
  return sight(request->arena, subject, analyses);
}

/* The file that a string such as an import's names. */
static json_t *locate_file(const Request *request, Analysis *analysis) {
  const Draft *draft = document_draft(request->document);
  const int32_t index = draft_find(draft, request->offset);
  const Lexeme *string = index >= 0 ? &draft->lexemes.items[index] : NULL;
  if (!string || string->kind != TOKEN_STRING || request->offset > lexeme_end(string)) return NULL;
  const char *written =
      arena_copy_text(request->arena, draft->text.bytes + string->offset + 1, (size_t)string->length - 2);
  const char *path = files_resolve(request->arena, request->document->path, written);
  for (int32_t file = MAIN_FILE; file < analysis->session->files.count; file++) {
    if (strcmp(analysis->documents[file]->path, path) == 0)
      return analysis_location(request->service, analysis, (Span){file, 0, 0});
  }
  return NULL;
}

json_t *answer_definition(Request *request) {
  const Subject subject = subject_of(request);
  return subject.mention ? analysis_location(request->service, subject.analysis, subject.mention->home)
                         : locate_file(request, subject.analysis);
}

json_t *answer_references(Request *request) {
  search_workspace(request->service);
  const Subject subject = subject_of(request);
  if (!subject.mention) return NULL;
  const bool wants_definition = !json_is_false(json_at(request->parameters, "context.includeDeclaration"));
  const Sightings sightings = sight_everywhere(request, subject);
  json_t *locations = json_array();
  for (int32_t i = 0; i < sightings.count; i++) {
    const Sighting *sighting = &sightings.items[i];
    if (wants_definition || !is_definition(sighting->mention))
      json_array_append_new(locations,
                            analysis_location(request->service, sighting->analysis, sighting->mention->span));
  }
  return locations;
}

json_t *answer_occurrences(Request *request) {
  Subject subject = subject_of(request);
  if (!subject.mention) return NULL;
  const Sightings sightings = sight(request->arena, subject, (Analyses){&subject.analysis, 1, 1});
  Ruler *ruler = document_ruler(request->service, request->document);
  json_t *ranges = json_array();
  for (int32_t i = 0; i < sightings.count; i++) {
    const Span span = sightings.items[i].mention->span;
    if (sightings.items[i].document == request->document)
      json_array_append_new(ranges, json_pack("{so}", "range", ruler_range(ruler, span.offset, span.length)));
  }
  return ranges;
}

static Span renamed_part(const Mention *mention) {
  const int32_t prefix = (int32_t)lesser(mention->prefix, mention->span.length);
  return (Span){mention->span.file, mention->span.offset + prefix, mention->span.length - prefix};
}

static bool can_rename(Request *request, Subject subject) {
  if (!subject.mention) {
    refuse_request(request, ERROR_REQUEST_FAILED, "there is no name of the script's own here");
  } else if (subject.mention->home.file <= STANDARD_FILE ||
             (subject.mention->declaration && subject.mention->declaration->replaces)) {
    refuse_request(request, ERROR_REQUEST_FAILED, "`%s` is a standard name, so it cannot be changed",
                   analysis_text(request->arena, subject.analysis, subject.mention->span));
  }
  return !request->reason;
}

json_t *answer_prepare_rename(Request *request) {
  const Subject subject = subject_of(request);
  if (!can_rename(request, subject)) return NULL;
  const Span span = renamed_part(subject.mention);
  return ruler_range(document_ruler(request->service, request->document), span.offset, span.length);
}

/* Gives each file its text with the new name as its trial. */
static void write_trials(Arena *arena, Sightings sightings, const char *name) {
  for (int32_t i = 0; i < sightings.count;) {
    const Sighting *first = &sightings.items[i];
    const Text old = first->analysis->session->files.items[first->mention->span.file].text;
    Bytes text = {0};
    int32_t copied = 0;
    for (; i < sightings.count && sightings.items[i].document == first->document; i++) {
      const Span span = renamed_part(sightings.items[i].mention);
      if (span.offset < copied || span_after(span).offset > old.length) continue;
      bytes_append(arena, &text, old.bytes + copied, span.offset - copied);
      bytes_append(arena, &text, name, (int64_t)strlen(name));
      copied = span_after(span).offset;
    }
    bytes_append(arena, &text, old.bytes + copied, old.length - copied);
    first->document->trial = bytes_text(&text);
  }
}

static int64_t index_of_home(Analysis *analysis, const Mention *mention) {
  const Mention *home = find_mention(analysis, mention->home.file, mention->home.offset);
  return home ? home - analysis->mentions.items : -1;
}

static bool has_message(const Session *session, const char *message) {
  for (int32_t i = 0; i < session->diagnostics.count; i++) {
    if (strcmp(session->diagnostics.items[i]->message, message) == 0) return true;
  }
  return false;
}

/* NULL if the program has no more errors than it had, and every name in it still leads to the same definition. */
static const char *find_harm(Analysis *before, Analysis *after) {
  for (int32_t i = 0;
       i < after->session->diagnostics.count && after->session->error_count > before->session->error_count; i++) {
    const Diagnostic *diagnostic = after->session->diagnostics.items[i];
    if (!diagnostic->warning && !has_message(before->session, diagnostic->message)) return diagnostic->message;
  }
  gather_mentions(before);
  gather_mentions(after);
  bool is_same = before->mentions.count == after->mentions.count;
  for (int32_t i = 0; is_same && i < before->mentions.count; i++)
    is_same = index_of_home(before, &before->mentions.items[i]) == index_of_home(after, &after->mentions.items[i]);
  return is_same ? NULL : "one name would hide another, and so change what the script means";
}

/* The rules on which names may meet are the compiler's, so it is asked. */
static const char *try_renaming(const Request *request, Sightings sightings, const char *name) {
  Documents files = {0};
  for (int32_t i = 0; i < sightings.count; i++) {
    if (i == 0 || sightings.items[i].document != sightings.items[i - 1].document)
      PUSH(request->arena, files, sightings.items[i].document);
  }
  const Analyses programs = analyse_around(request->service, files);
  write_trials(request->arena, sightings, name);
  const char *harm = NULL;
  for (int32_t i = 0; i < programs.count && !harm; i++)
    harm = find_harm(programs.items[i], analyse_trial(request->service, programs.items[i]->root, NULL));
  for (int32_t i = 0; i < files.count; i++) files.items[i]->trial = (Text){NULL, 0};
  return harm;
}

json_t *answer_rename(Request *request) {
  const char *name = json_string_value(json_at(request->parameters, "newName"));
  if (!name) return refuse_request(request, ERROR_INVALID_PARAMETERS, "it needs a `newName`");
  const Token word = lexer_next(start_skimming(request->arena, (Text){name, (int32_t)strlen(name)}));
  if (word.kind != TOKEN_NAME || (size_t)word.span.length != strlen(name))
    return refuse_request(request, ERROR_REQUEST_FAILED,
                          "`%s` is not a name: one is made of letters, digits and `_`, and is not a number or dice",
                          name);
  search_workspace(request->service);
  const Subject subject = subject_of(request);
  if (!can_rename(request, subject)) return NULL;
  const Sightings sightings = sight_everywhere(request, subject);
  const char *harm = try_renaming(request, sightings, name);
  if (harm) return refuse_request(request, ERROR_REQUEST_FAILED, "it cannot be renamed to `%s`: %s", name, harm);
  json_t *changes = json_object();
  for (int32_t i = 0; i < sightings.count; i++) {
    const Sighting *sighting = &sightings.items[i];
    const char *uri = sighting->document->uri;
    const Span span = renamed_part(sighting->mention);
    if (!json_object_get(changes, uri)) json_object_set_new(changes, uri, json_array());
    json_array_append_new(
        json_object_get(changes, uri),
        ruler_edit(analysis_ruler(request->service, sighting->analysis, span.file), span.offset, span.length, name));
  }
  return json_pack("{so}", "changes", changes);
}
