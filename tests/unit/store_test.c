/* What a look adds to the record, and what it may take from it. */
#include "tests/unit/test.h"

#include "shared/os/files.h"
#include "shared/recovery/known_folders.h"
#include "shared/recovery/last_working.h"
#include "shared/recovery/merge.h"
#include "shared/recovery/thinning.h"

#define ID "0a"
#define PRIVATE "--extra-index-url https://private.example/simple"

static Profile look_by(const char *user)
{
    return (Profile){
        .inventory = {.user = user,
                      .home = str_eq(user, "root") ? "/root" : str_format("/home/%s", user),
                      .accounts = STRLIST("me", "you"),
                      .knows_variables = true}};
}

static InventoryEnvironment *add_venv(Profile *look, const char *folder, const char *pins)
{
    InventoryEnvironment *environment = LIST_ADD(look->inventory.environments);
    *environment = (InventoryEnvironment){
        .folder = folder, .kind = ENV_VENV, .python = "3.11", .pip = str_split(pins, "|")};
    return environment;
}

static Profile look_at_ml(const char *pins)
{
    Profile look = look_by("me");
    add_venv(&look, "~/ml", pins);
    return look;
}

static Profile merged(Profile earlier, Profile look)
{
    return profile_merge(&earlier, &look, test_folder());
}

static const char *folders_of(Profile profile)
{
    return str_join(inventory_folders(&profile.inventory), " ");
}

static const char *pins_of(Profile profile)
{
    return str_join(profile.inventory.environments.items[0].pip, "|");
}

TEST(a_thing_leaves_the_profile_only_when_it_is_seen_to_be_gone)
{
    Profile earlier = look_at_ml("a==1");
    add_venv(&earlier, "/mnt/d/env", "b==1")->project = "/mnt/d";
    *LIST_ADD(earlier.inventory.checkouts) = (InventoryCheckout){.folder = "/mnt/d"};
    *LIST_ADD(earlier.inventory.toolkits) = (InventoryToolkit){.folder = "~/cuda", .cuda = "12.6"};
    earlier.wsl_conf = "[boot]\n";
    Profile look = look_by("me");
    Profile all = merged(earlier, look);
    EXPECT_TEXT(folders_of(all), "~/cuda /mnt/d/env ~/ml");
    EXPECT_TEXT(all.wsl_conf, "[boot]\n");
    EXPECT_NUMBER(all.inventory.checkouts.count, 1);
    look.inventory.gone = STRLIST("/home/me/cuda", "/mnt/d/env", "/root/ml");
    EXPECT_TEXT(folders_of(merged(earlier, look)), "~/ml");
    EXPECT_NUMBER(merged(earlier, look).inventory.checkouts.count, 0);
}

TEST(another_account_adds_to_the_users_profile)
{
    Profile earlier = look_at_ml("a==1|" PRIVATE);
    earlier.inventory.built_wheels = STRLIST("0a1b2c3d/t-1-cp311.whl");
    earlier.inventory.home = NULL;
    Profile look = look_by("root");
    add_venv(&look, "~/ml", "b==1");
    add_venv(&look, "/home/me/ml", "a==2")->settings = STRLIST("CUDA_HOME=/home/me/cuda");
    Profile both = merged(earlier, look);
    EXPECT_TEXT(folders_of(both), "/root/ml ~/ml");
    EXPECT_TEXT(both.inventory.user, "me");
    EXPECT_NUMBER(both.inventory.built_wheels.count, 1);
    const InventoryEnvironment *ml = inventory_environment(&both.inventory, "~/ml");
    EXPECT_TEXT(str_join(ml->pip, "|"), "a==2|" PRIVATE);
    EXPECT_TEXT(ml->settings.items[0], "CUDA_HOME=~/cuda");
    EXPECT_TEXT(folders_of(look), "~/ml /home/me/ml");
    EXPECT_TEXT(merged(earlier, look_by("you")).inventory.user, "me");
}

TEST(the_first_user_takes_over_from_root_or_from_an_account_that_is_gone)
{
    Profile earlier = look_by("root");
    add_venv(&earlier, "~/ml", "a==1");
    add_venv(&earlier, "/home/me/app", "a==1");
    EXPECT_TEXT(folders_of(merged(earlier, look_by("me"))), "/root/ml ~/app");
    Profile renamed = look_by("you");
    renamed.inventory.accounts = STRLIST("you");
    EXPECT_TEXT(folders_of(merged(look_at_ml("a==1"), renamed)), "/home/me/ml");
}

TEST(only_a_variable_changes_the_active_toolkit)
{
    Profile earlier = look_by("me");
    Profile look = look_by("me");
    *LIST_ADD(earlier.inventory.toolkits) =
        (InventoryToolkit){.folder = "/a", .cuda = "12.6", .cudnn = "9.3.0", .is_active = true};
    *LIST_ADD(look.inventory.toolkits) = (InventoryToolkit){.folder = "/a", .cuda = "12.6"};
    *LIST_ADD(look.inventory.toolkits) =
        (InventoryToolkit){.folder = "/b", .cuda = "13.0", .is_active = true};
    InventoryToolkit *guessed = merged(earlier, look).inventory.toolkits.items;
    EXPECT(guessed[0].is_active && !guessed[1].is_active);
    EXPECT_TEXT(guessed[0].cudnn, "9.3.0");
    look.inventory.knows_selection = true;
    InventoryToolkit *chosen = merged(earlier, look).inventory.toolkits.items;
    EXPECT(!chosen[0].is_active && chosen[1].is_active);
}

