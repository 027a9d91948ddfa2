/* A change of packages and its undo. The installer is a shell script that writes as pip does. */
#include "tests/unit/test.h"

#include "shared/os/files.h"
#include "shared/packages/change.h"
#include "shared/packages/step.h"
#include "shared/python/tool_files.h"
#include "shared/steps/leftovers.h"
#include "shared/tools/tools.h"
#include "wsl/os/linux.h"

#define SITE "lib/python3.11/site-packages"

static StrList script(const char *root, const char *lines)
{
    return STRLIST("/bin/sh", "-ec",
                   str_format("mkdir -p \"$0/" SITE "\"; cd \"$0/" SITE "\"\n"
                              "drop() { rm -rf $1 $1-*; }\n"
                              "put() { drop $1; i=$1-$2.dist-info; mkdir $1 $i\n"
                              "  echo $2 > $1/__init__.py; echo > $1/new_in_$2.py\n"
                              "  echo \"Requires-Dist: $3\" > $i/METADATA\n"
                              "  printf '%%s,,\\n' $1/* $i/METADATA > $i/RECORD; }\n%s",
                              lines),
                   root);
}

static void by_hand(const char *root, const char *lines)
{
    EXPECT_TEXT(run_tool(script(root, lines), (StrList){0}), NULL);
}

static const char *environment_with(const char *lines)
{
    const char *root = test_folder();
    by_hand(root, lines);
    return root;
}

static Step step_running(const char *root, const char *lines)
{
    Step step = {.kind = STEP_PACKAGES, .path = root, .id = random_id()};
    *LIST_ADD(step.commands) = script(root, lines);
    return step;
}

static Step changed(const char *root, const char *lines)
{
    Step step = step_running(root, lines);
    EXPECT_TEXT(step_apply(&step), NULL);
    EXPECT_TEXT(side_tidy_step(&step), NULL);
    return step;
}

/* Returns what it says will stay, or its refusal. */
static const char *undone(const Step *step)
{
    Step undo;
    StrList kept = {0};
    Error error = step_plan_undo(step, (Steps){0}, &undo, &kept);
    if (error)
        return error;
    EXPECT_TEXT(step_apply(&undo), NULL);
    EXPECT_TEXT(side_tidy_step(&undo), NULL);
    return str_join(kept, " ");
}

static const char *site_of(const char *root)
{
    return str_replace(str_join(folder_names(path_join(root, SITE)), " "), ".dist-info", "");
}

static const char *everything_in(const char *root)
{
    StrList files = files_below(root);
    FOR_EACH (const char *, file, files)
        *file = str_format("%s=%s", *file, file_text(path_join(root, *file)));
    return str_format("%s %s", site_of(root), str_join(files, " "));
}

TEST(an_installer_that_fails_anywhere_leaves_the_old_packages)
{
    StrList failures = STRLIST("true", "drop torch", "mv torch ./~orch; mv torch-* ./~orch-1",
                               "drop torch; mkdir torch; echo half > torch/__init__.py",
                               "put cudnn 9; put torch 22", "put torch 22; drop numpy");
    FOR_EACH (const char *, failure, failures) {
        test_context(*failure);
        const char *root = environment_with("put torch 1; put numpy 1");
        const char *before = everything_in(root);
        Step step = step_running(root, str_format("%s; exit 1", *failure));
        EXPECT_PART(step_apply(&step), "The earlier packages are as they were");
        EXPECT_TEXT(side_tidy_step(&step), NULL);
        EXPECT_TEXT(everything_in(root), before);
    }
}

TEST(only_what_was_replaced_is_kept_and_files_saved_meanwhile_stay)
{
    const char *root = environment_with("put torch 1; put numpy 1");
    Step step =
        changed(root, "put torch 22; echo > mine.py; echo > ../mine.py; echo > \"$0/mine.py\"");
    EXPECT_TEXT(site_of(set_aside_folder(root, step.id)), "torch torch-1");
    by_hand(root, "mkdir torch/__pycache__; echo > torch/__pycache__/new_in_22.cpython-311.pyc");
    EXPECT_TEXT(undone(&step), "");
    EXPECT_TEXT(site_of(root), "mine.py numpy numpy-1 torch torch-1");
    EXPECT_TEXT(str_join(folder_names(path_join(root, SITE "/torch")), " "),
                "__init__.py new_in_1.py");
    EXPECT_TEXT(str_join(folder_names(root), " "), "lib mine.py");
}

