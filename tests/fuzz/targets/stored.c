/* The files that wslcuda stores, and reads again. */
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/targets/promises.h"

#include "shared/handshake/cache.h"
#include "shared/handshake/exchange.h"
#include "shared/os/files.h"
#include "shared/packages/change.h"
#include "shared/recovery/merge.h"
#include "shared/report/report.h"
#include "shared/steps/journal.h"
#include "shared/steps/unfinished.h"
#include "wsl/change/shell_settings.h"

/* What os_random gives here. */
#define ID "00000000000000000000000000000000"

FUZZ_TARGET(report)
{
    machine_add_file("/report.json", input);
    Facts facts;
    Facts again;
    if (report_read_facts("/report.json", &facts))
        return;
    const char *saved = json_render(report_to_json(&facts, (Findings){0}));
    machine_add_file("/report.json", bytes_of(saved));
    REQUIRE(!report_read_facts("/report.json", &again));
    REQUIRE(json_equal(facts_to_json(&facts), facts_to_json(&again)));
    require_sound_reports(&facts);
}

/* Read as a request, as a reply and as cached facts; its second part is what wsl.exe printed. */
FUZZ_TARGET(handshake)
{
    Bytes file = take_part(&input);
    Request request;
    machine_add_file("/home/exchange/" ID ".request", file);
    if (!exchange_accept("/home", ID, &request))
        REQUIRE(request.probe_timeout_seconds >= 1);

    machine_add_file(cache_host_path("/home"), file);
    cache_fill("/home", &(Facts){0});

    Settings settings = settings_load(NULL);
    Exchange exchange = exchange_open("/other", &distro_facts_schema, &settings, NULL);
    if (file.size > 0)
        machine_add_file("/other/exchange/" ID ".reply", file);
    machine_add_file("/output/wsl.exe", input);
    exchange_start(&exchange, (OsCommand){.argv = STRLIST("wsl.exe")});
    while (!exchange_poll(&exchange))
        os_idle(1000);
    REQUIRE(exchange.contact.freshness == FACTS_LIVE ? exchange.facts != NULL
                                                     : !str_empty(exchange.contact.message));
}

/* An entry, and then the file of its first step as it is now. */
FUZZ_TARGET(journal)
{
    machine_add_file("/entry.json", take_part(&input));
    Change change;
    if (journal_read(&(JournalEntry){.path = "/entry.json", .id = ID}, &change))
        return;
    machine_add_file(change.steps.items[0].path, input);
    FOR_EACH (const Step, step, change.steps) {
        Step undo;
        StrList kept = {0};
        if (step->kind <= STEP_TEXT)
            step_plan_undo(step, (Steps){0}, &undo, &kept);
    }
}

/* A killed run's note, and then the files that it names. */
FUZZ_TARGET(unfinished)
{
    machine_add_file("/state/journal/" ID ".unfinished", take_part(&input));
    machine_add_files(input);
    UnfinishedList found = {0};
    unfinished_find("/state", &found);
    FOR_EACH (const Unfinished, work, found)
        REQUIRE(unfinished_rest(work).count <= work->steps.count);
}

static bool stays_inside(const char *path)
{
    return *path != '/' && !str_contains(str_format("/%s/", path), "/../");
}

FUZZ_TARGET(record)
{
    machine_add_file("/cuda/" OWN_FOLDER "/record.json", input);
    Record record;
    if (record_read("/cuda", &record))
        return;
    FOR_EACH (const RecordedPart, part, record.parts) {
        FOR_EACH (const RecordedFile, file, part->files)
            REQUIRE(stays_inside(file->path));
    }
}

/* Undo removes the files that these name, so none may lie outside the environment. */
FUZZ_TARGET(package_change)
{
    machine_add_file("/ml/" OWN_FOLDER "/packages-" ID ".json", take_part(&input));
    machine_add_file("/ml/lib/python3/site-packages/a-1.dist-info/RECORD", take_part(&input));
    machine_add_file("/ml/conda-meta/b-1-0.json", input);
    Installed installed = installed_read("/ml");
    FOR_EACH (const InstalledPackage, package, installed.packages) {
        installed_requirements(&installed, package);
        FOR_EACH (const char *, file, package->files)
            REQUIRE(stays_inside(*file));
    }
    PackageChange change;
    if (package_change_read("/ml", ID, &change))
        return;
    FOR_EACH (const ChangedPackage, package, change.packages) {
        FOR_EACH (const RecordedFile, file, package->added)
            REQUIRE(stays_inside(file->path));
    }
}

FUZZ_TARGET(shell_setup)
{
    StrList settings = STRLIST(str_format("CUDA_HOME=%s", take_line(&input)));
    const char *heading = NULL;
    if (shell_settings_merge(&(Step){.path = "shell.sh", .after.content = input}, &settings,
                             &heading))
        return;
    REQUIRE(str_lines(heading).count == 2);
    shell_settings_expanded(settings);
}

static void require_no_option(StrList pins)
{
    FOR_EACH (const char *, pin, pins)
        REQUIRE((**pin != '-' || pin_address(*pin) || str_starts(*pin, "--trusted-host ")) &&
                !str_has_control(*pin));
}

static Profile written_and_read(const Profile *profile, const char *folder)
{
    ProfileFiles files = profile_render(profile);
    FOR_EACH (const ProfileFile, file, files)
        machine_add_file(path_join(folder, file->name), bytes_of(file->text));
    Profile again;
    REQUIRE(!profile_read(path_join(folder, PROFILE_FILE), &again));
    return again;
}

/* profile.ini, and then the files beside it. */
FUZZ_TARGET(profile)
{
    machine_add_file("/" PROFILE_FILE, take_part(&input));
    machine_add_files(input);
    Profile profile;
    if (profile_read("/" PROFILE_FILE, &profile))
        return;
    FOR_EACH (const InventoryEnvironment, environment, profile.inventory.environments) {
        require_no_option(environment->pip);
        require_no_option(environment->conda);
    }
    /* The first writing withholds secrets, and after that nothing changes. */
    Profile again = written_and_read(&profile, "/again");
    Profile third = written_and_read(&again, "/third");
    REQUIRE(json_equal(schema_write(&inventory_schema, &again.inventory),
                       schema_write(&inventory_schema, &third.inventory)));
    Profile merged = profile_merge(&again, &(Profile){.inventory.user = "root"}, "/saved");
    REQUIRE(merged.inventory.environments.count <= again.inventory.environments.count);
    REQUIRE(profile_changes(&profile, &again).count == 0);
}
