/* Saving only adds files to the home, so it is not journalled. */
#include "shared/cli/cli.h"

#include "shared/base/size.h"
#include "shared/commands/findings.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/read_errors.h"
#include "shared/probe/file.h"
#include "shared/recovery/at_risk.h"
#include "shared/recovery/store.h"
#include "wsl/os/linux.h"
#include "wsl/recovery/package_copies.h"
#include "wsl/recovery/recovery.h"
#include "wsl/recovery/search.h"

typedef struct {
    const char *path;
    SavedList list;
} ListToWrite;

typedef struct {
    CopyPlan plan;
    LIST(const InventoryToolkit *) toolkits;
    LIST(ListToWrite) lists;
    StrList lines; /* What is copied, each with its size. */
    long long size;
} Saving;

static void add_line(Saving *saving, const char *what, long long size)
{
    strlist_add(&saving->lines, str_format("%9s  %s", size_text(size), what));
    saving->size += size;
}

/* For the copies from that one on. */
static void add_line_of_copies(Saving *saving, const char *what, size_t first)
{
    long long size = 0;
    for (size_t i = first; i < saving->plan.copies.count; i++)
        size += saving->plan.copies.items[i].size;
    if (first < saving->plan.copies.count)
        add_line(saving, what, size);
}

static void plan_toolkit(Saving *saving, const InventoryToolkit *toolkit)
{
    FOR_EACH (const InventoryToolkit *, planned, saving->toolkits)
        if (str_eq(saved_toolkit_name(*planned), saved_toolkit_name(toolkit)))
            return;
    if (str_eq(toolkit->folder, "/usr")) {
        strlist_add(&saving->plan.unsaved,
                    str_format(TR("CUDA %s is spread over /usr, so only its version is on record."),
                               toolkit->cuda));
        return;
    }
    *LIST_ADD(saving->toolkits) = toolkit;
    add_line(saving, inventory_toolkit_text(toolkit),
             size_below(linux_path_of_typed(toolkit->folder)));
}

static void plan_wheels(Saving *saving, const InventoryEnvironment *environment)
{
    CopyPlan *plan = &saving->plan;
    FOR_EACH (const InventoryWheel, wheel, environment->wheels) {
        if (!needs_copy(plan, wheel->name))
            continue;
        SavedCopy copy = copy_of_wheel(wheel, environment, path_join(plan->files, wheel->name));
        *LIST_ADD(plan->copies) = copy;
        add_line(saving, path_name(wheel->name), copy.size);
    }
}

static void plan_packages(Saving *saving, const Inventory *inventory, const char *distro)
{
    CopyPlan *plan = &saving->plan;
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments) {
        size_t first = plan->copies.count;
        ListToWrite list = {saved_list_path(plan->files, distro, environment),
                            plan_environment_copies(plan, inventory, environment)};
        *LIST_ADD(saving->lists) = list;
        add_line_of_copies(saving,
                           str_format(TR("Packages and tools of %s: %zu"),
                                      inventory_environment_text(environment),
                                      plan->copies.count - first),
                           first);
    }
    FOR_EACH (const InventoryCheckout, checkout, inventory->checkouts) {
        size_t first = plan->copies.count;
        plan_checkout_copy(plan, checkout);
        add_line_of_copies(
            saving, str_format(TR("The commits of %s, without uncommitted work"), checkout->folder),
            first);
    }
}

static Saving plan_saving(const Inventory *inventory, const char *distro, bool takes_all)
{
    Saving saving = {.plan.files = store_files(side_home())};
    FOR_EACH (const InventoryToolkit, toolkit, inventory->toolkits)
        if ((takes_all || toolkit_is_irreplaceable(toolkit)) &&
            !is_saved(saving.plan.files, saved_toolkit_name(toolkit)))
            plan_toolkit(&saving, toolkit);
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments)
        plan_wheels(&saving, environment);
    if (takes_all)
        plan_packages(&saving, inventory, distro);
    return saving;
}

/* Packages are packed to about half, so only what cannot fit even then is refused. */
static Error show_plan(const Saving *saving)
{
    const char *files = saving->plan.files;
    long long free_bytes = probe_volume(files).free_bytes;
    if (saving->lines.count > 0)
        print(TR("Copy up to %s into %s, where %s is free:\n"), size_text(saving->size), files,
              size_text(free_bytes));
    FOR_EACH (const char *, line, saving->lines)
        print("%s\n", *line);
    FOR_EACH (const char *, sentence, saving->plan.unsaved)
        print_wrapped(0, str_format(TR("Not saved: %s"), *sentence));
    return free_bytes > 0 && saving->size / 2 > free_bytes
               ? TR("That does not fit. Free some space there, and run this again.")
               : NULL;
}