static Profile look_with_variable(const char *pins, const char *line)
{
    Profile look = look_at_ml(str_format("%s|%s", pins, line));
    look.inventory.environments.items[0].variable_indexes = STRLIST(line);
    return look;
}

TEST(an_index_of_a_variable_outlasts_the_terminals_that_lack_it)
{
    const char *other = "--extra-index-url https://other.example/simple";
    Profile plain = look_at_ml("a==1");
    Profile installed = merged(plain, look_with_variable("a==1|b==1", PRIVATE));
    EXPECT_TEXT(pins_of(merged(installed, look_at_ml("a==1|b==1"))), "a==1|b==1|" PRIVATE);
    EXPECT_TEXT(pins_of(merged(installed, look_with_variable("a==1", other))),
                str_format("a==1|%s", other));
    /* Nothing was installed while it was set. */
    Profile passing = merged(plain, look_with_variable("a==1", PRIVATE));
    EXPECT_TEXT(pins_of(passing), "a==1|" PRIVATE);
    EXPECT_TEXT(pins_of(merged(passing, plain)), "a==1");
    plain.inventory.knows_variables = false;
    EXPECT_TEXT(pins_of(merged(passing, plain)), "a==1|" PRIVATE);
}

static Generations record(const char *home, Profile look, bool works)
{
    EXPECT_TEXT(store_record(home, &(Recording){.id = ID, .look = &look, .works = works}), NULL);
    return store_generations(home, ID);
}

static LastWorking offer_after(Profile working, Profile last, Profile *whole)
{
    const char *home = test_folder();
    record(home, working, true);
    EXPECT_TEXT(profile_read(generation_file(record(home, last, false).items), whole), NULL);
    return profile_add_last_working(whole);
}

TEST(what_the_last_working_generation_had_is_offered)
{
    Profile working = look_at_ml("a==1|torch==2");
    add_venv(&working, "~/old", "b==1");
    Profile last = look_at_ml("a==1");
    last.inventory.gone = STRLIST("/home/me/old");
    Profile whole;
    EXPECT_TEXT(str_join(offer_after(working, last, &whole).added, "; "),
                "torch in ~/ml; ~/old (venv, Python 3.11)");
    EXPECT_TEXT(pins_of(whole), "a==1|torch==2");
    LastWorking swapped =
        offer_after(look_at_ml("onnxruntime==1"), look_at_ml("onnxruntime-gpu==1"), &whole);
    EXPECT_TEXT(str_join(swapped.passed_over, "; "), "onnxruntime in ~/ml");
    EXPECT_TEXT(pins_of(whole), "onnxruntime-gpu==1");
    EXPECT(!offer_after(look_at_ml("a==1"), look_at_ml("a==2"), &whole).path);
}

TEST(old_generations_go_but_not_the_last_that_worked_nor_a_users_files)
{
    const char *home = test_folder();
    const char *worked = record(home, look_at_ml("a==1"), true).items[0].folder;
    const char *notes =
        path_join(record(home, look_at_ml("a==2"), false).items[0].folder, "notes.txt");
    os_write_file(notes, bytes_of("mine"), OS_WRITE_QUICK);
    const char *plain = record(home, look_at_ml("a==3"), false).items[0].folder;
    record(home, look_at_ml("a==4"), false);
    for (int version = 5; version < 16; version++)
        record(home, look_at_ml(str_format("a==%d", version)), false);
    Generations left = record(home, look_at_ml("a==15"), false);
    EXPECT(str_starts(path_name(left.items[0].folder), "00015-"));
    EXPECT(file_exists(path_join(worked, "pip-1.txt")) && file_exists(notes));
    /* At midnight it could be the last of its day. */
    EXPECT(!folder_exists(plain) || !str_eq(str_until(left.items[0].recorded, " "),
                                            str_until(left.items[left.count - 1].recorded, " ")));
}

TEST(one_generation_is_kept_for_each_recent_day_and_month)
{
    Generations all = {0};
    for (int day = 24 * 28; day-- > 0;)
        for (int hour = 18; hour > 14; hour--)
            *LIST_ADD(all) =
                (Generation){.recorded = str_format("%d-%02d-%02d %d:00 UTC", 2025 + day / 336,
                                                    day / 28 % 12 + 1, day % 28 + 1, hour),
                             .has_worked = day == 0};
    /* The ten newest span three days and one month. */
    EXPECT_NUMBER(all.count - generations_to_drop(all).count, 10 + 7 + 11 + 3);
}

TEST(a_folder_is_known_while_any_distro_has_it)
{
    const char *home = test_folder();
    Profile both = look_at_ml("a==1");
    add_venv(&both, "~/only", "a==1");
    add_venv(&both, "~/stays", "a==1");
    Profile other = look_at_ml("a==1");
    store_record(home, &(Recording){.id = "0b", .look = &other});
    record(home, both, false);
    Profile look = look_by("me");
    look.inventory.gone = STRLIST("/home/me/ml", "/home/me/only");
    record(home, look, false);
    os_write_file(path_join(path_join(home, "profiles"), "environments.txt"),
                  bytes_of("~/of format 1\n~/ml"), OS_WRITE_QUICK);
    EXPECT_TEXT(str_join(known_folders(home).folders, " "), "~/stays ~/ml ~/of format 1");
}
