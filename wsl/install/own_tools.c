/* micromamba is one file with a pinned digest. It gets all the rest, and checks that against the
 * digests in conda-forge's listing. */
#include "wsl/install/own_tools.h"

#include "shared/base/size.h"
#include "shared/data/milestones.h"
#include "shared/data/tools.h"
#include "shared/download/fetch.h"
#include "shared/os/files.h"
#include "shared/plan/package_commands.h"
#include "shared/tools/tools.h"
#include "shared/tree/tree.h"
#include "wsl/download/bzip2.h"
#include "wsl/packages/environment.h"

typedef struct {
    const PinnedTool *tool;
    const char *address;
    Source source;
} ToolDownload;

static const PinnedTool *pinned_tool(const char *name)
{
    const PinnedTool *tool = pinned_tools;
    while (!str_eq(tool->name, name))
        tool++;
    return tool;
}

static Error unpack(const PinnedTool *tool, const char *archive, const char *parts)
{
    const char *tar = path_join(path_parent(parts), "package.tar");
    const char *part = path_join(parts, tool->name);
    Error error = bzip2_unpack(archive, tar);
    if (error || (error = cannot_make(part, os_make_folder(part))))
        return error;
    return run_tool(STRLIST("tar", "--extract", "--force-local", "--no-same-owner", "--directory",
                            part, "--file", tar, path_join("bin", tool->name), "info/licenses"),
                    STRLIST("TAR_OPTIONS"));
}

static Error download(Step *step)
{
    ToolDownload *job = step->context;
    const char *archive = NULL;
    Error error = fetch_file(&job->source, job->address, job->tool->sha256, &archive);
    if (error)
        return error_reworded(
            error, str_format(TR("%s could not be had. %s To name a mirror of conda-forge: wslcuda "
                                 "config set " CONDA_CHANNEL_SETTING "=URL"),
                              job->tool->name, error));
    if (!(error = tree_make_parts_folder(step->path, &step->source)) &&
        (error = unpack(job->tool, archive, step->source)))
        tree_discard_parts(step);
    return error;
}

static Step download_step(const PinnedTool *tool, const Source *source)
{
    const char *folder = own_tool_folder(tool->name);
    PackageSources sources = source_of_packages(source);
    ToolDownload job = {tool, path_join(conda_forge_address(&sources), tool->file), *source};
    return (Step){.kind = STEP_TREE,
                  .path = folder,
                  .before.exists = folder_exists(folder),
                  .new_folders = missing_folders_of(folder),
                  .keys = STRLIST(str_format("%s=%s", tool->name, tool->version)),
                  .description = STRLIST(
                      str_format(TR("%s %s (%s), which gets Pythons and tools without root."),
                                 tool->name, tool->version, size_text(tool->size)),
                      job.address, str_format(TR("Its SHA-256 must be %s."), tool->sha256)),
                  .id = random_id(),
                  .prepare = download,
                  .context = mem_copy(&job, sizeof job)};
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
        *LIST_ADD(*first) = download_step(pinned_tool(name), source);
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
