#include "shared/checks/checks.h"

#include "shared/base/quote.h"
#include "shared/base/version.h"
#include "shared/checks/config_lines.h"
#include "shared/conf/harm.h"
#include "shared/data/milestones.h"

static void offer_with_backup(const Subject *subject, Finding *finding, StrList words)
{
    /* No remedy means that starting WSL could format a disk. */
    if (subject->registration && finding->remedies.count > 0)
        offer_if_named(
            finding, (Repair){.kind = REPAIR_RUN_WSL, .name = subject->half->name, .words = words});
}

static void fail_as_wsl1(const Subject *subject, Finding *finding)
{
    const char *name = distro_word(subject);
    fail(finding, TR("%s runs on WSL1, which has no GPU."),
         str_or(subject->half->name, TR("This distro")));
    advise(finding, "%s",
           TR("Back it up under a file name that is free, then convert it. Both stop the distro "
              "and take a while."));
    remedy_with_wsl(subject, finding,
                    str_format("--export %s %s", name,
                               quote_powershell(str_format(
                                   "%s-wsl1.tar", str_or(subject->half->name, "distro")))));
    remedy_with_wsl(subject, finding, str_format("--set-version %s 2", name));
    offer_with_backup(subject, finding, STRLIST("--set-version", subject->half->name, "2"));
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
        remedy_with_wsl(subject, finding, "--update");
        offer_with_backup(subject, finding, STRLIST("--update"));
        remedy_restart(subject, finding);
    } else {
        pass(finding, TR("%s on WSL2, kernel %s."), str_or(distro->os_name, "Linux"),
             distro->kernel);
    }
}

static void remedy_reread(const Subject *subject, Finding *finding)
{
    advise(finding, "%s",
           TR("WSL reads the file when the distro starts, so then save your work and stop the "
              "distro."));
    remedy_with_wsl(subject, finding, str_format("--terminate %s", distro_word(subject)));
}

/* Says why the gate would not let the setting into .wslconfig, or returns NULL. */
static const char *objection_to(const Subject *subject, const Repair *setting)
{
    const char *text = str_format("[%s]\n%s=%s\n", conf_key_section(setting->name),
                                  conf_key_word(setting->name), setting->value);
    Conf conf = conf_parse(CONF_WSLCONFIG, bytes_of(text));
    Harms harms = conf_harms(&conf, &subject->facts->host.machine);
    FOR_EACH (const Harm, harm, harms)
        if (harm->level > HARM_REMARK)
            return harm->message;
    return NULL;
}

/* Returns the settings that can move to .wslconfig. One that it would refuse stays in its line. */
static Repairs offer_moves(const Subject *subject, Finding *finding)
{
    const Conf *conf = &subject->wsl_conf;
    Repairs moves = {0};
    StrList refused = {0};
    Repairs settings = config_settings(conf, ENTRY_UNKNOWN);
    FOR_EACH (const Repair, setting, settings) {
        const char *objection = objection_to(subject, setting);
        if (objection) {
            note(finding, TR("%s cannot move there as it is. %s"), conf_key_short(setting->name),
                 objection);
            strlist_add(&refused, setting->name);
        } else {
            *LIST_ADD(moves) = *setting;
            offer_if_named(finding, *setting);
        }
    }
    StrList going = {0};
    FOR_EACH (const ConfEntry, entry, conf->entries)
        if (conf_belongs_in_other_file(conf, entry) &&
            !strlist_has(refused, conf_key_of_other_file(conf->dialect, entry->name)->name))
            strlist_add(&going, entry->name);
    offer_mending(subject, finding, conf, going);
    return moves;
}

