#include "shared/download/progress.h"

#include "shared/base/size.h"
#include "shared/os/os.h"

#include <stdio.h>

enum { BAR_WIDTH = 20, INTERVAL_MS = 250 };

void progress_format(const Progress *progress, char *line, size_t size)
{
    int filled =
        progress->total > 0 ? (int)(BAR_WIDTH * progress->received / progress->total) : BAR_WIDTH;
    long long left = progress->total - progress->received;
    char pace[48] = "";
    if (left > 0 && progress->bytes_per_second >= 1) {
        long long seconds = (long long)((double)left / progress->bytes_per_second);
        snprintf(pace, sizeof pace, TR("  %.1f MB/s  %lld:%02lld left"),
                 progress->bytes_per_second / MIB, seconds / 60, seconds % 60);
    }
    snprintf(line, size, TR("[%-*.*s] %lld/%lld MB%s  %zu/%zu unpacked"), BAR_WIDTH, filled,
             "####################", progress->received / MIB, progress->total / MIB, pace,
             progress->unpacked, progress->archives);
}

void progress_show(Progress *progress)
{
    long long now = os_monotonic_ms();
    if (now - progress->shown_at < INTERVAL_MS || !os_is_terminal(OS_STDERR))
        return;
    /* What an earlier run has fetched shows up before the first line, and so is no speed. */
    if (progress->shown_at > 0) {
        double latest = 1000.0 * (double)size_max(progress->received - progress->received_then, 0) /
                        (double)(now - progress->shown_at);
        progress->bytes_per_second = progress->bytes_per_second > 0
                                         ? 0.9 * progress->bytes_per_second + 0.1 * latest
                                         : latest;
    }
    progress->shown_at = now;
    progress->received_then = progress->received;
    char line[160] = "\r";
    progress_format(progress, line + 1, sizeof line - 1);
    os_write_stream(OS_STDERR, line);
    os_write_stream(OS_STDERR, "\x1b[K");
}

void progress_end(const Progress *progress)
{
    if (progress->shown_at > 0)
        os_write_stream(OS_STDERR, "\r\x1b[K");
}
