#include "shared/facts/inventory.h"

#include "shared/base/requirement.h"

#include <stdlib.h>
#include <string.h>

const char *const gap_kind_names[] = {
    [GAP_UNFIT] = "unfit", [GAP_NO_SOURCE] = "no-source", [GAP_UNKNOWN_BUILD] = "unknown-build",
    [GAP_TOOL] = "tool",   [GAP_NO_PYTHON] = "no-python", NULL};

const char *const project_manager_names[] = {[MANAGER_NONE] = "none",
                                             [MANAGER_UV] = "uv",
                                             [MANAGER_POETRY] = "Poetry",
                                             [MANAGER_PIXI] = "pixi",
                                             NULL};

/* clang-format off */
static const Schema toolkit_schema = SCHEMA(InventoryToolkit,
    TEXT_FIELD(InventoryToolkit, folder),
    TEXT_FIELD(InventoryToolkit, cuda),
    TEXT_FIELD(InventoryToolkit, cudnn),
    TEXT_FIELD(InventoryToolkit, nccl),
    BOOL_FIELD(InventoryToolkit, is_active),
    BOOL_FIELD(InventoryToolkit, is_minimal),
    BOOL_FIELD(InventoryToolkit, is_own));

static const Schema wheel_schema = SCHEMA(InventoryWheel,
    TEXT_FIELD(InventoryWheel, name),
    TEXT_FIELD(InventoryWheel, file),
    TEXT_FIELD(InventoryWheel, record));

const Schema inventory_checkout_schema = SCHEMA(InventoryCheckout,
    TEXT_FIELD(InventoryCheckout, folder),
    TEXT_FIELD(InventoryCheckout, remote),
    TEXT_FIELD(InventoryCheckout, commit),
    TEXT_FIELD(InventoryCheckout, branch));

static const Schema editable_schema = SCHEMA(InventoryEditable,
    TEXT_FIELD(InventoryEditable, name),
    TEXT_FIELD(InventoryEditable, version),
    TEXT_FIELD(InventoryEditable, folder));

static const Schema source_schema = SCHEMA(InventorySource,
    TEXT_FIELD(InventorySource, package),
    TEXT_FIELD(InventorySource, option));

static const Schema gap_schema = SCHEMA(InventoryGap,
    ENUM_FIELD(InventoryGap, kind, gap_kind_names),
    TEXT_FIELD(InventoryGap, what));

const Schema inventory_environment_schema = SCHEMA(InventoryEnvironment,
    TEXT_FIELD(InventoryEnvironment, folder),
    ENUM_FIELD(InventoryEnvironment, kind, environment_kind_names),
    TEXT_FIELD(InventoryEnvironment, python),
    TEXTS_FIELD(InventoryEnvironment, pip),
    TEXTS_FIELD(InventoryEnvironment, conda),
    RECORDS_FIELD(InventoryEnvironment, wheels, wheel_schema),
    TEXTS_FIELD(InventoryEnvironment, settings),
    ENUM_FIELD(InventoryEnvironment, manager, project_manager_names),
    TEXT_FIELD(InventoryEnvironment, project),
    RECORDS_FIELD(InventoryEnvironment, editables, editable_schema),
    RECORDS_FIELD(InventoryEnvironment, sources, source_schema),
    TEXTS_FIELD(InventoryEnvironment, variable_indexes),
    RECORDS_FIELD(InventoryEnvironment, gaps, gap_schema),
    TEXT_FIELD(InventoryEnvironment, site),
    BOOL_FIELD(InventoryEnvironment, has_gpu_package));

const Schema inventory_schema = SCHEMA(Inventory,
    TEXT_FIELD(Inventory, user),
    TEXTS_FIELD(Inventory, apt),
    RECORDS_FIELD(Inventory, toolkits, toolkit_schema),
    RECORDS_FIELD(Inventory, environments, inventory_environment_schema),
    TEXTS_FIELD(Inventory, built_wheels),
    TEXT_FIELD(Inventory, home),
    TEXT_FIELD(Inventory, release),
    RECORDS_FIELD(Inventory, checkouts, inventory_checkout_schema),
    RECORDS_FIELD(Inventory, gaps, gap_schema),
    TEXTS_FIELD(Inventory, gone),
    BOOL_FIELD(Inventory, knows_variables),
    BOOL_FIELD(Inventory, knows_selection),
    BOOL_FIELD(Inventory, is_thorough),
    TEXTS_FIELD(Inventory, accounts),
    TEXTS_FIELD(Inventory, drives));

const Schema recovery_schema = SCHEMA(RecoveryFacts,
    BOOL_FIELD(RecoveryFacts, searched),
    TEXT_FIELD(RecoveryFacts, path),
    TEXT_FIELD(RecoveryFacts, recorded),
    TEXT_FIELD(RecoveryFacts, error),
    TEXTS_FIELD(RecoveryFacts, unsaved),
    TEXT_FIELD(RecoveryFacts, last_worked),
    TEXTS_FIELD(RecoveryFacts, changes),
    TEXTS_FIELD(RecoveryFacts, gaps),
    TEXTS_FIELD(RecoveryFacts, remarks));

