#include "tests/unit/test.h"

#include "shared/recovery/places.h"
#include "shared/recovery/shortfall.h"

static InventoryEnvironment environment_with(const char *pip, const char *conda)
{
    return (InventoryEnvironment){.folder = "~/ml",
                                  .kind = ENV_VENV,
                                  .python = "3.11",
                                  .pip = str_split(pip, ";"),
                                  .conda = str_split(conda, ";")};
}

TEST(a_package_is_there_missing_or_another_build)
{
    const struct {
        const char *pip, *conda, *pip_now, *conda_now;
        size_t missing, changed;
    } rows[] = {
        {"a==1;--index-url https://x/simple;# note", "--channel x", "a==1;b==2", "", 0, 0},
        {"Typing_Extensions==4.0", "", "typing-extensions==4.0.0", "", 0, 0},
        {"a==1;b==2", "", "a==1.1", "", 1, 1},
        {"a>=1;b;c==2.*", "", "a==3;b==1;c==2.5", "", 0, 0},
        {"torch==2.8.0", "", "torch==2.8.0+cu128", "", 0, 0},
        {"torch==2.8.0+cu128", "", "torch==2.8.0+cpu", "", 0, 1},
        {"a==1.0rc1", "", "a==1.0", "", 0, 1},
        {"pip==23.0.1;setuptools==66", "", "pip==25.0", "", 1, 0},
        {"a @ git+https://github.com/x/a@abc", "", "a @ git+https://github.com/x/a@def", "", 0, 1},
        {"a @ git+https://h/PRIVATE@abc", "", "a @ git+https://h/x/a@abc", "", 0, 0},
        {"a @ git+https://github.com/x/a@abc", "", "a==1", "", 0, 1},
        {"numpy==2.1", "", "", "numpy=2.1=h0_0", 0, 0},
        {"", "numpy=2.1=h0_0", "numpy==2.1", "", 1, 0},
        {"", "pytorch=2.8=cuda_0;mkl=2024", "", "pytorch=2.8=cpu_0;mkl=2024.1=h0", 0, 1},
        {"", "typing-extensions=4=h0;typing_extensions=4=h0", "", "typing_extensions=4=h0", 1, 0}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_context(str_format("%s %s", rows[i].pip, rows[i].conda));
        InventoryEnvironment wanted = environment_with(rows[i].pip, rows[i].conda);
        InventoryEnvironment now = environment_with(rows[i].pip_now, rows[i].conda_now);
        EnvironmentShortfall shortfall = environment_shortfall(&wanted, &now);
        EXPECT_NUMBER(shortfall.missing.count, rows[i].missing);
        EXPECT_NUMBER(shortfall.changed.count, rows[i].changed);
    }
}

TEST(what_a_profile_could_not_hold_is_lacking_until_it_is_installed)
{
    Profile profile = {0};
    InventoryEnvironment *wanted = LIST_ADD(profile.inventory.environments);
    *wanted = environment_with("", "");
    *LIST_ADD(wanted->gaps) = (InventoryGap){GAP_NO_SOURCE, "apex==0.1"};
    *LIST_ADD(wanted->editables) = (InventoryEditable){"app", "1.0", "~/app"};
    Inventory now = {0};
    EXPECT_TEXT(str_join(profile_shortfall(&profile, &now), ";"), "~/ml (venv, Python 3.11)");
    *LIST_ADD(now.environments) = environment_with("", "");
    EXPECT_TEXT(str_join(profile_shortfall(&profile, &now), ";"), "app, apex in ~/ml");
    now.environments.items[0] = environment_with("apex==0.2;app==1.0", "");
    EXPECT_NUMBER(profile_shortfall(&profile, &now).count, 0);
}

TEST(no_two_environments_get_one_folder)
{
    Inventory profile = {0};
    StrList folders = STRLIST("/opt/a/env", "/srv/env", "~/venvs/env", "~/env", "/opt/other");
    FOR_EACH (const char *, folder, folders)
        *LIST_ADD(profile.environments) = (InventoryEnvironment){*folder, .kind = ENV_VENV};
    StrList spares = {0};
    FOR_EACH (const InventoryEnvironment, environment, profile.environments)
        strlist_add(&spares, environment_spare_folder(&profile, environment));
    EXPECT_TEXT(str_join(spares, " "),
                "~/venvs/env-2 ~/venvs/env-3 ~/venvs/env ~/env ~/venvs/other");
}

TEST(one_toolkit_does_not_stand_for_two_of_its_version)
{
    Profile profile = {0};
    Inventory *wanted = &profile.inventory;
    *LIST_ADD(wanted->toolkits) = (InventoryToolkit){"/usr/local/cuda", "12.6", .cudnn = "9"};
    *LIST_ADD(wanted->toolkits) = (InventoryToolkit){"~/.local/cuda-12.6", .cuda = "12.6"};
    EXPECT_TEXT(toolkit_new_folder(wanted, wanted->toolkits.items), "~/.local/cuda-12.6-2");
    Inventory now = {0};
    *LIST_ADD(now.toolkits) = wanted->toolkits.items[1];
    EXPECT_TEXT(str_join(profile_shortfall(&profile, &now), ";"), "CUDA 12.6, cuDNN 9");
    *LIST_ADD(now.toolkits) = (InventoryToolkit){"/opt/cuda", .cuda = "12.6"};
    EXPECT_TEXT(str_join(profile_shortfall(&profile, &now), ";"), "cuDNN 9 of CUDA 12.6");
    now.toolkits.items[1].cudnn = "9.3.0";
    EXPECT_NUMBER(profile_shortfall(&profile, &now).count, 0);
}
