#include "wsl/tensorflow_build/probe.h"

#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/task.h"
#include "shared/os/variables.h"
#include "shared/probe/file.h"
#include "shared/tensorflow_build/obstacle.h"
#include "shared/tensorflow_build/releases.h"
#include "shared/tools/tools.h"
#include "wsl/compile/machine.h"
#include "wsl/os/linux.h"

#include <string.h>

/* Running Bazelisk would download, so it is told by a setting that only it has. */
static bool is_bazelisk(const char *path)
{
    static const char mark[] = "BAZELISK_HOME";
    Bytes program = os_map_file(path);
    bool has_mark = program.size > 0 && memmem(program.data, program.size, mark, strlen(mark));
    os_unmap_file(program);
    return has_mark || str_contains(path_name(str_or(os_real_path(path), path)), "bazelisk");
}

static const char *ask_bazel(const DistroFacts *distro, StrList argv, const char *label,
                             int timeout_seconds)
{
    Task task =
        task_start(&(OsCommand){.argv = argv,
                                .folder = "/",
                                .environment = variables_as_changes(distro->shell.variables)},
                   timeout_seconds * 1000LL);
    task_finish(&task);
    const char *said = str_behind(task.state.output.data, label);
    return version_is_valid(said) ? mem_copy(said, strspn(said, "0123456789.")) : NULL;
}

static Bazel bazel_at(const DistroFacts *distro, const char *path, int timeout_seconds)
{
    Bazel bazel = {.path = path, .is_bazelisk = is_bazelisk(path)};
    if (!bazel.is_bazelisk)
        bazel.version = ask_bazel(distro, STRLIST(path, "--version"), "bazel ", timeout_seconds);
    /* An old one knows only the slow way, which starts Java. */
    if (!bazel.is_bazelisk && !bazel.version)
        bazel.version =
            ask_bazel(distro, STRLIST(path, "version"), "Build label: ", timeout_seconds);
    return bazel;
}

/* The first that gives the needed version, else the first. */
static Bazel probe_bazel(const DistroFacts *distro, int timeout_seconds)
{
    const char *needed = str_or(tensorflow_choices(NULL, distro).bazel, "");
    const char *path = build_search_path(distro);
    const char *candidates[] = {
        os_find_program("bazel", str_format("%s/" OWN_BAZEL_FORMAT, user_home(), needed)),
        os_find_program(str_format("bazel-%s", needed), path), os_find_program("bazel", path),
        os_find_program("bazelisk", path)};
    Bazel first = {0};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        Bazel bazel = candidates[i] ? bazel_at(distro, candidates[i], timeout_seconds) : (Bazel){0};
        if (bazel.is_bazelisk || (bazel.version && str_eq(bazel.version, needed)))
            return bazel;
        first = first.path ? first : bazel;
    }
    return first;
}

static Packages probe_packages(const DistroFacts *distro)
{
    StrList needed = tensorflow_build_packages(distro->build.checkout.version);
    FOR_EACH (const char *, name, needed)
        *name = package_name_normalised(*name);
    Packages packages = {0};
    FOR_EACH (const char *, site, distro->python.sites) {
        StrList entries = folder_names(*site);
        FOR_EACH (const char *, entry, entries) {
            const char *name = package_name_normalised(str_until(*entry, "-"));
            const char *version = str_behind(*entry, "-");
            if (str_ends(*entry, "-info") && strlist_has(needed, name) && version_is_valid(version))
                *LIST_ADD(packages) =
                    (Package){.name = name,
                              .version = str_replace(
                                  str_replace(str_until(version, "-"), ".dist", ""), ".egg", "")};
        }
    }
    return packages;
}

static Seen probe_python_headers(const PythonFacts *python)
{
    const char *program = str_empty(python->python) ? NULL : os_real_path(python->python);
    const char *prefix = program ? path_parent(path_parent(program)) : "";
    const char *name = str_format("python%s", str_or(python->environment.python_version, ""));
    /* A venv with a copy of its interpreter does not show where that came from. */
    if (!program || !file_exists(str_format("%s/lib/%s/os.py", prefix, name)))
        return SEEN_UNKNOWN;
    return seen_if(first_existing(prefix, STRLIST(str_format("include/%s/Python.h", name),
                                                  str_format("include/%sm/Python.h", name))));
}

static const char *output_folder(StrList variables)
{
    const char *chosen = variable_in(variables, "TEST_TMPDIR");
    return str_empty(chosen) ? path_join(user_home(), ".cache/bazel") : chosen;
}

void probe_build(DistroFacts *distro, int timeout_seconds)
{
    BuildFacts *build = &distro->build;
    const char *path = build_search_path(distro);
    build->searched = true;
    build->packages = probe_packages(distro);
    build->python_headers = probe_python_headers(&distro->python);
    build->uv = find_tool("uv");
    build->conda = find_conda_program();
    build->has_apt = find_tool("apt-get");
    build->toolkit = probe_build_toolkit(distro, build->toolkit.wanted);
    build->wanted_nccl = variable_in(distro->shell.variables, "TF_NCCL_VERSION");
    build->compilers = probe_compilers(distro, build->toolkit.root, timeout_seconds);
    build->capacity = probe_capacity(&distro->memory);
    build->output_folder = output_folder(distro->shell.variables);
    build->output_volume = probe_volume(build->output_folder);
    build->bazel = probe_bazel(distro, timeout_seconds);
    if (build->checkout.uses_patchelf && !os_find_program("patchelf", path))
        strlist_add(&build->lacking_tools, "patchelf");
    /* clang also looks beside itself. */
    const Compiler *compiler = tensorflow_choices(NULL, distro).compiler;
    if (build->checkout.links_with_lld && compiler &&
        !os_find_program("ld.lld",
                         str_format("%s:%s",
                                    path_parent(str_or(os_real_path(compiler->cc), compiler->cc)),
                                    path)))
        strlist_add(&build->lacking_tools, "ld.lld");
}
