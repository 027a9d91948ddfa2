/* Whether the distro has what was asked for, and what `install` would need first. */
#include "shared/up/up.h"

#include "shared/base/requirement.h"
#include "shared/base/version.h"

enum { MOST_ENVIRONMENTS_TO_TRY = 3 };

static bool is_wished_version(const char *version, const char *wished)
{
    return !str_empty(version) && (!wished || version_is_of(version, wished));
}

static bool has_wished_packages(const Wishes *wishes, const PythonFacts *python)
{
    FOR_EACH (const Wish, wish, wishes->frameworks) {
        const Framework *framework = python_framework(python, wish->descriptor);
        if (framework->installed != SEEN_YES ||
            !is_wished_version(framework->version, wish->version) ||
            (wishes->cuda.version && !version_is_of(wishes->cuda.version, framework->cuda) &&
             !version_is_of(framework->cuda, wishes->cuda.version)))
            return false;
    }
    FOR_EACH (const PackageWish, wish, wishes->packages) {
        const Package *package = package_installed(python, wish->known);
        if (!package || !is_wished_version(package->version, wish->version))
            return false;
    }
    return !wishes->python || str_eq(wishes->python, python->environment.python_version);
}

/* A missing compiler is the business of another stage. */
static bool packages_work(const Sight *sight)
{
    FOR_EACH (const Finding, finding, sight->findings) {
        if (finding->half != sight->half || !check_is_of_packages(finding->id) ||
            str_eq(finding->id, "python.compilers"))
            continue;
        FOR_EACH (const Rating, rating, finding->ratings)
            if (rating->status == STATUS_FAIL)
                return false;
    }
    return true;
}

static bool has_wished_toolkit(const Wishes *wishes, const Sight *sight)
{
    if (!wishes->cuda.is_wanted && !wishes->cudnn.is_wanted && !wishes->nccl.is_wanted)
        return true;
    const char *cuda = wishes->cuda.version;
    const Toolkit *used = toolkit_in_use(&sight->distro->toolkits);
    const InventoryToolkit *toolkit =
        used ? inventory_toolkit(&sight->inventory, version_major_minor(used->version)) : NULL;
    /* A profile has two numbers of a toolkit's version. */
    return toolkit && used->has_nvcc && !up_problem(sight, "toolkit.path") &&
           (!cuda || version_is_of(cuda, toolkit->cuda) || version_is_of(toolkit->cuda, cuda)) &&
           (!wishes->cudnn.is_wanted || is_wished_version(toolkit->cudnn, wishes->cudnn.version)) &&
           (!wishes->nccl.is_wanted || is_wished_version(toolkit->nccl, wishes->nccl.version));
}

static const char *root_of(const Inventory *inventory, const InventoryEnvironment *environment)
{
    const char *below = str_after(environment->folder, "~");
    return below ? str_format("%s%s", inventory->home, below) : environment->folder;
}

/* The folder that `install` would choose, if it is an environment already. Else NULL. */
static const char *usual_environment(const Wishes *wishes, const Inventory *inventory)
{
    const InventoryEnvironment *usual = inventory_environment(
        inventory, str_format("~/venvs/%s", plan_name(wishes, &(VersionPlan){.cuda = ""}, false)));
    return usual ? root_of(inventory, usual) : NULL;
}

/* Without wishes, any framework will do. */
static bool pins_a_wish(const Wishes *wishes, const InventoryEnvironment *environment)
{
    StrList pins = strlist_from(environment->pip.items, environment->pip.count);
    strlist_extend(&pins, environment->conda);
    FOR_EACH (const char *, pin, pins) {
        const char *name = package_name_normalised(str_until(*pin, "= "));
        if (!wishes_name_a_framework(wishes) && descriptor_of_package(name))
            return true;
        FOR_EACH (const Wish, wish, wishes->frameworks)
            if (package_belongs_to(name, wish->descriptor))
                return true;
        FOR_EACH (const PackageWish, wish, wishes->packages)
            if (known_package_of(name) == wish->known)
                return true;
    }
    return false;
}

static StrList environments_to_try(const Wishes *wishes, const Inventory *inventory)
{
    StrList roots = {0};
    if (usual_environment(wishes, inventory))
        strlist_add(&roots, usual_environment(wishes, inventory));
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments)
        if (roots.count < MOST_ENVIRONMENTS_TO_TRY && environment->kind != ENV_SYSTEM &&
            pins_a_wish(wishes, environment))
            strlist_add_once(&roots, root_of(inventory, environment));
    return roots;
}

