/* One line on the terminal that shows how far the downloads are. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    long long total, received;
    size_t archives, unpacked;
    long long shown_at, received_then;
    double bytes_per_second;
} Progress;

/* Allocates nothing, since it runs for hours. */
void progress_format(const Progress *progress, char *line, size_t size);

/* Does nothing without a terminal, or if it has just been shown. */
void progress_show(Progress *progress);
void progress_end(const Progress *progress);
