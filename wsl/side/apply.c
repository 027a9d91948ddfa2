/* Applies a distro's steps. One that needs root is handed, alone, to this program under sudo. */
#include "shared/side.h"

#include "shared/cli/cli.h"
#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/os/task.h"
#include "shared/steps/leftovers.h"
#include "shared/steps/own_side.h"
#include "shared/tools/tools.h"
#include "shared/tree/folder_steps.h"
#include "shared/tree/leftovers.h"
#include "wsl/os/linux.h"
#include "wsl/probe/dpkg.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STEP_FORMAT = 1, STEP_LIMIT = 32 << 20 };

static Error apply_link(const Step *step)
{
    size_t mark = read_error_count();
    const char *now = os_link_target(step->path);
    if (read_error_since(mark))
        return read_error_since(mark);
    OsResult result = os_result(OS_OK);
    if (step->after.exists) {
        result = folder_make_all(path_parent(step->path));
        if (!result.code && symlink(step->after.content.data, step->path) != 0)
            result = result_of_errno(errno);
    } else if (now && str_eq(now, step->before.content.data)) {
        result = os_remove_file(step->path);
        step_remove_new_folders(step);
    } else if (now || file_exists(step->path)) {
        print_error(TR("%s was changed since, and stays as it is."), step->path);
    }
    return result.code
               ? str_format(TR("The link %s cannot be changed: %s."), step->path, result.text)
               : NULL;
}

Error side_plan_folder_undo(Step *undo, StrList *kept)
{
    return folder_kind_of(undo)->plan_undo(undo, kept);
}

static Error tidy_here(const Step *step)
{
    if (step_is_on_folder(step))
        return folder_kind_of(step)->tidy(step);
    return step_is_on_file(step) ? step_tidy_file(step) : step_tidy_folders(step);
}

static Error apply_here(const Step *step)
{
    if (step->tidies)
        return tidy_here(step);
    if (step->kind == STEP_LINK)
        return apply_link(step);
    if (step_is_on_folder(step))
        return folder_step_apply(step);
    Error error = step->kind == STEP_COMMAND ? NULL : step_write_file(step);
    if (error || step->argv.count == 0)
        return error;
    error = run_tool(step->argv, STRLIST("DEBIAN_FRONTEND=noninteractive"));
    Step reversed = step_reversed(step);
    if (error && step->kind != STEP_COMMAND)
        step_write_file(&reversed);
    return error;
}

static Error apply_with_sudo(const Step *step)
{
    const char *sudo = os_find_program("sudo", SYSTEM_PATH);
    if (!sudo)
        return TR("This step needs root, and sudo is not installed. Run it as root.");
    /* The journal's folder is private, and locked by this process. */
    const char *file = path_join(journal_folder(side_state_folder()), JOURNAL_STEP_FOR_ROOT);
    OsResult result = os_write_file(
        file, bytes_of(json_render(schema_write_stored(&step_schema, STEP_FORMAT, step))),
        OS_WRITE_QUICK);
    if (result.code)
        return cannot_write(file, result);
    OsCommand command = {
        .argv = STRLIST(sudo, "--"), .shares_streams = true, .prints_to_errors = true};
    strlist_extend(&command.argv, os_self_command());
    strlist_extend(&command.argv, STRLIST("apply-step", file));
    Task task = task_run(&command);
    os_remove_file(file);
    return task_succeeded(&task) ? NULL
                                 : TR("A step that needs root was not done; the cause is above.");
}

Error side_apply_step(const Step *step)
{
    if (step->kind == STEP_COMMAND)
        dpkg_forget();
    return step->as_root && geteuid() != 0 ? apply_with_sudo(step) : apply_here(step);
}

bool side_step_is_done(const Step *step)
{
    if (step->kind == STEP_LINK)
        return str_eq(os_link_target(step->path), step->after.content.data);
    return step_is_on_folder(step) ? folder_kind_of(step)->is_done(step) : step_file_is_done(step);
}

Error side_tidy_step(const Step *step)
{
    Error error = step->kind == STEP_TREE ? tree_tidy_parts(step) : NULL;
    bool has_leftovers = step_is_on_folder(step)
                             ? folder_kind_of(step)->has_leftovers(step)
                             : step_file_has_leftovers(step) ||
                                   (step->kind == STEP_LINK && step_made_folders_in_vain(step));
    if (has_leftovers && step->as_root && geteuid() != 0)
        print_error(TR("An unfinished change has left files beside %s. Removing them needs sudo."),
                    step->path);
    Step tidying = *step;
    tidying.tidies = true;
    return str_or(has_leftovers ? side_apply_step(&tidying) : NULL, error);
}

/* This process outlives a caller that is killed, and the next run must not tidy under its hands. */
static void wait_for_earlier_step(const char *file)
{
    int folder = open(str_or(path_parent(file), "."), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0)
        flock(folder, LOCK_EX);
}

ExitCode command_apply_step(const Invocation *invocation)
{
    Bytes bytes;
    Step step = {0};
    OsResult result = file_read(invocation->operands.items[0], STEP_LIMIT, &bytes);
    Error error = result.code ? str_format(TR("The step cannot be read: %s."), result.text)
                              : schema_parse_stored(&step_schema, STEP_FORMAT, bytes, &step);
    /* What root installs is for every user to read. */
    umask(S_IWGRP | S_IWOTH);
    wait_for_earlier_step(invocation->operands.items[0]);
    if (!error)
        error = apply_here(&step);
    /* Tidying at once saves a second sudo. What stays is found by the caller. */
    if ((step.kind == STEP_TREE || step_uninstalls(&step)) && !step.tidies)
        tidy_here(&step);
    return exit_with(error);
}
