#include "shared/checks/checks.h"

#include "shared/base/quote.h"
#include "shared/base/version.h"
#include "shared/checks/config_lines.h"
#include "shared/conf/harm.h"
#include "shared/data/milestones.h"

/* `fix` exports the distro first, and so Windows must know it. */
static void propose_after_export(const Subject *subject, Finding *finding, ActionKind kind)
{
    Action action = {.kind = kind, .distro = subject->half->name};
    if (!may_use_wsl(subject, finding))
        return;
    advise_action(finding, action);
    if (subject->registration)
        offer(finding, action);
}

static void fail_as_wsl1(const Subject *subject, Finding *finding)
{
    fail(finding, TR("%s runs on WSL1, which has no GPU."),
         str_or(subject->half->name, TR("This distro")));
    advise(finding, "%s",
           TR("Back it up under a file name that is free, then convert it. Both stop the distro "
              "and take a while."));
    propose_after_export(subject, finding, ACTION_CONVERT_TO_WSL2);
}

void check_distro_wsl2(const Subject *subject, Finding *finding)
{
    const DistroFacts *distro = subject->distro;
    bool windows_knows_better =
        subject->half->contact.freshness != FACTS_LIVE && subject->registration;
    if (windows_knows_better ? subject->registration->is_wsl1
                             : distro && distro->platform == PLATFORM_WSL1) {
        fail_as_wsl1(subject, finding);
    } else if (!distro) {
        return;
    } else if (distro->platform != PLATFORM_WSL2 || !version_is_valid(distro->kernel)) {
        skip(finding, "%s", TR("The kernel's version is not known."));
    } else if (version_compare(distro->kernel, FIRST_GOOD_KERNEL) < 0) {
        warn(finding,
             TR("Kernel %s is older than %s, and current CUDA programs may find no driver."),
             distro->kernel, FIRST_GOOD_KERNEL);
        advise(finding, "%s",
               conf_setting(&subject->wslconfig, "wsl2.kernel")
                   ? TR("Replace the kernel that .wslconfig names, or remove that line and update "
                        "WSL.")
                   : TR("Back up what matters in the distro, then update WSL."));
        propose_after_export(subject, finding, ACTION_UPDATE_WSL);
        propose_restart(subject, finding);
    } else {
        pass(finding, TR("%s on WSL2, kernel %s."), str_or(distro->os_name, "Linux"),
             distro->kernel);
    }
}

static void advise_reread(const Subject *subject, Finding *finding)
{
    advise(finding, "%s",
           TR("WSL reads the file when the distro starts, so then save your work and stop the "
              "distro."));
    advise_wsl(subject, finding, str_format("--terminate %s", distro_word(subject)));
}

/* Says why the gate would not let the setting into .wslconfig, or returns NULL. */
static const char *objection_to(const Subject *subject, const char *key, const char *value)
{
    const char *text =
        str_format("[%s]\n%s=%s\n", conf_key_section(key), conf_key_word(key), value);
    Conf conf = conf_parse(CONF_WSLCONFIG, bytes_of(text));
    Harms harms = conf_harms(&conf, &subject->facts->host.machine);
    FOR_EACH (const Harm, harm, harms)
        if (harm->level != HARM_REMARK)
            return harm->message;
    return NULL;
}

/* Returns the settings that can move to .wslconfig. One that it would refuse stays in its line. */
static Actions offer_moves(const Subject *subject, Finding *finding)
{
    const Conf *conf = &subject->wsl_conf;
    Actions moves = {0};
    StrList refused = {0};
    Actions settings = config_settings(conf, ENTRY_UNKNOWN);
    FOR_EACH (Action, move, settings) {
        const char *objection = objection_to(subject, move->setting.key, move->setting.value);
        if (objection) {
            note(finding, TR("%s cannot move there as it is. %s"),
                 conf_key_short(move->setting.key), objection);
            strlist_add(&refused, move->setting.key);
        } else {
            move->is_a_choice = true;
            *LIST_ADD(moves) = *move;
            offer(finding, *move);
        }
    }
    Action mending = mending_of(subject, conf);
    FOR_EACH (const ConfEntry, entry, conf->entries)
        if (conf_belongs_in_other_file(conf, entry) &&
            !strlist_has(refused, conf_key_of_other_file(conf->dialect, entry->name)->name))
            strlist_add(&mending.wsl_conf.leaving, entry->name);
    offer_mending(subject, finding, conf, mending);
    return moves;
}

static void judge_lines(const Subject *subject, Finding *finding)
{
    const Conf *conf = &subject->wsl_conf;
    if (!warn_of_lines(subject, finding, conf, NULL))
        return;
    Actions moves = offer_moves(subject, finding);
    if (moves.count > 0) {
        advise(finding, "%s",
               TR("Set those values in .wslconfig, where they apply to every distro, and remove "
                  "the lines here."));
        advise_settings(finding, moves);
    } else {
        advise(finding, "%s",
               conf->is_readable ? TR("Mend or remove those lines.")
                                 : TR("Save the file as UTF-8 without a BOM."));
    }
    advise_action(finding, mending_of(subject, conf));
    if (moves.count == 0)
        advise_reread(subject, finding);
}

