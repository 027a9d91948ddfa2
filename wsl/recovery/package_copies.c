#include "wsl/recovery/package_copies.h"

#include "shared/base/requirement.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/plan/package_commands.h"
#include "shared/python/installed.h"
#include "shared/recovery/addresses.h"
#include "shared/recovery/places.h"
#include "shared/recovery/profile_values.h"
#include "shared/recovery/shortfall.h"
#include "shared/recovery/store.h"
#include "shared/tools/tools.h"
#include "wsl/os/linux.h"
#include "wsl/os/mounts.h"
#include "wsl/recovery/recovery.h"

#include <string.h>

enum { RECORD_LIMIT = 64 << 20 };

bool needs_copy(const CopyPlan *plan, const char *name)
{
    const char *target = path_join(plan->files, name);
    FOR_EACH (const SavedCopy, copy, plan->copies)
        if (str_eq(copy->target, target))
            return false;
    return !is_saved(plan->files, name);
}

static const char *large_text(const char *path)
{
    Bytes content;
    return file_read(path, RECORD_LIMIT, &content).code ? NULL : content.data;
}

/* A wheel's name has each part of its tags once, as in py2.py3-none-any. */
static const char *tags_of(const char *record)
{
    StrList parts[3] = {0};
    StrList lines = str_lines(file_text(path_join(record, "WHEEL")));
    FOR_EACH (const char *, line, lines) {
        StrList tag = str_split(str_or(str_after(*line, "Tag:"), ""), " -");
        for (size_t i = 0; tag.count == COUNT_OF(parts) && i < tag.count; i++)
            strlist_add_once(&parts[i], tag.items[i]);
    }
    if (parts[0].count == 0)
        return "py3-none-any";
    return str_format("%s-%s-%s", str_join(parts[0], "."), str_join(parts[1], "."),
                      str_join(parts[2], "."));
}

/* The same for one build in any environment, whichever tool has installed it. A file that was
 * edited afterwards makes it another build. */
static const char *key_of_installed(const char *record, StrList rows, long long *size)
{
    const char *own = path_join(path_name(record), "");
    OsFileInfo of_record = {0};
    os_file_info(path_join(record, "RECORD"), &of_record);
    unsigned sum = 0;
    FOR_EACH (const char *, row, rows) {
        const char *path = str_until(*row, ",");
        OsFileInfo file;
        if (is_cache_of_python(path) ||
            os_file_info(path_join(path_parent(record), path), &file).code)
            continue;
        *size += file.size;
        long long edited = file.modified > of_record.modified + 1 ? file.modified : 0;
        if (!str_starts(path, "../") && !str_starts(path, own))
            sum += bytes_hash(bytes_of(str_format("%s %lld %lld", *row, file.size, edited)));
    }
    return saved_key(
        str_format("%u %s", sum, str_or(file_text(path_join(record, "direct_url.json")), "")));
}

/* A password in the note of its origin would be packed with it. */
static bool origin_is_secret(const ProfilePackage *package)
{
    const char *address = pin_address(package->pin);
    return address && address_is_withheld(address);
}

static bool add_pip_package(CopyPlan *plan, const InventoryEnvironment *environment,
                            const ProfilePackage *package, const char *entry, SavedList *list)
{
    const char *record = path_join(environment->site, entry);
    StrList rows = str_split(large_text(path_join(record, "RECORD")), "\r\n");
    long long size = 0;
    const char *name = str_format("packages/%s/%s-%s.whl", key_of_installed(record, rows, &size),
                                  str_between(entry, strrchr(entry, '.')), tags_of(record));
    if (rows.count == 0 || !is_plain_word(name, "-._+!/"))
        return false;
    saved_package_put(&list->packages, (SavedPackage){.pin = saved_pin(package), .file = name});
    if (!needs_copy(plan, name))
        return true;
    SavedCopy copy = copy_of_installed(record, environment, path_join(plan->files, name));
    copy.size = size;
    if (origin_is_secret(package))
        strlist_extend(&copy.argv, STRLIST("", pin_address(package->pin)));
    *LIST_ADD(plan->copies) = copy;
    return true;
}

/* The rest of a record of conda's can take many megabytes, so only this member is parsed. Each file
 * in it has members of the same names, which stand further in. */
