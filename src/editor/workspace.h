/* What the parts of the language service share: the files that it knows of, and the programs that they make up. */
#ifndef SKIRMISH_EDITOR_WORKSPACE_H
#define SKIRMISH_EDITOR_WORKSPACE_H

#include "check/model.h"
#include "editor/bytes.h"
#include "editor/draft.h"
#include "editor/positions.h"
#include "editor/service.h"

typedef struct Document Document;
typedef VECTOR(Document *) Documents;

/* A file, open or not. It lasts as long as the service. */
struct Document {
  const char *path, *uri;
  bool is_script, is_open;
  bool was_found;   /* in the workspace, rather than only named by an import */
  bool is_changed;  /* since its diagnostics were published */
  bool has_returns; /* the client ends its lines with CR LF */
  json_int_t version;
  json_t *shown, *found; /* diagnostics: those that the client has, and those being gathered */
  Text trial;            /* if it has bytes, what to compile in place of `text` */
  int32_t mark;

  /* These are dropped when it changes. */
  Arena arena;
  Text text; /* if it is open; with line feeds */
  const Draft *draft;
  Ruler *ruler;
  Documents imports;
  bool knows_imports;
};

/* A name in the source, and what it means. */
typedef struct {
  Span span;
  Span home;      /* the name in its definition; NOWHERE for a built-in stat */
  int32_t prefix; /* the bytes before what was defined, as in `max_mana` */
  const Declaration *declaration;
  const Variable *variable; /* if it is no declaration */
} Mention;

/* One program, checked. It lasts until one of its files changes, or while a message is answered if none is open. */
typedef struct {
  Arena arena;
  Document *root;
  sk_compilation *compilation;
  const Notebook *notebook;
  const Session *session;
  Documents wanted;     /* every file that it asked for, found or not */
  Document **documents; /* by file; NULL for the standard rules */
  Ruler **rulers;       /* by file, once needed */
  VECTOR(Mention) mentions;
  bool has_mentions, is_trial, is_shown;
} Analysis;

typedef VECTOR(Analysis *) Analyses;

typedef enum {
  ERROR_PARSE = -32700,
  ERROR_INVALID_REQUEST = -32600,
  ERROR_UNKNOWN_METHOD = -32601,
  ERROR_INVALID_PARAMETERS = -32602,
  ERROR_NOT_INITIALIZED = -32002,
  ERROR_REQUEST_FAILED = -32803
} ProtocolError;

struct LanguageService {
  const ServiceDisk *disk;
  ServiceState state;
  sk_allocator allocator;
  jmp_buf escape;
  Arena lasting;
  Arena scratch; /* for one message */
  Bytes output;

  ColumnUnit unit;
  bool nests_symbols, reads_markdown, watches_files; /* what the client can do */
  VECTOR(const char *) folders;
  Map by_path;
  Documents documents;
  Document *standard_rules; /* a copy for the editor to show, once one is needed */
  Analyses analyses;
  bool is_unsettled; /* something has changed since diagnostics were published */
  bool is_typing;    /* there has been an edit since a file was last opened or saved */
  const struct Method *latest_method;
  int32_t walk; /* the latest value given to Document.mark */
};

typedef struct {
  LanguageService *service;
  Arena *arena;
  const json_t *parameters;
  Document *document; /* for a request about one; it is an open script */
  int32_t offset;     /* of the `position`, if there is one */
  ProtocolError error;
  const char *reason;
} Request;

/* service.c */
void notify(LanguageService *service, const char *method, json_t *parameters);
/* Makes the answer an error, and returns NULL. */
json_t *refuse_request(Request *request, ProtocolError error, const char *format, ...) PRINTF_LIKE(3);
/* The value at the end of a path of keys such as "textDocument.uri", or NULL. */
json_t *json_at(const json_t *object, const char *path);

/* documents.c */
Document *document_at(LanguageService *service, const char *path);
/* NULL if it is no string. */
const char *path_of_uri(Arena *arena, const json_t *uri);
Document *document_named(LanguageService *service, const json_t *uri);
void document_forget(LanguageService *service, Document *document);
/* The text as the compiler must be given it, to read it back unchanged. */
Text document_source(Arena *arena, Text text);
const Draft *document_draft(Document *document);
/* For the draft's text. */
Ruler *document_ruler(const LanguageService *service, Document *document);
json_t *open_document(Request *request);
json_t *change_document(Request *request);
json_t *close_document(Request *request);

/* programs.c */
/* Reads the workspace's folders again, and forgets what it knew of the files that are not open. */
void search_workspace(LanguageService *service);
/* The main file of a program that the document is part of, which may be itself. */
Document *root_of(LanguageService *service, Document *document);
Analysis *analyse(LanguageService *service, Document *root);
/* With the documents' trial texts, and a blank (syntax/notebook.h) unless that is NULL. */
Analysis *analyse_trial(LanguageService *service, Document *root, const char *blank);
/* Enough programs to take in every script that is one of these or leads to one by its imports. */
Analyses analyse_around(LanguageService *service, Documents documents);
/* Frees those that read the document; or, for NULL, those whose diagnostics are not on show. */
void drop_analyses(LanguageService *service, const Document *document);
/* The document's index in the session, or -1. */
int32_t analysis_file(const Analysis *analysis, const Document *document);
Ruler *analysis_ruler(const LanguageService *service, Analysis *analysis, int32_t file);
/* NULL for a place that the client cannot open. */
json_t *analysis_location(LanguageService *service, Analysis *analysis, Span span);
/* The source, as it was written. */
const char *analysis_text(Arena *arena, const Analysis *analysis, Span span);

/* mentions.c */
/* Fills in `mentions`, in order of file and offset. */
void gather_mentions(Analysis *analysis);
/* The one that holds the offset or ends at it, or NULL. */
const Mention *find_mention(Analysis *analysis, int32_t file, int32_t offset);

/* problems.c */
void publish_problems(LanguageService *service);

/* hover.c */
/* The first line of a declaration, up to its body. */
const char *heading_of(Arena *arena, const Analysis *analysis, const Declaration *declaration);
/* Its `about`, or NULL. */
const char *about_of(const Declaration *declaration);

/* highlight.c */
json_t *highlight_legend(void);

/* The answers to requests about a document. NULL stands for JSON's null. */
json_t *answer_code_actions(Request *request);
json_t *answer_completion(Request *request);
json_t *answer_hover(Request *request);
json_t *answer_definition(Request *request);
json_t *answer_references(Request *request);
json_t *answer_occurrences(Request *request);
json_t *answer_prepare_rename(Request *request);
json_t *answer_rename(Request *request);
json_t *answer_outline(Request *request);
json_t *answer_highlighting(Request *request);

#endif
