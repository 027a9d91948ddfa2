#include "shared/install/uninstall.h"

#include "shared/base/quote.h"
#include "shared/base/size.h"
#include "shared/base/version.h"
#include "shared/install/own_side.h"
#include "shared/install/target.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/read_errors.h"
#include "shared/probe/toolkit_files.h"
#include "shared/steps/history.h"
#include "shared/tree/own_side.h"
#include "shared/tree/tree.h"
#include "shared/tree/uninstall.h"

typedef struct {
    const char *word;
    const char *name;
    const char *version, *folder; /* Either or both are NULL. */
} Target;

/* One of the things that a target can mean. */
typedef struct {
    const char *root;
    Record record;
    const RecordedPart *part; /* NULL for the whole folder. */
} Match;

typedef LIST(Toolkit) Places;

const char *uninstall_freeing_command(const char *folder)
{
    if (side_is_windows)
        return str_format("Remove-Item -Recurse -LiteralPath %s", quote_powershell(folder));
    return str_format("%srm -r %s", os_needs_root(folder) ? "sudo " : "", quote_posix(folder));
}

KeptFilesList uninstall_kept_files(void)
{
    KeptFilesList all = {0};
    StrList seen = {0};
    JournalEntries entries = {0};
    history_list(&entries);
    FOR_EACH (const JournalEntry, entry, entries) {
        Change change;
        if (history_read(entry, &change))
            continue;
        FOR_EACH (const Step, step, change.steps) {
            if (!step_uninstalls(step))
                continue;
            const char *folder = uninstall_kept_folder(step);
            if (folder_exists(folder) && !strlist_has(seen, folder))
                *LIST_ADD(all) = (KeptFiles){change.command, folder};
            strlist_add(&seen, folder);
        }
    }
    return all;
}

static Error read_target(const char *word, Target *target)
{
    const char *value = str_behind(word, "=");
    value = str_or(str_after(value, "="), value);
    *target = (Target){.word = word, .name = str_lower(str_until(word, "="))};
    if (!strlist_has(STRLIST("cuda", "cudnn", "nccl"), target->name))
        return str_format(TR("wslcuda uninstalls cuda, cudnn and nccl, and not \"%s\". Remove a "
                             "Python package with pip, uv or conda, or take its install back with "
                             "wslcuda undo."),
                          target->name);
    if (value && !*value)
        return str_format(TR("\"%s\" lacks its version."), word);
    if (version_is_valid(value))
        target->version = value;
    else if (value)
        target->folder = full_path_of_typed(value);
    return NULL;
}

static bool is_meant(const Target *target, const char *root, const char *version)
{
    if (target->folder)
        return file_is_same(target->folder, root);
    /* A toolkit tells only two numbers of its version. */
    return !target->version || version_is_of(version, target->version) ||
           (str_eq(target->name, "cuda") && version_is_of(target->version, version));
}

static Error refuse_foreign(const Target *target, const ToolkitFacts *toolkits)
{
    FOR_EACH (const Toolkit, toolkit, toolkits->found) {
        if (!str_eq(target->name, "cuda") || !is_meant(target, toolkit->root, toolkit->version))
            continue;
        const char *refusal = str_format(
            TR("wslcuda did not install CUDA %s in %s, and removes only what it has installed."),
            toolkit->version, toolkit->root);
        if (str_empty(toolkit->package))
            return refusal;
        return str_format(TR("%s It came with the package %s."), refusal, toolkit->package);
    }
    return str_format(TR("wslcuda has not installed %s. wslcuda list%s shows what there is."),
                      target->word, target_option());
}

static bool was_uninstalled(const Target *target)
{
    KeptFilesList all = uninstall_kept_files();
    FOR_EACH (const KeptFiles, kept, all)
        if (strlist_has(str_split(kept->command, " "), target->word))
            return true;
    return false;
}

static void add_place(Places *places, const char *root)
{
    FOR_EACH (const Toolkit, known, *places)
        if (file_is_same(known->root, root))
            return;
    if (record_exists(root) &&
        (*toolkit_version(root) || cudnn_header(root, &(const char *){NULL})))
        *LIST_ADD(*places) = (Toolkit){.root = root, .version = toolkit_version(root)};
}

/* A folder that is named need not be one that a look finds. On Windows cuDNN can have a folder to
 * itself. */
static Places places_of(const Target *target, const ToolkitFacts *toolkits)
{
    Places places = {0};
    FOR_EACH (const Toolkit, toolkit, toolkits->found)
        *LIST_ADD(places) = *toolkit;
    if (target->folder)
        add_place(&places, target->folder);
    FOR_EACH (const AddOn, cudnn, toolkits->cudnn.found)
        if (side_is_windows && str_eq(target->name, "cudnn"))
            add_place(&places, cudnn->root);
    return places;
}

