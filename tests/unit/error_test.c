#include "tests/unit/test.h"

#include "shared/cli/cli.h"
#include "shared/steps/verdict.h"

TEST(an_error_has_the_code_that_it_was_made_with)
{
    static const char text[] = "No.";
    Error refused = error_refused(text);
    Error failed = error_check_failed(text);
    EXPECT_TEXT(refused, text);
    EXPECT_NUMBER(error_exit_code(refused), EXIT_REFUSED);
    EXPECT_NUMBER(error_exit_code(failed), EXIT_CHECK_FAILED);
    EXPECT_NUMBER(error_exit_code(text), EXIT_INCOMPLETE);
    EXPECT_NUMBER(error_exit_code(error_refused(NULL)), EXIT_DONE);
}

TEST(the_code_survives_a_longer_message)
{
    Invocation invocation;
    Error error = verdict_unchanged_by(cli_parse(STRLIST("--no-such-option"), &invocation));
    EXPECT_PART(error, "--no-such-option");
    EXPECT_PART(error, " was changed.");
    EXPECT_NUMBER(error_exit_code(error), EXIT_REFUSED);
    EXPECT_NUMBER(error_exit_code(verdict_unchanged_by("The disk is full.")), EXIT_INCOMPLETE);
    EXPECT(!error_reworded(NULL, "Nothing went wrong."));
}