TEST(undo_spares_what_the_user_has_changed_or_needs)
{
    static const char *const cases[][3] = {
        {"put timm 1 torch", "", "cudnn-8 timm-1 torch-1"},
        {"put timm 1 filelock", "filelock.", "cudnn-8 filelock-3 timm-1 torch-1"},
        {"put timm 1 'filelock; extra == x'", "", "cudnn-8 timm-1 torch-1"},
        {"put timm 1 'torch>=22'", "torch, cudnn.", "cudnn-90 timm-1 torch-22"},
        {"put torch 333 cudnn==90", "torch, cudnn.", "cudnn-90 torch-333"},
        {"echo patch >> torch/__init__.py", "torch, cudnn.", "cudnn-90 torch-22"},
        {"drop torch", "", "cudnn-8 torch-1"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context(cases[i][0]);
        const char *root = environment_with("put torch 1; put cudnn 8");
        Step step = changed(root, "put torch 22 cudnn==90; put cudnn 90; put filelock 3");
        by_hand(root, cases[i][0]);
        EXPECT_TEXT(str_or(str_behind(undone(&step), "needs them: "), ""), cases[i][1]);
        Installed now = installed_read(root);
        StrList packages = {0};
        FOR_EACH (const InstalledPackage, package, now.packages)
            strlist_add(&packages, str_format("%s-%s", package->name, package->version));
        EXPECT_TEXT(str_join(packages, " "), cases[i][2]);
        /* The old build of one that stays may be the only copy. */
        EXPECT(!str_contains(cases[i][1], "torch") ||
               str_contains(everything_in(root), "-kept/" SITE "/torch/new_in_1.py"));
    }
}

TEST(undo_removes_nothing_once_the_old_packages_are_deleted)
{
    const char *root = environment_with("put torch 1");
    Step step = changed(root, "put torch 22");
    EXPECT(!os_remove_tree(set_aside_folder(root, step.id)).code);
    EXPECT_PART(undone(&step), "so the present ones stay");
    EXPECT_TEXT(site_of(root), "torch torch-22");
}

TEST(after_a_kill_undo_brings_the_old_packages_and_spares_later_ones)
{
    const char *root = environment_with("put torch 1; put numpy 1; put apex 1");
    Step step = {.kind = STEP_PACKAGES, .path = root, .id = random_id()};
    EXPECT_TEXT(snapshot_take(root, step.id), NULL);
    by_hand(root, "put numpy 22; drop torch; mkdir torch; echo half > torch/half.py");
    by_hand(root, "put pandas 2; put apex 22; echo {} > apex-22.dist-info/direct_url.json");
    EXPECT_TEXT(side_tidy_step(&step), NULL);
    EXPECT_TEXT(site_of(root), "apex apex-22 numpy numpy-22 pandas pandas-2 torch");
    EXPECT_PART(undone(&step), "needs them: apex.");
    EXPECT_TEXT(site_of(root), "apex apex-22 numpy numpy-1 pandas pandas-2 torch torch-1");
    EXPECT(!file_exists(path_join(root, SITE "/torch/half.py")));
}

TEST(the_users_files_are_told_from_those_of_the_tools)
{
    const char *root = environment_with(
        "put a 1; printf "
        "'../../../bin/tool,,\\n\"../../../share/a,\"\"b\"\"\",,\\n../../../../out,,\\n' "
        ">> a-1.dist-info/RECORD; cd \"$0\"; mkdir bin share conda-meta\n"
        "echo '{\"depends\": [], \"files\": [\"lib/libz.so\"]}' > conda-meta/zlib-1.3-h0.json\n"
        "touch pyvenv.cfg bin/python3.11 bin/activate bin/tool 'share/a,\"b\"' lib/libz.so\n"
        "touch train.py bin/python-run.sh bin/activate-mine lib/utils.py; echo data > .gitignore");
    EXPECT_TEXT(str_join(files_by_maker(root).of_user, " "),
                ".gitignore bin/activate-mine bin/python-run.sh lib/utils.py train.py");
}