static bool holds_only(const Record *record, const char *name)
{
    FOR_EACH (const RecordedPart, part, record->parts)
        if (!str_eq(part->name, name))
            return false;
    return true;
}

/* The match has no root if an earlier run has done the job. */
static Error find(const Target *target, const ToolkitFacts *toolkits, Match *match)
{
    bool is_whole = str_eq(target->name, "cuda");
    StrList choices = {0};
    *match = (Match){0};
    Places places = places_of(target, toolkits);
    FOR_EACH (const Toolkit, place, places) {
        Match each = {.root = place->root};
        Error error = record_read(place->root, &each.record);
        if (error && is_meant(target, place->root, place->version))
            return error;
        each.part = is_whole ? NULL : record_find(&each.record, target->name);
        if (error || (is_whole ? each.record.parts.count == 0 : !each.part) ||
            !is_meant(target, place->root, each.part ? each.part->version : place->version))
            continue;
        *match = each;
        if (holds_only(&each.record, target->name))
            match->part = NULL;
        strlist_add_once(&choices, target_quoted(str_format("%s=%s", target->name, place->root)));
    }
    if (choices.count > 1)
        return error_refused(str_format(TR("%s can mean more than one. Name one of these: %s"),
                                        target->word, str_join(choices, " ")));
    if (choices.count == 1 || was_uninstalled(target))
        return NULL;
    return str_or(read_error_about(NULL), error_refused(refuse_foreign(target, toolkits)));
}

static Error refuse_if_linked_to(const char *root, const ToolkitFacts *toolkits,
                                 const Uninstall *plan)
{
    FOR_EACH (const Toolkit, other, toolkits->found)
        if (str_eq(tree_link_target(other->root), root) && !strlist_has(plan->roots, other->root))
            return error_refused(str_format(
                TR("%s is made of links to %s. Uninstall that first: wslcuda uninstall %s"),
                other->root, root, quote_posix(str_format("cuda=%s", other->root))));
    return NULL;
}

static Step step_for(const Match *match)
{
    const char *root = match->root;
    Step step =
        match->part ? uninstall_part_step(root, match->part) : uninstall_step(root, &match->record);
    long long bytes = 0;
    StrList staying = match->part ? (StrList){0} : files_of_user(root, &match->record);
    FOR_EACH (const RecordedPart, part, match->record.parts) {
        if (match->part && part != match->part)
            continue;
        FOR_EACH (const RecordedFile, file, part->files) {
            bytes += file->size;
            if (match->part && record_condition(root, file) == FILE_CHANGED)
                strlist_add(&staying, file->path);
        }
    }
    strlist_add(&step.description, str_replace(str_join(step.keys, ", "), "=", " "));
    if (staying.count > 0)
        strlist_add(&step.description, remains_text(root, staying));
    strlist_add(&step.description,
                str_format(TR("The files, %s, are kept for undo. This frees their space: %s"),
                           size_text(bytes),
                           uninstall_freeing_command(uninstall_kept_folder(&step))));
    return step;
}

static bool is_planned(Steps steps, const Step *step)
{
    FOR_EACH (const Step, other, steps)
        if (str_eq(other->path, step->path) &&
            str_eq(str_join(other->keys, " "), str_join(step->keys, " ")))
            return true;
    return false;
}

Error uninstall_plan(const DistroFacts *distro, StrList words, Uninstall *plan)
{
    LIST(Match) matches = {0};
    FOR_EACH (const char *, word, words) {
        Target target;
        Match match;
        Error error = error_refused(read_target(*word, &target));
        if (error || (error = find(&target, &distro->toolkits, &match)))
            return error;
        if (match.root && (error = side_refuse_files_in_use(match.root)))
            return error;
        if (!match.root)
            strlist_add(&plan->notes, str_format(TR("%s is uninstalled already."), *word));
        else
            *LIST_ADD(matches) = match;
        if (match.root && !match.part)
            strlist_add_once(&plan->roots, match.root);
    }
    /* The settings go first, so that none ever leads to a toolkit that is gone. */
    FOR_EACH (const char *, root, plan->roots) {
        Error error = refuse_if_linked_to(*root, &distro->toolkits, plan);
        if (error || (error = side_plan_deselection(distro, *root, &plan->steps, &plan->notes)))
            return error;
    }
    FOR_EACH (const Match, match, matches) {
        Step step = step_for(match);
        bool goes_with_toolkit = match->part && strlist_has(plan->roots, step.path);
        if (!goes_with_toolkit && !is_planned(plan->steps, &step))
            *LIST_ADD(plan->steps) = step;
    }
    return NULL;
}
