/* The compiler sees a file as UTF-8 with line feeds, so its offsets are not those on the disk. But every encoding that
 * it reads keeps the ASCII digits as they are, so a number is found by counting the digits before it. */
#include "cli/answers/rewrite.h"

#include "base/disk.h"
#include "cli/files/authored.h"
#include "cli/files/idle_settings.h"
#include "cli/files/output.h"

#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

static bool is_among(int32_t character, const char *characters) {
  return character > 0 && character < 0x80 && strchr(characters, character);
}

static bool is_digit(int32_t character) { return is_among(character, DIGITS); }

/* The sign and the digits of a number, without any brackets, quotes or % around them. Empty if it is a formula. */
static Text literal_of(const ScriptNumber *number) {
  const char *start = number->file->text.bytes + number->offset, *end = start + number->length;
  while (start < end && is_among(*start, "(\" \t+")) start++;
  while (end > start && is_among(end[-1], ")\" \t%")) end--;
  const char *digits = start + (*start == '-');
  const bool is_plain =
      digits < end && is_digit(end[-1]) && strspn(digits, "0123456789_.,/ ") >= (size_t)(end - digits);
  return (Text){start, is_plain && number->is_constant ? (int32_t)(end - start) : 0};
}

static bool is_main_file(const Input *input, const SourceFile *file) {
  return strcmp(file->path, input->name) == 0 && strcmp(input->name, "<stdin>") != 0;
}

static ExitStatus refuse_edit(const Options *options, const ScriptNumber *number, const char *reason) {
  return fail(options, STATUS_USAGE, "--write cannot change %s: %s", number->name, reason);
}

static ExitStatus check_file(const Options *options, const char *path) {
  DiskFacts facts;
  if (!disk_examine(path, &facts) || facts.kind != DISK_FILE)
    return fail(options, STATUS_USAGE, "--write cannot change %s: it is not a regular file", path);
  Output output;
  const ExitStatus status = output_open_edit(options, path, &output);
  output_abandon(&output);
  return status;
}

ExitStatus check_rewritable(const Options *options, const Input *input, const ScriptNumber *number) {
  const char *key = strchr(number->name, '.');
  if (input->bytecode || strcmp(input->name, "<stdin>") == 0) {
    refuse_edit(options, number, input->bytecode ? "this is bytecode" : "the script is from standard input");
    advise(options, "name the .skill file, or leave out --write");
  } else if (!number->file || number->ancestor) {
    refuse_edit(options, number, number->ancestor ? "it is inherited" : "the script does not set it");
    if (key) advise(options, "give `%.*s` a `%s` of its own first", (int)(key - number->name), number->name, key + 1);
    if (number->ancestor) advise(options, "or vary `%s%s`, for all that inherit it", number->ancestor, key);
  } else if (!number->file->is_on_disk && !is_main_file(input, number->file)) {
    refuse_edit(options, number, "it is not set in any of the script's files");
    advise(options, "set it in the script first");
  } else if (literal_of(number).length == 0) {
    fail(options, STATUS_USAGE, "--write cannot change %s: it is `%.*s`, which is not a plain number", number->name,
         number->length, number->file->text.bytes + number->offset);
    advise(options, "vary a const that it is made of, or write a number in its place first");
  } else {
    return check_file(options, number->file->path);
  }
  return STATUS_USAGE;
}

/* ---- A number's new spelling ---- */

static bool has_digits_around(const char *text, char mark) {
  for (const char *at = strchr(text, mark); at; at = strchr(at + 1, mark))
    if (at > text && is_digit(at[-1]) && is_digit(at[1])) return true;
  return false;
}

/* A spreadsheet that parts its cells with semicolons is from a place that writes 0,5, unless it shows otherwise. */
static char usual_decimal_mark(const Input *input, const SourceFile *file, Text literal) {
  if (is_main_file(input, file) || has_script_name(file->path)) return '.';
  const char *text = file->text.bytes, *cell = literal.bytes;
  while (cell > text && is_among(cell[-1], "(\" +")) cell--;
  return cell > text && cell[-1] == ';' && (has_digits_around(text, ',') || !has_digits_around(text, '.')) ? ',' : '.';
}

typedef struct {
  char decimal_mark, group_mark; /* the latter is 0 if it has none */
  size_t padded_places;          /* its decimals, if they end in a zero */
} Spelling;

