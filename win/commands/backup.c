/* `backup` and `restore --image`: a whole distro. */
#include "shared/cli/cli.h"

#include "shared/base/size.h"
#include "shared/os/files.h"
#include "shared/probe/file.h"
#include "shared/side.h"
#include "shared/steps/own_side.h"
#include "win/change/backups.h"
#include "win/change/disks.h"
#include "win/change/image.h"
#include "win/link/ask_distro.h"
#include "win/probe/probes.h"

static Error check_target(const char *file, const Registration *distro)
{
    const char *user = NULL;
    if (!distro)
        return error_refused(TR("There is no distro to back up."));
    if (!folder_exists(path_parent(file)))
        return error_refused(str_format(TR("The folder %s does not exist."), path_parent(file)));
    if (file_exists(file) && image_check(file, &user))
        return error_refused(
            str_format(TR("%s exists, and is no earlier backup. Name another file."), file));
    return NULL;
}

/* A distro's disk grows, and does not shrink when files are deleted. Only the distro can tell what
 * its files take, so it is asked, and started for that, only if the whole disk would not fit. For
 * one that cannot be asked, its last answer serves. */
static Error check_room(const char *file, const Registration *distro, long long *needed)
{
    *needed = file_size_on_drive(distro->disk_path);
    Facts facts;
    if (!drive_lacks_room(file, *needed) ||
        side_gather_facts(&(StatusScope){.distro = distro->name}, &facts) ||
        facts.distros.count == 0)
        return drive_lacks_room(file, *needed);
    long long used = facts.distros.items[0].facts.root_used_bytes;
    *needed = used > 0 ? size_min(used, *needed) : *needed;
    Error error = drive_lacks_room(file, *needed);
    if (!error || used > 0)
        return error;
    return str_format(
        TR("%s That is the size of its disk, since %s did not tell what its files take."), error,
        distro->name);
}

static void preview_old_file(const char *file, const Registration *distro)
{
    const char *reason = backup_reason_to_keep(file, distro);
    const char *name = backup_name_to_keep(file);
    if (reason)
        print_wrapped(0, str_format(TR("The file that is there is kept as %s. %s"), name, reason));
    else
        print_wrapped(0, str_format(TR("The earlier backup there is replaced once the new one has "
                                       "been checked. If it is much larger, it is kept as %s."),
                                    name));
}

/* wsl.exe empties its target before it begins, and deletes it on a failure. */
static Error export_to(const char *draft, const char *distro)
{
    const char *user = NULL;
    Error error =
        side_apply_step(&(Step){.kind = STEP_COMMAND, .argv = STRLIST("--export", distro, draft)});
    if (!error && (error = image_check(draft, &user)))
        error = str_format(TR("The export is unusable. %s"), error);
    if (!error)
        return NULL;
    os_remove_file(draft);
    return str_format(TR("%s No backup was made or replaced."), error);
}

static ExitCode back_up(const char *file, const Registration *distro, const char **kept)
{
    const char *draft = str_format("%s.%.8s.part", file, random_id());
    Error error = export_to(draft, distro->name);
    long long size = file_size(draft);
    if (!error)
        error = backup_put_in_place(draft, file, distro, kept);
    if (*kept)
        print_wrapped(0, str_format(TR("The file that was there is now %s"), *kept));
    if (error)
        return exit_with(error);
    if (size == 0 || file_size(file) != size)
        return exit_with(error_check_failed(
            str_format(TR("%s does not have the size of the export. Run this again."), file)));
    print(TR("Done: %s. wslcuda restore --image brings it back.\n"), size_text(size));
    return EXIT_DONE;
}

static void print_outcome(const RunOptions *options, const char *distro, const char *file,
                          const char *kept)
{
    Steps steps = {0};
    *LIST_ADD(steps) =
        (Step){.kind = STEP_COMMAND, .path = file, .argv = STRLIST("--export", distro, file)};
    json_t *outcome = runner_outcome(steps, options, false, (StrList){0});
    json_put(outcome, "kept", json_text_or_null(kept));
    print_json(outcome);
}

