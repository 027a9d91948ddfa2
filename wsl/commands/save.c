/* Saving only adds files to the home, so it is not journalled. */
#include "shared/cli/cli.h"

#include "shared/base/size.h"
#include "shared/commands/findings.h"
#include "shared/os/files.h"
#include "shared/probe/file.h"
#include "shared/recovery/store.h"
#include "wsl/recovery/recovery.h"

typedef struct {
    const char *name;
    const InventoryToolkit *toolkit;
    const InventoryEnvironment *environment;
    const InventoryWheel *wheel;
} Copy;

typedef LIST(Copy) Copies;

static Copies copies_for(const Inventory *inventory, const char *files, bool with_toolkits)
{
    Copies copies = {0};
    FOR_EACH (const InventoryToolkit, toolkit, inventory->toolkits) {
        if ((!with_toolkits && !toolkit_is_irreplaceable(toolkit)) ||
            is_saved(files, saved_toolkit_name(toolkit)))
            continue;
        if (str_eq(toolkit->folder, "/usr"))
            print(TR("CUDA %s is spread over /usr, so only its version is on record.\n"),
                  toolkit->cuda);
        else
            *LIST_ADD(copies) = (Copy){.name = saved_toolkit_name(toolkit), .toolkit = toolkit};
    }
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments) {
        FOR_EACH (const InventoryWheel, wheel, environment->wheels)
            if (!is_saved(files, wheel->name))
                *LIST_ADD(copies) = (Copy){wheel->name, NULL, environment, wheel};
    }
    return copies;
}

static ExitCode copy_all(Copies copies, const char *files, const DistroFacts *distro, Steps *steps)
{
    ExitCode code = EXIT_DONE;
    FOR_EACH (const Copy, copy, copies) {
        const char *target = path_join(files, copy->name);
        Error error = copy->toolkit ? save_toolkit(copy->toolkit, &distro->toolkits, target)
                                    : save_wheel(copy->wheel, copy->environment, target);
        if (error)
            code = exit_with(error);
        else
            *LIST_ADD(*steps) = (Step){.kind = STEP_TREE, .path = target};
    }
    return code;
}

/* Reads it back as a restore would. */
static Error what_is_not_saved(const char *path, const Inventory *inventory, Copies copies,
                               const char *files)
{
    Profile profile;
    Error error = profile_read(path, &profile);
    if (error)
        return error;
    StrList lacking = {0};
    FOR_EACH (const InventoryToolkit, toolkit, inventory->toolkits)
        if (!inventory_toolkit(&profile.inventory, toolkit->cuda))
            strlist_add(&lacking, inventory_toolkit_text(toolkit));
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments)
        if (!inventory_environment(&profile.inventory, environment->folder))
            strlist_add(&lacking, inventory_environment_text(environment));
    FOR_EACH (const Copy, copy, copies)
        if (!is_saved(files, copy->name))
            strlist_add(&lacking, path_name(copy->name));
    return lacking.count > 0
               ? str_format(TR("Read back, what was saved lacks: %s."), str_join(lacking, "; "))
               : NULL;
}

ExitCode command_save(const Invocation *invocation)
{
    RunOptions options = invocation_run_options(invocation);
    Facts facts;
    Error error = runner_begin(&options);
    if (error)
        return exit_with(error);
    StatusScope scope = {.environment = option_value(invocation, OPTION_ENV)};
    error = options.dry_run ? gather_facts(&scope, &facts)
                            : judge_and_record(&scope, &facts, &(Findings){0});
    /* Whatever keeps it from looking leaves the saving undone. */
    if (error)
        return exit_with(error_with_code(EXIT_INCOMPLETE, error));
    const DistroHalf *half = facts.distros.items;
    if (!half->recovery.searched || !str_empty(half->recovery.error))
        return exit_with(
            str_or(half->recovery.error,
                   TR("A profile is kept only while both sides answer. See wslcuda status.")));
    Inventory inventory = probe_inventory(&half->facts, side_home());
    if (inventory_is_empty(&inventory))
        return exit_with(TR("There is no toolkit and no framework to record."));
    const char *files = store_files(side_home());
    Copies copies = copies_for(&inventory, files, has_option(invocation, OPTION_WITH_FILES));
    if (!options.dry_run)
        print(TR("The profile is %s\n"), half->recovery.path);
    if (copies.count > 0)
        print(TR("Copy into %s, where %s is free:\n"), files,
              size_text(probe_volume(files).free_bytes));
    FOR_EACH (const Copy, copy, copies)
        print("  %s\n",
              copy->toolkit ? inventory_toolkit_text(copy->toolkit) : path_name(copy->name));
    if (!options.dry_run && copies.count > 0 && !runner_ask(&options, TR("Go ahead?")))
        return EXIT_REFUSED;
    Steps steps = {0};
    ExitCode code = options.dry_run ? EXIT_DONE : copy_all(copies, files, &half->facts, &steps);
    if (code == EXIT_DONE && !options.dry_run &&
        (error =
             error_check_failed(what_is_not_saved(half->recovery.path, &inventory, copies, files))))
        code = exit_with(error);
    if (options.json) {
        json_t *outcome = runner_outcome(steps, &options, false, (StrList){0});
        json_put(outcome, "profile", json_text_or_null(half->recovery.path));
        print_json(outcome);
    }
    return code;
}
