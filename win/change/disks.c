#include "win/change/disks.h"

#include "shared/base/size.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/probe/file.h"
#include "shared/side.h"
#include "win/os/win32.h"
#include "win/probe/probes.h"

typedef struct {
    const char *from, *to;
} Copy;

typedef LIST(Copy) Copies;

Error drive_lacks_room(const char *path, long long needed)
{
    Volume volume = probe_volume(path);
    return str_empty(volume.name) || volume.free_bytes >= needed + NEARLY_FULL_BYTES
               ? NULL
               : str_format(TR("%s has %s free, and this may take %s."), volume.name,
                            size_text(volume.free_bytes), size_text(needed + NEARLY_FULL_BYTES));
}

long long file_size_on_drive(const char *path)
{
    /* Asking for no access works while WSL holds the disk. */
    HANDLE file =
        CreateFileW(to_wide(path), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                    OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return file_size(path);
    FILE_STANDARD_INFO info;
    bool is_told = GetFileInformationByHandleEx(file, FileStandardInfo, &info, sizeof info);
    CloseHandle(file);
    return is_told ? size_min(info.AllocationSize.QuadPart, info.EndOfFile.QuadPart)
                   : file_size(path);
}

const char *imported_distro_folder(const char *name)
{
    return path_join(path_join(side_home(), "distros"), name);
}

/* wsl.exe makes only the last level. */
static Error make_parent(Step *step)
{
    OsResult result = folder_make_all(step->context);
    return cannot_make(step->context, result);
}

Step import_step(const char *name, const char *folder, const char *file, bool is_disk)
{
    Step step = {
        .kind = STEP_COMMAND,
        .argv = STRLIST("--import", name, folder, file),
        .lasting = str_format(TR("the new distro %s, since wslcuda never unregisters one."), name),
        .prepare = make_parent,
        .context = str_trim(path_parent(folder))};
    strlist_extend(&step.argv, is_disk ? STRLIST("--vhd") : STRLIST("--version", "2"));
    return step;
}

Error plan_disk_import(const Action *action, Steps *steps)
{
    Step step = import_step(action->import.name, imported_distro_folder(action->import.name),
                            action->import.disk, true);
    step.description = STRLIST(TR("WSL takes a copy, and the disk that was found stays as it is."));
    *LIST_ADD(*steps) = step;
    if (action->import.old_default)
        *LIST_ADD(*steps) =
            (Step){.kind = STEP_COMMAND,
                   .argv = STRLIST("--set-default", action->import.name),
                   .undo_argv = STRLIST("--set-default", action->import.old_default)};
    return drive_lacks_room(side_home(), file_size(action->import.disk));
}

static Error copy_disks(Step *step)
{
    const Copies *copies = step->context;
    FOR_EACH (const Copy, copy, *copies) {
        const char *draft = str_format("%s.part", copy->to);
        print_error(TR("Copying %s..."), copy->from);
        OsResult result = result_of_call(CopyFileExW(to_wide(copy->from), to_wide(draft), NULL,
                                                     NULL, NULL, COPY_FILE_NO_BUFFERING));
        if (!result.code)
            result = os_rename(draft, copy->to);
        if (!result.code)
            continue;
        os_remove_file(draft);
        return str_format(TR("%s could not be copied: %s. WSL was left as it is."), copy->from,
                          result.text);
    }
    return NULL;
}

Error plan_wsl_update(const HostFacts *host, Steps *steps)
{
    Copies *copies = mem_alloc(sizeof *copies);
    Step step = {.kind = STEP_COMMAND,
                 .argv = STRLIST("--update"),
                 .lasting = TR("the update of WSL. The copies stay."),
                 .prepare = copy_disks,
                 .context = copies};
    long long needed = 0;
    FOR_EACH (const Registration, distro, host->distros) {
        OsFileInfo disk;
        if (distro->disk_present != SEEN_YES || registration_is_internal(distro) ||
            os_file_info(distro->disk_path, &disk).code)
            continue;
        /* The name tells the disk's state, so that a second try makes no second copy. */
        const char *copy =
            path_join(profile_folder(), str_format("%s-%lld.vhdx", distro->name, disk.modified));
        bool is_made = file_exists(copy);
        if (is_made && file_size(copy) != disk.size)
            return str_format(TR("%s is in the way of a copy of the disk. Move it away."), copy);
        strlist_add(&step.description,
                    is_made
                        ? str_format(TR("The disk of %s has its copy in %s."), distro->name, copy)
                        : str_format(TR("First the disk of %s (%s) is copied to %s."), distro->name,
                                     size_text(disk.size), copy));
        if (!is_made)
            *LIST_ADD(*copies) = (Copy){distro->disk_path, copy};
        needed += is_made ? 0 : disk.size;
    }
    *LIST_ADD(*steps) = step;
    Error error = drive_lacks_room(profile_folder(), needed);
    return error ? str_format(
                       TR("%s Copy the disks to another drive yourself, then run: wsl --update"),
                       error)
                 : NULL;
}
