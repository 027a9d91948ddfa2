/* What is read of one environment. */
#include "tests/unit/test.h"

#include "shared/os/files.h"
#include "shared/python/environment.h"
#include "wsl/recovery/environment_record.h"

#define SITE ".venv/lib/python3.11/site-packages/"
#define ENTRY                                                                                      \
    "[[package]]\nname = \"%s\"\nversion = \"%s\"\nsource = { registry = "                         \
    "\"https://%s.example/simple\" }\n"
#define COMMIT "0123456789abcdef0123456789abcdef01234567"

static void put(const char *project, const char *name, const char *text)
{
    const char *path = path_join(project, name);
    folder_make_all(path_parent(path));
    os_write_file(path, bytes_of(text), OS_WRITE_QUICK);
}

static const char *project_with(const char *maker, const char *packages)
{
    const char *project = test_folder();
    put(project, ".venv/pyvenv.cfg", str_format("version = 3.11.9\n%s = 1\n", maker));
    StrList stems = str_split(packages, " ");
    FOR_EACH (const char *, stem, stems)
        put(project, str_format(SITE "%s.dist-info/INSTALLER", *stem), maker);
    return project;
}

static EnvironmentRecord record_with(const char *project, UserIndexes indexes)
{
    Environment environment = environment_at(path_join(project, ".venv"));
    EnvironmentRecord record;
    EXPECT(
        environment_record_read(&environment, environment_site(&environment), &indexes, &record));
    return record;
}

static InventoryEnvironment listed_of(const char *project)
{
    return record_with(project, (UserIndexes){0}).listed;
}

static const char *options_in(StrList lines)
{
    StrList options = {0};
    FOR_EACH (const char *, line, lines)
        if (**line == '-')
            strlist_add(&options,
                        str_replace(str_replace(*line + 2, "https://", ""), ".example/simple", ""));
    return str_join(options, ", ");
}

TEST(pip_conf_is_read_as_pip_reads_it)
{
    const char *text =
        "[install]\nindex_url: https://late.example/simple\n"
        "[global]\n--Index-URL = https://early.example/simple\n"
        "# index-url = https://off.example/simple\n"
        "extra-index-url =\n  https://a.example/simple\n\n# note\n\thttps://b.example/simple\n"
        "trusted-host = a.example bob:word@b.example\n"
        "find-links = /my/wheels relative https://c.example/simple\n";
    const char *expected =
        "index-url early, extra-index-url a, extra-index-url b, trusted-host a.example, "
        "find-links file:///my/wheels, find-links c, index-url late";
    EXPECT_TEXT(options_in(pip_conf_options(text)), expected);
    EXPECT_TEXT(options_in(pip_conf_options(str_replace(text, "\n", "\r\n"))), expected);
    EXPECT_TEXT(options_in(pip_conf_options(str_replace(text, "\n", "\r"))), expected);
}

TEST(variables_and_the_files_that_they_name_give_indexes)
{
    const char *config = test_folder();
    put(config, "pip/pip.conf", "\uFEFF[global]\nindex-url = https://xdg.example/simple\n");
    put(config, "uv/uv.toml", "\uFEFF[pip]\nextra-index-url = ['https://toml.example/simple']\n");
    UserIndexes indexes = user_indexes(STRLIST(
        str_format("XDG_CONFIG_HOME=%s", config), "PIP_FIND_LINKS=https://links.example/simple",
        "UV_INDEX=acme=https://a.example/simple https://b.example/simple",
        "UV_DEFAULT_INDEX=https://main.example/simple", "UV_FIND_LINKS=/a,/b"));
    EXPECT_TEXT(options_in(indexes.pip.of_variables), "index-url xdg, find-links links");
    EXPECT_TEXT(options_in(indexes.uv.of_variables),
                "extra-index-url toml, index-url main, extra-index-url a, extra-index-url b, "
                "find-links file:///a, find-links file:///b");
    indexes =
        (UserIndexes){.uv.of_variables = STRLIST("--index-url https://bob:word@a.example/simple")};
    EXPECT_TEXT(options_in(record_with(project_with("pip", "a-1"), indexes).listed.pip), "");
    EXPECT_TEXT(options_in(record_with(project_with("uv", "a-1"), indexes).listed.variable_indexes),
                "index-url a.example/PRIVATE");
}

