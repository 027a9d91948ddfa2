#include "shared/compat/log_scan.h"

#include "shared/base/unicode.h"
#include "shared/compat/signs.h"

#include <string.h>

enum { SHOWN_LIMIT = 400, SHOWN_AFTER_MATCH = 120, PART_OF_CHARACTER = 3 };

/* The buffer is used again, so that a log full of one error takes no more memory. */
typedef struct {
    Buffer line;
    long long line_number, count;
} Tally;

struct LogScan {
    SignIndex *signs;
    Encoding encoding;
    bool knows_encoding;
    Buffer undecoded, decoded;
    Buffer line; /* The start of one that the next piece goes on with. */
    long long line_number;
    Tally *errors, *noise, unknown;
};

LogScan *log_scan_start(void)
{
    size_t error_count = 0;
    size_t noise_count = 0;
    FOR_ROWS (KnownError, error, known_errors)
        error_count++;
    FOR_ROWS (KnownNoise, noise, known_noise)
        noise_count++;
    LogScan *scan = mem_alloc(sizeof *scan);
    *scan = (LogScan){.signs = signs_index(LOG_LINE_LIMIT),
                      .line_number = 1,
                      .errors = mem_alloc(error_count * sizeof(Tally)),
                      .noise = mem_alloc(noise_count * sizeof(Tally))};
    return scan;
}

static void count_line(const LogScan *scan, Tally *tally, Bytes line, size_t position)
{
    if (line.size > SHOWN_LIMIT) {
        size_t end = signs_offset(line, position) + SHOWN_AFTER_MATCH;
        if (end < SHOWN_LIMIT)
            end = SHOWN_LIMIT;
        if (end > line.size)
            end = line.size;
        line = bytes_slice(line, end - SHOWN_LIMIT, end);
    }
    buffer_cut(&tally->line, 0);
    buffer_add_bytes(&tally->line, line);
    tally->line_number = scan->line_number;
    tally->count++;
}

/* As in "KeyError: 'x'" and "main.c:1:1: error: ...". */
static bool reads_as_error(Bytes line)
{
    static const Bytes words[] = {{"Error", 5}, {"error", 5}, {"ERROR", 5}, {"Exception", 9}};
    const char *end = line.data + line.size;
    for (const char *colon = line.data; (colon = memchr(colon, ':', (size_t)(end - colon)));
         colon++) {
        for (const Bytes *word = words; word < words + COUNT_OF(words); word++)
            if ((size_t)(colon - line.data) >= word->size &&
                colon[-1] == word->data[word->size - 1] &&
                memcmp(colon - word->size, word->data, word->size) == 0)
                return true;
    }
    return false;
}

static void judge_line(LogScan *scan, Bytes line)
{
    if (line.size == 0)
        return;
    SignMatch match = signs_match(scan->signs, line);
    if (match.error)
        count_line(scan, &scan->errors[match.error - known_errors], line, match.position);
    else if (match.noise)
        count_line(scan, &scan->noise[match.noise - known_noise], line, match.position);
    else if (reads_as_error(line))
        count_line(scan, &scan->unknown, line, 0);
}

static void add_to_line(LogScan *scan, Bytes part, bool ends_line)
{
    while (scan->line.size + part.size > LOG_LINE_LIMIT) {
        size_t room = LOG_LINE_LIMIT - scan->line.size;
        buffer_add(&scan->line, part.data, room);
        part = bytes_slice(part, room, part.size);
        judge_line(scan, buffer_bytes(&scan->line));
        buffer_cut(&scan->line, 0);
    }
    if (ends_line && scan->line.size == 0) {
        judge_line(scan, part);
        return;
    }
    buffer_add_bytes(&scan->line, part);
    if (ends_line) {
        judge_line(scan, buffer_bytes(&scan->line));
        buffer_cut(&scan->line, 0);
    }
}

/* A progress bar's return parts what a terminal shows as lines, but an editor counts none. */
static void add_text(LogScan *scan, Bytes text)
{
    const char *end = text.data + text.size;
    for (const char *start = text.data; start < end;) {
        const char *feed = memchr(start, '\n', (size_t)(end - start));
        const char *stop = feed ? feed : end;
        for (const char *cut; (cut = memchr(start, '\r', (size_t)(stop - start))); start = cut + 1)
            add_to_line(scan, (Bytes){start, (size_t)(cut - start)}, true);
        add_to_line(scan, (Bytes){start, (size_t)(stop - start)}, feed != NULL);
        if (!feed)
            break;
        scan->line_number++;
        start = feed + 1;
    }
}

/* Leaves the last `held` bytes or fewer, which may be a part of a character. */
static void decode(LogScan *scan, size_t held)
{
    Bytes bytes = buffer_bytes(&scan->undecoded);
    size_t offset = 0;
    if (!scan->knows_encoding) {
        scan->encoding = encoding_detect(bytes);
        scan->knows_encoding = true;
        offset = encoding_bom_size(scan->encoding);
    }
    if (scan->encoding == ENCODING_PLAIN || scan->encoding == ENCODING_UTF8_BOM) {
        add_text(scan, bytes_slice(bytes, offset, bytes.size));
        buffer_cut(&scan->undecoded, 0);
        return;
    }
    buffer_cut(&scan->decoded, 0);
    while (offset + held < bytes.size)
        unicode_add_utf8(&scan->decoded, unicode_next(bytes, scan->encoding, &offset));
    add_text(scan, buffer_bytes(&scan->decoded));
    size_t left = offset < bytes.size ? bytes.size - offset : 0;
    memmove(scan->undecoded.data, bytes.data + bytes.size - left, left);
    buffer_cut(&scan->undecoded, left);
}

void log_scan_add(LogScan *scan, Bytes piece)
{
    buffer_add_bytes(&scan->undecoded, piece);
    if (scan->undecoded.size > PART_OF_CHARACTER)
        decode(scan, PART_OF_CHARACTER);
}

static Sighting sighting_of(const Tally *tally, const KnownError *error, const KnownNoise *noise)
{
    Bytes line = buffer_bytes(&tally->line);
    Buffer plain = {0};
    for (size_t i = 0; i < line.size; i++) {
        size_t colour = colour_code_size(line, i);
        if (colour > 0)
            i += colour - 1;
        else
            buffer_add_char(&plain, line.data[i] == '\t' ? ' ' : (unsigned char)line.data[i]);
    }
    const char *text = str_trim(unicode_decode(buffer_bytes(&plain), ENCODING_PLAIN));
    return (Sighting){error, noise, text, tally->line_number, tally->count};
}

LogSummary log_scan_end(LogScan *scan)
{
    if (scan->undecoded.size > 0)
        decode(scan, 0);
    LogSummary summary = {.line_count = scan->line_number - (scan->line.size == 0)};
    add_to_line(scan, bytes_of(""), true);
    FOR_ROWS (KnownError, error, known_errors) {
        const Tally *tally = &scan->errors[error - known_errors];
        if (tally->count > 0)
            *LIST_ADD(summary.errors) = sighting_of(tally, error, NULL);
    }
    FOR_ROWS (KnownNoise, noise, known_noise) {
        const Tally *tally = &scan->noise[noise - known_noise];
        if (tally->count > 0)
            *LIST_ADD(summary.noise) = sighting_of(tally, NULL, noise);
    }
    if (scan->unknown.count > 0)
        summary.unknown = sighting_of(&scan->unknown, NULL, NULL);
    return summary;
}

LogSummary log_scan_text(const char *text)
{
    LogScan *scan = log_scan_start();
    log_scan_add(scan, bytes_of(text));
    return log_scan_end(scan);
}