/* What an earlier profile pins stays on the list. */
static Error write_list(const ListToWrite *wanted, const char *files)
{
    SavedList list;
    saved_list_read(wanted->path, &list);
    FOR_EACH (const SavedPackage, package, wanted->list.packages)
        if (is_saved(files, package->file))
            saved_package_put(&list.packages, *package);
    FOR_EACH (const SavedPackage, tool, wanted->list.tools)
        if (is_saved(files, tool->file))
            saved_package_put(&list.tools, *tool);
    return saved_list_write(wanted->path, &list);
}

static void note_copy(const char *target, Error error, Steps *steps, ExitCode *code)
{
    if (error)
        *code = exit_with(error);
    else
        *LIST_ADD(*steps) = (Step){.kind = STEP_TREE, .path = target};
}

static ExitCode copy_all(const Saving *saving, const DistroFacts *distro, Steps *steps)
{
    const char *files = saving->plan.files;
    Source source;
    Error error = source_open(NULL, false, &source);
    if (error)
        return exit_with(error);
    ExitCode code = EXIT_DONE;
    FOR_EACH (const InventoryToolkit *, toolkit, saving->toolkits) {
        const char *target = path_join(files, saved_toolkit_name(*toolkit));
        note_copy(target, save_toolkit(*toolkit, &distro->toolkits, target), steps, &code);
    }
    saved_copies_make(saving->plan.copies, &source);
    FOR_EACH (const SavedCopy, copy, saving->plan.copies)
        note_copy(copy->target, copy->error, steps, &code);
    FOR_EACH (const ListToWrite, list, saving->lists)
        code = exit_code_worse(code, exit_with(write_list(list, files)));
    return code;
}

/* A failed look may have hidden something that needed a copy. */
static Error read_error_in(const Inventory *inventory)
{
    Error error = read_error_about(NULL);
    FOR_EACH (const InventoryToolkit, toolkit, inventory->toolkits)
        error = error ? error : read_error_about(linux_path_of_typed(toolkit->folder));
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments)
        error = error ? error : read_error_about(linux_path_of_typed(environment->folder));
    return error;
}

/* Reads it back as a restore would. */
static Error what_is_not_saved(const char *path, const Inventory *inventory, Steps copies)
{
    Profile profile;
    Error error = profile_read(path, &profile);
    if (error || (error = read_error_in(&profile.inventory)))
        return error;
    StrList lacking = {0};
    FOR_EACH (const InventoryToolkit, toolkit, inventory->toolkits)
        if (!inventory_toolkit(&profile.inventory, toolkit->cuda))
            strlist_add(&lacking, inventory_toolkit_text(toolkit));
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments)
        if (!inventory_environment(&profile.inventory, environment->folder))
            strlist_add(&lacking, inventory_environment_text(environment));
    FOR_EACH (const Step, copy, copies)
        if (!is_saved(path_parent(copy->path), path_name(copy->path)))
            strlist_add(&lacking, path_name(copy->path));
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
    search_thoroughly();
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
        return exit_with(TR("There is no toolkit and no environment to record."));
    Saving saving = plan_saving(&inventory, half->name, has_option(invocation, OPTION_WITH_FILES));
    if (!options.dry_run)
        print(TR("The profile is %s\n"), half->recovery.path);
    if ((error = show_plan(&saving)))
        return exit_with(error);
    if (!options.dry_run && saving.lines.count > 0 && !runner_ask(&options, TR("Go ahead?")))
        return EXIT_REFUSED;
    Steps steps = {0};
    ExitCode code = options.dry_run ? EXIT_DONE : copy_all(&saving, &half->facts, &steps);
    if (code == EXIT_DONE && !options.dry_run)
        code = exit_with(
            error_check_failed(what_is_not_saved(half->recovery.path, &inventory, steps)));
    StrList gaps = {0};
    RecoveryFacts risks = {0};
    if (half->facts.platform != PLATFORM_LINUX)
        note_what_is_at_risk(saving.plan.files, half->name, &inventory, &risks);
    strlist_extend(&gaps, risks.gaps);
    strlist_extend(&gaps, risks.remarks);
    if (gaps.count > 0)
        print("%s\n", TR("A restore would not bring this back by itself:"));
    FOR_EACH (const char *, gap, gaps) {
        print("  ");
        print_wrapped(2, *gap);
    }
    if (options.json) {
        json_t *outcome = runner_outcome(steps, &options, false, (StrList){0});
        json_put(outcome, "profile", json_text_or_null(half->recovery.path));
        json_put(outcome, "gaps", json_texts(gaps));
        json_put(outcome, "bytes", json_integer(saving.size));
        json_put(outcome, "not_saved", json_texts(saving.plan.unsaved));
        print_json(outcome);
    }
    return code;
}
