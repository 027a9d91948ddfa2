/* The files and tools of a distro. */
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/targets/promises.h"

#include "shared/os/files.h"
#include "shared/python/environment.h"
#include "shared/recovery/profile.h"
#include "wsl/loader/cache.h"
#include "wsl/loader/elf.h"
#include "wsl/os/mounts.h"
#include "wsl/probe/dpkg.h"
#include "wsl/probe/probes.h"
#include "wsl/recovery/recovery.h"
#include "wsl/shell/script.h"
#include "wsl/shell/statement.h"
#include "wsl/shell/unlist.h"

#include <string.h>

static StrList usual_variables(void)
{
    return STRLIST("HOME=/home/me", "PATH=/usr/bin:/bin");
}

/* A start-up file, and then the files that it may load. */
FUZZ_TARGET(shell_script)
{
    machine_add_file("/rc", take_part(&input));
    machine_add_files(input);
    ScriptReading reading = {.variables = usual_variables()};
    script_read(&reading, "/rc");
    assignments_origin(reading.assignments, "PATH", "/cuda/bin");
}

/* What PATH was, what it became, and then the file whose first statement did that. */
FUZZ_TARGET(shell_line)
{
    Assignment run = {.name = "PATH", .before = take_line(&input)};
    run.after = take_line(&input);
    const char *text = mem_copy(input.data, input.size);
    Statement statement = statement_at(text, 1);
    if (!statement.text)
        return;
    REQUIRE(str_starts(text + statement.start, statement.text));
    Unlisted edit =
        statement_without(statement.text, &run, STRLIST("/cuda/bin"), usual_variables());
    REQUIRE(str_lines(edit.text).count <= str_lines(statement.text).count);
}

/* What a traced shell prints, with | for a zero byte and M for the mark. */
FUZZ_TARGET(shell_answer)
{
    machine_add_file("/home/me/.bashrc", bytes_of("add() { PATH=$1:$PATH; }\nadd /cuda/bin\n"));
    char *output = mem_copy(input.data, input.size);
    for (size_t i = 0; i < input.size; i++)
        if (output[i] == '|')
            output[i] = '\0';
    Trace trace = {0};
    answer_read((Bytes){output, input.size}, "M", "/home/me", &trace);
    FOR_EACH (const Assignment, assignment, trace.assignments)
        REQUIRE(strlist_has(JUDGED_VARIABLES, assignment->name));
    assignments_origin(trace.assignments, "PATH", "/cuda/bin");
}

/* A script of conda's, and then its stored variables. */
FUZZ_TARGET(activation)
{
    machine_add_file("/env/etc/conda/activate.d/a.sh", take_part(&input));
    machine_add_file("/env/conda-meta/state", input);
    bool unclear = false;
    activation_apply(&(Environment){.root = "/env", .kind = ENV_CONDA},
                     &(Environment){.root = "/usr", .kind = ENV_VENV}, usual_variables(), &unclear);
}

FUZZ_TARGET(elf)
{
    machine_add_file("/library", input);
    REQUIRE(elf_read("/library").state == elf_state("/library"));
}

FUZZ_TARGET(loader_cache)
{
    LoaderCache cache = loader_cache_parse(input);
    FOR_EACH (const CacheEntry, entry, cache.entries)
        REQUIRE(strlen(entry->name) <= input.size && strlen(entry->path) <= input.size);
}

FUZZ_TARGET(dpkg)
{
    /* The real file is mapped, so no zero byte follows it. */
    Bytes status = {memcpy(mem_alloc(input.size), input.data, input.size), input.size};
    Packages packages = dpkg_parse(status);
    FOR_EACH (const Package, package, packages)
        is_driver_package(package->name);
}

/* A path, and then the table. */
FUZZ_TARGET(mounts)
{
    const char *path = take_line(&input);
    Mounts mounts = mounts_parse(input.data);
    mounts_linux_path(mounts, path);
    mounts_windows_path(mounts, path);
}

/* /proc/swaps, /etc/fstab, /etc/wsl.conf, the kernel's log, and then other files. */
FUZZ_TARGET(memory)
{
    machine_add_file("/proc/swaps", take_part(&input));
    machine_add_file("/etc/fstab", take_part(&input));
    Bytes wsl_conf = take_part(&input);
    machine_add_file("/dev/kmsg", take_part(&input));
    machine_add_files(input);
    probe_swap(&(DistroFacts){.platform = PLATFORM_WSL2, .wsl_conf.content = wsl_conf});
    REQUIRE(probe_memory(3600).total_bytes >= 0);
}

/* Every probe, on a distro that has just these files. Its facts must reach a report. */
FUZZ_TARGET(distro)
{
    machine_add_files(input);
    Facts gathered = {0};
    DistroFacts *distro = &LIST_ADD(gathered.distros)->facts;
    gathered.distros.items[0].contact.freshness = FACTS_LIVE;
    *distro = probe_distro(SHELL_AT_LOGIN, NULL, 8);
    probe_beyond_environment(distro, SHELL_AT_LOGIN, false, 8);
    distro->inventory = probe_inventory(distro, "/state");
    Facts facts;
    REQUIRE(!facts_from_json(facts_to_json(&gathered), &facts));
    require_sound_reports(&facts);
    if (inventory_is_empty(&distro->inventory))
        return;
    /* Whatever a status has recorded must open after the reinstall. */
    ProfileFiles files = profile_render(&(Profile){.inventory = distro->inventory});
    const char *folder = "/no input\nhas this name";
    FOR_EACH (const ProfileFile, file, files)
        machine_add_file(path_join(folder, file->name), bytes_of(file->text));
    Profile profile;
    Error error = profile_read(path_join(folder, PROFILE_FILE), &profile);
    REQUIRE(!error || inventory_is_empty(&profile.inventory));
}
