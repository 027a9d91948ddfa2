#include "shared/commands/explain_log.h"

#include "shared/base/unicode.h"
#include "shared/commands/findings.h"
#include "shared/os/files.h"
#include "shared/report/explanation.h"

#define LOG_LIMIT_GB 4

enum { PASTED_LIMIT = 4096, MAGIC_SIZE = 16 };

typedef struct {
    LogScan *scan;
    Buffer start; /* Longer than PASTED_LIMIT unless it is the whole. */
    long long size;
} Reading;

static bool is_too_large(const Reading *reading)
{
    return reading->size > (long long)LOG_LIMIT_GB << 30;
}

static bool take_piece(Bytes piece, void *context)
{
    Reading *reading = context;
    if (reading->start.size <= PASTED_LIMIT)
        buffer_add_bytes(&reading->start, piece);
    reading->size += (long long)piece.size;
    log_scan_add(reading->scan, piece);
    return !is_too_large(reading);
}

static bool knows_nothing(const LogSummary *log)
{
    return log->errors.count == 0 && log->noise.count == 0;
}

/* A narrow window or a web page may have broken the telling line in two. */
static LogSummary summary_of(Reading *reading)
{
    LogSummary log = log_scan_end(reading->scan);
    if (!knows_nothing(&log) || reading->size > PASTED_LIMIT)
        return log;
    StrList lines = str_split(unicode_decode_file(buffer_bytes(&reading->start)), "\r\n");
    Buffer pairs = {0};
    for (size_t i = 1; i < lines.count; i++)
        buffer_add_text(&pairs, str_format("%s %s\n", lines.items[i - 1], lines.items[i]));
    LogSummary joined = log_scan_text(buffer_text(&pairs));
    return joined.errors.count > 0 ? (LogSummary){.errors = joined.errors} : log;
}

static bool is_binary(Bytes start)
{
    Encoding encoding = encoding_detect(start);
    return bytes_have_zero(start) && (encoding == ENCODING_PLAIN || encoding == ENCODING_UTF8_BOM);
}

static ExitCode explain(const Invocation *invocation, Reading *reading)
{
    LogSummary log = summary_of(reading);
    Facts facts = {0};
    Findings findings = {0};
    Error error = log.errors.count > 0 ? status_findings(invocation, &facts, &findings) : NULL;
    if (error)
        return exit_with(error);
    Diagnoses diagnoses = diagnose(log.errors, &facts, findings);
    if (has_option(invocation, OPTION_JSON))
        print_json(explanation_to_json(&log, diagnoses));
    else
        explanation_print(&log, diagnoses);
    bool is_harmless = log.noise.count > 0 && log.unknown.count == 0;
    return diagnoses.count > 0 || is_harmless ? EXIT_DONE : EXIT_CHECK_FAILED;
}

ExitCode explain_text(const Invocation *invocation, const char *text)
{
    Reading reading = {.scan = log_scan_start()};
    take_piece(bytes_of(text), &reading);
    return explain(invocation, &reading);
}

ExitCode explain_file(const Invocation *invocation, const char *path)
{
    if (!path && os_is_terminal(OS_STDIN))
        print_error(TR("Paste the error, then press %s on a new line."),
                    side_is_windows ? "Ctrl-Z, Enter" : "Ctrl-D");
    Reading reading = {.scan = log_scan_start()};
    OsResult result = os_read_pieces(path, take_piece, &reading);
    const char *name = str_or(path, TR("the input"));
    Bytes start = buffer_bytes(&reading.start);
    if (result.code)
        return exit_with(error_refused(cannot_read(name, result)));
    if (is_too_large(&reading))
        return exit_with(
            error_refused(str_format(TR("There is more than %d GB in %s."), LOG_LIMIT_GB, name)));
    /* A log that a crash has cut may have zeros further on. */
    if (is_binary(bytes_slice(start, 0, start.size < MAGIC_SIZE ? start.size : MAGIC_SIZE)))
        return exit_with(error_refused(str_format(
            TR("There is no text in %s. Unpack a compressed log first; for a program, use "
               "wslcuda inspect."),
            name)));
    return explain(invocation, &reading);
}
