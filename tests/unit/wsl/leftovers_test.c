/* What the sweeps cannot arrange: faults that last, and a user who edits after a kill. */
#include "tests/unit/test.h"

#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/steps/leftovers.h"

#include <unistd.h>

#define OLD "memory=8GB\nswap=2GB\n"
#define NEW "memory=4GB\nswap=1GB\n"
#define HALF "memory=4GB\nswap=2GB\n"

static const char *after_tidying(const char *content, bool has_two_names)
{
    const char *path = test_file("config", content);
    EXPECT(!has_two_names || link(path, path_join(test_folder(), "other")) == 0);
    Step step = {.kind = STEP_TEXT,
                 .path = path,
                 .before = {true, bytes_of(OLD)},
                 .after = {true, bytes_of(NEW)}};
    EXPECT(!side_tidy_step(&step));
    return file_text(path);
}

TEST(only_a_torn_file_is_mended)
{
    EXPECT_TEXT(after_tidying(HALF, true), OLD);
    EXPECT_TEXT(after_tidying(NEW, true), NEW);
    /* A rename tears nothing, so these are the user's own edits. */
    EXPECT_TEXT(after_tidying(HALF, false), HALF);
    EXPECT_TEXT(after_tidying("memory=6GB\nswap=2GB\n", true), "memory=6GB\nswap=2GB\n");
    EXPECT_TEXT(after_tidying("memory=8GB\n", true), "memory=8GB\n");
}

TEST(tidying_spares_files_that_only_look_alike)
{
    const char *path = test_file("config", OLD);
    StrList endings = STRLIST(".0123abcd.tmp", ".0123abcd.tmp.txt", ".mine.tmp", ".tmp");
    FOR_EACH (const char *, ending, endings)
        EXPECT(!os_create_file(str_format("%s%s", path, *ending)).code);
    EXPECT(!side_tidy_step(&(Step){.kind = STEP_TEXT, .path = path}));
    EXPECT_TEXT(str_join(folder_names(path_parent(path)), " "),
                "config config.0123abcd.tmp.txt config.mine.tmp config.tmp");
}

TEST(a_file_that_stays_unreadable_stops_only_what_is_near_it)
{
    /* Nothing is mapped at address 0, so each read gives an I/O error. */
    size_t mark = read_error_count();
    EXPECT(!file_text("/proc/self/mem"));
    EXPECT_PART(read_error_since(mark), "/proc/self/mem cannot be read");
    EXPECT_PART(read_error_about("/proc/self"), "/proc/self/mem");
    EXPECT(!read_error_about("/proc/self/memory"));
    EXPECT(!read_error_about(test_folder()));
}
