#include "shared/packages/environment.h"

#include "shared/base/size.h"
#include "shared/os/console.h"
#include "shared/os/ctrl_c.h"
#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/packages/own_side.h"
#include "shared/probe/file.h"
#include "shared/python/environment.h"
#include "shared/python/tool_files.h"
#include "shared/side.h"
#include "shared/tree/folder_steps.h"
#include "shared/tree/leftovers.h"
#include "shared/tree/tree.h"

#include <signal.h>

static const char *mark_of(const char *root)
{
    return path_join(path_parent(root), str_format(".%s.wslcuda-building", path_name(root)));
}

bool environment_takes_settings(const Environment *environment)
{
    return environment->kind == ENV_CONDA || environment->kind == ENV_VENV ||
           environment->kind == ENV_UV;
}

bool environment_was_interrupted(const char *root)
{
    return file_exists(mark_of(root));
}

bool environment_may_go(const char *root)
{
    return environment_was_interrupted(root) ||
           (folder_is_free(root) && !environment_at(root).root);
}

/* The tools want an empty folder. The folder itself stays, since a terminal may be in it. */
static Error move_out(const char *root, const char *aside)
{
    StrList names = folder_names(root);
    Error error = names.count > 0 ? cannot_make(aside, os_make_folder(aside)) : NULL;
    FOR_EACH (const char *, name, names) {
        const char *path = path_join(root, *name);
        error = error ? error : cannot_remove(path, os_rename(path, path_join(aside, *name)));
    }
    return error;
}

static void move_back(const char *root, const char *aside)
{
    if (!folder_exists(aside))
        return;
    folder_unmark(aside);
    StrList own = files_by_maker(aside).of_user;
    FOR_EACH (const char *, file, own)
        file_put_back(aside, root, *file);
    remove_empty_folders(aside);
    if (os_remove_folder(aside).code)
        print_error(TR("What was there before is now in %s."), aside);
}

static Error claim_folder(const char *root)
{
    size_t read_errors_before = read_error_count();
    bool may_go = environment_may_go(root);
    Error error = read_error_since(read_errors_before);
    if (error || !may_go)
        return error ? error : str_format(TR("%s is not empty."), root);
    OsResult result = folder_make_all(path_parent(root));
    if (!result.code)
        result = os_create_file(mark_of(root));
    return result.code && result.code != OS_IN_USE ? cannot_make(root, result) : NULL;
}

static Error record_files(const Step *step)
{
    const char *key = step->keys.items[0];
    size_t read_errors_before = read_error_count();
    Record record = {0};
    RecordedPart *part = LIST_ADD(record.parts);
    *part = (RecordedPart){
        .name = str_until(key, "="), .version = str_behind(key, "="), .change = step->id};
    StrList files = files_by_maker(step->path).of_tools;
    FOR_EACH (const char *, file, files)
        if (!is_cache_of_python(*file))
            *LIST_ADD(part->files) = record_file(step->path, *file);
    return read_error_since(read_errors_before) ? read_error_since(read_errors_before)
                                                : record_write(step->path, &record);
}

static Error remove_mark(const Step *step)
{
    OsResult result = os_remove_file(mark_of(step->path));
    return result.code && result.code != OS_NOT_FOUND ? cannot_remove(mark_of(step->path), result)
                                                      : NULL;
}

bool environment_is_done(const Step *step)
{
    return tree_is_done(step) && (step->takes_back || !environment_was_interrupted(step->path));
}

static bool is_abandoned(const Step *step)
{
    return !step->takes_back && environment_was_interrupted(step->path);
}

bool environment_has_leftovers(const Step *step)
{
    return is_abandoned(step) || tree_has_leftovers(step);
}

/* Only for what this very run has built, or what is as it was recorded. */
static Error remove_tools_files(const char *root)
{
    size_t read_errors_before = read_error_count();
    FilesByMaker files = files_by_maker(root);
    Error error = read_error_since(read_errors_before);
    if (error)
        return error;
    if (files.of_user.count == 0) {
        OsResult result = os_remove_tree(root);
        return result.code == OS_NOT_FOUND ? NULL : cannot_remove(root, result);
    }
    FOR_EACH (const char *, file, files.of_tools)
        error = error ? error : cannot_remove(root, os_remove_file(path_join(root, *file)));
    print_error("%s", remains_text(root, files.of_user));
    return error || (error = remove_empty_folders(root)) ? error : folder_mark_vacated(root);
}