/* Only its value tells whether the mark in 1,200 or 1.200 parts thousands or decimals. */
static Spelling spelling_of(const Input *input, const ScriptNumber *number) {
  const Text old = literal_of(number);
  Spelling spelling = {.decimal_mark = usual_decimal_mark(input, number->file, old)};
  if (memchr(old.bytes, '/', (size_t)old.length)) return spelling;
  const char *at = old.bytes + (*old.bytes == '-'), *end = old.bytes + old.length;
  const Fraction value = written_value(number);
  int64_t whole = llabs(value.numerator) / value.denominator;
  while (at + 1 < end && *at == '0' && is_digit(at[1])) at++;
  do {
    if (!is_digit(*at)) spelling.group_mark = *at++;
    at++;
  } while ((whole /= 10) > 0 && at < end);
  if (is_among(spelling.group_mark, ".,")) spelling.decimal_mark = spelling.group_mark == '.' ? ',' : '.';
  if (at >= end) return spelling;
  spelling.decimal_mark = *at;
  if (end[-1] == '0') spelling.padded_places = strspn(at + 1, DIGITS);
  return spelling;
}

/* It keeps the old one's marks and its trailing zeros, so 1.200,00 gives 1.350,00. */
static char *spell(const Input *input, const Edit *edit) {
  ScriptNumber number = *edit->number;
  const Spelling old = spelling_of(input, &number);
  number.value = edit->value;
  char text[FRACTION_TEXT_SIZE];
  sk_fraction_format(written_value(&number), text);
  if (strchr(text, '/')) return format_text(number.is_percent ? "(%s)" : "%s", text);
  const size_t whole = strcspn(text, ".");
  const char *decimals = text + whole + (text[whole] == '.');
  const bool has_decimals = *decimals || old.padded_places > 0;
  /* A spreadsheet's 1.200 is refused as unclear. */
  const bool is_grouped =
      old.group_mark && (old.group_mark != '.' || has_decimals || strspn(text + (*text == '-'), DIGITS) > 6);
  TextBuilder spelling;
  builder_start(&spelling);
  for (size_t i = 0; i < whole; i++) {
    if (is_grouped && i > 0 && is_digit(text[i - 1]) && (whole - i) % 3 == 0) fputc(old.group_mark, spelling.file);
    fputc(text[i], spelling.file);
  }
  if (has_decimals) fprintf(spelling.file, "%c%s", old.decimal_mark, decimals);
  for (size_t place = strlen(decimals); place < old.padded_places; place++) fputc('0', spelling.file);
  return builder_finish(&spelling);
}

/* ---- A file's new bytes ---- */

typedef struct {
  const SourceFile *source;
  Input saved;
  size_t width, low_byte; /* of a code unit */
  char *bytes;
  size_t size;
} Draft;

typedef struct {
  Draft *items;
  int32_t count;
} Drafts;

/* -1 past the end. */
static int32_t unit_at(const Draft *draft, size_t index) {
  if ((index + 1) * draft->width > draft->saved.size) return -1;
  const uint8_t *unit = (const uint8_t *)draft->saved.bytes + index * draft->width;
  return unit[draft->low_byte] | (draft->width == 2 ? unit[!draft->low_byte] << 8 : 0);
}

/* The index of a literal's first code unit. False if the file no longer holds it. */
static bool locate(const Draft *draft, Text literal, size_t *start) {
  const size_t lead = strcspn(literal.bytes, DIGITS);
  size_t digits = 1, index = 0;
  for (const char *at = draft->source->text.bytes; at < literal.bytes; at++) digits += is_digit(*at);
  while (unit_at(draft, index) >= 0 && (digits -= is_digit(unit_at(draft, index))) > 0) index++;
  if (index < lead) return false;
  *start = index - lead;
  for (int32_t i = 0; i < literal.length; i++)
    if (unit_at(draft, *start + (size_t)i) != literal.bytes[i]) return false;
  return true;
}

/* The edit of a file that comes first from an offset on, or NULL. */
static const Edit *next_edit(const Edit *edits, int32_t count, const SourceFile *file, int32_t offset) {
  const Edit *next = NULL;
  for (const Edit *edit = edits; edit < edits + count; edit++) {
    const ScriptNumber *number = edit->number;
    if (number->file == file && number->offset >= offset && (!next || number->offset < next->number->offset))
      next = edit;
  }
  return next;
}