ExitCode command_backup(const Invocation *invocation)
{
    RunOptions options = invocation_run_options(invocation);
    const char *file = os_absolute_path(invocation->operands.items[0]);
    HostFacts host = {0};
    const Registration *distro = NULL;
    if (options.json)
        console_reserve_for_json();
    probe_wsl_side(&host);
    Error error =
        choose_main_distro(host.distros, option_value(invocation, OPTION_DISTRO), &distro);
    if (error || (error = check_target(file, distro)) || !distro)
        return exit_with(error);
    long long needed = 0;
    if ((error = check_room(file, distro, &needed)))
        return exit_with(error_refused(error));
    print_wrapped(0, str_format(TR("Stop %s, with every program that runs in it, and export it to "
                                   "%s, which takes up to about %s."),
                                distro->name, file, size_text(needed)));
    if (file_exists(file))
        preview_old_file(file, distro);
    if (!options.dry_run &&
        !runner_ask(&options, str_format(TR("Stop %s and go ahead?"), distro->name)))
        return EXIT_REFUSED;
    const char *kept = NULL;
    if (options.dry_run && file_exists(file) && backup_reason_to_keep(file, distro))
        kept = backup_name_to_keep(file);
    ExitCode code = options.dry_run ? EXIT_DONE : back_up(file, distro, &kept);
    if (options.json && code != EXIT_INCOMPLETE)
        print_outcome(&options, distro->name, file, kept);
    return code;
}

static const char *free_name(const HostFacts *host, const char *wanted)
{
    char *stem = str_trim(wanted);
    for (char *c = stem; *c; c++)
        if (!char_is_letter(*c) && !char_is_digit(*c) && (c == stem || (*c != '.' && *c != '-')))
            *c = '_';
    const char *name = str_or(stem, "Restored");
    for (int number = 2; registration_find(host->distros, name) ||
                         folder_names(imported_distro_folder(name)).count > 0;
         number++)
        name = str_format("%s-%d", str_or(stem, "Restored"), number);
    return name;
}

static Error measure_import(void *name)
{
    HostFacts host = {0};
    probe_wsl_side(&host);
    const Registration *distro = registration_find(host.distros, name);
    return distro && !distro->is_busy && distro->disk_present != SEEN_NO
               ? NULL
               : str_format(TR("WSL does not list %s as ready. See wsl --list --all --verbose."),
                            (const char *)name);
}

static Error check_location(const char *folder)
{
    if (str_empty(probe_volume(folder).name))
        return str_format(TR("%s is on no drive that is there."), folder);
    if (file_exists(folder) && (!folder_exists(folder) || folder_names(folder).count > 0))
        return str_format(
            TR("%s is not empty. A distro's disk needs a folder of its own, such as %s."), folder,
            path_join(folder_exists(folder) ? folder : path_parent(folder), "distro"));
    return NULL;
}

ExitCode command_restore_image(const Invocation *invocation)
{
    RunOptions options = invocation_run_options(invocation);
    if (!has_option(invocation, OPTION_IMAGE))
        return exit_with(error_refused(TR("--location goes only with --image.")));
    const char *file = os_absolute_path(option_value(invocation, OPTION_IMAGE));
    const char *location = option_value(invocation, OPTION_LOCATION);
    location = location ? os_absolute_path(location) : NULL;
    const char *user = NULL;
    Error error = error_refused(runner_begin(&options));
    if (error)
        return exit_with(error);
    if (invocation->operands.count > 0)
        return exit_with(error_refused(TR("--image does not go with a profile.")));
    if ((error = image_check(file, &user)))
        return exit_with(error_refused(str_format("%s: %s", file, error)));
    if (location && (error = check_location(location)))
        return exit_with(error_refused(error));
    if ((error = drive_lacks_room(str_or(location, side_home()), file_size(file))))
        return exit_with(error_refused(
            str_format(TR("%s Name a folder on another drive with --location."), error)));
    HostFacts host = {0};
    probe_wsl_side(&host);
    const char *name = free_name(&host, str_or(option_value(invocation, OPTION_DISTRO),
                                               str_replace(path_name(file), ".tar", "")));
    ChangeSet change_set = {.command = invocation_text(invocation),
                            .goal = {.measure = measure_import, .context = str_trim(name)}};
    *LIST_ADD(change_set.steps) =
        import_step(name, str_or(location, imported_distro_folder(name)), file, false);
    /* An imported distro opens as root. */
    Step naming = {.kind = STEP_COMMAND,
                   .argv = STRLIST("--manage", name, "--set-default-user", user)};
    if (user && !host.wsl.is_inbox)
        *LIST_ADD(change_set.steps) = naming;
    else if (user)
        print_wrapped(0,
                      str_format(TR("This WSL cannot set a default user. Afterwards run: wslcuda "
                                    "fix distro.conf --distro %s"),
                                 name));
    return runner_run(&change_set, &options);
}
