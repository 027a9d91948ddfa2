#include "shared/cli/cli.h"

#include "shared/recovery/store.h"
#include "shared/side.h"

static const char *contents_of(const Profile *profile)
{
    StrList parts = {0};
    FOR_EACH (const InventoryToolkit, toolkit, profile->inventory.toolkits)
        strlist_add(&parts, inventory_toolkit_text(toolkit));
    FOR_EACH (const InventoryEnvironment, environment, profile->inventory.environments)
        strlist_add(&parts, inventory_environment_text(environment));
    return str_join(parts, "; ");
}

static void list_one(const Generation *generation, const Invocation *invocation, json_t *list)
{
    Profile profile;
    const char *path = generation_file(generation);
    const char *wanted = option_value(invocation, OPTION_DISTRO);
    Error error = profile_read(path, &profile);
    if (wanted && !str_eq_nocase(wanted, profile.distro))
        return;
    json_array_append_new(list,
                          json_pack("{sosososbso}", "path", json_text(path), "distro",
                                    json_text_or_null(profile.distro), "recorded",
                                    json_text(generation->recorded), "worked",
                                    generation->has_worked, "error", json_text_or_null(error)));
    if (!has_option(invocation, OPTION_JSON))
        print("%s  %s%s  %s\n  %s\n", generation->recorded, str_or(profile.distro, "Linux"),
              generation->has_worked ? TR(" (worked)") : "", error ? error : contents_of(&profile),
              path);
}

ExitCode command_save_list(const Invocation *invocation)
{
    json_t *list = json_array();
    StrList ids = side_home() ? store_ids(side_home()) : (StrList){0};
    FOR_EACH (const char *, id, ids) {
        Generations generations = store_generations(side_home(), *id);
        FOR_EACH (const Generation, generation, generations)
            list_one(generation, invocation, list);
    }
    if (has_option(invocation, OPTION_JSON))
        print_json(json_pack("{siso}", "schema", 1, "profiles", list));
    else if (json_array_size(list) == 0)
        print("%s\n", TR("There is no profile yet."));
    return EXIT_DONE;
}
