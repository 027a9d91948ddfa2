/* Chooses the profile and the distro. The distro does its part as `restore-here`. */
#include "shared/cli/cli.h"

#include "shared/cli/route.h"
#include "shared/commands/findings.h"
#include "shared/handshake/peer.h"
#include "shared/os/files.h"
#include "shared/recovery/left_out.h"
#include "shared/recovery/store.h"
#include "shared/report/report.h"
#include "shared/steps/verdict.h"

typedef struct {
    const Invocation *invocation;
    RunOptions options;
    Facts facts;
    const char *path;
    const LostProfile *lost; /* If the profile is one of a lost distro. */
    Profile profile;
} RestoreState;

/* The status that ends a restore records what is there by then. So a restore that was not complete
 * leaves its generation's name, and the next one goes on with that. */
static const char *unfinished_mark(const char *profile)
{
    const char *of_distro = path_parent(path_parent(profile));
    bool is_in_store =
        side_home() && file_is_same(path_parent(of_distro), path_parent(store_files(side_home())));
    return is_in_store ? path_join(of_distro, "restoring") : NULL;
}

static const char *generation_to_restore(Generations generations)
{
    const char *newest = generation_file(generations.items);
    const char *unfinished = file_text(str_or(unfinished_mark(newest), ""));
    FOR_EACH (const Generation, generation, generations)
        if (str_eq(path_name(generation->folder), unfinished))
            return generation_file(generation);
    return newest;
}

static bool is_unfinished(const RestoreState *restore)
{
    return restore->path && file_exists(str_or(unfinished_mark(restore->path), ""));
}

static Error close_profile(const RestoreState *restore)
{
    const char *mark = is_unfinished(restore) ? unfinished_mark(restore->path) : NULL;
    Error error = mark ? cannot_remove(mark, os_remove_file(mark)) : NULL;
    return error || !restore->lost ? error : store_close(restore->lost);
}

/* A lost distro's profile stays the default by itself. */
static Error keep_open(const RestoreState *restore)
{
    const char *mark = restore->lost ? NULL : unfinished_mark(restore->path);
    Bytes name = bytes_of(path_name(path_parent(restore->path)));
    return mark ? cannot_write(mark, os_write_file(mark, name, OS_WRITE_QUICK)) : NULL;
}

static const char *default_profile(const RestoreState *restore, const char *name)
{
    const LostProfiles *lost = &restore->facts.lost;
    const char *wanted =
        str_or(name, str_or(option_value(restore->invocation, OPTION_DISTRO), side_name()));
    FOR_EACH (const LostProfile, each, *lost)
        if (str_eq_nocase(each->distro, wanted))
            return each->path;
    if (!name && lost->count > 0)
        return lost->items[0].path;
    /* Else the newest of a distro that is still there, or was restored before. */
    const char *path = NULL;
    int best = 0;
    StrList ids = side_home() ? store_ids(side_home()) : (StrList){0};
    FOR_EACH (const char *, id, ids) {
        Generations generations = store_generations(side_home(), *id);
        Profile profile = {0};
        if (generations.count == 0)
            continue;
        profile_read(generation_file(generations.items), &profile);
        const DistroHalf *half = restore->facts.distros.items;
        int rank = str_eq_nocase(profile.distro, wanted);
        rank += !name && half && str_eq(store_id(half), *id) ? 2 : 0;
        path = rank > best ? generation_to_restore(generations) : path;
        best = rank > best ? rank : best;
    }
    return path;
}

static Error choose_profile(RestoreState *restore)
{
    const char *typed =
        restore->invocation->operands.count > 0 ? restore->invocation->operands.items[0] : NULL;
    restore->path = typed && folder_exists(typed) ? path_join(typed, PROFILE_FILE) : typed;
    restore->path = file_exists(str_or(restore->path, "")) ? os_absolute_path(restore->path)
                                                           : default_profile(restore, typed);
    if (!restore->path && typed)
        return error_refused(str_format(
            TR("%s is neither a profile nor a distro that has one. See wslcuda save --list."),
            typed));
    FOR_EACH (const LostProfile, lost, restore->facts.lost)
        if (restore->path && file_is_same(path_parent(path_parent(lost->path)),
                                          path_parent(path_parent(restore->path))))
            restore->lost = lost;
    return NULL;
}

/* What a dry run or --dismiss has not tried is NULL. */
static void print_outcome(const RestoreState *restore, json_t *left_out, json_t *checks)
{
    if (restore->options.json)
        print_json(json_pack("{sisoso?so?}", "schema", 1, "profile",
                             json_text_or_null(restore->path), "not_restored", left_out, "checks",
                             checks));
}

static ExitCode dismiss(const RestoreState *restore)
{
    if (!restore->lost && !is_unfinished(restore)) {
        print("%s\n", TR("There is no warning of a lost distro to end."));
        return EXIT_DONE;
    }
    print_wrapped(0,
                  str_format(TR("End the warning for %s. Its profile stays in %s."),
                             restore->lost ? restore->lost->distro : side_name(), restore->path));
    if (restore->options.dry_run)
        return EXIT_DONE;
    if (!runner_ask(&restore->options, TR("Go ahead?")))
        return EXIT_REFUSED;
    return exit_with(close_profile(restore));
}

