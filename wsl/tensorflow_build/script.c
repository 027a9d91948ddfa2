/* A recipe as an environment for wslcuda's own children, and as a script for the user's shell. */
#include "wsl/tensorflow_build/recipe.h"

#include "shared/base/quote.h"
#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "wsl/os/linux.h"

/* Left over from another build, it would lead ./configure to another toolkit. */
#define STALE_VARIABLE "CUDA_TOOLKIT_PATH"

StrList recipe_environment(const BuildRecipe *recipe, StrList variables)
{
    variables = variables_with(variables, STALE_VARIABLE, NULL);
    FOR_EACH (const char *, setting, recipe->variables)
        variables = variables_with(variables, str_until(*setting, "="), str_behind(*setting, "="));
    StrList path = {0};
    strlist_extend(&path, recipe->path);
    strlist_add(&path, linux_search_path(variables));
    return variables_with(variables, "PATH", str_join(path, ":"));
}

StrList recipe_script(const BuildRecipe *recipe, int configure_seconds)
{
    const char *bin = path_join(recipe->work, "bin");
    StrList lines = STRLIST(str_format("cd %s", quote_posix(recipe->checkout)));
    if (recipe->links.count > 0)
        strlist_add(&lines, str_format("mkdir -p %s", quote_posix(bin)));
    FOR_EACH (const char *, link, recipe->links)
        strlist_add(&lines, str_format("ln -sf %s %s", quote_posix(str_behind(*link, "=")),
                                       quote_posix(path_join(bin, str_until(*link, "=")))));
    if (recipe->path.count > 0)
        strlist_add(&lines, str_format("export PATH=%s:\"$PATH\"",
                                       quote_posix(str_join(recipe->path, ":"))));
    strlist_add(&lines, "unset " STALE_VARIABLE);
    FOR_EACH (const char *, setting, recipe->variables)
        strlist_add(&lines, str_format("export %s=%s", str_until(*setting, "="),
                                       quote_posix(str_behind(*setting, "="))));
    strlist_add(&lines, str_format("yes '' | timeout %d bash ./configure", configure_seconds));
    strlist_add(&lines, quote_all(recipe->bazel, quote_posix));
    if (recipe->packaging.count > 0)
        strlist_add(&lines, quote_all(recipe->packaging, quote_posix));
    strlist_add(&lines, str_format("ls %s/*.whl", quote_posix(recipe->wheel_folder)));
    return lines;
}
