/* The language of messages. */
#pragma once

#include "shared/base/error.h"

#define LANGUAGE_VARIABLE "WSLCUDA_LANG"

/* Takes `wanted`, which may be NULL, else the variable, else the system's language, else English.
 * The other side and every child get the same. Only a wanted language that is unknown is an error.
 */
Error language_choose(const char *wanted);

/* "en" or "zh-CN". */
const char *language_tag(void);

/* Gives "en" or a catalogue's name for a name such as zh, zh-Hans or zh_CN.UTF-8; NULL for others.
 */
const char *language_named(const char *name);

/* Each side provides these two. The system's language is named in its own way, or is NULL. */
const char *side_language(void);
void side_set_variable(const char *name, const char *value);
