/* `backup` and `restore --image`: a whole distro. */
#include "cli/cli.h"

#include "base/size.h"
#include "change/disks.h"
#include "change/image.h"
#include "link/ask_distro.h"
#include "os/files.h"
#include "probe/probes.h"
#include "side.h"

static Error check_target(const char *file, const Registration *distro)
{
    const char *user = NULL;
    if (!distro)
        return TR("There is no distro to back up.");
    if (!folder_exists(path_parent(file)))
        return str_format(TR("The folder %s does not exist."), path_parent(file));
    if (file_exists(file) && image_check(file, &user))
        return str_format(TR("%s exists, and is no earlier backup. Name another file."), file);
    return drive_lacks_room(file, file_size(distro->disk_path));
}

/* wsl.exe empties its target before it begins, and deletes it on a failure. */
static Error export_to(const char *file, const char *distro)
{
    const char *draft = str_format("%s.%.8s.part", file, random_id());
    const char *user = NULL;
    Error error =
        side_apply_step(&(Step){.kind = STEP_COMMAND, .argv = STRLIST("--export", distro, draft)});
    if (!error && (error = image_check(draft, &user)))
        error = str_format(TR("The export is unusable. %s"), error);
    if (error) {
        os_remove_file(draft);
        return str_format(TR("%s No backup was made or replaced."), error);
    }
    OsResult result = os_rename(draft, file);
    return result.code
               ? str_format(TR("The backup is whole, but stays in %s: %s."), draft, result.text)
               : NULL;
}

static ExitCode conclude(const RunOptions *options, const char *distro, const char *file)
{
    Steps steps = {0};
    *LIST_ADD(steps) =
        (Step){.kind = STEP_COMMAND, .path = file, .argv = STRLIST("--export", distro, file)};
    if (options->json)
        print_json(runner_outcome(steps, options, false, (StrList){0}));
    return EXIT_DONE;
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
        return exit_with(EXIT_REFUSED, error);
    print_folded(0, str_format(TR("Stop %s, with every program that runs in it, and export it to "
                                  "%s, which takes up to about %s."),
                               distro->name, file, size_text(file_size(distro->disk_path))));
    if (file_exists(file))
        print_folded(0,
                     TR("The earlier backup there is replaced once the new one has been checked."));
    if (options.dry_run)
        return conclude(&options, distro->name, file);
    if (!runner_ask(&options, str_format(TR("Stop %s and go ahead?"), distro->name)))
        return EXIT_REFUSED;
    if ((error = export_to(file, distro->name)))
        return exit_with(EXIT_INCOMPLETE, error);
    print(TR("Done: %s. wslcuda restore --image brings it back.\n"), size_text(file_size(file)));
    return conclude(&options, distro->name, file);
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

ExitCode command_restore_image(const Invocation *invocation)
{
    RunOptions options = invocation_run_options(invocation);
    const char *file = os_absolute_path(option_value(invocation, OPTION_IMAGE));
    const char *user = NULL;
    Error error = runner_begin(&options);
    if (!error && invocation->operands.count > 0)
        error = TR("--image does not go with a profile.");
    if (!error && (error = image_check(file, &user)))
        error = str_format("%s: %s", file, error);
    if (error || (error = drive_lacks_room(side_home(), file_size(file))))
        return exit_with(EXIT_REFUSED, error);
    HostFacts host = {0};
    probe_wsl_side(&host);
    const char *name = free_name(&host, str_or(option_value(invocation, OPTION_DISTRO),
                                               str_replace(path_name(file), ".tar", "")));
    Plan plan = {.command = invocation_text(invocation)};
    *LIST_ADD(plan.steps) = import_step(name, file, false);
    /* An imported distro opens as root. */
    Step naming = {.kind = STEP_COMMAND,
                   .argv = STRLIST("--manage", name, "--set-default-user", user)};
    if (user && !host.wsl.is_inbox)
        *LIST_ADD(plan.steps) = naming;
    else if (user)
        print_folded(0, str_format(TR("This WSL cannot set a default user. Afterwards run: wslcuda "
                                      "fix distro.conf --distro %s"),
                                   name));
    return runner_run(&plan, &options);
}