TEST(a_uv_project_tells_each_packages_index)
{
    const char *project = project_with("uv", "acme_lib-1.0 numpy-2.0 paged-1.0 unlocked-1.0");
    put(project, "pyproject.toml",
        "[tool.uv.sources]\nunlocked = {index = 'own'}\n"
        "[[tool.uv.index]]\nname = 'own'\nurl = 'https://own.example/simple'\nexplicit = true\n"
        "[[tool.uv.index]]\nurl = 'https://flat.example/simple'\nformat = 'flat'\n"
        "[[tool.uv.index]]\nurl = 'https://main.example/simple'\ndefault = true\n");
    const char *const rows[][3] = {{"acme-lib", "0.9", "other"},
                                   {"acme-lib", "1.0", "own"},
                                   {"numpy", "2.0", "main"},
                                   {"paged", "1.0", "flat"}};
    Buffer lock = {0};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        buffer_add_text(&lock, str_format(ENTRY, rows[i][0], rows[i][1], rows[i][2]));
    put(project, "uv.lock", buffer_text(&lock));
    InventoryEnvironment listed = listed_of(project);
    EXPECT_NUMBER(listed.manager, MANAGER_UV);
    EXPECT_TEXT(options_in(listed.pip), "find-links flat, index-url main");
    EXPECT_TEXT(inventory_source_of(&listed, "acme-lib"), "--index-url https://own.example/simple");
    EXPECT_TEXT(inventory_source_of(&listed, "unlocked"), "--index-url https://own.example/simple");
    EXPECT_TEXT(inventory_source_of(&listed, "paged"), "--find-links https://flat.example/simple");
    EXPECT(!inventory_source_of(&listed, "numpy"));
}

TEST(poetry_and_requirements_name_indexes_too)
{
    const char *project = project_with("Poetry", "acme-1.0");
    put(project, "pyproject.toml",
        "[[tool.poetry.source]]\nname = 'PyPI'\n"
        "[[tool.poetry.source]]\nurl = 'https://more.example/simple'\n");
    put(project, "poetry.lock",
        "[[package]]\nname = \"acme\"\nversion = \"1.0\"\n\n[package.source]\n"
        "type = \"legacy\"\nurl = \"https://own.example/simple\"\n");
    put(project, "requirements.txt",
        "# -i https://off.example/simple\n-i \\\n https://a.example/simple\n"
        "acme --find-links=https://b.example/simple\n-i ${OWN_INDEX}\n");
    InventoryEnvironment listed = listed_of(project);
    EXPECT_NUMBER(listed.manager, MANAGER_POETRY);
    EXPECT_TEXT(options_in(listed.pip), "extra-index-url more, extra-index-url a, find-links b, "
                                        "extra-index-url unknown.invalid/PRIVATE");
    EXPECT_TEXT(inventory_source_of(&listed, "acme"), "--index-url https://own.example/simple");
}

TEST(a_local_version_tells_its_source_or_is_a_gap)
{
    static const char *const cases[][3] = {
        {"torch-2.9.0.dev20250801+cu128", "torch", "download.pytorch.org/whl/nightly/cu128"},
        {"pytorch_triton-3.4.0+gitf7888497", "pytorch-triton",
         "download.pytorch.org/whl/nightly/cu128"},
        {"xformers-0.0.31+cu126", "xformers", "--index-url https://download.pytorch.org/whl/cu126"},
        {"torch_scatter-2.1.2+pt210cu128", "torch-scatter",
         "data.pyg.org/whl/torch-2.10.0+cu128.html"},
        {"jaxlib-0.4.13+cuda11.cudnn86", "jaxlib", "jax-releases/jax_cuda_releases.html"},
        {"vllm-0.22.0+cu129", "vllm", "wheels.vllm.ai/0.22.0/cu129"}};
    StrList stems = STRLIST("kernels-1.0+mine");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        strlist_add(&stems, cases[i][0]);
    const char *project = project_with("pip", str_join(stems, " "));
    InventoryEnvironment listed = listed_of(project);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_PART(inventory_source_of(&listed, cases[i][1]), cases[i][2]);
    EXPECT_NUMBER(listed.gaps.count, 1);
    FOR_EACH (const InventoryGap, gap, listed.gaps)
        EXPECT_TEXT(gap->what, "kernels==1.0+mine");
    put(project, "wheels/kernels-1.0+mine-py3-none-any.whl", "");
    put(project, "requirements.txt", "-f wheels\n");
    listed = listed_of(project);
    EXPECT(listed.gaps.count == 0 && inventory_wheel_of(&listed, "kernels"));
}

