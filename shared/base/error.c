#include "shared/base/error.h"

#include "shared/base/mem.h"

#include <string.h>

typedef struct CodedError {
    Error error;
    ExitCode code;
    const struct CodedError *earlier;
} CodedError;

static const CodedError *newest;

Error error_with_code(ExitCode code, const char *text)
{
    if (!text)
        return NULL;
    /* A copy, since a literal or a translation is shared by all who use it. */
    CodedError coded = {mem_copy(text, strlen(text)), code, newest};
    newest = mem_copy(&coded, sizeof coded);
    return coded.error;
}

Error error_refused(const char *text)
{
    return error_with_code(EXIT_REFUSED, text);
}

Error error_check_failed(const char *text)
{
    return error_with_code(EXIT_CHECK_FAILED, text);
}

Error error_reworded(Error cause, const char *text)
{
    return cause ? error_with_code(error_exit_code(cause), text) : NULL;
}

ExitCode error_exit_code(Error error)
{
    if (!error)
        return EXIT_DONE;
    for (const CodedError *coded = newest; coded; coded = coded->earlier)
        if (coded->error == error)
            return coded->code;
    return EXIT_INCOMPLETE;
}
