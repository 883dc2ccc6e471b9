/* Warns of a --set that cannot change what was compiled. */
#ifndef SKIRMISH_CLI_FILES_IDLE_SETTINGS_H
#define SKIRMISH_CLI_FILES_IDLE_SETTINGS_H

#include "cli/files/load.h"

/* Equal for two compilations with the same code and data, whatever their source text. */
uint64_t program_fingerprint(const sk_compilation *compilation);
/* `request` gave `script`, and its settings begin with those of the options. */
bool is_idle_setting(const CompileRequest *request, const Script *script, int32_t index);
void warn_of_idle_setting(const Options *options, const CompileRequest *request, int32_t index);
/* The two above for every --set, unless --quiet. */
void warn_of_idle_settings(const Options *options, const CompileRequest *request, const Script *script);

#endif
