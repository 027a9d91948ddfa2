/* Which environments and model caches lie on a Windows drive. */
#include "wsl/probe/software.h"

#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "wsl/os/linux.h"
#include "wsl/os/mounts.h"
#include "wsl/probe/cache_places.h"

static const struct {
    const char *owner, *places;
} model_caches[] = {
    {"Hugging Face", HUGGING_FACE_PLACES},
    {"PyTorch", TORCH_HUB_PLACES},
    {"ModelScope", "MODELSCOPE_CACHE HOME/.cache/modelscope/hub"},
    {"Keras", "KERAS_HOME/models HOME/.keras/models"},
    {"Ollama", "OLLAMA_MODELS HOME/.ollama/models"},
};

/* A cache that a variable of its own names counts before anything was put into it. */
static void find_cache(LocationFacts *location, StrList variables, const char *owner,
                       StrList places)
{
    FOR_EACH (const char *, place, places) {
        const char *variable = str_until(*place, "/");
        const char *value = variable_in(variables, variable);
        if (!str_starts(value, "/"))
            continue;
        const char *named = str_format("%s%s", value, str_after(*place, variable));
        bool is_own = !str_eq(variable, "HOME") && !str_eq(variable, "XDG_CACHE_HOME");
        const char *folder = str_or(os_real_path(named), is_own ? os_real_path(value) : NULL);
        if (!folder && is_own)
            folder = value;
        if (folder && mounts_on_drive(mounts_now(), folder))
            *LIST_ADD(location->caches) =
                (ModelCache){owner, folder, str_eq(variable, "HOME") ? NULL : variable, named};
        return;
    }
}

static void consider_environment(LocationFacts *location, const char *root)
{
    if (root && mounts_on_drive(mounts_now(), root))
        strlist_add(&location->environments, root);
}

LocationFacts probe_location(const DistroFacts *facts)
{
    LocationFacts location = {.searched = facts->platform == PLATFORM_WSL2 && facts->shell.known &&
                                          mounts_now().count > 0};
    if (!location.searched)
        return location;
    consider_environment(&location, facts->python.environment.root);
    FOR_EACH (const OtherEnvironment, other, facts->environments.probed)
        consider_environment(&location, other->python.environment.root);
    FOR_EACH (const char *, root, facts->environments.left_out)
        consider_environment(&location, *root);
    for (size_t i = 0; i < COUNT_OF(model_caches); i++)
        find_cache(&location, facts->shell.variables, model_caches[i].owner,
                   str_split(model_caches[i].places, " "));
    return location;
}
