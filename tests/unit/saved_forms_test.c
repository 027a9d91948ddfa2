/* Files as people save and type them. Each form gives the clean result, or names the cause. */
#include "tests/unit/test.h"

#include "shared/base/size.h"
#include "shared/base/unicode.h"
#include "shared/conf/problems.h"
#include "shared/conf/vm.h"
#include "shared/os/files.h"
#include "shared/recovery/profile.h"
#include "shared/report/report.h"
#include "shared/settings/settings.h"

typedef struct {
    const char *name;
    Bytes bytes;
} Form;

typedef LIST(Form) Forms;

/* For text within the first 65,536 characters. */
static Bytes in_units(const char *text, size_t width, bool is_big_endian)
{
    Buffer units = {0};
    Bytes source = bytes_of(text);
    for (size_t offset = 0; offset < source.size;) {
        unsigned code = unicode_next(source, ENCODING_PLAIN, &offset);
        for (size_t i = 0; i < width; i++)
            buffer_add_char(&units, code >> 8 * (is_big_endian ? width - 1 - i : i));
    }
    return buffer_bytes(&units);
}

static Forms saved_forms(const char *text)
{
    const char *marked = str_format("\uFEFF%s", str_replace(text, "\n", "\r\n"));
    const Form all[] = {{"crlf", bytes_of(str_replace(text, "\n", "\r\n"))},
                        {"cr", bytes_of(str_replace(text, "\n", "\r"))},
                        {"crcrlf", bytes_of(str_replace(text, "\n", "\r\r\n"))},
                        {"unended", bytes_of(str_trim(text))},
                        {"indented", bytes_of(str_replace(text, "\n", " \t\n\n\t "))},
                        {"nbsp", bytes_of(str_replace(text, "\n", "\n\u00A0\u00A0"))},
                        {"bom", bytes_of(marked)},
                        {"bom-twice", bytes_of(str_format("\uFEFF%s", marked))},
                        {"utf16", in_units(marked, 2, false)},
                        {"utf16-bare", in_units(text, 2, false)},
                        {"utf16be", in_units(marked, 2, true)},
                        {"utf32", in_units(marked, 4, false)}};
    return (Forms){mem_copy(all, sizeof all), COUNT_OF(all)};
}

/* The forms of an INI file whose lines are KEY=VALUE, with a comment in its first line. */
static Forms typed_forms(const char *text)
{
    static const char *const changes[][3] = {{"spaced", "=", " \t= "},
                                             {"colon", "=", ": "},
                                             {"full-width", "=", "\uFF1D"},
                                             {"wide-space", "=", "\u3000=\u00A0"},
                                             {"semicolon-note", "\n", " ; a note\n"},
                                             {"hash-note", "\n", "  # a note\n"},
                                             {"gbk-note", "# note", "# \xC4\xDA\xB4\xE6"}};
    Forms forms = {0};
    Forms saved = saved_forms(text);
    FOR_EACH (const Form, form, saved)
        *LIST_ADD(forms) = *form;
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        *LIST_ADD(forms) =
            (Form){changes[i][0], bytes_of(str_replace(text, changes[i][1], changes[i][2]))};
    return forms;
}

static const char *saved(const char *name, Bytes content)
{
    const char *path = test_file(name, "");
    os_write_file(path, content, OS_WRITE_QUICK);
    return path;
}

/* Each cause is NAME:PART. A form without one must read cleanly. */
static void expect_forms(ConfDialect dialect, const char *text, const char *key, StrList causes)
{
    Forms forms = typed_forms(text);
    FOR_EACH (const Form, form, forms) {
        test_context(form->name);
        const char *cause = NULL;
        FOR_EACH (const char *, known, causes)
            cause = str_or(cause, str_after(str_after(*known, form->name), ":"));
        Conf conf = conf_parse(dialect, form->bytes);
        ConfProblems problems = conf_problems(&conf);
        const char *first = problems.count > 0 ? problems.items[0].message : NULL;
        if (cause)
            EXPECT_PART(first, cause);
        else
            EXPECT(!first && conf_flag(&conf, key, false));
    }
}

