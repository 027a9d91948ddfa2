#include "shared/steps/gate.h"

#include "shared/conf/harm.h"
#include "shared/conf/problems.h"

static bool becomes_effective(const Conf *before, const ConfEntry *entry)
{
    const ConfEntry *old = conf_first_occurrence(before, entry->name);
    return !old || old->state != entry->state ||
           !conf_value_eq(entry->key, &old->value, &entry->value);
}

static bool was_asked_for(const ConfEntry *entry, StrList asked)
{
    FOR_EACH (const char *, key, asked)
        if (conf_entry_is(entry, CONF_WSLCONFIG, *key))
            return true;
    return false;
}

static bool is_sensitive(const char *key)
{
    return str_starts(key, "wsl2.kernel") ||
           strlist_has(
               STRLIST("wsl2.swapFile", "wsl2.safeMode", "wsl2.macAddress", "wsl2.systemDistro"),
               key);
}

static const char *waking(const Conf *after, const ConfEntry *entry)
{
    return str_format(TR("This change wakes line %d, \"%s\", which WSL has ignored so far."),
                      entry->line, conf_excerpt(after, entry->line_start));
}

static const char *explained(const Conf *after, const ConfEntry *entry, StrList asked,
                             const char *harm)
{
    return was_asked_for(entry, asked) ? harm : str_format("%s %s", waking(after, entry), harm);
}

static void ask(GateVerdict *verdict, const ConfEntry *entry, const char *reason)
{
    FOR_EACH (const GateQuestion, question, verdict->questions)
        if (str_eq(question->key, entry->key->name))
            return;
    *LIST_ADD(verdict->questions) = (GateQuestion){entry->key->name, reason};
}

static const char *swap_file_refusal(const SwapTarget *target)
{
    if (str_empty(target->path) || !str_empty(target->distro) || target->present == SEEN_NO)
        return NULL;
    if (target->present == SEEN_YES)
        return str_format(
            TR("%s exists, and WSL would format it as swap. Give swapFile a name that is "
               "free. If it is WSL's own swap disk, it goes when WSL stops."),
            target->path);
    return str_format(
        TR("Whether %s exists cannot be seen from here, and WSL would format it as swap."),
        target->path);
}

static void judge_harms(GateVerdict *verdict, const Conf *before, const Conf *after, StrList asked,
                        const Machine *machine)
{
    const ConfEntry *swap_file = conf_setting(after, "wsl2.swapFile");
    bool swap_moves = swap_file && becomes_effective(before, swap_file);
    Harms harms = conf_harms(after, machine);
    FOR_EACH (const Harm, harm, harms) {
        bool meets_new_drive = swap_moves && str_eq(harm->entry->key->name, "wsl2.swap");
        if (!becomes_effective(before, harm->entry) && !meets_new_drive)
            continue;
        const char *message =
            meets_new_drive ? harm->message : explained(after, harm->entry, asked, harm->message);
        if (harm->level == HARM_REMARK)
            strlist_add(&verdict->remarks, harm->message);
        else if (harm->level == HARM_GPU_OFF)
            ask(verdict, harm->entry, message);
        else
            strlist_add(&verdict->refusals, message);
    }
    if (swap_moves && swap_file_refusal(&machine->swap))
        strlist_add(&verdict->refusals,
                    explained(after, swap_file, asked, swap_file_refusal(&machine->swap)));
}

bool gate_is_allowed(const GateQuestion *question, StrList allowed)
{
    return strlist_has_nocase(allowed, conf_key_short(question->key)) ||
           strlist_has_nocase(allowed, question->key);
}

GateVerdict gate_judge(const Conf *before, const Conf *after, StrList asked, const Machine *machine)
{
    GateVerdict verdict = {0};
    judge_harms(&verdict, before, after, asked, machine);
    FOR_EACH (const ConfEntry, entry, after->entries) {
        if (entry->state != ENTRY_TAKEN || !becomes_effective(before, entry))
            continue;
        const char *misreading = conf_misreading(after, entry);
        if (misreading)
            strlist_add(&verdict.refusals,
                        explained(after, entry, asked,
                                  str_format(TR("WSL would misread \"%s\". %s"),
                                             conf_excerpt(after, entry->line_start), misreading)));
        else if (was_asked_for(entry, asked))
            continue;
        else if (is_sensitive(entry->key->name))
            ask(&verdict, entry, waking(after, entry));
        else
            strlist_add(&verdict.remarks, waking(after, entry));
    }
    return verdict;
}
