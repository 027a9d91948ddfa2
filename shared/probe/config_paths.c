#include "shared/probe/config_paths.h"

#include "shared/os/files.h"
#include "shared/probe/file.h"

static const char *with_vhdx(const char *path)
{
    return str_ends(str_lower(path), ".vhdx") ? path : str_format("%s.vhdx", path);
}

static const char *comparable(const char *path)
{
    path = os_absolute_path(path);
    return str_or(str_after(path, "\\\\?\\"), path);
}

/* Names are compared too, because a disk that cannot be opened has no identity to read. */
static const char *distro_with_disk(Registrations distros, const char *path)
{
    FOR_EACH (const Registration, distro, distros)
        if (path && !distro->is_wsl1 && !str_empty(distro->disk_path) &&
            (file_is_same(path, distro->disk_path) ||
             str_eq_nocase(comparable(path), comparable(distro->disk_path))))
            return distro->name;
    return NULL;
}

static void probe_swap_file(const ConfEntry *entry, Registrations distros, LocalPath *local_path,
                            SwapTarget *target)
{
    /* That WSL garbles a non-ASCII path is inferred, so both readings are taken as possible. */
    const char *garbled = local_path(with_vhdx(entry->value.text));
    *target = (SwapTarget){.path = with_vhdx(entry->unharmed)};
    const char *path = local_path(target->path);
    target->distro = str_or(distro_with_disk(distros, path), distro_with_disk(distros, garbled));
    if (!path || !path_is_windows_absolute(target->path))
        return;
    target->present = probe_presence(path);
    target->folder_present = probe_presence(path_parent(os_absolute_path(path)));
    target->in_use =
        target->present == SEEN_YES && str_empty(target->distro) && os_file_in_use(path);
    target->volume = probe_volume(path);
}

void probe_config_paths(const Conf *conf, Registrations distros, LocalPath *local_path,
                        Machine *machine)
{
    static const char *const file_keys[] = {"wsl2.kernel", "wsl2.kernelModules",
                                            "wsl2.systemDistro"};
    const ConfEntry *swap_file = conf_setting(conf, "wsl2.swapFile");
    if (swap_file && *swap_file->value.text)
        probe_swap_file(swap_file, distros, local_path, &machine->swap);
    for (size_t i = 0; i < COUNT_OF(file_keys); i++) {
        const ConfEntry *entry = conf_setting(conf, file_keys[i]);
        const char *path = entry && *entry->value.text ? local_path(entry->unharmed) : NULL;
        if (path && probe_presence(path) == SEEN_NO)
            strlist_add(&machine->keys_naming_no_file, file_keys[i]);
    }
}
