/* The step that makes a new environment. It is built in place, since its scripts hold its path. */
#include "install/builder.h"

#include "base/quote.h"
#include "base/size.h"
#include "change/commands.h"
#include "change/setup.h"
#include "os/console.h"
#include "os/doubts.h"
#include "os/files.h"
#include "os/linux.h"
#include "probe/file.h"
#include "python/environment.h"
#include "side.h"
#include "tree/leftovers.h"

#include <signal.h>

typedef struct {
    CommandList commands;
    StrList settings;
} Work;

static const char *mark_of(const char *root)
{
    return str_format("%s/.%s.wslcuda-building", path_parent(root), path_name(root));
}

bool builder_was_interrupted(const char *root)
{
    return file_exists(mark_of(root));
}

/* The user may have put something into the unfinished folder. */
static Error set_aside(const char *root)
{
    const char *aside = str_format("%s.unfinished-%.4s", root, random_id());
    if (folder_names(root).count == 0)
        return NULL;
    OsResult result = os_rename(root, aside);
    if (result.code)
        return cannot_remove(root, result);
    print_error(TR("What an interrupted run has left is now in %s, and can be deleted."), aside);
    return NULL;
}

static Error clear_the_way(const char *root)
{
    size_t doubts = doubts_so_far();
    Error error = builder_was_interrupted(root) ? set_aside(root) : NULL;
    if (error)
        return error;
    os_remove_folder(root);
    if (file_exists(root))
        return str_format(TR("%s is not empty."), root);
    /* Whatever lies there under the mark counts as wslcuda's. */
    if ((error = doubt_since(doubts)))
        return error;
    OsResult result = folder_make_all(path_parent(root));
    if (!result.code)
        result = os_create_file(mark_of(root));
    return result.code && result.code != OS_IN_USE ? cannot_make(root, result) : NULL;
}

static Error record_files(const Step *step)
{
    const char *key = step->keys.items[0];
    size_t doubts = doubts_so_far();
    Record record = {0};
    RecordedPart *part = LIST_ADD(record.parts);
    *part = (RecordedPart){
        .name = str_until(key, "="), .version = str_behind(key, "="), .change = step->id};
    StrList files = files_below(step->path);
    FOR_EACH (const char *, file, files)
        if (!str_ends(*file, ".pyc"))
            *LIST_ADD(part->files) = record_file(step->path, *file);
    return doubt_since(doubts) ? doubt_since(doubts) : record_write(step->path, &record);
}

Error environment_commit(const Step *step)
{
    OsResult result = os_remove_file(mark_of(step->path));
    return result.code && result.code != OS_NOT_FOUND ? cannot_remove(mark_of(step->path), result)
                                                      : NULL;
}

Error environment_tidy(const Step *step)
{
    size_t doubts = doubts_so_far();
    Record record;
    bool is_untouched = !record_read(step->path, &record) && record_has_change(&record, step->id) &&
                        side_tree_remains(step).count == 0 && !doubt_since(doubts);
    OsResult result = is_untouched ? remove_tree(step->path) : os_result(OS_OK);
    if (result.code)
        return cannot_remove(step->path, result);
    bool stays = folder_names(step->path).count > 0;
    if (doubt_since(doubts))
        return doubt_since(doubts);
    /* By now the user may have finished it by hand. The mark stays for the next build there. */
    if (stays) {
        print_error(TR("The environment %s was not finished. Run its command again, or delete it."),
                    step->path);
        return NULL;
    }
    if (step->before.exists)
        os_make_folder(step->path);
    else
        os_remove_folder(step->path);
    return environment_commit(step);
}

/* Ctrl-C ends the tool alone, so that what it has made can be removed. */
static Error run_commands(CommandList commands)
{
    ctrl_c_catch();
    Error error = NULL;
    FOR_EACH (const StrList, argv, commands)
        if (!error && !ctrl_c_was_pressed())
            error = run_tool(*argv, STRLIST("VIRTUAL_ENV"));
    ctrl_c_release();
    return ctrl_c_was_pressed() ? TR("Interrupted.") : error;
}

static Error build_new(Step *step)
{
    const Work *work = step->context;
    Error error = clear_the_way(step->path);
    if (error)
        return error;
    error = run_commands(work->commands);
    Environment environment = environment_at(step->path);
    if (!error && !environment.root)
        error = str_format(TR("%s did not become an environment."), step->path);
    Steps hooks = {0};
    if (!error && work->settings.count > 0)
        error = setup_for_environment(&hooks, &environment, work->settings);
    FOR_EACH (const Step, hook, hooks)
        error = error ? error : step_apply(hook);
    if (!error && !(error = record_files(step)))
        return NULL;
    remove_tree(step->path);
    if (ctrl_c_was_pressed()) {
        environment_tidy(step);
        step_remove_new_folders(step);
        print_error(TR("%s No environment was made."), error);
        raise(SIGINT);
    }
    return str_format(TR("%s No environment was made."), error);
}

Step builder_step(const Blueprint *blueprint, const Build *build, StrList settings)
{
    const char *root = blueprint->root;
    Step step = {.kind = STEP_TREE,
                 .path = root,
                 .before.exists = folder_exists(root),
                 .keys = STRLIST(str_format("python=%s", blueprint->python)),
                 .new_folders = missing_folders_of(root),
                 .id = random_id(),
                 .source = root,
                 .prepare = build_new,
                 .context = mem_copy(&(Work){build->commands, settings}, sizeof(Work))};
    if (builder_was_interrupted(root) && folder_names(root).count > 0)
        strlist_add(&step.description,
                    TR("What an interrupted run has left there is first moved to a new name."));
    FOR_EACH (const StrList, argv, build->commands)
        strlist_add(&step.description, quote_all(*argv, quote_posix));
    StrList names = {0};
    FOR_EACH (const char *, setting, settings)
        strlist_add_once(&names, str_until(*setting, "="));
    if (names.count > 0)
        strlist_add(
            &step.description,
            str_format(TR("Its activation points these at its CUDA: %s."), str_join(names, ", ")));
    strlist_add(&step.description,
                str_format(TR("A framework with its libraries takes several GB; %s is free there."),
                           size_text(probe_volume(root).free_bytes)));
    if (build->gets_uv)
        step.lasting = TR("uv in ~/" OWN_UV ", and the Python that it downloads.");
    return step;
}
