/* Which source each package is asked of. A saved file comes first. PyPI comes last, and gets only
 * the names that no other index of the profile has. */
#include "wsl/recovery/parts.h"

#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/recovery/addresses.h"
#include "shared/recovery/places.h"
#include "shared/tools/private_addresses.h"
#include "wsl/os/linux.h"
#include "wsl/recovery/environment_record.h"

typedef struct {
    Restoring *job;
    const InventoryEnvironment *environment;
    const SavedList *saved;
    Filling *filling;
    bool is_offline;
    bool has_its_python; /* So that builds for the recorded one fit. */
    StrList trusted_hosts;
} Sourcing;

static Pick *add_pick(Batch *batch, Wanted *wanted, const char *word)
{
    Pick *pick = LIST_ADD(batch->picks);
    *pick = (Pick){.wanted = wanted, .word = word, .is_second_try = wanted->has_source};
    return pick;
}

static void add_batch(const Sourcing *sourcing, Batch batch)
{
    FOR_EACH (const Pick, pick, batch.picks)
        pick->wanted->has_source |= batch.asked_first.count == 0;
    if (batch.picks.count > 0)
        *LIST_ADD(sourcing->filling->batches) = batch;
}

static bool is_needed(const Batch *batch)
{
    FOR_EACH (const Pick, pick, batch->picks)
        if (!pick->is_second_try)
            return true;
    return false;
}

static void refuse(Wanted *wanted, Error cause)
{
    if (!wanted->has_source)
        wanted->cause = str_or(wanted->cause, cause);
}

static Error needs_network(void)
{
    return TR("It was not saved, so it needs a network. Leave out --offline.");
}

static const SavedPackage *saved_for(const Sourcing *sourcing, const Wanted *wanted)
{
    const SavedPackage *saved =
        saved_package(sourcing->saved->packages, saved_pin(&wanted->package));
    return saved && (sourcing->has_its_python || str_ends(saved->file, "-py3-none-any.whl")) ? saved
                                                                                             : NULL;
}

/* conda */

static void choose_saved_conda(const Sourcing *sourcing)
{
    Batch batch = {.kind = BATCH_SAVED_CONDA};
    bool lacks_python = false;
    FOR_EACH (Wanted, wanted, sourcing->filling->wanted) {
        if (!wanted->package.is_conda || wanted->cause)
            continue;
        const SavedPackage *saved = saved_for(sourcing, wanted);
        lacks_python |= !saved && str_eq(wanted->package.name, "python");
        if (!saved || !*saved->channel)
            continue;
        Pick *pick = add_pick(&batch, wanted, saved_conda_link(saved->channel, saved->file));
        pick->file = saved->file;
        pick->channel = saved->channel;
    }
    /* The others are linked into its folders. */
    if (lacks_python || batch.picks.count == 0)
        return;
    add_batch(sourcing, batch);
    strlist_add(&sourcing->filling->notes,
                str_format(TR("Saved conda packages on that list: %zu."), batch.picks.count));
}

static const char *without_build(const char *pin)
{
    StrList parts = str_split(pin, "=");
    return parts.count == 3 ? str_format("%s=%s", parts.items[0], parts.items[1]) : pin;
}

static Error admit_channels(const Sourcing *sourcing, bool are_needed)
{
    FOR_EACH (const char *, pin, sourcing->environment->conda) {
        if (**pin != '-' || !pin_address(*pin) || sourcing->is_offline)
            continue;
        StrList addresses;
        Error error = admit_address(sourcing->job, *pin, are_needed, &addresses);
        if (error)
            return error;
        const char *shown = pin_to_share(*pin);
        FOR_EACH (const char *, address, addresses)
            if (!str_eq(*address, pin_address(shown)))
                private_address_add(shown, *address);
        strlist_add(&sourcing->filling->channels, pin_address(shown));
    }
    return NULL;
}

/* A channel drops old builds sooner than versions, so another build is the second try. */
static void choose_channels(const Sourcing *sourcing)
{
    Batch exact = {.kind = BATCH_CHANNELS};
    Batch any_build = {.kind = BATCH_CHANNELS};
    FOR_EACH (Wanted, wanted, sourcing->filling->wanted) {
        const char *pin = wanted->package.pin;
        if (!wanted->package.is_conda || wanted->cause)
            continue;
        add_pick(&exact, wanted, sourcing->has_its_python ? pin : without_build(pin));
        if (sourcing->has_its_python && !str_eq(pin, without_build(pin)))
            add_pick(&any_build, wanted, without_build(pin))->is_second_try = true;
    }
    Error error = admit_channels(sourcing, is_needed(&exact));
    FOR_EACH (const Pick, pick, exact.picks)
        refuse(pick->wanted, error);
    if (error)
        return;
    add_batch(sourcing, exact);
    add_batch(sourcing, any_build);
}