static bool serves(const Wishes *wishes, const Sight *sight)
{
    return sight->distro && str_empty(sight->distro->python.error) &&
           has_wished_packages(wishes, &sight->distro->python) && packages_work(sight);
}

/* Returns the sight of an environment in which the wished packages work, or NULL. */
static const Sight *find_serving(const Up *up, const Sight *sight)
{
    const char *named = option_value(up->invocation, OPTION_ENV);
    if (!named && serves(&up->wishes, sight))
        return sight;
    StrList roots = named ? STRLIST(named) : environments_to_try(&up->wishes, &sight->inventory);
    FOR_EACH (const char *, root, roots) {
        const Sight *inside = NULL;
        if (!up_look(up->distro, *root, false, &inside) && serves(&up->wishes, inside))
            return inside;
    }
    return NULL;
}

static void take_environment(Up *up, const Sight *serving)
{
    up->environment = serving ? serving->distro->python.environment.root : NULL;
    up->environment_kind = serving ? serving->distro->python.environment.kind : ENV_UNKNOWN;
}

void up_find_environment(Up *up)
{
    bool is_project = has_option(up->invocation, OPTION_REQUIREMENT);
    bool has_framework = wishes_name_a_framework(&up->wishes);
    const Sight *now = NULL;
    if (up->environment || (up->install && !has_framework && !is_project) ||
        up_look(up->distro, NULL, false, &now) || !now->distro)
        return;
    if (has_framework) {
        take_environment(up, find_serving(up, now));
        return;
    }
    /* A project's is the one that was not there before. */
    FOR_EACH (const InventoryEnvironment, environment, now->inventory.environments) {
        bool is_meant = is_project
                            ? !inventory_environment(&up->sight->inventory, environment->folder)
                            : pins_a_wish(&up->wishes, environment);
        if (!up->environment && is_meant && environment->kind != ENV_SYSTEM) {
            up->environment = root_of(&now->inventory, environment);
            up->environment_kind = environment->kind;
        }
    }
}

static StrList tools_that_findings_want(const Sight *sight)
{
    static const char *const checks[] = {"toolkit.compiler", "python.compilers"};
    StrList tools = {0};
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        const Finding *finding = up_problem(sight, checks[i]);
        for (size_t at = 0; finding && at < finding->repairs.count; at++) {
            const Action *repair = &finding->repairs.items[at];
            StrList names =
                str_split(repair->kind == ACTION_APT_INSTALL ? repair->apt_package : "", " ");
            FOR_EACH (const char *, name, names)
                strlist_add_once(&tools, *name);
        }
    }
    return tools;
}

static StrList tools_lacking(StrList tools, const Sight *sight)
{
    const HostCompiler *compiler = sight->distro ? &sight->distro->toolkits.compiler : NULL;
    StrList lacking = {0};
    FOR_EACH (const char *, tool, tools) {
        bool is_there = strlist_has(sight->inventory.apt, *tool);
        if (str_eq(*tool, "build-essential"))
            is_there |= strlist_has(sight->inventory.apt, "g++") ||
                        (compiler && compiler->present == SEEN_YES && !compiler->lacks_cxx);
        if (!is_there)
            strlist_add(&lacking, *tool);
    }
    return lacking;
}

/* What the user's own files hold, and what only an index knows, is for `install` to find out. */
static bool can_be_planned(const Up *up)
{
    FOR_EACH (const Wish, wish, up->wishes.frameworks)
        if (wish->version && release_is_beyond_tables(wish->descriptor, wish->version))
            return false;
    return !has_option(up->invocation, OPTION_REQUIREMENT) &&
           !has_option(up->invocation, OPTION_FROM);
}

static const char *plan_title(const Wishes *wishes, const VersionPlan *plan)
{
    StrList titles = plan_item_titles(plan);
    if (wishes->cuda.is_wanted)
        strlist_add(&titles, str_format("CUDA %s", plan->cuda));
    if (wishes->cudnn.is_wanted)
        strlist_add(&titles, "cuDNN");
    if (wishes->nccl.is_wanted)
        strlist_add(&titles, "NCCL");
    if (plan_items(plan).count == 0)
        return str_join(titles, ", ");
    return str_format(TR("%s, for CUDA %s and Python %s"), str_join(titles, ", "), plan->cuda,
                      plan->python);
}