static const json_t *conda_member(const char *record, const char *member)
{
    const char *indent = str_or(str_after(str_until(record, "\""), "{"), "");
    const char *text = str_behind(record, str_format("%s\"%s\":", indent, member));
    return text ? json_loads(text, JSON_DISABLE_EOF_CHECK | JSON_DECODE_ANY, NULL) : NULL;
}

static const char *conda_text(const char *record, const char *member)
{
    return str_or(json_string_value(conda_member(record, member)), "");
}

/* conda has rewritten the paths in the installed files, so only the package's own file will do.
 * People clean conda's cache, and then it is downloaded again. */
static bool add_conda_package(CopyPlan *plan, const char *root, const ProfilePackage *package,
                              SavedList *list)
{
    const char *record =
        large_text(str_format("%s/conda-meta/%s.json", root, str_replace(package->pin, "=", "-")));
    const char *url = str_until(conda_text(record, "url"), "#?");
    const char *file = conda_text(record, "fn");
    const char *digest = conda_text(record, "sha256");
    const char *folder = path_parent(url);
    const char *channel = path_join(address_to_share(path_parent(folder)), path_name(folder));
    const char *name = str_format("conda/%s/%s", saved_key(str_or(digest, channel)), file);
    if (!*url || !*file || !is_plain_word(name, "-._+!/") || !is_plain_word(channel, "-._~:/%+"))
        return false;
    StrList places =
        STRLIST(path_join(path_parent(conda_text(record, "extracted_package_dir")), file),
                str_or(str_after(url, "file://"), ""));
    const char *at_hand = NULL;
    FOR_EACH (const char *, place, places)
        at_hand = !at_hand && **place == '/' && file_exists(*place) ? *place : at_hand;
    if (needs_copy(plan, name)) {
        if (!at_hand && !(*digest && str_starts(url, "http")))
            return false;
        SavedCopy copy = {.target = path_join(plan->files, name),
                          .size = json_integer_value(conda_member(record, "size")),
                          .url = url};
        if (at_hand)
            copy = copy_of_file(at_hand, copy.target);
        copy.sha256 = digest;
        *LIST_ADD(plan->copies) = copy;
    }
    saved_package_put(&list->packages, (SavedPackage){package->pin, name, channel});
    return true;
}

static void add_program(CopyPlan *plan, const char *tool, const char *program, SavedList *list)
{
    const char *name =
        str_format("tools/%s/%s", saved_key(str_format("%lld", file_size(program))),
                   str_contains(path_name(program), "conda") ? "conda" : path_name(program));
    saved_package_put(&list->tools, (SavedPackage){.pin = tool, .file = name});
    if (needs_copy(plan, name))
        *LIST_ADD(plan->copies) = copy_of_file(program, path_join(plan->files, name));
}

/* A version manager's shim is a script that is nothing without the rest. */
static const char *if_binary(const char *program)
{
    return program && str_starts(file_start(program, strlen("\177ELF")), "\177ELF") ? program
                                                                                    : NULL;
}

/* micromamba is one file. Miniconda and Miniforge leave such a conda in their folder. */
static const char *conda_in_one_file(void)
{
    const char *conda = os_real_path(str_or(find_conda_program(), ""));
    if (conda && str_eq(path_name(conda), "micromamba"))
        return if_binary(conda);
    const char *alone =
        conda ? first_existing(path_parent(path_parent(conda)), STRLIST("_conda", "conda.exe"))
              : NULL;
    return if_binary(str_or(find_tool("micromamba"), alone));
}