/* Saved wheels */

static void add_saved(Batch *batch, Wanted *wanted, const SavedPackage *saved)
{
    const char *version = str_until(str_behind(path_name(saved->file), "-"), "-");
    add_pick(batch, wanted, str_format("%s==%s", wanted->package.name, version))->file =
        saved->file;
}

static Batch batch_of_saved(void)
{
    return (Batch){.kind = BATCH_SAVED,
                   .source = {.links = saved_links_folder(), .needs_no_network = true}};
}

/* With no uv, pip comes first, since the environment may have none. */
static void choose_saved_wheels(const Sourcing *sourcing)
{
    Batch of_pip = batch_of_saved();
    Batch others = batch_of_saved();
    Batch files = {.kind = BATCH_FILES, .source.needs_no_network = true};
    FOR_EACH (Wanted, wanted, sourcing->filling->wanted) {
        const ProfilePackage *package = &wanted->package;
        if (package->is_conda || package->editable || wanted->cause)
            continue;
        const SavedPackage *saved = saved_for(sourcing, wanted);
        const char *file = package->wheel ? find_saved(sourcing->job, package->wheel->name) : NULL;
        if (file)
            add_pick(&files, wanted, file)->file = file;
        else if (saved)
            add_saved(str_eq(package->name, "pip") && !sourcing->filling->uv ? &of_pip : &others,
                      wanted, saved);
    }
    add_batch(sourcing, of_pip);
    add_batch(sourcing, others);
    add_batch(sourcing, files);
}

/* A wheel that was not saved may still lie in a folder that pip or uv is set to search. */
static void choose_wheels_at_hand(const Sourcing *sourcing)
{
    Batch batch = {.kind = BATCH_FILES, .source.needs_no_network = true};
    FOR_EACH (Wanted, wanted, sourcing->filling->wanted) {
        if (!wanted->package.wheel || wanted->has_source || wanted->cause)
            continue;
        StrList addresses = own_indexes(sourcing->job);
        FOR_EACH (const char *, address, addresses) {
            const char *folder = str_after(*address, "file://");
            const char *name = path_name(wanted->package.wheel->name);
            const char *file = folder ? path_join(percent_decoded(folder), name) : NULL;
            if (file && file_exists(file)) {
                add_pick(&batch, wanted, file);
                break;
            }
        }
    }
    add_batch(sourcing, batch);
}

/* Indexes */

static bool is_pypi(const char *address)
{
    return strlist_has_nocase(STRLIST("pypi.org", "pypi.python.org", "test.pypi.org",
                                      "pypi.tuna.tsinghua.edu.cn", "mirrors.tuna.tsinghua.edu.cn",
                                      "mirrors.aliyun.com", "mirrors.ustc.edu.cn",
                                      "pypi.mirrors.ustc.edu.cn", "mirrors.cloud.tencent.com",
                                      "repo.huaweicloud.com", "pypi.doubanio.com"),
                              address_host(address)) &&
           str_contains(address, "simple");
}

static bool is_of_torch(const Sourcing *sourcing, const char *address)
{
    const char *own = sourcing->filling->target.sources.torch_index;
    return str_starts(address, TORCH_INDEX) || (!str_empty(own) && str_starts(address, own));
}

/* Makes the batch one of that line's source. */
static Error open_source(const Sourcing *sourcing, const char *line, Batch *batch,
                         StrList *addresses)
{
    const char *shown = address_to_share(pin_address(line));
    bool is_page = str_starts(line, "--find-links ");
    batch->is_of_torch = !is_page && is_of_torch(sourcing, pin_address(line));
    batch->source.is_private = !batch->is_of_torch && !is_pypi(shown);
    *(is_page ? &batch->source.links : &batch->source.index) = shown;
    Error error = NULL;
    *addresses = STRLIST(pin_address(line));
    if (!batch->is_of_torch)
        error = admit_address(sourcing->job, line, is_needed(batch), addresses);
    StrList options =
        is_page ? STRLIST("--find-links") : STRLIST("--index-url", "--extra-index-url");
    FOR_EACH (const char *, address, *addresses) {
        bool is_hidden = !str_eq(*address, shown) || (batch->source.is_private && !is_page);
        for (size_t i = 0; !error && is_hidden && i < options.count; i++)
            private_address_add(str_format("%s %s", options.items[i], shown), *address);
    }
    return error;
}

