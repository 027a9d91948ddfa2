#include "shared/projects/pip_resolver.h"

#include "shared/base/json.h"
#include "shared/base/version.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/projects/ask.h"
#include "shared/projects/placeholders.h"

enum { REPORT_LIMIT = 64 << 20 };

extern const char embedded_project_parts_py[];

const char *pip_resolver_name(const PipResolver *resolver)
{
    return resolver->target.uv ? "uv" : "pip";
}

static StrList variables_for(const char *path)
{
    StrList variables = STRLIST("PIP_DISABLE_PIP_VERSION_CHECK=1");
    if (path)
        strlist_add(&variables, str_format("PYTHONPATH=%s", path));
    return variables;
}

void pip_resolver_borrow_pip(PipResolver *resolver, const char *version)
{
    if (version_is_between(str_or(version, "0"), LIKELY_FIRST_PIP_THAT_ONLY_ASKS, NULL) ||
        resolver->target.sources.is_offline)
        return;
    const char *folder = scratch_path("pip");
    Answer answer;
    if (!ask_tool(pip_borrow_command(&resolver->target, folder), variables_for(resolver->path),
                  &answer))
        resolver->path = folder;
    else
        print_error("%s",
                    TR("A newer pip cannot be had. This one downloads each wheel to answer."));
}

StrList pip_resolver_words(const PipResolver *resolver, const PackageTarget *target,
                           const Demand *demand)
{
    StrList words = strlist_from(resolver->words.items, resolver->words.count);
    strlist_extend(&words, demand_words(demand, &target->sources));
    if (target->uv && resolver->passes_over_old_copies)
        strlist_extend(&words, STRLIST("--index-strategy", "unsafe-first-match"));
    return words;
}

/* uv keeps to the first index that has a name, which guards private names. PyTorch's index has
 * none of those, but old copies of common packages. */
static bool stumbled_over_old_copy(const char *said)
{
    const char *index = str_until(str_or(str_behind(said, "` was found on "), ""), ", ");
    const char *label = path_name(str_ends(index, "/") ? path_parent(index) : index);
    return str_contains(said, "--index-strategy") &&
           (cuda_of_build_label(label) || str_eq(label, "cpu") || str_eq(label, "whl"));
}

/* Returns whether the question may now fare better. A known package that has wheels fails so only
 * on a Python that it has none for. */
static bool holds_place(const PipResolver *resolver, const Answer *answer)
{
    ResolvedPackage release =
        release_that_lacked_torch(str_format("%s\n%s", answer->output.data, answer->said));
    if (!resolver->compiles || !release.name || placeholder_exists(&release))
        return false;
    const KnownPackage *known = known_package_of(release.name);
    return (!known || known->builds->is_compiled) &&
           !placeholder_make(resolver, &release, STRLIST("torch"));
}

Error pip_resolve(void *context, const Demand *demand, Resolution *resolution)
{
    PipResolver *resolver = context;
    PipQuestion question = {.report = scratch_path("report.json"),
                            .empty = resolver->counts_installed ? NULL : scratch_path("empty"),
                            .python = resolver->python};
    if (demand->limits.count > 0) {
        question.limits_file = scratch_path("limits.txt");
        Error error = scratch_write("limits.txt", str_join(demand->limits, "\n"));
        if (error)
            return error;
    }
    StrList words = pip_resolver_words(resolver, &resolver->target, demand);
    if (placeholders_folder())
        strlist_extend(&words, STRLIST("--find-links", placeholders_folder()));
    Answer answer;
    Error error = ask_tool(pip_question_command(&resolver->target, words, question),
                           variables_for(resolver->path), &answer);
    if (error && !resolver->passes_over_old_copies && stumbled_over_old_copy(answer.said)) {
        resolver->passes_over_old_copies = true;
        return pip_resolve(context, demand, resolution);
    }
    if (error)
        return holds_place(resolver, &answer) ? pip_resolve(context, demand, resolution) : error;
    if (resolver->target.uv) {
        *resolution = resolution_of_uv(answer.said);
        return NULL;
    }
    Bytes report;
    error = cannot_read(question.report, file_read(question.report, REPORT_LIMIT, &report));
    return error ? error : resolution_of_pip(report, resolution);
}

Error pip_resolver_suit(PipResolver *resolver, const Resolution *wanted, Project *project)
{
    return project_suit(
        project,
        (Suitor){.resolve = pip_resolve, .context = resolver, .compiles = resolver->compiles},
        resolver->python, wanted);
}

Error project_part(const char *python, const char *path, StrList arguments, StrList *words)
{
    StrList argv = STRLIST(python, scratch_path("project_parts.py"));
    strlist_extend(&argv, arguments);
    Answer answer;
    json_t *object = NULL;
    Error error = scratch_write("project_parts.py", embedded_project_parts_py);
    if (error || (error = ask_tool(argv, variables_for(path), &answer)) ||
        (error = json_parse_object(answer.output, &object)))
        return error;
    const json_t *list = json_object_get(object, "words");
    for (size_t i = 0; i < json_array_size(list); i++)
        strlist_add(words, str_or(json_string_value(json_array_get(list, i)), ""));
    return NULL;
}
