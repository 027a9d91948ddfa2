/* Takes what is personal out of the facts. Findings are made afterwards, so they hold none of it.
 */
#pragma once

#include "facts/facts.h"

/* `own_names` are this machine's accounts and host names; the facts give away the others. Each name
 * becomes the same stand-in everywhere, so the checks come to the same results. */
void facts_redact(Facts *facts, StrList own_users, StrList own_hosts);

/* For the parts: */

typedef struct {
    const char *real, *stand_in;
} Alias;

typedef LIST(Alias) Aliases;

typedef struct {
    Aliases users, hosts, ids;
} Redactor;

/* Learns the account names in the paths of a text. */
void redactor_learn(Redactor *redactor, const char *text);
void redactor_add(Aliases *aliases, const char *name, const char *kind);
const char *redact_text(Redactor *redactor, const char *text);

/* Also drops the text of comments and of a boot command, and keeps the encoding and every line. */
Bytes redact_config(Redactor *redactor, Bytes content);

/* Keeps the shape of a command line, and only those clauses that the checks look for. */
const char *redact_command(const char *command);
