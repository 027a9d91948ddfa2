#include "shared/up/up.h"
#include "tests/unit/planning.h"
#include "tests/unit/test.h"

/* The release, then apt's packages for it. */
static const char *way_for(const char *words, const char *driver)
{
    Wishes wishes;
    EXPECT_TEXT(wishes_parse(str_split(words, " "), &wishes), NULL);
    Constraints constraints = machine(TARGET_WSL, driver, "8.6");
    constraints.python = wishes.python;
    const DistroRelease *release = distro_release_for(&wishes, &constraints);
    constraints = constraints_in_release(constraints, release);
    VersionPlan plan;
    EXPECT_TEXT(plan_solve(&wishes, &constraints, &plan), NULL);
    StrList tools = build_tools_for(&wishes, &plan, release, release->python);
    return str_format("%s: %s", release->name, str_join(tools, " "));
}

TEST(the_release_suits_what_is_asked_for)
{
    EXPECT_TEXT(way_for("torch", "581.57"),
                "Ubuntu-24.04: build-essential python3-dev python3-venv");
    EXPECT_TEXT(way_for("tensorflow=2.14", "581.57"), "Ubuntu-22.04: python3-venv");
    EXPECT_TEXT(way_for("torch python=3.11", "581.57"), "Ubuntu-24.04: build-essential");
    EXPECT_PART(way_for("torch python=3.14", "581.57"), "Ubuntu-26.04");
    EXPECT_TEXT(way_for("cuda", "581.57"), "Ubuntu-24.04: build-essential");
    EXPECT_TEXT(way_for("cuda=12.1", "581.57"), "Ubuntu-22.04: build-essential");
    EXPECT_TEXT(way_for("cuda", "536.23"), "Ubuntu-22.04: build-essential");
    EXPECT_TEXT(way_for("cuda=11.2", "581.57"), "Ubuntu-24.04: build-essential g++-10");
}

TEST(a_profile_names_its_release)
{
    EXPECT_TEXT(distro_release_of("Ubuntu 20.04.6 LTS")->name, "Ubuntu-20.04");
    EXPECT_TEXT(distro_release_of("Debian GNU/Linux 12 (bookworm)")->name, "Debian");
    EXPECT(!distro_release_of("Ubuntu 18.04.6 LTS") && !distro_release_of(NULL));
    EXPECT(system_has_apt("Ubuntu 18.04.6 LTS") && !system_has_apt("Fedora Linux 43"));
}

TEST(any_windows_account_gives_a_name_that_linux_takes)
{
    EXPECT_TEXT(user_name_from("Alice"), "alice");
    EXPECT_TEXT(user_name_from("John O'Neil"), "john_oneil");
    EXPECT_TEXT(user_name_from("86138-li"), "li");
    EXPECT_TEXT(user_name_from("abcdefghijklmnopqrstuvwxyzabcdefghij"),
                "abcdefghijklmnopqrstuvwxyzabcdef");
    StrList unfit = STRLIST("王伟", "12345", "Root", "");
    FOR_EACH (const char *, account, unfit)
        EXPECT_TEXT(user_name_from(*account), "user");
}
