#include "shared/compat/messages.h"

static const char *noise_in(const char *line)
{
    FOR_ROWS (KnownNoise, noise, known_noise)
        if (str_contains(line, noise->sign))
            return noise->sign;
    return NULL;
}

static StrList lines_without_noise(const char *output)
{
    StrList lines = str_split(output, "\r\n");
    StrList kept = {0};
    FOR_EACH (const char *, line, lines)
        if (!noise_in(*line) && *str_trim(*line))
            strlist_add(&kept, str_trim(*line));
    return kept;
}

const KnownError *known_error_in(const char *output)
{
    const char *text = str_join(lines_without_noise(output), "\n");
    FOR_ROWS (KnownError, error, known_errors)
        if (str_contains(text, error->sign))
            return error;
    return NULL;
}

StrList known_noise_in(const char *output)
{
    StrList signs = {0};
    StrList lines = str_split(output, "\r\n");
    FOR_EACH (const char *, line, lines)
        if (noise_in(*line))
            strlist_add_once(&signs, noise_in(*line));
    return signs;
}

const char *last_error_line(const char *output)
{
    StrList lines = lines_without_noise(output);
    /* Advice and further lines can follow the error itself. */
    for (size_t i = lines.count; i-- > 0;)
        if (str_contains(lines.items[i], "Error: ") || str_contains(lines.items[i], "error"))
            return lines.items[i];
    return lines.count > 0 ? lines.items[lines.count - 1] : "";
}
