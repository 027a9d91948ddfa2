#include "shared/cli/cli.h"

#include "shared/base/wrap.h"
#include "shared/checks/software/toolkit_need.h"
#include "shared/commands/findings.h"
#include "shared/install/known_environments.h"
#include "shared/install/target.h"
#include "shared/install/uninstall.h"
#include "shared/settings/settings.h"
#include "shared/software/software.h"
#include "shared/tree/record.h"
#include "shared/tree/tree.h"

enum { NAME_COLUMN = 16 };

/* Each part of the list goes into both forms. */
typedef struct {
    bool as_json;
    json_t *toolkits, *add_ons, *environments, *kept;
} Listing;

static void print_heading(const Listing *listing, const char *text)
{
    if (!listing->as_json)
        print_styled(STYLE_BOLD, str_format("%s\n", text));
}

static void print_row(const Listing *listing, const char *name, const char *place, StrList remarks)
{
    if (listing->as_json)
        return;
    print("  %s%s", padded(str_format("%s ", name), NAME_COLUMN), place);
    if (remarks.count > 0)
        print_styled(STYLE_DIM, str_format("  (%s)", str_join(remarks, ", ")));
    print("\n");
}

static void print_if_none(const Listing *listing, const json_t *items, const char *text)
{
    if (!listing->as_json && json_array_size(items) == 0)
        print("  %s\n", text);
}

static StrList remarks_on_source(bool is_own, const char *package)
{
    if (is_own)
        return STRLIST(TR("installed by wslcuda"));
    return str_empty(package) ? (StrList){0} : STRLIST(str_format(TR("package %s"), package));
}

static void list_toolkits(Listing *listing, const ToolkitFacts *toolkits)
{
    const ToolkitPointer *nvcc = toolkit_pointer(toolkits, "PATH");
    FOR_EACH (const Toolkit, toolkit, toolkits->found) {
        bool is_own = record_exists(toolkit->root);
        bool is_in_use = nvcc && str_eq(nvcc->root, toolkit->root);
        const char *original = tree_link_target(toolkit->root);
        StrList remarks = remarks_on_source(is_own, toolkit->package);
        if (original)
            strlist_add(&remarks, str_format(TR("links to %s"), original));
        if (!toolkit->has_nvcc)
            strlist_add(&remarks, TR("no nvcc"));
        if (is_in_use)
            strlist_add(&remarks, TR("in use"));
        print_row(listing, str_format("CUDA %s", str_or(toolkit->version, "?")), toolkit->root,
                  remarks);
        json_array_append_new(
            listing->toolkits,
            json_pack("{sososbsbsbsoso}", "version", json_text_or_null(toolkit->version), "path",
                      json_text(toolkit->root), "in_use", is_in_use, "by_wslcuda", is_own,
                      "has_nvcc", toolkit->has_nvcc, "package", json_text_or_null(toolkit->package),
                      "links_to", json_text_or_null(original)));
    }
}

/* Those of an environment are among its packages. */
static void list_add_ons(Listing *listing, const AddOns *all, const char *name, const char *title)
{
    FOR_EACH (const AddOn, add_on, all->found) {
        if (add_on->in_environment)
            continue;
        Record record;
        bool is_own = !record_read(add_on->root, &record) && record_find(&record, name);
        const char *version = str_or(add_on->header_version, add_on->library_version);
        print_row(listing, str_format("%s %s", title, str_or(version, "?")), add_on->root,
                  remarks_on_source(is_own, add_on->package));
        json_array_append_new(listing->add_ons,
                              json_pack("{sssososbso}", "name", name, "version",
                                        json_text_or_null(version), "path", json_text(add_on->root),
                                        "by_wslcuda", is_own, "package",
                                        json_text_or_null(add_on->package)));
    }
}

static void list_environment(Listing *listing, const PythonFacts *python)
{
    const Environment *environment = &python->environment;
    const char *kind = environment_kind_names[environment->kind];
    StrList packages = gpu_package_names(python);
    if (packages.count == 0)
        return;
    StrList remarks = STRLIST(kind);
    if (python->is_active)
        strlist_add(&remarks, TR("active"));
    print_row(listing, str_format("Python %s", str_or(environment->python_version, "?")),
              environment->root, remarks);
    if (!listing->as_json) {
        print("  %s", padded("", NAME_COLUMN));
        print_wrapped(2 + NAME_COLUMN, str_join(packages, ", "));
    }
    json_array_append_new(listing->environments,
                          json_pack("{sosssosbso}", "path", json_text(environment->root), "kind",
                                    kind, "python", json_text_or_null(environment->python_version),
                                    "active", python->is_active, "packages", json_texts(packages)));
}

static void list_environments(Listing *listing, const DistroFacts *distro, int timeout_seconds)
{
    list_environment(listing, &distro->python);
    Environments all = known_environments(distro);
    FOR_EACH (const Environment, environment, all) {
        if (str_eq(environment->root, distro->python.environment.root))
            continue;
        DistroFacts *own = mem_copy(distro, sizeof *distro);
        own->python = (PythonFacts){.searched = true, .environment = *environment};
        probe_in_environment(own, timeout_seconds);
        list_environment(listing, &own->python);
    }
}

static void list_kept_files(Listing *listing)
{
    KeptFilesList all = uninstall_kept_files();
    if (all.count > 0)
        print_heading(listing, TR("Uninstalled, and kept for undo. To free the space:"));
    FOR_EACH (const KeptFiles, kept, all) {
        if (!listing->as_json)
            print("  %s\n", uninstall_freeing_command(kept->folder));
        json_array_append_new(listing->kept, json_text(kept->folder));
    }
}

ExitCode command_list(const Invocation *invocation)
{
    Facts facts;
    Error error = gather_facts(target_scope((StatusScope){.local = true}), &facts);
    if (error)
        return exit_with(error);
    const DistroFacts *distro = &facts.distros.items[0].facts;
    Listing listing = {has_option(invocation, OPTION_JSON), json_array(), json_array(),
                       json_array(), json_array()};
    print_heading(&listing, str_format(TR("Toolkits and add-ons in %s"), side_name()));
    list_toolkits(&listing, &distro->toolkits);
    print_if_none(&listing, listing.toolkits,
                  str_format(TR("No toolkit. wslcuda install cuda%s gets one."), target_option()));
    list_add_ons(&listing, &distro->toolkits.cudnn, "cudnn", "cuDNN");
    list_add_ons(&listing, &distro->toolkits.nccl, "nccl", "NCCL");
    print_heading(&listing, TR("Python environments with GPU packages"));
    list_environments(&listing, distro, settings_load(side_home()).probe_timeout);
    print_if_none(
        &listing, listing.environments,
        str_format(TR("None was found. wslcuda install torch%s makes one."), target_option()));
    list_kept_files(&listing);
    if (listing.as_json)
        print_json(json_pack("{sisososososo}", "schema", 1, "distro", json_text(side_name()),
                             "toolkits", listing.toolkits, "add_ons", listing.add_ons,
                             "environments", listing.environments, "kept_for_undo", listing.kept));
    return EXIT_DONE;
}
