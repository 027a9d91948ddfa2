/* Finds known errors and noise in a log of any size, in one pass and in constant memory. */
#pragma once

#include "shared/base/bytes.h"
#include "shared/data/error_lines.h"

/* A longer line is read as several. */
enum { LOG_LINE_LIMIT = 1 << 16 };

/* The last line that a row matched. Exactly one of the rows is set. */
typedef struct {
    const KnownError *error;
    const KnownNoise *noise;
    const char *line; /* Without colours, and cut to the part that matched if it is long. */
    long long line_number, count;
} Sighting;

typedef LIST(Sighting) Sightings;

typedef struct {
    Sightings errors, noise; /* In the order of the tables. */
    Sighting unknown;        /* Has no row. The last line that reads as an error; may be zeroed. */
    long long line_count;
} LogSummary;

typedef struct LogScan LogScan;

LogScan *log_scan_start(void);

/* Takes the next piece, which may end anywhere. The log is UTF-8, UTF-16 or a legacy code page. */
void log_scan_add(LogScan *scan, Bytes piece);

LogSummary log_scan_end(LogScan *scan);

LogSummary log_scan_text(const char *text);