static Error solve(const Up *up, const Constraints *constraints, VersionPlan *plan,
                   PackageOutlook *outlook)
{
    Error error = plan_solve(&up->wishes, constraints, plan);
    if (error) {
        Constraints any_driver = *constraints;
        any_driver.driver = any_driver.driver_cuda = NULL;
        outlook->needs_newer_driver = !plan_solve(&up->wishes, &any_driver, plan);
        return error;
    }
    if (plan->source_build)
        return error_check_failed(
            str_format(TR("That cannot be installed from ready packages on this machine. wslcuda "
                          "plan %s shows the way."),
                       str_join(up->install->operands, " ")));
    outlook->title = plan_title(&up->wishes, plan);
    return NULL;
}

static Error plan_install(Up *up, PackageOutlook *outlook)
{
    const DistroFacts *distro = up->sight->distro;
    Constraints constraints = constraints_measured(facts_live_host(&up->sight->facts), distro);
    constraints.python = up->wishes.python;
    bool has_plan = up->install && can_be_planned(up);
    if (up->is_new && !up->release)
        up->release = distro_release_for(has_plan ? &up->wishes : NULL, &constraints)->name;
    if (!up->install)
        return NULL;
    const DistroRelease *release =
        distro ? distro_release_of(distro->os_name) : distro_release_named(up->release);
    if (!distro)
        constraints = constraints_in_release(constraints, release);
    VersionPlan plan = {0};
    Error error = has_plan ? solve(up, &constraints, &plan, outlook) : NULL;
    bool has_apt = distro ? system_has_apt(distro->os_name)
                          : system_has_apt(release ? release->system : up->release);
    if (error || !has_apt)
        return error;
    bool makes_environment =
        (wishes_name_a_framework(&up->wishes) || has_option(up->invocation, OPTION_REQUIREMENT)) &&
        (!distro || distro->python.environment.kind == ENV_SYSTEM);
    StrList tools = build_tools_for(&up->wishes, has_plan ? &plan : NULL, release,
                                    makes_environment ? constraints.python_at_hand : NULL);
    outlook->tools = tools_lacking(tools, up->sight);
    return NULL;
}

/* Whether the facts can tell that `install` has nothing to do. */
static bool can_be_seen(const Up *up)
{
    static const OptionId unseen[] = {OPTION_REQUIREMENT, OPTION_FROM, OPTION_PREFIX,
                                      OPTION_SYSTEM};
    for (size_t i = 0; i < COUNT_OF(unseen); i++)
        if (has_option(up->invocation, unseen[i]))
            return false;
    return up->sight->distro && !up->profile;
}

/* `install` prefers it to a new one, and the one question must cover that. */
static void note_active_environment(Up *up)
{
    const Environment *active = up->sight->distro ? &up->sight->distro->python.environment : NULL;
    if (active && !has_option(up->invocation, OPTION_ENV) &&
        (active->kind == ENV_VENV || active->kind == ENV_UV || active->kind == ENV_CONDA))
        strlist_add(&up->notes, str_format(TR("The packages go into the active environment, %s, "
                                              "unless that is conda's base. --env names another."),
                                           active->root));
}

/* Of a sight in which any wished Python packages work. */
static void judge_the_rest(const Up *up, const Sight *sight, PackageOutlook *outlook)
{
    outlook->are_there = has_wished_toolkit(&up->wishes, sight);
    if (outlook->are_there && system_has_apt(sight->distro->os_name))
        outlook->tools = tools_that_findings_want(sight);
}

static void judge_what_is_there(Up *up, PackageOutlook *outlook)
{
    if (!wishes_name_a_framework(&up->wishes) && !has_option(up->invocation, OPTION_ENV)) {
        judge_the_rest(up, up->sight, outlook);
        return;
    }
    const Sight *serving = find_serving(up, up->sight);
    take_environment(up, serving);
    if (serving)
        judge_the_rest(up, serving, outlook);
}

Error up_judge_packages(Up *up, PackageOutlook *outlook)
{
    const Wishes *wishes = &up->wishes;
    if (can_be_seen(up))
        judge_what_is_there(up, outlook);
    if (outlook->are_there)
        return NULL;
    bool has_framework = wishes_name_a_framework(wishes);
    if (has_framework && up->environment_kind != ENV_SYSTEM)
        outlook->environment =
            str_or(up->environment, usual_environment(wishes, &up->sight->inventory));
    if (has_framework && !outlook->environment)
        note_active_environment(up);
    return plan_install(up, outlook);
}
