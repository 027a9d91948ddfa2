#include "shared/conf/harm.h"

#include "shared/base/size.h"
#include "shared/base/version.h"
#include "shared/conf/problems.h"
#include "shared/data/wsl_keys.h"

#define SMALLEST_USEFUL_MEMORY (512 * MIB)
#define LEAST_FOR_WINDOWS (2 * GIB)

bool harm_is_worse(HarmLevel level, HarmLevel than)
{
    static const int ranks[] = {[HARM_REMARK] = 0,
                                [HARM_MISTAKE] = 1,
                                [HARM_GPU_OFF] = 2,
                                [HARM_NO_START] = 3,
                                [HARM_DATA_LOSS] = 4};
    return ranks[level] > ranks[than];
}

Harms harms_worst_first(Harms harms)
{
    Harms sorted = {0};
    FOR_EACH (const Harm, harm, harms) {
        Harm *place = LIST_ADD(sorted);
        for (; place > sorted.items && harm_is_worse(harm->level, place[-1].level); place--)
            *place = place[-1];
        *place = *harm;
    }
    return sorted;
}

static void add(Harms *harms, const ConfEntry *entry, HarmLevel level, const char *message)
{
    *LIST_ADD(*harms) = (Harm){entry, level, message};
}

static void judge_memory(Harms *harms, const ConfEntry *entry, const Machine *machine)
{
    unsigned long long size = entry->value.size;
    long long host = machine->memory_bytes;
    const char *text = conf_value_text(entry->key, &entry->value);
    if (size > 0 && size < SMALLEST_USEFUL_MEMORY)
        add(harms, entry, HARM_MISTAKE,
            str_format(TR("%s of memory is too little to run a distro."), text));
    else if (host > 0 && size > (unsigned long long)host)
        add(harms, entry, HARM_MISTAKE,
            str_format(
                TR("%s of memory is more than the %s that this PC has, so WSL could take all "
                   "of it and starve Windows."),
                text, size_text(host)));
    else if (host > 0 && size > 0 && host - (long long)size < LEAST_FOR_WINDOWS)
        add(harms, entry, HARM_REMARK,
            str_format(TR("%s of memory leaves only %s to Windows."), text,
                       size_text(host - (long long)size)));
}

static void judge_swap_size(Harms *harms, const ConfEntry *entry, const SwapTarget *target)
{
    unsigned long long size = entry->value.size;
    if (str_empty(target->volume.name) || size > 1024 * TIB ||
        (long long)size <= target->volume.free_bytes)
        return;
    add(harms, entry, HARM_MISTAKE,
        str_format(TR("%s of swap could fill %s, which has %s free."), size_text((long long)size),
                   target->volume.name, size_text(target->volume.free_bytes)));
}

static void judge_swap_file(Harms *harms, const ConfEntry *entry, const SwapTarget *target)
{
    if (!str_empty(target->distro))
        add(harms, entry, HARM_DATA_LOSS,
            str_format(TR("swapFile names the disk of %s (%s). WSL would format it as swap and "
                          "destroy everything in it."),
                       target->distro, target->path));
    else if (target->folder_present == SEEN_NO)
        add(harms, entry, HARM_MISTAKE,
            str_format(TR("The folder for the swapFile %s does not exist. WSL does not create it, "
                          "and starts without swap."),
                       target->path));
}

static const char *without_gpu(const ConfEntry *entry)
{
    if (str_eq(entry->key->name, "wsl2.gpuSupport") && !entry->value.number)
        return TR("gpuSupport=false turns the GPU off for every distro.");
    if (str_eq(entry->key->name, "wsl2.safeMode") && entry->value.number)
        return TR("safeMode=true turns off the GPU, swap, networking and the Windows drives.");
    return NULL;
}

static const char *missing_file(const Conf *conf, const ConfEntry *entry)
{
    const char *word = conf_key_word(entry->key->name);
    const char *misreading = conf_misreading(conf, entry);
    return misreading ? str_format(TR("As it is written, %s names no file. %s"), word, misreading)
                      : str_format(TR("%s names %s, which does not exist."), word, entry->unharmed);
}

static void judge_age(Harms *harms, const ConfEntry *entry, const Machine *machine)
{
    const char *value = conf_value_text(entry->key, &entry->value);
    const char *setting = str_format("%s=%s", conf_key_word(entry->key->name), value);
    FOR_ROWS (KeyNeed, need, key_needs) {
        if (!str_eq(need->key, entry->key->name) || (need->value && !str_eq(need->value, value)))
            continue;
        if (machine->windows_build > 0 && machine->windows_build < need->first_build)
            add(harms, entry, HARM_REMARK,
                str_format(TR("%s needs %s, and has no effect on this Windows (build %lld)."),
                           setting, need->windows, machine->windows_build));
        else if (need->first_wsl && version_is_valid(machine->wsl_version) &&
                 version_compare(machine->wsl_version, need->first_wsl) < 0)
            add(harms, entry, HARM_REMARK,
                str_format(TR("%s needs WSL %s or later, and has no effect until: wsl --update"),
                           setting, need->first_wsl));
    }
}

static void judge_setting(Harms *harms, const Conf *conf, const ConfEntry *entry,
                          const Machine *machine)
{
    const char *name = entry->key->name;
    judge_age(harms, entry, machine);
    if (str_eq(name, "wsl2.memory"))
        judge_memory(harms, entry, machine);
    else if (str_eq(name, "wsl2.swap"))
        judge_swap_size(harms, entry, &machine->swap);
    else if (str_eq(name, "wsl2.swapFile"))
        judge_swap_file(harms, entry, &machine->swap);
    else if (without_gpu(entry))
        add(harms, entry, HARM_GPU_OFF, without_gpu(entry));
    else if (str_eq(name, "wsl2.processors") && machine->processors > 0 &&
             entry->value.number > machine->processors)
        add(harms, entry, HARM_MISTAKE,
            str_format(TR("%lld processors are more than the %lld that this PC has."),
                       entry->value.number, machine->processors));
    else if (strlist_has(machine->keys_naming_no_file, name))
        add(harms, entry, HARM_NO_START, missing_file(conf, entry));
    else if (str_eq(name, "experimental.sparseVhd") && entry->value.number)
        add(harms, entry, HARM_REMARK,
            TR("Current WSL overrides sparseVhd=true, because sparse disks have been corrupted."));
}

Harms conf_harms(const Conf *conf, const Machine *machine)
{
    Harms harms = {0};
    FOR_EACH (const ConfEntry, entry, conf->entries) {
        if (entry->state == ENTRY_TAKEN)
            judge_setting(&harms, conf, entry, machine);
        else if (entry->state == ENTRY_INVALID && entry->key->type == CONF_MAC)
            add(&harms, entry, HARM_NO_START, TR("An invalid macAddress stops WSL from starting."));
    }
    return harms;
}
