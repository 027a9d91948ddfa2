/* micromamba is one file with a pinned digest. It gets all the rest, and checks that against the
 * digests in conda-forge's listing. */
#include "shared/install/own_tools.h"

#include "shared/base/size.h"
#include "shared/data/milestones.h"
#include "shared/data/tools.h"
#include "shared/download/bzip2.h"
#include "shared/download/fetch.h"
#include "shared/install/tools_of_side.h"
#include "shared/os/files.h"
#include "shared/packages/environment.h"
#include "shared/plan/package_commands.h"
#include "shared/side.h"
#include "shared/tools/tools.h"
#include "shared/tree/tree.h"

typedef struct {
    const char *name;
    Source source;
} ToolDownload;

static bool is_package_of(const PinnedTool *row, const char *name)
{
    return str_eq(row->name, name) && str_eq(row->system, side_is_windows ? "windows" : "linux");
}

static const char *address_of(const PinnedTool *row, const Source *source)
{
    PackageSources sources = source_of_packages(source);
    const char *channel = conda_forge_address(&sources);
    return str_format(str_ends(channel, "/") ? "%s%s" : "%s/%s", channel, row->file);
}

static Error fetch_packages(ToolDownload *job, StrList *archives)
{
    FOR_ROWS (PinnedTool, row, pinned_tools) {
        if (!is_package_of(row, job->name))
            continue;
        Error error = fetch_file(&job->source, address_of(row, &job->source), row->sha256,
                                 LIST_ADD(*archives));
        if (error)
            return error_reworded(
                error,
                str_format(TR("%s could not be had. %s To name a mirror of conda-forge: wslcuda "
                              "config set " CONDA_CHANNEL_SETTING "=URL"),
                           job->name, error));
    }
    return NULL;
}

static Error download(Step *step)
{
    ToolDownload *job = step->context;
    StrList archives = {0};
    Error error = fetch_packages(job, &archives);
    if (error || (error = tree_make_parts_folder(step->path, &step->source)))
        return error;
    const char *part = path_join(step->source, job->name);
    error = cannot_make(part, os_make_folder(part));
    FOR_EACH (const char *, archive, archives) {
        Bytes tar;
        if (!error && !(error = bzip2_unpack(*archive, &tar)))
            error = tool_unpack(job->name, tar, part);
    }
    if (error)
        tree_discard_parts(step);
    return error;
}

static Step download_step(const char *name, const Source *source)
{
    const char *version = NULL;
    long long size = 0;
    StrList origins = {0};
    FOR_ROWS (PinnedTool, row, pinned_tools) {
        if (!is_package_of(row, name))
            continue;
        version = row->version;
        size += row->size;
        strlist_extend(&origins, STRLIST(address_of(row, source),
                                         str_format(TR("Its SHA-256 must be %s."), row->sha256)));
    }
    const char *format =
        side_is_windows ? TR("%s %s (%s), which gets Pythons and CUDA without an administrator.")
                        : TR("%s %s (%s), which gets Pythons and tools without root.");
    StrList description = STRLIST(str_format(format, name, version, size_text(size)));
    strlist_extend(&description, origins);
    const char *folder = own_tool_folder(name);
    return (Step){.kind = STEP_TREE,
                  .path = folder,
                  .before.exists = folder_exists(folder),
                  .new_folders = missing_folders_of(folder),
                  .keys = STRLIST(str_format("%s=%s", name, version)),
                  .description = description,
                  .id = random_id(),
                  .prepare = download,
                  .context = mem_copy(&(ToolDownload){name, *source}, sizeof(ToolDownload))};
}

static bool is_planned(Steps steps, const char *name)
{
    FOR_EACH (const Step, step, steps)
        if (str_eq(step->path, own_tool_folder(name)))
            return true;
    return false;
}

const char *need_micromamba(const Source *source, Steps *first)
{
    const char *name = "micromamba";
    const char *found = find_tool(name);
    if (!found && !is_planned(*first, name))
        *LIST_ADD(*first) = download_step(name, source);
    return str_or(found, own_tool_program(name));
}

const char *need_conda(const Source *source, Steps *first)
{
    const char *found = find_conda_program();
    return found ? found : need_micromamba(source, first);
}

const char *need_tool(const char *name, const Source *source, Steps *first)
{
    const char *found = find_tool(name);
    const char *folder = own_tool_folder(name);
    if (found && !(is_own_tool(found) && environment_was_interrupted(folder)))
        return found;
    if (is_planned(*first, name))
        return own_tool_program(name);
    PackageTarget target = {
        .root = folder, .conda = need_conda(source, first), .sources = source_of_packages(source)};
    StrList packages = STRLIST(name);
    /* uv does nothing without some Python, and would get one from a host that has no mirror. */
    if (str_eq(name, "uv"))
        strlist_add(&packages, "python=" NEWEST_PYTHON_TO_CHOOSE);
    EnvironmentWork work = {.is_of_conda = true,
                            .waits_its_turn = true,
                            .making = conda_command(&target, "create", packages, (StrList){0})};
    Step step = environment_step(folder, NEWEST_PYTHON_TO_CHOOSE, work);
    step.description =
        STRLIST(str_format(TR("%s, for wslcuda's use. It is not put on PATH."), name));
    *LIST_ADD(*first) = step;
    return own_tool_program(name);
}