static void judge_line_ends(const Subject *subject, Finding *finding)
{
    Bytes content = subject->wsl_conf.bytes;
    if (subject->host && subject->host->wsl.is_inbox &&
        bytes_find(content, 0, "\r\n") < content.size &&
        warn(finding, "%s",
             TR("/etc/wsl.conf has Windows line ends, which the WSL built into Windows cannot "
                "read."))) {
        advise(finding, "%s", TR("Convert them."));
        Action mending = {.kind = ACTION_MEND_WSL_CONF, .wsl_conf = {.damage = DAMAGE_LINE_ENDS}};
        offer_mending(subject, finding, &subject->wsl_conf, mending);
        advise_action(finding, mending);
        advise_reread(subject, finding);
    }
}

static void propose_default_user(const Subject *subject, Finding *finding, bool is_in_wsl_conf)
{
    const char *user = str_or(subject->distro->first_user, "NAME");
    Action setting = {.kind = ACTION_SET_WSL_CONF, .setting = {"user.default", user}};
    if (!str_empty(subject->distro->first_user))
        offer(finding, setting);
    if (!is_in_wsl_conf && !subject->host->wsl.is_inbox) {
        advise(finding, "%s", TR("Make that user the default."));
        advise_wsl(subject, finding,
                   str_format("--manage %s --set-default-user %s", distro_word(subject),
                              quote_powershell(user)));
        return;
    }
    advise(finding, TR("Write default=%s under [user]."), user);
    advise_action(finding, setting);
    advise_reread(subject, finding);
}

static void judge_default_user(const Subject *subject, Finding *finding)
{
    const DistroFacts *distro = subject->distro;
    const ConfEntry *user = conf_setting(&subject->wsl_conf, "user.default");
    const Registration *registration = subject->host_is_live ? subject->registration : NULL;
    if (user) {
        if (distro->default_user_exists == SEEN_NO &&
            warn(finding, TR("Line %d: the default user \"%s\" does not exist."), user->line,
                 user->value.text))
            propose_default_user(subject, finding, true);
    } else if (!registration || registration->starts_as_root != SEEN_YES) {
        return;
    } else if (!str_empty(distro->first_user)) {
        if (warn(finding,
                 TR("The distro opens as root, as it does after an import, although it has the "
                    "user %s."),
                 distro->first_user))
            propose_default_user(subject, finding, false);
    } else if (registration->awaits_first_run &&
               warn(finding, "%s",
                    TR("The distro's first-run set-up is not done, so it has only root."))) {
        advise(finding, "%s", TR("Open it once, and choose a user name."));
        advise_wsl(subject, finding, str_format("-d %s", distro_word(subject)));
    }
}

/* systemd drops the handlers that it does not know of (microsoft/WSL/issues/8843). */
static void offer_interop(const Subject *subject, Finding *finding)
{
    const ConfEntry *systemd = conf_setting(&subject->wsl_conf, "boot.systemd");
    if (subject->facts->host_contact.obstacle != OBSTACLE_NO_INTEROP || !systemd ||
        !systemd->value.number)
        return;
    offer(finding,
          (Action){.kind = ACTION_ADD_LINE,
                   .addition = {"/etc/binfmt.d/WSLInterop.conf", ":WSLInterop:M::MZ::/init:PF",
                                STRLIST("systemctl", "restart", "systemd-binfmt")}});
    note(finding, "%s", TR("To have systemd keep WSL's interop handler: wslcuda fix distro.conf"));
}

void check_distro_conf(const Subject *subject, Finding *finding)
{
    const FileFacts *file = &subject->distro->wsl_conf;
    if (file->present == SEEN_UNKNOWN) {
        skip(finding, TR("/etc/wsl.conf cannot be read: %s."),
             str_or(file->error, TR("it was not tried")));
        return;
    }
    judge_lines(subject, finding);
    judge_line_ends(subject, finding);
    judge_default_user(subject, finding);
    offer_interop(subject, finding);
    /* With Windows' facts at hand, host.wslconfig reports this. */
    if (!subject->host && subject->distro->stray_wslconfig.present == SEEN_YES)
        warn_of_misplaced_config(finding, &subject->distro->stray_wslconfig,
                                 "%UserProfile%\\.wslconfig");
    if (!is_problem(finding->status))
        pass(finding, "%s",
             file->present == SEEN_YES
                 ? TR("WSL reads all of /etc/wsl.conf.")
                 : TR("There is no /etc/wsl.conf, so WSL uses its defaults."));
}
