/* What `up` is to bring about, and in which distro. */
#include "shared/up/up.h"

#include "shared/commands/install_wishes.h"
#include "shared/handshake/peer.h"
#include "shared/os/files.h"
#include "shared/recovery/profile_values.h"
#include "shared/recovery/shortfall.h"
#include "shared/recovery/store.h"
#include "shared/recovery/survey.h"

#include <string.h>

#define USER_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789_-"
#define DEFAULT_PACKAGE "torch"

enum { LONGEST_USER_NAME = 32, LONGEST_DISTRO_NAME = 64 };

Error up_look(const char *distro, const char *environment, bool local, const Sight **sight)
{
    Sight *seen = mem_alloc(sizeof *seen);
    StatusScope scope = {.local = local,
                         .distro = side_is_windows ? distro : NULL,
                         .environment = environment,
                         .in_new_terminal = true};
    Error error = side_gather_facts(&scope, &seen->facts);
    if (error)
        return error;
    if (!local && seen->facts.distros.count > 0) {
        seen->half = seen->facts.distros.items;
        seen->inventory = seen->half->facts.inventory;
        if (seen->half->contact.freshness == FACTS_LIVE)
            seen->distro = &seen->half->facts;
    }
    recovery_survey(side_home(), &seen->facts);
    seen->findings = checks_run(&seen->facts);
    *sight = seen;
    return NULL;
}

const Finding *up_problem(const Sight *sight, const char *id)
{
    FOR_EACH (const Finding, finding, sight->findings)
        if (str_eq(finding->id, id) && is_problem(finding->status) && !finding->cached_at &&
            (finding->about_host || finding->half == sight->half))
            return finding;
    return NULL;
}

static bool is_user_name(const char *name)
{
    size_t length = strspn(name, USER_LETTERS);
    return length > 0 && length <= LONGEST_USER_NAME && !name[length] &&
           !char_is_digit((unsigned char)*name) && *name != '-' && !str_eq(name, "root");
}

const char *user_name_from(const char *account)
{
    Buffer name = {0};
    for (const char *at = str_lower(str_replace(str_or(account, ""), " ", "_")); *at; at++) {
        bool may_stand =
            name.size > 0 ? strchr(USER_LETTERS, *at) != NULL : char_is_letter((unsigned char)*at);
        if (may_stand && name.size < LONGEST_USER_NAME)
            buffer_add_text(&name, str_between(at, at + 1));
    }
    const char *text = name.size > 0 ? str_join(str_split(buffer_bytes(&name).data, "_"), "_") : "";
    return is_user_name(text) ? text : "user";
}

/* wsl.exe takes no quotes around such a name. */
static Error check_distro_name(const char *name)
{
    if (!name ||
        (is_plain_word(name, "-._") && *name != '-' && strlen(name) <= LONGEST_DISTRO_NAME))
        return NULL;
    return error_refused(str_format(
        TR("\"%s\" cannot name a distro or a release. Take letters, digits, dots and dashes, as in "
           "Ubuntu-24.04."),
        name));
}

/* Found now, and not after a reboot and a download. A Linux path is the distro's to judge. */
static Error check_files(const Invocation *invocation, OptionId option)
{
    FOR_EACH (const char *, file, invocation->values[option])
        if (**file != '/' && **file != '~' && side_is_windows && !file_exists(*file))
            return error_refused(
                str_format(TR("%s %s: there is no such file."), all_options[option].name, *file));
    return NULL;
}

static Error check_options(const Invocation *invocation)
{
    const char *user = option_value(invocation, OPTION_USER);
    if (user && !is_user_name(user))
        return error_refused(str_format(
            TR("--user %s: a Linux user's name is lower-case letters, digits, - and _, starts with "
               "a letter, and is not root. Try %s."),
            user, user_name_from(user)));
    Error error = check_distro_name(option_value(invocation, OPTION_RELEASE));
    error = str_or(error, check_files(invocation, OPTION_REQUIREMENT));
    return str_or(error, check_files(invocation, OPTION_FROM));
}

static bool names_packages(const Invocation *invocation)
{
    return invocation->operands.count > 0 || has_option(invocation, OPTION_REQUIREMENT) ||
           has_option(invocation, OPTION_FROM);
}

/* With such an option it is the default package that is meant, and no profile. */
static bool asks_for_install(const Invocation *invocation)
{
    OptionSet own = command_named("install")->options & ~command_named("restore")->options;
    for (unsigned id = 0; id < OPTION_COUNT; id++)
        if ((own & OPTION_BIT(id)) && has_option(invocation, id))
            return true;
    return names_packages(invocation);
}

static Error read_install(Up *up)
{
    Invocation *install = mem_copy(up->invocation, sizeof *install);
    install->command = command_named("install");
    if (!names_packages(install))
        install->operands = STRLIST(DEFAULT_PACKAGE);
    up->install = install;
    return install_read_wishes(install, &up->wishes);
}