static Error choose_target(const RestoreState *restore, const char **target)
{
    const char *named = option_value(restore->invocation, OPTION_DISTRO);
    *target = str_or(named, restore->profile.distro);
    if (!side_is_windows &&
        (!side_windows_peer() || !*target || str_eq_nocase(*target, side_name())))
        return NULL;
    if (!side_is_windows)
        return error_refused(
            str_format(TR("The profile is of %s. To restore it here, add --distro %s."), *target,
                       side_name()));
    if (*target && registration_find(restore->facts.host.distros, *target))
        return NULL;
    if (*target)
        return error_refused(
            str_format(TR("There is no distro named %s. wslcuda up installs it and restores; "
                          "or name another with --distro."),
                       *target));
    return error_refused(TR("The profile names no distro. Name one with --distro."));
}

/* Only keys that .wslconfig lacks, since it serves every distro. */
static ExitCode restore_sizes(const RestoreState *restore, StrList *left_out)
{
    const HostFacts *host = &restore->facts.host;
    Conf conf = conf_parse(CONF_WSLCONFIG, host->wslconfig.content);
    Invocation set = {.command = command_named("config set")};
    if (restore->profile.memory && !conf_first_occurrence(&conf, "wsl2.memory"))
        strlist_add(&set.operands, str_format("memory=%s", restore->profile.memory));
    if (restore->profile.swap && !conf_first_occurrence(&conf, "wsl2.swap"))
        strlist_add(&set.operands, str_format("swap=%s", restore->profile.swap));
    if (set.operands.count == 0 || restore->facts.host_contact.freshness != FACTS_LIVE)
        return EXIT_DONE;
    const char *text = str_join(set.operands, " ");
    print(TR("On Windows, add to .wslconfig: %s\n"), text);
    if (restore->options.dry_run ||
        (runner_ask(&restore->options, TR("Go ahead?")) && command_config_set(&set) == EXIT_DONE))
        return EXIT_DONE;
    strlist_add(
        left_out,
        str_format(TR("The sizes in .wslconfig. Set them with: wslcuda config set %s"), text));
    return EXIT_INCOMPLETE;
}

/* Every part has been made. Whether the set-up works is for the closing status to say. */
static ExitCode give_verdict(Findings findings)
{
    bool is_measured = false;
    StrList failing = {0};
    FOR_EACH (const Finding, finding, findings) {
        is_measured |= finding->half && finding->half->contact.freshness == FACTS_LIVE;
        if (finding->status == STATUS_FAIL && !finding->cached_at)
            strlist_add_once(&failing, finding->id);
    }
    if (!is_measured)
        return exit_with(
            error_check_failed(TR("Every part is restored, but the distro could not be checked.")));
    if (failing.count > 0)
        return exit_with(error_check_failed(str_format(
            TR("Every part is restored, but this fails: %s."), str_join(failing, ", "))));
    if (!verdict_is_stage())
        print("%s\n", TR("Done."));
    return EXIT_DONE;
}

static ExitCode restore_into(const RestoreState *restore, const char *target)
{
    Invocation here = *restore->invocation;
    here.command = command_named("restore-here");
    here.values[OPTION_JSON] = (StrList){0};
    const char *nonce = random_id();
    here.operands = STRLIST(
        side_is_windows ? side_distro_peer->translate_path(restore->path) : restore->path, nonce);
    here.values[OPTION_DISTRO] = side_is_windows ? STRLIST(target) : (StrList){0};
    verdict_hold();
    ExitCode code = route_command(&here);
    if (code == EXIT_REFUSED)
        return code;
    verdict_note_parts();
    StrList left_out = left_out_take(nonce);
    ExitCode of_sizes = restore_sizes(restore, &left_out);
    code = exit_code_worse(code, of_sizes);
    if (restore->options.dry_run) {
        print_outcome(restore, NULL, NULL);
        return code;
    }
    Error error = code == EXIT_DONE ? close_profile(restore) : keep_open(restore);
    Facts facts;
    StatusScope scope = {.distro = side_is_windows ? target : NULL, .in_new_terminal = true};
    print("\n");
    Findings findings;
    if (!judge_and_record(&scope, &facts, &findings))
        show_findings(&(Invocation){0}, &facts, findings);
    if (left_out.count > 0)
        print("\n");
    left_out_print(left_out);
    print_outcome(restore, json_texts(left_out), findings_to_json(findings));
    if (code != EXIT_DONE)
        print_error("%s", TR("Some parts were not restored. Run the command again to go on, or do "
                             "without them: wslcuda restore --dismiss"));
    if (error)
        return exit_with(error);
    return code == EXIT_DONE ? give_verdict(findings) : code;
}

ExitCode command_restore(const Invocation *invocation)
{
    RestoreState restore = {.invocation = invocation,
                            .options = invocation_run_options(invocation)};
    if (restore.options.json)
        console_reserve_for_json();
    Error error = gather_facts(&(StatusScope){.local = side_is_windows}, &restore.facts);
    if (error || (error = choose_profile(&restore)))
        return exit_with(error);
    if (has_option(invocation, OPTION_DISMISS)) {
        ExitCode code = dismiss(&restore);
        if (code == EXIT_DONE)
            print_outcome(&restore, NULL, NULL);
        return code;
    }
    if (!restore.path)
        return print_restore_hints(&restore.facts);
    const char *target = NULL;
    if ((error = error_refused(profile_read(restore.path, &restore.profile))) ||
        (error = choose_target(&restore, &target)))
        return exit_with(error);
    return restore_into(&restore, target);
}
