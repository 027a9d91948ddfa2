/* The distro's first user. The password is typed into passwd itself, so wslcuda never has it. */
#include "win/up/as_root.h"

#include "shared/recovery/profile_values.h"
#include "win/probe/probes.h"

/* The distro's own first-run set-up makes this uid the default, whether or not it exists. */
#define FIRST_UID "1000"

enum { CLOUD_INIT_TIMEOUT_MS = 180000, PASSWORD_TRIES = 3 };
enum { NAME_FIELD = 0, ID_FIELD = 2 };

/* In /etc/passwd or /etc/group. Returns the name of the line with that field, or NULL. */
static const char *name_with(const char *table, size_t field, const char *value)
{
    StrList lines = str_lines(table);
    FOR_EACH (const char *, line, lines) {
        /* An empty field still counts. */
        StrList fields = str_split(str_replace(*line, "::", ":x:"), ":");
        if (fields.count > field && str_eq(fields.items[field], value))
            return fields.items[NAME_FIELD];
    }
    return NULL;
}

/* The groups are those that Ubuntu's set-up gives, and sudo's in other distros. */
static StrList useradd(const char *user, const char *group_table)
{
    StrList usual = STRLIST("adm", "cdrom", "sudo", "dip", "plugdev", "wheel");
    StrList groups = {0};
    FOR_EACH (const char *, group, usual)
        if (name_with(group_table, NAME_FIELD, *group))
            strlist_add(&groups, *group);
    StrList argv = STRLIST("/usr/sbin/useradd", "-m", "-u", FIRST_UID, "-s", "/bin/bash");
    if (groups.count > 0)
        strlist_extend(&argv, STRLIST("-G", str_join(groups, ",")));
    /* As with admin, which is a common name on Windows. */
    if (name_with(group_table, NAME_FIELD, user))
        strlist_add(&argv, "-N");
    strlist_add(&argv, user);
    return argv;
}

static Error ensure_account(Up *up)
{
    /* The user's own cloud-init file may be making the account. Most distros have no such program.
     */
    Task settling =
        wsl_start(as_root(up, STRLIST("cloud-init", "status", "--wait")), CLOUD_INIT_TIMEOUT_MS);
    wsl_finish(&settling);
    const char *accounts = NULL;
    const char *groups = NULL;
    Error error = ask_root(up, STRLIST("cat", "/etc/passwd"), &accounts);
    if (error)
        return error;
    const char *first = name_with(accounts, ID_FIELD, FIRST_UID);
    if (first && !str_eq(first, up->user))
        print_wrapped(0, str_format(TR("%s has the user %s already, so no other is made."),
                                    up->distro, first));
    if (first) {
        up->user = first;
        return NULL;
    }
    if (name_with(accounts, NAME_FIELD, up->user))
        return str_format(TR("%s is an account of the system in %s. Name another with --user."),
                          up->user, up->distro);
    if ((error = ask_root(up, STRLIST("cat", "/etc/group"), &groups)))
        return error;
    return wsl_run(as_root(up, useradd(up->user, groups)), &up->is_interrupted);
}

static StrList set_default_user(const Up *up)
{
    return STRLIST("--manage", up->distro, "--set-default-user", up->user);
}

static Seen has_password(const Up *up, const char *user)
{
    const char *answer = NULL;
    ask_root(up, STRLIST("passwd", "-S", user), &answer);
    StrList fields = str_split(answer, " ");
    return fields.count > 1 ? seen_if(*fields.items[1] == 'P') : SEEN_UNKNOWN;
}

static void tell_how_to_set_password(Up *up, const char *user)
{
    strlist_add(&up->last_words,
                str_format(TR("%s has no password yet, so sudo refuses. To set one: %s"), user,
                           wsl_line(as_root(up, STRLIST("passwd", user)))));
}

static ExitCode make_user(Up *up, Stage *stage)
{
    (void)stage;
    Error error = ensure_account(up);
    if (error)
        return exit_with(error);
    wsl_run(set_default_user(up), &up->is_interrupted);
    Registrations distros = {0};
    probe_distros(&distros);
    const Registration *distro = registration_find(distros, up->distro);
    if (!distro || distro->starts_as_root != SEEN_NO)
        return exit_with(str_format(TR("%s still opens as root. An old WSL cannot change that; "
                                       "wsl --update brings one that can."),
                                    up->distro));
    print(TR("%s opens as %s.\n"), up->distro, up->user);
    if (!console_can_ask() && has_password(up, up->user) != SEEN_YES)
        tell_how_to_set_password(up, up->user);
    return EXIT_DONE;
}

static ExitCode ask_for_password(Up *up, Stage *stage)
{
    (void)stage;
    const char *user = str_or(up->user, up->sight->inventory.user);
    bool is_set = has_password(up, user) == SEEN_YES;
    for (int try = 0; !is_set && !up->is_interrupted && try < PASSWORD_TRIES; try++) {
        print_wrapped(0, TR("Type it twice. Nothing is shown as you type."));
        is_set = !wsl_run(as_root(up, STRLIST("passwd", user)), &up->is_interrupted);
    }
    if (is_set)
        return EXIT_DONE;
    tell_how_to_set_password(up, user);
    return EXIT_INCOMPLETE;
}

static void add_password_stage(Up *up, const char *user)
{
    *LIST_ADD(up->stages) =
        (Stage){.id = "password",
                .title = str_format(TR("You choose the password that sudo will ask %s for"), user),
                .commands = STRLIST(wsl_line(as_root(up, STRLIST("passwd", user)))),
                .run = ask_for_password,
                .is_lasting = true};
}

/* Returns NULL if the distro is to stay with root. */
static const char *wanted_user(const Up *up, bool is_unopened)
{
    const char *named = option_value(up->invocation, OPTION_USER);
    const char *recorded = up->profile ? up->profile->inventory.user : NULL;
    if (named)
        return named;
    if (str_eq(recorded, "root"))
        return NULL;
    if (!str_empty(recorded))
        return is_plain_word(recorded, "-._") ? recorded : user_name_from(recorded);
    return is_unopened ? user_name_from(os_variable("USERNAME")) : NULL;
}

Error add_user_stages(Up *up)
{
    const Registration *distro = registration_find(up->sight->facts.host.distros, up->distro);
    bool is_unopened = !distro || distro->awaits_first_run;
    const char *present = up->sight->inventory.user;
    if (!str_empty(present) && !str_eq(present, "root")) {
        const char *named = option_value(up->invocation, OPTION_USER);
        if (named && !str_eq(named, present))
            return error_refused(str_format(
                TR("%s has the user %s already. Leave out --user, or name a new distro with "
                   "--distro."),
                up->distro, present));
        if (!is_unopened || has_password(up, present) != SEEN_NO)
            return NULL;
        (console_can_ask() ? add_password_stage : tell_how_to_set_password)(up, present);
        return NULL;
    }
    if (!(up->user = wanted_user(up, is_unopened)))
        return NULL;
    if (up->sight->distro)
        up->user = str_or(up->sight->distro->first_user, up->user);
    *LIST_ADD(up->stages) = (Stage){
        .id = "user",
        .title = str_format(TR("Make the user %s, with uid %s and sudo"), up->user, FIRST_UID),
        .commands = STRLIST(wsl_line(set_default_user(up))),
        .run = make_user,
        .is_essential = true,
        .is_lasting = true};
    if (console_can_ask())
        add_password_stage(up, up->user);
    return NULL;
}