TEST(wsls_files_read_cleanly_or_say_how_wsl_misreads_them)
{
    StrList causes = STRLIST("cr:CR alone", "nbsp:outside ASCII", "utf16-bare:without a byte-order",
                             "utf16be:big-endian", "colon:a plain =", "full-width:outside ASCII",
                             "wide-space:outside ASCII", "semicolon-note:Only a # comment");
    StrList of_windows = STRLIST("utf32:zero bytes", "bom-twice:outside ASCII");
    StrList of_linux = STRLIST("bom:byte-order mark", "bom-twice:byte-order mark", "utf16:UTF-16",
                               "utf32:reads nothing");
    strlist_extend(&of_windows, causes);
    strlist_extend(&of_linux, causes);
    expect_forms(CONF_WSLCONFIG, "# note\n[WSL2]\nDHCP=True\n", "wsl2.dhcp", of_windows);
    expect_forms(CONF_WSL_CONF, "# note\n[Boot]\nSYSTEMD=True\n", "boot.systemd", of_linux);
}

TEST(a_line_that_powershell_has_appended_is_read_or_named)
{
    Conf conf =
        conf_parse(CONF_WSLCONFIG, LITERAL("[wsl2]\nmemory=8GB\ns\0w\0a\0p\0=\0000\0\r\0\n\0"));
    EXPECT_NUMBER(vm_sizes(&conf, TIB).memory, 8 * GIB);
    EXPECT_PART(conf_problems(&conf).items[0].message, "UTF-16");
    Bytes mixed = LITERAL("[wslcuda]\nm\0i\0r\0r\0o\0r\0=\0c\0n\0\r\0\n\0");
    EXPECT_TEXT(settings_parse(mixed).mirror, "cn");
    EXPECT_PART(profile_read(saved(PROFILE_FILE, mixed), &(Profile){0}), "any one encoding");
}

TEST(settings_read_and_change_the_same_in_every_form)
{
    Forms forms =
        typed_forms("# note\n[WslCuda]\nPROBETIMEOUT=20 S\ncache=\"D:\\a #1\"\nmirror=cn\n");
    FOR_EACH (const Form, form, forms) {
        test_context(form->name);
        Bytes edited = {0};
        EXPECT_TEXT(settings_put(form->bytes, MIRROR_SETTING, NULL, &edited), NULL);
        EXPECT_TEXT(settings_put(edited, "wslcuda.startTimeout", "5", &edited), NULL);
        Settings settings = settings_parse(edited);
        EXPECT_TEXT(str_join(settings.problems, " "), "");
        EXPECT_NUMBER(settings.probe_timeout, 20);
        EXPECT_NUMBER(settings.start_timeout, 5);
        EXPECT_TEXT(settings.cache, "D:\\a #1");
        EXPECT_TEXT(settings.mirror, NULL);
    }
}

TEST(a_path_in_a_code_page_is_not_guessed_at)
{
    Settings settings = settings_parse(bytes_of("[wslcuda]\ncache=D:\\\xBB\xBA\xB4\xE6\n"));
    EXPECT_TEXT(settings.cache, NULL);
    EXPECT_PART(str_join(settings.problems, " "), "Line 2 is ignored. It has characters outside");
    Profile profile;
    const char *path = test_file(PROFILE_FILE, "[toolkit]\ncuda=12.6\nfolder=~/Zo\xEB\n");
    EXPECT_PART(profile_read(path, &profile), "folder: It has characters outside");
    path = test_file(PROFILE_FILE, "[toolkit]\ncuda=12.6\n");
    os_write_file(path_join(path_parent(path), "wsl.conf"),
                  bytes_of("# Zo\xEB\n[boot]\ncommand=/Zo\xEB\n"), OS_WRITE_QUICK);
    EXPECT_PART(profile_read(path, &profile), "Line 3 of");
}

