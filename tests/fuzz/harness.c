#include "tests/fuzz/fuzz.h"

#include "shared/base/json.h"
#include "shared/cli/language.h"
#include "shared/conf/keys.h"
#include "wsl/link/windows.h"
#include "wsl/loader/cache.h"
#include "wsl/os/mounts.h"
#include "wsl/probe/dpkg.h"
#include "wsl/recovery/environment_record.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *name;
    FuzzTarget *run;
} NamedTarget;

static LIST(NamedTarget) targets;

void fuzz_register(const char *name, FuzzTarget *target)
{
    *LIST_ADD(targets) = (NamedTarget){name, target};
}

void fuzz_fail(const char *file, int line, const char *promise)
{
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, promise);
    abort();
}

/* The product reads these once for a whole run, so they must outlive the inputs. */
static void fill_caches(void)
{
    machine_begin();
    machine_add_files(bytes_of("-- /proc/mounts\n"
                               "/dev/sdd / ext4 rw 0 0\n"
                               "C:\\134 /mnt/c 9p rw,aname=drvfs;path=C:\\;uid=1000 0 0\n"
                               "-- /etc/ld.so.conf\n"
                               "/usr/lib/wsl/lib\n"
                               "-- /var/lib/dpkg/status\n"
                               "Package: cuda-nvcc-12-6\nVersion: 12.6.85-1\n"
                               "-- /var/lib/dpkg/info/cuda-nvcc-12-6.list\n"
                               "/.\n/usr/local/cuda-12.6/bin/nvcc\n"
                               "-- /site/a-1.dist-info/METADATA\n"));
    conf_key_guess(CONF_WSLCONFIG, "");
    conf_key_guess(CONF_WSL_CONF, "");
    mounts_now();
    loader_conf_origin("/");
    dpkg_owner("/");
    windows_link();
    distro_name();
    environment_record_read(&(Environment){.root = "/", .python_version = "3.11"}, "/site",
                            &(UserIndexes){0}, &(EnvironmentRecord){0});
    machine_end();
    arena_keep_all();
}

FuzzTarget *fuzz_start(const char *name)
{
    json_use_arena();
    /* A fixed seed, so that an input takes the same path in every run. */
    json_object_seed(1);
    fill_caches();
    FOR_EACH (const NamedTarget, target, targets)
        if (str_eq(target->name, name))
            return target->run;
    FOR_EACH (const NamedTarget, target, targets)
        puts(target->name);
    exit(name ? 2 : 0);
}

void fuzz_run(FuzzTarget *target, const void *data, size_t size)
{
    machine_begin();
    target((Bytes){mem_copy(data, size), size});
    language_choose("en");
    messages_use(NULL);
    machine_end();
    arena_free_the_rest();
}

static Bytes take_until(Bytes *input, const char *mark)
{
    size_t end = bytes_find(*input, 0, mark);
    Bytes taken = {mem_copy(input->data, end), end};
    *input = bytes_slice(*input, end + bytes_of(mark).size, input->size);
    return taken;
}

const char *take_line(Bytes *input)
{
    return take_until(input, "\n").data;
}

Bytes take_part(Bytes *input)
{
    return take_until(input, "\n--\n");
}
