/* An error is a sentence, and it knows the exit code that it calls for. The code belongs to that
 * very pointer: any other text, a copy included, stands for EXIT_INCOMPLETE. */
#pragma once

#include "shared/base/exit_code.h"

/* NULL on success, else a sentence that names the cause. */
typedef const char *Error;

/* Each of these gives NULL for a NULL text, so it can stand around any call that may fail. */

/* Wrong usage, or a refused value. */
Error error_refused(const char *text);

/* What was asked for does not hold, or no plan exists. */
Error error_check_failed(const char *text);

Error error_with_code(ExitCode code, const char *text);

/* A longer message for that error, with its code. */
Error error_reworded(Error cause, const char *text);

/* EXIT_DONE for NULL. */
ExitCode error_exit_code(Error error);