/* The system's Python comes with the distro, and that of a conda environment with that. */
static void add_base_python(CopyPlan *plan, const Inventory *inventory,
                            const InventoryEnvironment *environment, SavedList *list)
{
    const char *root = linux_path_of_typed(environment->folder);
    const char *python = os_real_path(path_join(root, "bin/python"));
    const char *base = python ? path_parent(path_parent(python)) : "/usr";
    const InventoryEnvironment *on_record =
        inventory_environment(inventory, folder_for_any_user(base));
    if (str_eq(base, "/usr") || str_eq(base, root) || (on_record && on_record->kind == ENV_CONDA))
        return;
    if (!str_contains(base, "/uv/python/") && !path_below(base, root)) {
        strlist_add(&plan->unsaved,
                    str_format(TR("The Python of %s, which runs only from %s. With no network, the "
                                  "distro must have a Python %s."),
                               environment->folder, base, environment->python));
        return;
    }
    long long size = 0;
    StrList files = files_below(base);
    FOR_EACH (const char *, file, files)
        size += is_cache_of_python(*file) ? 0 : file_size(path_join(base, *file));
    const char *name = str_format("tools/%s/python%s.tar", saved_key(str_format("%lld", size)),
                                  environment->python);
    const char *target = path_join(plan->files, name);
    saved_package_put(&list->tools, (SavedPackage){.pin = "python", .file = name});
    if (needs_copy(plan, name))
        *LIST_ADD(plan->copies) =
            (SavedCopy){.target = target,
                        .size = size,
                        .argv = STRLIST("tar", "--create", "--force-local", "--exclude=__pycache__",
                                        "--file", saved_draft(target), "--directory", base, ".")};
}

static void add_tools(CopyPlan *plan, const Inventory *inventory,
                      const InventoryEnvironment *environment, SavedList *list)
{
    const char *uv = if_binary(find_tool("uv"));
    if (uv && environment->pip.count + environment->editables.count > 0)
        add_program(plan, "uv", uv, list);
    if (environment->kind == ENV_VENV || environment->kind == ENV_UV)
        add_base_python(plan, inventory, environment, list);
    if (environment->conda.count == 0)
        return;
    const char *conda = conda_in_one_file();
    if (conda)
        add_program(plan, "conda", conda, list);
    else
        strlist_add_once(&plan->unsaved,
                         TR("conda itself. With no network, the distro must have one; a "
                            "micromamba on PATH would be saved."));
}

static Index records_by_name(StrList entries)
{
    Index records = {0};
    for (size_t i = 0; i < entries.count; i++)
        if (str_ends(entries.items[i], ".dist-info"))
            index_put(&records, package_name_normalised(str_until(entries.items[i], "-")), i);
    return records;
}

SavedList plan_environment_copies(CopyPlan *plan, const Inventory *inventory,
                                  const InventoryEnvironment *environment)
{
    SavedList list = {0};
    StrList entries = folder_names(str_or(environment->site, ""));
    Index records = records_by_name(entries);
    StrList unsaved = {0};
    ProfilePackages packages = profile_packages(environment);
    FOR_EACH (const ProfilePackage, package, packages) {
        size_t place = index_find(&records, package->name);
        bool is_kept = package->wheel;
        if (package->is_conda)
            is_kept =
                add_conda_package(plan, linux_path_of_typed(environment->folder), package, &list);
        else if (!is_kept && place < entries.count)
            is_kept = add_pip_package(plan, environment, package, entries.items[place], &list);
        if (!is_kept)
            strlist_add(&unsaved, package->name);
    }
    if (unsaved.count > 0)
        strlist_add(&plan->unsaved,
                    str_format(TR("%s in %s. Their records do not tell their files, so they return "
                                  "only with a network."),
                               str_join(unsaved, ", "), environment->folder));
    add_tools(plan, inventory, environment, &list);
    return list;
}

void plan_checkout_copy(CopyPlan *plan, const InventoryCheckout *checkout)
{
    const char *folder = linux_path_of_typed(checkout->folder);
    const char *name = saved_checkout_name(checkout);
    /* A restore never clones into the home itself, and a Windows drive outlives the distro. */
    if (str_empty(checkout->commit) || str_eq(folder, user_home()) ||
        mounts_windows_path(mounts_now(), folder) || !needs_copy(plan, name))
        return;
    if (!find_tool("git") || file_exists(path_join(folder, ".git/shallow"))) {
        strlist_add(&plan->unsaved,
                    str_format(TR("The commits of %s. That takes git, and a clone that is not "
                                  "shallow."),
                               checkout->folder));
        return;
    }
    const char *target = path_join(plan->files, name);
    *LIST_ADD(plan->copies) = (SavedCopy){
        .target = target,
        .size = size_below(path_join(folder, ".git/objects")),
        .argv = STRLIST("git", "-C", folder, "bundle", "create", saved_draft(target), "HEAD")};
}