static Error tidy_abandoned(const Step *step)
{
    size_t read_errors_before = read_error_count();
    Record record;
    bool is_untouched = !record_read(step->path, &record) && record_has_change(&record, step->id) &&
                        tree_remains(step, &record).count == 0 &&
                        !read_error_since(read_errors_before);
    Error error = is_untouched ? remove_tools_files(step->path) : NULL;
    bool stays = !folder_is_free(step->path);
    if (error || (error = read_error_since(read_errors_before)))
        return error;
    /* By now the user may have finished it by hand. The mark stays for the next build there. */
    if (stays) {
        print_error(TR("The environment %s was not finished. Run its command again."), step->path);
        return NULL;
    }
    if (step->before.exists)
        os_make_folder(step->path);
    else
        os_remove_folder(step->path);
    return remove_mark(step);
}

Error environment_tidy(const Step *step)
{
    Error error = is_abandoned(step) ? tidy_abandoned(step) : NULL;
    return error ? error : tree_tidy(step);
}

static Error add_settings(const Environment *environment, StrList settings)
{
    Steps hooks = {0};
    Error error =
        settings.count > 0 ? side_plan_environment_settings(&hooks, environment, settings) : NULL;
    FOR_EACH (const Step, hook, hooks)
        error = error ? error : step_apply(hook);
    return error;
}

static Error run_or(PackageWork work, CommandList commands)
{
    return work.run ? work.run(work.context) : packages_run_commands(commands);
}

static Error fill(const Step *step, const EnvironmentWork *work)
{
    Error error = run_or(work->fill, work->filling);
    Environment environment = environment_at(step->path);
    if (!error && !environment.root)
        error = str_format(TR("%s did not become an environment."), step->path);
    return error || (error = add_settings(&environment, work->settings)) ? error
                                                                         : record_files(step);
}

static Error build_new(const Step *step)
{
    EnvironmentWork *work = step->context;
    const char *root = step->path;
    const char *aside = str_format("%s.earlier-%.4s", root, random_id());
    Error error = claim_folder(root);
    if (error)
        return error;
    size_t read_errors_before = read_error_count();
    if ((error = move_out(root, aside)) || (error = read_error_since(read_errors_before))) {
        move_back(root, aside);
        return error;
    }
    /* micromamba takes no folder that is there. */
    if (work->is_of_conda)
        os_remove_folder(root);
    error = run_or(work->make, (CommandList){&work->making, 1});
    if (!error)
        error = packages_run_commands(work->readying);
    move_back(root, aside);
    if (!error && !(error = fill(step, work)))
        return NULL;
    Error untidy = remove_tools_files(root);
    error = str_format(TR("%s No environment was made."), error);
    if (untidy)
        print_error("%s", untidy);
    if (ctrl_c_was_pressed()) {
        environment_tidy(step);
        print_error("%s", error);
        raise(SIGINT);
    }
    return error;
}

static Error build_early(Step *step)
{
    return build_new(step);
}

Error environment_commit(const Step *step)
{
    const EnvironmentWork *work = step->context;
    Error error = work && work->waits_its_turn ? build_new(step) : NULL;
    return error ? error : remove_mark(step);
}

Step environment_step(const char *root, const char *python, EnvironmentWork work)
{
    Step step = {.kind = STEP_ENVIRONMENT,
                 .path = root,
                 .before.exists = folder_exists(root),
                 .keys = STRLIST(str_format("python=%s", python)),
                 .new_folders = missing_folders_of(root),
                 .id = random_id(),
                 .prepare = work.waits_its_turn ? NULL : build_early,
                 .context = mem_copy(&work, sizeof work)};
    *LIST_ADD(step.commands) = work.making;
    FOR_EACH (const StrList, argv, work.readying)
        *LIST_ADD(step.commands) = *argv;
    FOR_EACH (const StrList, argv, work.filling)
        *LIST_ADD(step.commands) = *argv;
    if (folder_names(root).count > 0)
        strlist_add(&step.description, TR("Your own files there stay. What is left of an earlier "
                                          "environment is moved to a new name."));
    StrList names = {0};
    FOR_EACH (const char *, setting, work.settings)
        strlist_add_once(&names, str_until(*setting, "="));
    if (names.count > 0)
        strlist_add(
            &step.description,
            str_format(side_is_windows
                           ? TR("For its Python alone, a .pth file points these at its CUDA: %s.")
                           : TR("Its activation points these at its CUDA: %s."),
                       str_join(names, ", ")));
    strlist_add(&step.description,
                str_format(TR("A framework with its libraries takes several GB; %s is free there."),
                           size_text(probe_volume(root).free_bytes)));
    return step;
}

const FolderKind environment_kind = {environment_commit,        environment_plan_undo,
                                     environment_take_back,     environment_is_done,
                                     environment_has_leftovers, environment_tidy};