static Batch batch_of_index(const Sourcing *sourcing)
{
    return (Batch){.kind = BATCH_INDEX, .source.trusted_hosts = sourcing->trusted_hosts};
}

/* `line` is NULL for the index that the tool takes by itself. */
static void add_batch_from(const Sourcing *sourcing, const char *line, Batch batch)
{
    StrList addresses;
    Error error = line ? open_source(sourcing, line, &batch, &addresses) : NULL;
    FOR_EACH (const Pick, pick, batch.picks)
        refuse(pick->wanted, error);
    if (!error)
        add_batch(sourcing, batch);
}

static const char *local_version(const Wanted *wanted)
{
    return str_behind(wanted->package.pin, "+");
}

/* A profile of format 1 names PyTorch's indexes only for the whole environment. */
static const char *own_source(const Sourcing *sourcing, const Wanted *wanted)
{
    const char *source = inventory_source_of(sourcing->environment, wanted->package.name);
    const char *label = local_version(wanted);
    if (source || !label)
        return source;
    FOR_EACH (const char *, line, sourcing->environment->pip) {
        const char *address = **line == '-' ? pin_address(*line) : NULL;
        StrList folders = str_split(str_or(address, ""), "/");
        if (!address || !is_of_torch(sourcing, address) ||
            !str_eq(folders.items[folders.count - 1], label))
            continue;
        if (str_contains(wanted->package.pin, ".dev") && !str_contains(address, "nightly"))
            return str_format("--index-url " TORCH_INDEX "nightly/%s", label);
        return str_format("--index-url %s", address);
    }
    return NULL;
}

static bool comes_from_an_index(const Sourcing *sourcing, const Wanted *wanted)
{
    const ProfilePackage *package = &wanted->package;
    if (package->is_conda || package->editable || pin_address(package->pin) || wanted->cause)
        return false;
    /* An index may hold another package under the name of one's own build. */
    return !package->wheel || (sourcing->filling->allows_pypi && !wanted->has_source);
}

static void choose_own_sources(const Sourcing *sourcing)
{
    StrList lines = {0};
    FOR_EACH (const Wanted, wanted, sourcing->filling->wanted)
        if (comes_from_an_index(sourcing, wanted) && own_source(sourcing, wanted))
            strlist_add_once(&lines, own_source(sourcing, wanted));
    FOR_EACH (const char *, line, lines) {
        Batch batch = batch_of_index(sourcing);
        FOR_EACH (Wanted, wanted, sourcing->filling->wanted)
            if (comes_from_an_index(sourcing, wanted) &&
                str_eq(own_source(sourcing, wanted), *line))
                add_pick(&batch, wanted, wanted->package.pin);
        add_batch_from(sourcing, *line, batch);
    }
}

/* The lines of the whole environment, by what is asked of them. */
typedef struct {
    StrList first;    /* They may have private packages. */
    const char *rest; /* PyPI or what stands for it; NULL for the tool's own choice. */
    StrList of_torch;
} Indexes;

static Indexes indexes_of(const Sourcing *sourcing)
{
    Indexes indexes = {0};
    StrList withheld = {0};
    StrList others = {0};
    const char *main = NULL;
    FOR_EACH (const char *, line, sourcing->environment->pip) {
        const char *address = **line == '-' ? pin_address(*line) : NULL;
        bool is_page = str_starts(*line, "--find-links ");
        if (!address)
            continue;
        const char *plain = is_page ? *line : str_format("--index-url %s", address);
        if (!is_page && is_of_torch(sourcing, address))
            strlist_add_once(&indexes.of_torch, plain);
        else if (!is_page && is_pypi(address))
            indexes.rest = plain;
        else
            strlist_add_once(str_eq(address_to_share(address), address) &&
                                     !address_is_withheld(address)
                                 ? &others
                                 : &withheld,
                             plain);
        if (str_starts(*line, "--index-url ") && !is_of_torch(sourcing, address))
            main = plain;
    }
    /* An index with a secret is no public one, so beside it another index stands for PyPI. */
    if (!indexes.rest && strlist_has(withheld, main))
        FOR_EACH (const char *, line, others)
            main = str_starts(*line, "--index-url ") ? *line : main;
    indexes.rest = str_or(indexes.rest, main);
    strlist_extend(&withheld, others);
    FOR_EACH (const char *, line, withheld)
        if (!str_eq(*line, indexes.rest))
            strlist_add(&indexes.first, *line);
    return indexes;
}

