/* Files as the first release wrote them into a distro. */
#include "tests/unit/test.h"

#include "shared/os/files.h"
#include "shared/packages/change.h"
#include "shared/steps/journal.h"
#include "wsl/change/shell_settings.h"

#define TOOLKIT "fixtures/format-1/toolkit"
#define SITE "/home/me/ml/lib/python3.11/site-packages/nvidia/"
#define CUDA_HOME "CUDA_HOME=/home/me/.local/cuda-12.6"

/* A later release may add members. */
static bool holds_all_of(json_t *now, json_t *old)
{
    const char *name = NULL;
    size_t index = 0;
    json_t *part = NULL;
    bool holds = json_is_object(old) || json_equal(now, old) ||
                 (json_is_array(old) && json_array_size(now) == json_array_size(old));
    json_object_foreach(old, name, part) holds &= holds_all_of(json_object_get(now, name), part);
    json_array_foreach(old, index, part) holds &= holds_all_of(json_array_get(now, index), part);
    return holds;
}

static json_t *record_json(const char *root)
{
    json_t *json = NULL;
    const char *text = str_or(file_text(path_join(root, ".wslcuda/record.json")), "");
    EXPECT(!json_parse_object(bytes_of(text), &json));
    return json;
}

TEST(record_of_format_1_opens_whole)
{
    Record record;
    EXPECT(!record_read(TOOLKIT, &record));
    EXPECT_NUMBER(record.parts.count, 4);
    const RecordedPart *cudnn = record_find(&record, "cudnn");
    EXPECT(cudnn && cudnn->files.count == 3);
    if (!cudnn || cudnn->files.count != 3 || record.parts.count != 4)
        return;
    EXPECT_TEXT(cudnn->version, "9.5.1");
    EXPECT_TEXT(cudnn->files.items[1].path, "include/cudnn_version.h");
    EXPECT_NUMBER(cudnn->files.items[1].size, 71);
    EXPECT_NUMBER(cudnn->files.items[1].stamp, 1729900800);
    EXPECT_TEXT(record.parts.items[2].version, "8.9.7");
    EXPECT(is_random_id(cudnn->change) && str_eq(record.parts.items[2].replaced_by, cudnn->change));

    const char *copy = test_folder();
    EXPECT(!record_write(copy, &record));
    EXPECT(holds_all_of(record_json(copy), record_json(TOOLKIT)));
}

static const char *settings_after_adding_one(const char *name)
{
    Step step;
    StrList settings = STRLIST("NEW=1");
    const char *heading = NULL;
    EXPECT(!step_begin(STEP_TEXT, path_join("fixtures/format-1/shell", name), &step) &&
           !shell_settings_merge(&step, &settings, &heading));
    return str_replace(str_join(settings, " "), SITE, "");
}

TEST(shell_settings_of_format_1_open_whole)
{
    EXPECT_TEXT(settings_after_adding_one("shell.sh"), CUDA_HOME " NEW=1");
    StrList hooks = STRLIST("wslcuda-settings.sh", "wslcuda-settings.fish");
    FOR_EACH (const char *, name, hooks)
        EXPECT_TEXT(settings_after_adding_one(*name),
                    "LD_LIBRARY_PATH=cuda_runtime/lib LD_LIBRARY_PATH=cublas/lib "
                    "LD_LIBRARY_PATH=cufft/lib LD_LIBRARY_PATH=cusolver/lib "
                    "LD_LIBRARY_PATH=cusparse/lib LD_LIBRARY_PATH=cudnn/lib "
                    "XLA_FLAGS=--xla_gpu_cuda_data_dir=cuda_nvcc PATH=cuda_nvcc/bin " CUDA_HOME
                    " NEW=1");
}

TEST(a_change_of_packages_of_format_1_opens_whole)
{
    const char *id = "5b1f0c9a7d3e4f60a1b2c3d4e5f60718";
    PackageChange change;
    EXPECT_TEXT(package_change_read("fixtures/format-1/environment", id, &change), NULL);
    const char *copy = test_folder();
    EXPECT_TEXT(package_change_write(copy, id, &change), NULL);
    json_t *now = NULL;
    json_t *old = NULL;
    json_parse_object(bytes_of(file_text(package_change_path(copy, id))), &now);
    json_parse_object(bytes_of(file_text(package_change_path("fixtures/format-1/environment", id))),
                      &old);
    EXPECT(old && holds_all_of(now, old));
    EXPECT_TEXT(change.packages.count > 0 ? change.packages.items[0].old_version : "", "2.8.0+cpu");
}

TEST(a_new_environment_in_a_journal_of_format_1_is_undone_as_one)
{
    JournalEntries entries = {0};
    Change change = {0};
    EXPECT(!journal_list("fixtures/format-1/environment", &entries) && entries.count == 1 &&
           !journal_read(entries.items, &change));
    EXPECT(change.steps.count == 1 && change.steps.items[0].kind == STEP_ENVIRONMENT);
}
