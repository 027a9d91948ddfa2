#include "wsl/os/counters.h"

#include "shared/base/size.h"
#include "shared/os/files.h"

bool read_counter(const char *path, const char *label, long long *value)
{
    StrList lines = str_split(file_text(path), "\n");
    FOR_EACH (const char *, line, lines) {
        const char *rest = str_after(*line, label);
        if (rest) {
            rest = str_trim(rest);
            return str_take_number(&rest, value) && *value < TIB;
        }
    }
    return false;
}

long long oom_kill_count(void)
{
    long long count = 0;
    return read_counter("/proc/vmstat", "oom_kill ", &count) ? count : -1;
}