TEST(a_profile_and_its_pins_read_the_same_in_every_form)
{
    Forms forms = typed_forms("# note\n[Environment  1]\nFolder=\u201C~/ml ;1\u201D\nKIND=Venv\n"
                              "python='3.11'\npip=p\n");
    Forms pins = saved_forms("# note\n--index-url=https://a.test/b\ntorch == 2.8.0  # why\n");
    for (size_t i = 0; i < forms.count; i++) {
        test_context(forms.items[i].name);
        const char *path = saved(PROFILE_FILE, forms.items[i].bytes);
        os_write_file(path_join(path_parent(path), "p"), pins.items[i % pins.count].bytes,
                      OS_WRITE_QUICK);
        Profile profile;
        EXPECT_TEXT(profile_read(path, &profile), NULL);
        EXPECT_NUMBER(profile.inventory.environments.count, 1);
        FOR_EACH (const InventoryEnvironment, environment, profile.inventory.environments) {
            EXPECT_TEXT(inventory_environment_text(environment), "~/ml ;1 (venv, Python 3.11)");
            EXPECT_TEXT(str_join(environment->pip, "|"),
                        "--index-url https://a.test/b|torch==2.8.0");
        }
    }
}

TEST(a_section_that_was_copied_does_not_replace_the_first)
{
    Profile profile;
    const char *path = test_file(PROFILE_FILE, "[toolkit]\ncuda=11.8\n[toolkit]\ncuda=12.6\n");
    EXPECT_PART(profile_read(path, &profile), "twice");
}

TEST(whatever_is_recorded_opens_again)
{
    Profile profile = {.inventory.built_wheels = STRLIST("0a1b2c3d/tensorflow-2.4.0-cp38.whl")};
    *LIST_ADD(profile.inventory.environments) = (InventoryEnvironment){
        .folder = "~/a ;b # c ",
        .kind = ENV_CONDA,
        .python = "3.11",
        .conda = STRLIST("backports.tarfile=1.2.0=pyhd8ed1ab_1"),
        .pip = STRLIST("--index-url /wheels", "a @ https://a.test/\n--pre", "b==1")};
    *LIST_ADD(profile.inventory.environments) =
        (InventoryEnvironment){.folder = "~/old", .kind = ENV_SYSTEM, .python = "3.9 (copy)"};
    const char *folder = test_folder();
    ProfileFiles files = profile_render(&profile);
    FOR_EACH (const ProfileFile, file, files)
        os_write_file(path_join(folder, file->name), bytes_of(file->text), OS_WRITE_QUICK);
    EXPECT_PART(file_text(path_join(folder, PROFILE_FILE)), "gap = unfit --index-url /wheels");
    Profile again;
    EXPECT_TEXT(profile_read(path_join(folder, PROFILE_FILE), &again), NULL);
    EXPECT_TEXT(str_join(again.inventory.built_wheels, "|"),
                profile.inventory.built_wheels.items[0]);
    EXPECT_NUMBER(again.inventory.environments.count, 1);
    FOR_EACH (const InventoryEnvironment, environment, again.inventory.environments) {
        EXPECT_TEXT(environment->folder, "~/a ;b # c ");
        EXPECT_TEXT(str_join(environment->conda, "|"), "backports.tarfile=1.2.0=pyhd8ed1ab_1");
        EXPECT_TEXT(str_join(environment->pip, "|"), "a @ https://a.test/PRIVATE|b==1");
    }
}

TEST(a_report_replays_the_same_in_every_form)
{
    const char *text = file_text("fixtures/format-1/report.json");
    Facts expected;
    Facts facts;
    EXPECT(!report_read_facts("fixtures/format-1/report.json", &expected));
    Forms forms = saved_forms(str_replace(text, "\"live\"", "\"Live\""));
    FOR_EACH (const Form, form, forms) {
        test_context(form->name);
        Error error = report_read_facts(saved("report.json", form->bytes), &facts);
        EXPECT_TEXT(error, NULL);
        EXPECT(!error && json_equal(facts_to_json(&facts), facts_to_json(&expected)));
    }
    const char *const pasted[][2] = {
        {str_format("```json\n%s```\n", text), "starts with \"```json\""},
        {str_format("PS C:\\> wslcuda --json\n%s", text), "starts with \"PS C:"},
        {str_format("%sPS C:\\>", text), "end of file expected"},
        {str_replace(text, "Ubuntu", "Ubu\nntu"), "unexpected newline"},
        {str_replace(text, "Ubuntu", "\\u0000"), "zero character"},
        {str_replace(text, "\"format\": 1", "\"format\": 1.0"), "not a whole number"}};
    for (size_t i = 0; i < COUNT_OF(pasted); i++)
        EXPECT_PART(report_read_facts(test_file("report.json", pasted[i][0]), &facts),
                    pasted[i][1]);
}
