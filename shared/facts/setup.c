#include "facts/setup.h"

/* clang-format off */
static const Schema toolkit_schema = SCHEMA(SetupToolkit,
    TEXT_FIELD(SetupToolkit, folder),
    TEXT_FIELD(SetupToolkit, cuda),
    TEXT_FIELD(SetupToolkit, cudnn),
    TEXT_FIELD(SetupToolkit, nccl),
    BOOL_FIELD(SetupToolkit, is_active),
    BOOL_FIELD(SetupToolkit, is_minimal));

static const Schema wheel_schema = SCHEMA(SetupWheel,
    TEXT_FIELD(SetupWheel, name),
    TEXT_FIELD(SetupWheel, file),
    TEXT_FIELD(SetupWheel, record));

static const Schema environment_schema = SCHEMA(SetupEnvironment,
    TEXT_FIELD(SetupEnvironment, folder),
    ENUM_FIELD(SetupEnvironment, kind, environment_kind_names),
    TEXT_FIELD(SetupEnvironment, python),
    TEXTS_FIELD(SetupEnvironment, pip),
    TEXTS_FIELD(SetupEnvironment, conda),
    RECORDS_FIELD(SetupEnvironment, wheels, wheel_schema),
    TEXTS_FIELD(SetupEnvironment, settings));

const Schema setup_schema = SCHEMA(Setup,
    TEXT_FIELD(Setup, user),
    TEXTS_FIELD(Setup, apt),
    RECORDS_FIELD(Setup, toolkits, toolkit_schema),
    RECORDS_FIELD(Setup, environments, environment_schema),
    TEXTS_FIELD(Setup, built_wheels));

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

bool setup_is_empty(const Setup *setup)
{
    return setup->toolkits.count + setup->environments.count + setup->built_wheels.count == 0;
}

const SetupToolkit *setup_toolkit(const Setup *setup, const char *cuda)
{
    FOR_EACH (const SetupToolkit, toolkit, setup->toolkits)
        if (str_eq(toolkit->cuda, cuda))
            return toolkit;
    return NULL;
}

const SetupEnvironment *setup_environment(const Setup *setup, const char *folder)
{
    FOR_EACH (const SetupEnvironment, environment, setup->environments)
        if (str_eq(environment->folder, folder))
            return environment;
    return NULL;
}

const char *setup_toolkit_text(const SetupToolkit *toolkit)
{
    StrList parts = STRLIST(str_format("CUDA %s", toolkit->cuda));
    if (!str_empty(toolkit->cudnn))
        strlist_add(&parts, str_format("cuDNN %s", toolkit->cudnn));
    if (!str_empty(toolkit->nccl))
        strlist_add(&parts, str_format("NCCL %s", toolkit->nccl));
    return str_join(parts, ", ");
}

const char *setup_environment_text(const SetupEnvironment *environment)
{
    return str_format("%s (%s, Python %s)", environment->folder,
                      environment_kind_names[environment->kind], environment->python);
}