static bool comes_from_any_index(const Sourcing *sourcing, const Wanted *wanted)
{
    return comes_from_an_index(sourcing, wanted) &&
           (sourcing->is_offline || !own_source(sourcing, wanted));
}

static void choose_first_index(const Sourcing *sourcing, const char *line)
{
    Batch batch = batch_of_index(sourcing);
    FOR_EACH (Wanted, wanted, sourcing->filling->wanted)
        if (comes_from_any_index(sourcing, wanted) && !package_is_installer(&wanted->package))
            add_pick(&batch, wanted, wanted->package.pin);
    if (batch.picks.count == 0)
        return;
    Error error = open_source(sourcing, line, &batch, &batch.asked_first);
    if (!error && is_needed(&batch))
        strlist_add(&sourcing->filling->notes,
                    str_format(TR("%s is asked first which of these it has. No other index is "
                                  "asked for those."),
                               pin_address(pin_to_share(line))));
    if (!error)
        add_batch(sourcing, batch);
    for (size_t i = 0; error && !sourcing->filling->allows_pypi && i < batch.picks.count; i++) {
        batch.picks.items[i].wanted->may_be_private = true;
        refuse(batch.picks.items[i].wanted, not_asked_of_pypi(error));
    }
}

static Error unknown_build(const Wanted *wanted)
{
    return str_format(TR("No index on record has builds named +%s. Install it from where you had "
                         "it."),
                      local_version(wanted));
}

/* The installers have a command of their own, since a failure of theirs is common and harmless. */
static void choose_last_index(const Sourcing *sourcing, const char *line)
{
    Batch installers = batch_of_index(sourcing);
    Batch others = batch_of_index(sourcing);
    installers.is_public = others.is_public = true;
    bool takes_local_builds = sourcing->is_offline || (line && !is_pypi(pin_address(line)));
    FOR_EACH (Wanted, wanted, sourcing->filling->wanted) {
        if (!comes_from_any_index(sourcing, wanted) || (sourcing->is_offline && wanted->has_source))
            continue;
        if (package_is_installer(&wanted->package))
            add_pick(&installers, wanted, wanted->package.pin);
        else if (!local_version(wanted) || takes_local_builds)
            add_pick(&others, wanted, wanted->package.pin);
        else
            refuse(wanted, unknown_build(wanted));
    }
    /* A new environment mostly has them already. */
    FOR_EACH (Pick, pick, installers.picks)
        pick->is_second_try |= sourcing->filling->is_new && !sourcing->filling->target.uv;
    add_batch_from(sourcing, line, installers);
    add_batch_from(sourcing, line, others);
}

/* It has some that PyPI lacks, such as NVIDIA's libraries for a nightly build. */
static void choose_torch_index(const Sourcing *sourcing, const char *line)
{
    Batch batch = batch_of_index(sourcing);
    batch.is_public = true;
    FOR_EACH (Wanted, wanted, sourcing->filling->wanted)
        if (comes_from_any_index(sourcing, wanted) && !package_is_installer(&wanted->package))
            add_pick(&batch, wanted, wanted->package.pin)->is_second_try = true;
    add_batch_from(sourcing, line, batch);
}

static void choose_indexes(const Sourcing *sourcing)
{
    if (sourcing->is_offline) {
        choose_last_index(sourcing, NULL);
        return;
    }
    Indexes indexes = indexes_of(sourcing);
    choose_own_sources(sourcing);
    FOR_EACH (const char *, line, indexes.first)
        choose_first_index(sourcing, *line);
    choose_last_index(sourcing, indexes.rest);
    FOR_EACH (const char *, line, indexes.of_torch)
        choose_torch_index(sourcing, *line);
}

/* What is built from source comes last, one at a time. Nothing tells beforehand which tools its
 * build will ask for, and one may be private. uv asks the private indexes first. pip asks all that
 * it is given at once, so it is given those alone. */

static Error add_private_indexes(const Sourcing *sourcing, Batch *batch)
{
    const Filling *filling = sourcing->filling;
    StrList lines = indexes_of(sourcing).first;
    FOR_EACH (const char *, line, lines) {
        if (!str_starts(*line, "--index-url ") || index_is_open_to_all(pin_address(*line)))
            continue;
        Batch own = {.picks = batch->picks};
        StrList addresses;
        Error error = open_source(sourcing, *line, &own, &addresses);
        if (!error)
            strlist_add(&batch->source.ahead, own.source.index);
        else if (!filling->allows_pypi)
            return not_asked_of_pypi(error);
    }
    batch->builds_without_pypi = batch->source.ahead.count > 0 && !filling->allows_pypi &&
                                 !filling->uv && !filling->target.uv;
    if (batch->builds_without_pypi)
        batch->source.index = batch->source.ahead.items[0];
    return NULL;
}

