#include "wsl/probe/probes.h"

#include "shared/base/size.h"
#include "shared/os/files.h"
#include "wsl/os/counters.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MOST_KILLS = 20, MOST_LOG_BYTES = 8 << 20 };

/* A record is "priority,sequence,microseconds,flags;text". */
void read_oom_record(const char *record, long long uptime_seconds, MemoryFacts *memory)
{
    /* Newer WSL runs every distro in one cgroup, whose limit is the VM's memory. */
    if (str_contains(record, "oom-kill:"))
        memory->limit_is_wsls = str_contains(record, "oom_memcg=/wsl-user,");
    const char *victim = strstr(record, "Killed process ");
    const char *name = victim ? strchr(victim, '(') : NULL;
    if (!name)
        return;
    StrList head = str_split(str_until(record, ";"), ",");
    long long microseconds = 0;
    bool is_timed = head.count >= 3 && str_to_number(head.items[2], &microseconds);
    if (memory->oom_kills.count == MOST_KILLS) {
        memory->oom_kills.count--;
        memmove(memory->oom_kills.items, memory->oom_kills.items + 1,
                memory->oom_kills.count * sizeof(OomKill));
    }
    *LIST_ADD(memory->oom_kills) = (OomKill){
        .process = str_until(name + 1, ")"),
        .seconds_ago = is_timed ? size_max(uptime_seconds - microseconds / 1000000, 0) : 0,
        .by_container_limit = str_contains(record, "Memory cgroup") && !memory->limit_is_wsls};
}

static void read_kernel_log(long long uptime_seconds, MemoryFacts *memory)
{
    int log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (log < 0)
        return;
    char record[8192];
    for (size_t total = 0; total < MOST_LOG_BYTES;) {
        ssize_t got = read(log, record, sizeof record - 1);
        /* EPIPE says that older records were overwritten meanwhile. */
        if (got == 0 || (got < 0 && errno != EPIPE))
            break;
        record[got < 0 ? 0 : got] = 0;
        total += got < 0 ? sizeof record : (size_t)got;
        char *position = NULL;
        for (const char *line = strtok_r(record, "\n", &position); line;
             line = strtok_r(NULL, "\n", &position))
            read_oom_record(line, uptime_seconds, memory);
    }
    close(log);
}

MemoryFacts probe_memory(long long uptime_seconds)
{
    MemoryFacts memory = {0};
    long long number = 0;
    if (read_counter("/proc/meminfo", "MemTotal:", &number))
        memory.total_bytes = number * KIB;
    long long free_swap = 0;
    if (read_counter("/proc/meminfo", "MemAvailable:", &number) &&
        read_counter("/proc/meminfo", "SwapFree:", &free_swap)) {
        memory.use_read = SEEN_YES;
        memory.available_bytes = number * KIB;
        memory.free_swap_bytes = free_swap * KIB;
    }
    number = oom_kill_count();
    if (number >= 0) {
        memory.oom_counted = SEEN_YES;
        memory.oom_kill_count = number;
    }
    if (memory.oom_counted != SEEN_YES || memory.oom_kill_count > 0)
        read_kernel_log(uptime_seconds, &memory);
    return memory;
}
