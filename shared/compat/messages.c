#include "shared/compat/messages.h"

#include "shared/compat/signs.h"

const KnownError *known_error_in(const char *output)
{
    Sightings errors = log_scan_text(output).errors;
    FOR_EACH (const Sighting, sighting, errors)
        if (!sighting->error->weight)
            return sighting->error;
    FOR_EACH (const Sighting, sighting, errors)
        if (!str_eq(sighting->error->weight, "warning"))
            return sighting->error;
    return NULL;
}

StrList known_noise_in(const char *output)
{
    StrList signs = {0};
    Sightings noise = log_scan_text(output).noise;
    FOR_EACH (const Sighting, sighting, noise)
        strlist_add(&signs, sighting->noise->sign);
    return signs;
}

const char *last_error_line(const char *output)
{
    SignIndex *signs = signs_index(bytes_of(output).size);
    StrList lines = str_split(output, "\r\n");
    const char *last = "";
    /* Advice and further lines can follow the error itself. */
    for (size_t i = lines.count; i-- > 0;) {
        const char *line = str_trim(lines.items[i]);
        if (signs_match(signs, bytes_of(line)).noise)
            continue;
        if (str_contains(line, "Error: ") || str_contains(line, "error"))
            return line;
        last = str_or(last, line);
    }
    return last;
}
