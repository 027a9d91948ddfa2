/* Questions to pip, uv, conda and pixi, which change nothing but the scratch folder. */
#pragma once

#include "shared/base/bytes.h"
#include "shared/base/str.h"

/* Makes the folder afresh. Only one wslcuda changes things at a time, so it has a fixed name. */
Error scratch_open(void);
void scratch_close(void);
const char *scratch_path(const char *name);
Error scratch_write(const char *name, const char *text);

typedef struct {
    Bytes output;
    const char *said; /* On its standard error. */
} Answer;

/* The error has the tool's own words. Its exit code is 2 for a file that the tool cannot read, 1
 * for wishes that cannot be met, and 3 for the network and all else. */
Error ask_tool(StrList argv, StrList environment, Answer *answer);

/* That error, from what a failed tool has said. */
Error tool_complaint(const char *said);

/* Whether another question could fare better. */
bool is_unmet_wish(Error error);

/* In the scratch folder. Below it, the project has its own full path. */
#define SHADOW_FOLDER "project"