static bool compose(const Input *input, const Edit *edits, int32_t count, Draft *draft) {
  const char *saved = draft->saved.bytes;
  draft->low_byte = strncmp(saved, "\xFE\xFF", 2) == 0;
  draft->width = draft->low_byte || strncmp(saved, "\xFF\xFE", 2) == 0 ? 2 : 1;
  TextBuilder result;
  builder_start(&result);
  size_t copied = 0, start = 0;
  const Edit *edit = next_edit(edits, count, draft->source, 0);
  for (; edit && locate(draft, literal_of(edit->number), &start) && start * draft->width >= copied;
       edit = next_edit(edits, count, draft->source, edit->number->offset + 1)) {
    fwrite(saved + copied, 1, start * draft->width - copied, result.file);
    char *spelling = spell(input, edit);
    for (size_t i = 0; i < strlen(spelling) * draft->width; i++)
      fputc(i % draft->width == draft->low_byte ? spelling[i / draft->width] : 0, result.file);
    free(spelling);
    copied = (start + (size_t)literal_of(edit->number).length) * draft->width;
  }
  fwrite(saved + copied, 1, draft->saved.size - copied, result.file);
  draft->bytes = builder_finish(&result);
  draft->size = result.size;
  return !edit;
}

/* ---- Making sure ---- */

static sk_import_answer read_draft(void *context, const char *path, const void **bytes, size_t *size) {
  const Drafts *drafts = context;
  DiskFacts wanted, facts;
  for (const Draft *draft = drafts->items; draft < drafts->items + drafts->count && disk_examine(path, &wanted);
       draft++) {
    if (!disk_examine(draft->source->path, &facts) || facts.volume != wanted.volume || facts.number != wanted.number)
      continue;
    *bytes = draft->bytes;
    *size = draft->size;
    return SK_IMPORT_FOUND;
  }
  return SK_IMPORT_FROM_DISK;
}

static bool fingerprint_of(const CompileRequest *request, uint64_t *fingerprint) {
  sk_compilation *compilation = NULL;
  const sk_status status = compile(request, &compilation);
  if (status == SK_ERROR_MEMORY) out_of_memory();
  if (status == SK_OK) *fingerprint = program_fingerprint(compilation);
  sk_compilation_free(compilation);
  return status == SK_OK;
}

static bool plays_as_tuned(const Options *options, const Input *input, Drafts *drafts, const char *const *settings) {
  CompileRequest tuned = input_request(options, input, COMPILE_ENCOUNTERS);
  tuned.steps = NULL;
  CompileRequest edited = tuned;
  tuned.options.settings = settings;
  edited.importer = (sk_importer){read_draft, drafts};
  read_draft(drafts, input->name, &edited.text, &edited.size);
  uint64_t wanted = 0, found = 0;
  return fingerprint_of(&tuned, &wanted) && fingerprint_of(&edited, &found) && wanted == found;
}

static ExitStatus save(const Options *options, const char *path, const char *bytes, size_t size) {
  Output output;
  const ExitStatus status = output_open_edit(options, path, &output);
  if (status != STATUS_OK) return status;
  fwrite(bytes, 1, size, output.file);
  return output_commit(options, &output);
}

/* Half a tuning would meet no goal, so if one file fails, those before it are put back. */
static ExitStatus save_all(const Options *options, const Drafts *drafts) {
  const Draft *first = drafts->items, *next = first, *end = first + drafts->count;
  while (next < end && save(options, next->source->path, next->bytes, next->size) == STATUS_OK) next++;
  for (const Draft *draft = first; draft < next; draft++) {
    const bool is_changed =
        next == end || save(options, draft->source->path, draft->saved.bytes, draft->saved.size) != STATUS_OK;
    if (is_changed && (!options->quiet || next < end))
      terminal_print(&options->err, STYLE_PLAIN, "Changed %s.\n", draft->source->shown);
  }
  return next == end ? STATUS_OK : STATUS_USAGE;
}

ExitStatus rewrite(const Options *options, const Input *input, const Edit *edits, int32_t count,
                   const char *const *settings) {
  Drafts drafts = {must_allocate((size_t)count, sizeof(Draft)), 0};
  ExitStatus status = STATUS_OK;
  bool is_sound = true;
  for (const Edit *edit = edits; edit < edits + count && status == STATUS_OK; edit++) {
    if (next_edit(edits, count, edit->number->file, 0) != edit) continue;
    Draft *draft = &drafts.items[drafts.count++];
    draft->source = edit->number->file;
    status = input_read(options, draft->source->path, &draft->saved);
    is_sound = is_sound && status == STATUS_OK && compose(input, edits, count, draft);
  }
  if (status == STATUS_OK && !(is_sound && plays_as_tuned(options, input, &drafts, settings))) {
    status =
        fail(options, STATUS_USAGE, "--write changed nothing, since the files would not have played as the tuning did");
    advise(options, "they may have been edited meanwhile: run it again, or put the numbers in by hand");
  }
  if (status == STATUS_OK) status = save_all(options, &drafts);
  for (Draft *draft = drafts.items; draft < drafts.items + drafts.count; draft++) {
    free(draft->bytes);
    input_free(&draft->saved);
  }
  free(drafts.items);
  return status;
}
