#include "shared/disk/compaction.h"
#include "shared/disk/show.h"
#include "tests/fuzz/fuzz.h"

FUZZ_TARGET(disk_survey)
{
    Error work = work_of_wsl(input.data);
    REQUIRE(!work || *work);
    SpaceSurvey survey;
    if (space_read_answer(&space_survey_schema, input, &survey))
        return;
    FOR_EACH (const DistroSpace, distro, survey.distros)
        REQUIRE(space_to_gain(distro) < 0 || space_to_gain(distro) < distro->file.bytes);
    print_space_survey(&survey);
    REQUIRE(space_survey_to_json(&survey));
}