/* Gives the cause if the package cannot be built. */
static Error add_build(const Sourcing *sourcing, BatchKind kind, Wanted *wanted, const char *word)
{
    Batch batch = batch_of_index(sourcing);
    const char *line = sourcing->is_offline ? NULL : indexes_of(sourcing).rest;
    StrList addresses;
    if (line && open_source(sourcing, line, &batch, &addresses))
        batch = batch_of_index(sourcing);
    batch.kind = kind;
    batch.source.builds_in_place = sourcing->is_offline;
    add_pick(&batch, wanted, word);
    bool needs_tools = !sourcing->is_offline && !str_ends(str_until(word, "#"), ".whl");
    Error error = needs_tools ? add_private_indexes(sourcing, &batch) : NULL;
    if (!error)
        add_batch(sourcing, batch);
    return error;
}

static void choose_address(const Sourcing *sourcing, Wanted *wanted)
{
    const char *pin = wanted->package.pin;
    const char *shown = pin_to_share(pin);
    StrList addresses = {0};
    Error error = sourcing->is_offline && !str_contains(pin_address(pin), "file://")
                      ? needs_network()
                      : admit_address(sourcing->job, pin, !wanted->has_source, &addresses);
    refuse(wanted, error);
    if (error)
        return;
    FOR_EACH (const char *, address, addresses)
        if (!str_eq(*address, pin_address(shown)))
            private_address_add(shown, *address);
    /* An older pip refuses a name before an address that has no host. */
    const char *word = str_contains(shown, "+file://") ? pin_address(shown) : shown;
    refuse(wanted, add_build(sourcing, BATCH_ADDRESS, wanted, word));
}

/* Its saved files point at the folder as it was spelt then. With a network it is built first, since
 * it may have compiled parts in its tree. */
static void choose_editable(const Sourcing *sourcing, Wanted *wanted)
{
    const char *folder = wanted->package.editable->folder;
    const char *path = linux_path_of_typed(folder);
    const InventoryCheckout *checkout =
        inventory_checkout_of(&sourcing->job->profile->inventory, folder);
    /* One that lies in the environment is cloned after it, and then installed. */
    bool is_inner = checkout && path_below(checkout->folder, sourcing->environment->folder);
    bool is_coming = (checkout && outcome_of(sourcing->job, checkout)->is_planned) ||
                     (is_inner && sourcing->job->request.is_dry_run);
    if (folder_names(path).count == 0 && !is_coming) {
        wanted->cause = str_format(TR("It runs from its source tree. Put that back into %s, and "
                                      "run this again."),
                                   folder);
        return;
    }
    const char *home = sourcing->job->profile->inventory.home;
    const SavedPackage *saved = saved_for(sourcing, wanted);
    if (*folder == '~' && !str_eq(home, user_home()))
        saved = NULL;
    Error error =
        saved && sourcing->is_offline ? NULL : add_build(sourcing, BATCH_EDITABLE, wanted, path);
    Batch copy = batch_of_saved();
    if (saved)
        add_saved(&copy, wanted, saved);
    add_batch(sourcing, copy);
    refuse(wanted, error);
}

void choose_sources(Restoring *job, const InventoryEnvironment *environment, const SavedList *saved,
                    Filling *filling)
{
    Sourcing sourcing = {.job = job,
                         .environment = environment,
                         .saved = saved,
                         .filling = filling,
                         .is_offline = filling->target.sources.is_offline,
                         .has_its_python = str_eq(filling->python_version, environment->python)};
    FOR_EACH (const char *, line, environment->pip)
        if (str_starts(*line, "--trusted-host "))
            strlist_add(&sourcing.trusted_hosts, str_behind(*line, " "));
    private_addresses_forget();
    choose_saved_conda(&sourcing);
    choose_channels(&sourcing);
    choose_saved_wheels(&sourcing);
    choose_wheels_at_hand(&sourcing);
    choose_indexes(&sourcing);
    FOR_EACH (Wanted, wanted, filling->wanted) {
        const ProfilePackage *package = &wanted->package;
        if (package->editable && !wanted->cause)
            choose_editable(&sourcing, wanted);
        else if (!package->is_conda && pin_address(package->pin) && !wanted->cause)
            choose_address(&sourcing, wanted);
        else if (package->wheel)
            refuse(wanted, TR("It was your own build, and was not saved. Build it again, or add "
                              "--allow pypi to take the index's package of that name."));
    }
}