static bool is_registered(const char *name)
{
    const char *found = NULL;
    return !side_distro_peer || !side_distro_peer->choose(name, &found);
}

static const LostProfile *lost_to_restore(const Up *up)
{
    const char *named = option_value(up->invocation, OPTION_DISTRO);
    const LostProfiles *all = &up->sight->facts.lost;
    FOR_EACH (const LostProfile, lost, *all)
        if (str_eq_nocase(lost->distro, str_or(named, side_name())))
            return lost;
    /* Another distro that is there is not filled with it unasked. */
    return side_is_windows && all->count > 0 && (!named || !is_registered(named)) ? all->items
                                                                                  : NULL;
}

static Error take_profile(Up *up, const LostProfile *lost)
{
    Profile *profile = mem_alloc(sizeof *profile);
    Error error = profile_read(lost->path, profile);
    if (error)
        return error_refused(str_format(
            TR("%s Mend that, name what to install, or give the profile up: wslcuda restore "
               "--dismiss"),
            error));
    up->profile = profile;
    up->profile_path = lost->path;
    up->install = NULL;
    up->wishes = (Wishes){0};
    return NULL;
}

/* Then the command that restored it finds nothing to do the next time, and adds no package. */
static bool was_rebuilt(const Sight *sight)
{
    if (!sight->distro || !side_home() || inventory_is_empty(&sight->inventory))
        return false;
    StrList ids = store_ids(side_home());
    FOR_EACH (const char *, id, ids) {
        Generations generations = store_generations(side_home(), *id);
        Profile profile = {0};
        if (str_eq(*id, store_id(sight->half)) || generations.count == 0 ||
            profile_read(generation_file(generations.items), &profile))
            continue;
        bool is_earlier =
            str_eq_nocase(profile.distro, sight->half->name) || store_is_closed(side_home(), *id);
        if (is_earlier && profile_shortfall(&profile, &sight->inventory).count == 0)
            return true;
    }
    return false;
}

/* "22.04" stands for Ubuntu's. */
static const char *typed_release(const Up *up)
{
    const char *typed = option_value(up->invocation, OPTION_RELEASE);
    if (typed && char_is_digit((unsigned char)*typed))
        typed = str_format("Ubuntu-%s", typed);
    const DistroRelease *known = distro_release_named(typed);
    return known ? known->name : typed;
}

/* Returns NULL if a new one is to be named after its release. */
static const char *distro_meant(const Up *up)
{
    const char *named = option_value(up->invocation, OPTION_DISTRO);
    if (named || (up->profile && !str_empty(up->profile->distro)))
        return str_or(named, up->profile ? up->profile->distro : NULL);
    const char *release = typed_release(up);
    if (!release)
        return up->sight->half ? up->sight->half->name : NULL;
    FOR_EACH (const DistroHalf, half, up->sight->facts.distros) {
        const DistroRelease *own = distro_release_of(half->facts.os_name);
        if (own && str_eq(own->name, release) && !is_registered(release))
            return half->name;
    }
    return release;
}

static Error settle_distro(Up *up)
{
    up->distro = side_is_windows ? distro_meant(up) : side_name();
    if (!side_is_windows)
        return NULL;
    const Registration *registration = registration_find(up->sight->facts.host.distros, up->distro);
    if (registration) {
        up->distro = registration->name;
        bool is_seen = up->sight->half && str_eq(up->sight->half->name, up->distro);
        return is_seen ? NULL : up_look(up->distro, NULL, false, &up->sight);
    }
    Sight *without = mem_copy(up->sight, sizeof *without);
    *without = (Sight){.facts = without->facts, .findings = without->findings};
    up->sight = without;
    up->is_new = true;
    up->release = typed_release(up);
    if (!up->release && up->profile) {
        const DistroRelease *own = distro_release_of(up->profile->inventory.release);
        own = own ? own : distro_release_named(up->profile->distro);
        up->release = own ? own->name : NULL;
    }
    return check_distro_name(up->distro);
}

Error up_choose_target(Up *up)
{
    const char *named = option_value(up->invocation, OPTION_DISTRO);
    Error error = check_options(up->invocation);
    if (error || (error = read_install(up)))
        return error;
    bool is_absent = named && !is_registered(named);
    if ((error = up_look(is_absent ? NULL : named, NULL, is_absent, &up->sight)))
        return error;
    bool is_open = !asks_for_install(up->invocation);
    const LostProfile *lost = is_open ? lost_to_restore(up) : NULL;
    if ((lost && (error = take_profile(up, lost))) || (error = settle_distro(up)))
        return error;
    if (is_open && !lost && was_rebuilt(up->sight)) {
        up->install = NULL;
        up->wishes = (Wishes){0};
    }
    return NULL;
}