const Schema lost_profile_schema = SCHEMA(LostProfile,
    TEXT_FIELD(LostProfile, distro),
    TEXT_FIELD(LostProfile, path),
    TEXT_FIELD(LostProfile, recorded),
    TEXT_FIELD(LostProfile, release),
    TEXTS_FIELD(LostProfile, missing),
    BOOL_FIELD(LostProfile, is_unseen));
/* clang-format on */

bool inventory_is_empty(const Inventory *inventory)
{
    return inventory->toolkits.count + inventory->environments.count +
               inventory->built_wheels.count ==
           0;
}

const InventoryToolkit *inventory_toolkit(const Inventory *inventory, const char *cuda)
{
    FOR_EACH (const InventoryToolkit, toolkit, inventory->toolkits)
        if (str_eq(toolkit->cuda, cuda))
            return toolkit;
    return NULL;
}

const InventoryEnvironment *inventory_environment(const Inventory *inventory, const char *folder)
{
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments)
        if (str_eq(environment->folder, folder))
            return environment;
    return NULL;
}

void inventory_add_checkout(Inventory *inventory, const InventoryCheckout *checkout)
{
    FOR_EACH (const InventoryCheckout, present, inventory->checkouts)
        if (str_eq(present->folder, checkout->folder))
            return;
    *LIST_ADD(inventory->checkouts) = *checkout;
}

/* Each of the three structs starts with its folder. */
static int by_folder(const void *a, const void *b)
{
    return strcmp(str_or(*(const char *const *)a, ""), str_or(*(const char *const *)b, ""));
}

#define SORT_BY_FOLDER(list)                                                                       \
    ((list).count > 1 ? qsort((list).items, (list).count, sizeof *(list).items, by_folder)         \
                      : (void)0)

void inventory_sort(Inventory *inventory)
{
    SORT_BY_FOLDER(inventory->toolkits);
    SORT_BY_FOLDER(inventory->environments);
    SORT_BY_FOLDER(inventory->checkouts);
}

const InventoryCheckout *inventory_checkout_of(const Inventory *inventory, const char *folder)
{
    const InventoryCheckout *best = NULL;
    FOR_EACH (const InventoryCheckout, checkout, inventory->checkouts) {
        const char *rest = str_after(folder, checkout->folder);
        if (rest && (!*rest || *rest == '/') &&
            (!best || strlen(checkout->folder) > strlen(best->folder)))
            best = checkout;
    }
    return best;
}

const InventoryWheel *inventory_wheel_of(const InventoryEnvironment *environment,
                                         const char *package)
{
    FOR_EACH (const InventoryWheel, wheel, environment->wheels) {
        const char *file = str_or(str_behind(wheel->name, "/"), wheel->name);
        if (str_eq(package_name_normalised(str_until(file, "-")), package))
            return wheel;
    }
    return NULL;
}

const char *inventory_source_of(const InventoryEnvironment *environment, const char *package)
{
    FOR_EACH (const InventorySource, source, environment->sources)
        if (str_eq(source->package, package))
            return source->option;
    return NULL;
}

const char *inventory_gap_text(const InventoryGap *gap, const char *folder)
{
    const char *what = folder ? str_format(TR("%s in %s"), gap->what, folder) : gap->what;
    switch (gap->kind) {
    case GAP_NO_SOURCE:
        return str_format(TR("%s was installed from a source tree that is not on record. Install "
                             "it from there with pip install."),
                          what);
    case GAP_UNKNOWN_BUILD:
        return str_format(TR("%s is a build that no index on record is known to have. Name its "
                             "index in pip.conf, or install it from its wheel."),
                          what);
    case GAP_TOOL:
        return str_format(TR("A program with an environment of its own. Get it with: %s"), what);
    case GAP_NO_PYTHON:
        return str_format(TR("%s is a conda environment without Python, which a profile does not "
                             "hold. conda env export lists its packages."),
                          what);
    case GAP_UNFIT:
        break;
    }
    return str_format(TR("%s has a name or an address that a profile cannot hold. Install it by "
                         "hand."),
                      what);
}

const char *inventory_toolkit_text(const InventoryToolkit *toolkit)
{
    StrList parts = STRLIST(str_format("CUDA %s", toolkit->cuda));
    if (!str_empty(toolkit->cudnn))
        strlist_add(&parts, str_format("cuDNN %s", toolkit->cudnn));
    if (!str_empty(toolkit->nccl))
        strlist_add(&parts, str_format("NCCL %s", toolkit->nccl));
    return str_join(parts, ", ");
}

const char *inventory_environment_text(const InventoryEnvironment *environment)
{
    const char *kind = environment_kind_names[environment->kind];
    if (environment->manager != MANAGER_NONE)
        kind = project_manager_names[environment->manager];
    else if (environment->kind == ENV_SYSTEM && str_starts(environment->folder, "~/"))
        kind = "pip --user";
    return str_format("%s (%s, Python %s)", environment->folder, kind, environment->python);
}
