/* Windows' part in `disk`. */
#include "shared/commands/disk.h"

#include "shared/cli/cli.h"
#include "win/disk/survey.h"

Error side_survey_space(const char *distro, SpaceSurvey *survey)
{
    return survey_space(distro, NULL, survey);
}

ExitCode command_measure_space(const Invocation *invocation)
{
    const char *caller = invocation->operands.count > 0 ? invocation->operands.items[0] : NULL;
    SpaceSurvey survey = {0};
    Error error = survey_space(option_value(invocation, OPTION_DISTRO), caller, &survey);
    if (!error)
        space_print_answer(&space_survey_schema, &survey);
    return exit_with(error);
}
