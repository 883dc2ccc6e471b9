/* What `sim` and `odds` do alike: compile the script for each point of the sweeps, and gather a study of them. */
#ifndef SKIRMISH_CLI_COMMANDS_SURVEY_H
#define SKIRMISH_CLI_COMMANDS_SURVEY_H

#include "cli/files/load.h"
#include "report/balance/study.h"

typedef struct {
  const char **items; /* --set, then the sweeps' values, then NULL */
  char *swept[MAX_SWEEPS];
} PointSettings;

typedef struct {
  const Options *options;
  bool plays_battles; /* and does not explore them */
  Study study;
  char **sweeps; /* with their groups spelt out, ending with NULL */
  Input input;
  Script script;          /* of the point in hand, which is point `study.count` */
  PointSettings settings; /* of that point */
  int64_t *efforts;       /* there, for the teams of --search */
  /* Run-time errors can only be described while their script is loaded, but are best read after the report. */
  Terminal errors;
  TextBuilder error_text;
  bool has_errors;
} Survey;

/* Adds the point in hand to the study, or reports why not. It sets `study.interrupted` to stop early. */
typedef ExitStatus (*PointSurveyor)(Survey *survey, void *context);

/* Reads the script and the sweeps. Close the survey whatever the status. */
ExitStatus survey_open(const Options *options, bool plays_battles, Survey *survey);
ExitStatus survey_walk(Survey *survey, PointSurveyor surveyor, void *context);
/* Takes a point in hand. `flags` are LoadFlag values. */
ExitStatus survey_load(Survey *survey, int32_t point, uint32_t flags);
/* Returns `status`, having said at which point the sweep stopped if that is a failure. */
ExitStatus name_point(const Survey *survey, int32_t point, ExitStatus status);
/* Prints the errors that were kept. Returns `status`, or STATUS_RUNTIME in place of success if there were any. */
ExitStatus survey_close(Survey *survey, ExitStatus status);

/* Refuses an --html that could not be written, before any long work. `sources` may be NULL. */
ExitStatus check_report(const Options *options, const sk_compilation *sources);
/* Writes the reports that the options ask for. */
ExitStatus report_study(const Options *options, const Study *study, const sk_compilation *sources);
/* Takes over `report`. */
void print_report_json(const Options *options, json_t *report, bool compact);

/* Replaces `settings`, which starts zeroed. */
void settings_at(const Study *study, int32_t point, PointSettings *settings);
void settings_free(PointSettings *settings);

#endif
