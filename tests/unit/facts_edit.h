/* Changes any one fact by its path, for the property tests and the fuzzers. */
#pragma once

#include "shared/facts/facts.h"
#include "tests/unit/chance.h"

/* The path names members and list items, as in "distros.0.facts.gpu.cuda.code". Every path and
 * every value means something: a wrong or missing name picks a member by its hash, an index past
 * the end adds an item, and the index "-" empties the list. Lists are copied, so other copies of
 * the facts stay as they are. */
void facts_edit(Facts *facts, const char *path, const char *value);

/* Gives that many facts, chosen by chance, one of the values each. */
Facts facts_by_chance(Facts facts, int edits, Chance *chance, StrList values);
