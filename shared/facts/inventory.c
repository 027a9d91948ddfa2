#include "shared/facts/inventory.h"

/* clang-format off */
static const Schema toolkit_schema = SCHEMA(InventoryToolkit,
    TEXT_FIELD(InventoryToolkit, folder),
    TEXT_FIELD(InventoryToolkit, cuda),
    TEXT_FIELD(InventoryToolkit, cudnn),
    TEXT_FIELD(InventoryToolkit, nccl),
    BOOL_FIELD(InventoryToolkit, is_active),
    BOOL_FIELD(InventoryToolkit, is_minimal));

static const Schema wheel_schema = SCHEMA(InventoryWheel,
    TEXT_FIELD(InventoryWheel, name),
    TEXT_FIELD(InventoryWheel, file),
    TEXT_FIELD(InventoryWheel, record));

static const Schema environment_schema = SCHEMA(InventoryEnvironment,
    TEXT_FIELD(InventoryEnvironment, folder),
    ENUM_FIELD(InventoryEnvironment, kind, environment_kind_names),
    TEXT_FIELD(InventoryEnvironment, python),
    TEXTS_FIELD(InventoryEnvironment, pip),
    TEXTS_FIELD(InventoryEnvironment, conda),
    RECORDS_FIELD(InventoryEnvironment, wheels, wheel_schema),
    TEXTS_FIELD(InventoryEnvironment, settings));

const Schema inventory_schema = SCHEMA(Inventory,
    TEXT_FIELD(Inventory, user),
    TEXTS_FIELD(Inventory, apt),
    RECORDS_FIELD(Inventory, toolkits, toolkit_schema),
    RECORDS_FIELD(Inventory, environments, environment_schema),
    TEXTS_FIELD(Inventory, built_wheels));

const Schema recovery_schema = SCHEMA(RecoveryFacts,
    BOOL_FIELD(RecoveryFacts, searched),
    TEXT_FIELD(RecoveryFacts, path),
    TEXT_FIELD(RecoveryFacts, recorded),
    TEXT_FIELD(RecoveryFacts, error),
    TEXTS_FIELD(RecoveryFacts, unsaved),
    TEXT_FIELD(RecoveryFacts, last_worked),
    TEXTS_FIELD(RecoveryFacts, changes));

const Schema lost_profile_schema = SCHEMA(LostProfile,
    TEXT_FIELD(LostProfile, distro),
    TEXT_FIELD(LostProfile, path),
    TEXT_FIELD(LostProfile, recorded),
    TEXTS_FIELD(LostProfile, missing));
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
    return str_format("%s (%s, Python %s)", environment->folder,
                      environment_kind_names[environment->kind], environment->python);
}
