/* The stages that are wslcuda's own commands in the distro. */
#include "shared/up/up.h"

#include "shared/base/quote.h"
#include "shared/cli/route.h"

/* `up` has asked for all of them, and prints the one JSON result. */
static ExitCode run_command(Up *up, Stage *stage)
{
    Invocation invocation = stage->invocation;
    OptionSet options = invocation.command->options;
    if (options & WITH(YES))
        invocation.values[OPTION_YES] = STRLIST("");
    if ((options & WITH(DISTRO)) && side_is_windows)
        invocation.values[OPTION_DISTRO] = STRLIST(up->distro);
    ExitCode code = route_command(&invocation);
    up->is_interrupted |= code == EXIT_REFUSED && (options & WITH(DISTRO));
    /* The next stage is another job. */
    runner_end();
    return code;
}

Stage up_command_stage(const Up *up, const char *id, const char *title, Invocation invocation)
{
    OptionSet passed = invocation.command->options &
                       ~(WITH(DISTRO) | WITH(YES) | WITH(DRY_RUN) | WITH(JSON) | WITH(ENV));
    for (unsigned option = 0; option < OPTION_COUNT; option++)
        if (passed & OPTION_BIT(option))
            invocation.values[option] = up->invocation->values[option];
    StrList words = invocation_words(&invocation);
    FOR_EACH (const char *, word, words)
        *word = url_without_password(*word);
    const char *shown = quote_all(words, side_is_windows ? quote_powershell : quote_posix);
    return (Stage){.id = id,
                   .title = title,
                   .commands = STRLIST(str_format("wslcuda %s", shown)),
                   .run = run_command,
                   .invocation = invocation};
}

static Invocation command(const char *name, StrList operands, const char *environment)
{
    Invocation invocation = {.command = command_named(name), .operands = operands};
    if (environment)
        invocation.values[OPTION_ENV] = STRLIST(environment);
    return invocation;
}

static bool has_companion(Up *up)
{
    const DistroFacts *distro = up->sight->distro;
    /* `setup` also tidies up after a change that was cut short. */
    if (!distro || up->user || distro->has_unfinished_change)
        return false;
    Stage question = {.invocation = command("is-on-path", (StrList){0}, NULL)};
    return run_command(up, &question) == EXIT_DONE;
}

static ExitCode run_install(Up *up, Stage *stage)
{
    const Wishes *wishes = &up->wishes;
    ExitCode code = run_command(up, stage);
    /* It ends with verify's trials, but a toolkit comes after those. */
    up->is_verified = code == EXIT_DONE && wishes_name_a_framework(wishes) &&
                      !wishes->cuda.is_wanted && !wishes->cudnn.is_wanted &&
                      !wishes->nccl.is_wanted;
    return code;
}

static ExitCode run_verify(Up *up, Stage *stage)
{
    up_find_environment(up);
    if (up->is_verified) {
        print_wrapped(0, TR("The installation has just passed it."));
        return EXIT_DONE;
    }
    stage->invocation = command("verify", (StrList){0}, up->environment);
    return run_command(up, stage);
}

static void add_install(Up *up, const PackageOutlook *outlook)
{
    StrList files = up->invocation->values[OPTION_REQUIREMENT];
    const char *what = str_or(str_join(up->install->operands, ", "), str_join(files, ", "));
    what =
        str_or(outlook->title, str_or(what, str_join(up->invocation->values[OPTION_FROM], ", ")));
    const char *environment =
        str_or(option_value(up->invocation, OPTION_ENV), outlook->environment);
    Stage stage = up_command_stage(up, "install", str_format(TR("Install %s"), what),
                                   command("install", up->install->operands, environment));
    stage.run = run_install;
    *LIST_ADD(up->stages) = stage;
}

static void add_restore(Up *up)
{
    StrList parts = {0};
    FOR_EACH (const InventoryToolkit, toolkit, up->profile->inventory.toolkits)
        strlist_add(&parts, inventory_toolkit_text(toolkit));
    FOR_EACH (const InventoryEnvironment, environment, up->profile->inventory.environments)
        strlist_add(&parts, inventory_environment_text(environment));
    const char *title = str_format(TR("Restore %s"), str_or(str_join(parts, "; "), up->distro));
    *LIST_ADD(up->stages) = up_command_stage(
        up, "restore", title,
        command("restore", STRLIST(str_or(up->profile->distro, up->profile_path)), NULL));
}

void up_add_software_stages(Up *up, const PackageOutlook *outlook)
{
    side_add_root_stage(up, up->profile ? up->profile->inventory.apt : outlook->tools);
    if (!has_companion(up))
        *LIST_ADD(up->stages) = up_command_stage(up, "setup", TR("Put wslcuda on the PATH there"),
                                                 command("setup", (StrList){0}, NULL));
    if (up->profile)
        add_restore(up);
    else if (up->install && !outlook->are_there)
        add_install(up, outlook);
    Stage verify = up_command_stage(up, "verify", TR("Prove it with real work on the GPU"),
                                    command("verify", (StrList){0}, NULL));
    verify.run = run_verify;
    verify.only_measures = true;
    *LIST_ADD(up->stages) = verify;
}