static void judge_lines(const Subject *subject, Finding *finding)
{
    const Conf *conf = &subject->wsl_conf;
    if (!warn_of_lines(subject, finding, conf))
        return;
    const char *move = config_set_command(offer_moves(subject, finding));
    if (move) {
        advise(finding, "%s",
               TR("Set those values in .wslconfig, where they apply to every distro, and remove "
                  "the lines here."));
        remedy(finding, ON_EITHER_SIDE, "%s", move);
    } else {
        advise(finding, "%s",
               conf->is_readable ? TR("Mend or remove those lines.")
                                 : TR("Save the file as UTF-8 without a BOM."));
    }
    if (conf->encoding == ENCODING_UTF8_BOM)
        remedy(finding, IN_DISTRO, "sudo sed -E -i.bak '1s/^(\\xEF\\xBB\\xBF)+//' /etc/wsl.conf");
    else if (!conf->is_readable)
        remedy(finding, IN_DISTRO,
               "sudo cp -n /etc/wsl.conf /etc/wsl.conf.utf16 && sudo iconv -f UTF-16 -t UTF-8 -o "
               "/etc/wsl.conf /etc/wsl.conf.utf16");
    else
        remedy(finding, IN_DISTRO, "sudoedit /etc/wsl.conf");
    if (!move)
        remedy_reread(subject, finding);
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
        offer_mending(subject, finding, &subject->wsl_conf, (StrList){0});
        remedy(finding, IN_DISTRO, "sudo sed -i.bak 's/\\r$//' /etc/wsl.conf");
        remedy_reread(subject, finding);
    }
}

static void remedy_default_user(const Subject *subject, Finding *finding, bool is_in_wsl_conf)
{
    const char *user = str_or(subject->distro->first_user, "NAME");
    if (!str_empty(subject->distro->first_user))
        offer_if_named(finding, (Repair){.kind = REPAIR_SET_WSL_CONF,
                                         .name = "user.default",
                                         .value = conf_value_literal(&(ConfValue){.text = user})});
    if (!is_in_wsl_conf && !subject->host->wsl.is_inbox) {
        advise(finding, "%s", TR("Make that user the default."));
        remedy_with_wsl(subject, finding,
                        str_format("--manage %s --set-default-user %s", distro_word(subject),
                                   quote_powershell(user)));
        return;
    }
    advise(finding, TR("Write default=%s under [user]."), user);
    remedy(finding, IN_DISTRO, "sudoedit /etc/wsl.conf");
    remedy_reread(subject, finding);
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
            remedy_default_user(subject, finding, true);
    } else if (!registration || registration->starts_as_root != SEEN_YES) {
        return;
    } else if (!str_empty(distro->first_user)) {
        if (warn(finding,
                 TR("The distro opens as root, as it does after an import, although it has the "
                    "user %s."),
                 distro->first_user))
            remedy_default_user(subject, finding, false);
    } else if (registration->awaits_first_run &&
               warn(finding, "%s",
                    TR("The distro's first-run set-up is not done, so it has only root."))) {
        advise(finding, "%s", TR("Open it once, and choose a user name."));
        remedy_with_wsl(subject, finding, str_format("-d %s", distro_word(subject)));
    }
}

/* systemd drops the handlers that it does not know of (microsoft/WSL/issues/8843). */
static void offer_interop(const Subject *subject, Finding *finding)
{
    const ConfEntry *systemd = conf_setting(&subject->wsl_conf, "boot.systemd");
    if (subject->facts->host_contact.obstacle != OBSTACLE_NO_INTEROP || !systemd ||
        !systemd->value.number)
        return;
    offer_if_named(finding, (Repair){.kind = REPAIR_ADD_LINE,
                                     .name = "/etc/binfmt.d/WSLInterop.conf",
                                     .value = ":WSLInterop:M::MZ::/init:PF",
                                     .words = STRLIST("systemctl", "restart", "systemd-binfmt")});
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
    if (finding->status < STATUS_WARN)
        pass(finding, "%s",
             file->present == SEEN_YES
                 ? TR("WSL reads all of /etc/wsl.conf.")
                 : TR("There is no /etc/wsl.conf, so WSL uses its defaults."));
}