TEST(a_pin_keeps_its_repository_and_setup_py_leaves_a_gap)
{
    const char *project = project_with("pip", "a-1 b-1 c-1");
    put(project, SITE "a-1.dist-info/direct_url.json",
        "{\"url\": \"file:///srv/a\", \"subdirectory\": \"py/a\", \"vcs_info\": {\"vcs\": \"git\", "
        "\"commit_id\": \"0a\"}}");
    put(project, SITE "b-1.dist-info/direct_url.json",
        "{\"url\": \"https://github.com/x/b/archive/v1.zip\", \"subdirectory\": \"b\", "
        "\"archive_info\": {}}");
    put(project, SITE "c-1.dist-info/direct_url.json",
        "{\"url\": \"file:///srv/my%20c\", \"dir_info\": {\"editable\": true}}");
    put(project, SITE "apex-0.1-py3.11.egg-info/PKG-INFO", "");
    put(project, SITE "My_Lib.egg-link", "/srv/lib/src\n../");
    InventoryEnvironment listed = listed_of(project);
    EXPECT_TEXT(str_join(listed.pip, "|"),
                "a @ git+file:///srv/a@0a#subdirectory=py/a|"
                "b @ https://github.com/x/b/archive/v1.zip#subdirectory=b");
    StrList named = {0};
    FOR_EACH (const InventoryEditable, editable, listed.editables)
        strlist_add(&named, str_format("%s %s", editable->name, editable->folder));
    FOR_EACH (const InventoryGap, gap, listed.gaps)
        strlist_add(&named, gap->what);
    EXPECT_TEXT(str_join(named, "|"), "my-lib /srv/lib|c /srv/my c|apex==0.1");
}

static const char *checkout_text(const char *project)
{
    InventoryCheckouts checkouts = record_with(project, (UserIndexes){0}).checkouts;
    EXPECT_NUMBER(checkouts.count, 1);
    FOR_EACH (const InventoryCheckout, checkout, checkouts)
        return str_format("%s %s %s", checkout->remote, checkout->branch, checkout->commit);
    return "";
}

TEST(a_checkout_is_read_from_gits_files)
{
    const char *project = project_with("pip", "");
    put(project, ".git/HEAD", "ref: refs/heads/fix/one\n");
    EXPECT_TEXT(checkout_text(project), " fix/one ");
    put(project, ".git/packed-refs",
        "# pack-refs\n0f refs/heads/fix/one-more\n" COMMIT " refs/heads/fix/one\n");
    put(project, ".git/config",
        "[remote \"origin\"]\n\turl = git@host:up.git\n[remote \"fork\"]\n"
        "\turl = https://bob:word@github.com/bob/app ; mine\n"
        "[branch \"fix/one\"]\n\tremote = fork\n");
    EXPECT_TEXT(checkout_text(project), "https://github.com/bob/app fix/one " COMMIT);
    const char *second = project_with("pip", "");
    put(second, ".git", str_format("gitdir: %s/.git/worktrees/second\n", project));
    put(project, ".git/worktrees/second/HEAD", "0abc\n");
    put(project, ".git/worktrees/second/commondir", "../..\n");
    EXPECT_TEXT(checkout_text(second), "git@host:up.git  0abc");
}

TEST(a_records_stamp_changes_with_any_file_that_it_rests_on)
{
    const char *project = project_with("uv", "a-1");
    put(project, ".git/HEAD", "ref: refs/heads/main\n");
    put(project, SITE "half-1.dist-info/METADATA", "");
    static const char *const files[] = {SITE "b-1.dist-info/INSTALLER",
                                        ".venv/pip.conf",
                                        "uv.lock",
                                        "uv.toml",
                                        "pyproject.toml",
                                        ".git/refs/heads/main",
                                        ".git/config",
                                        SITE "half-1.dist-info/direct_url.json"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Watched watched = record_with(project, (UserIndexes){0}).watched;
        test_context(files[i]);
        EXPECT_NUMBER(stamp_of_paths(watched.paths), watched_stamp(&watched));
        /* Within one tick of the kernel's clock a folder's time stays the same. */
        os_idle(15);
        put(project, files[i], "");
        EXPECT(stamp_of_paths(watched.paths) != watched_stamp(&watched));
    }
}
