#include "tests/unit/test.h"

#include "shared/cli/route.h"
#include "shared/side.h"

static Where where_of(const char *line)
{
    Invocation invocation;
    EXPECT(!cli_parse(str_split(line, " "), &invocation));
    return route_of(&invocation);
}

TEST(each_command_has_a_function_on_the_side_that_carries_it_out)
{
    for (const Command *command = all_commands; command->name; command++) {
        test_context(command->name);
        if (command->where == WHERE_ASKED || command->where == WHERE_EITHER_SIDE)
            EXPECT(command->run != NULL);
        else if (command->options & WITH(OS))
            EXPECT(command->run || side_command(command->name));
        else
            EXPECT_NUMBER(side_command(command->name) != NULL,
                          side_is_windows == (command->where == WHERE_WINDOWS));
    }
    for (const SideCommand *own = side_commands; own->name; own++)
        EXPECT(command_named(own->name) != NULL);
}

TEST(some_options_change_where_a_command_goes)
{
    EXPECT_NUMBER(where_of("status --distro Other"), WHERE_EITHER_SIDE);
    EXPECT_NUMBER(where_of("status --distro Other --local"), WHERE_ASKED);
    EXPECT_NUMBER(where_of("report --distro Other --replay saved.json"), WHERE_ASKED);
    EXPECT_NUMBER(where_of("save"), WHERE_DISTRO);
    EXPECT_NUMBER(where_of("save --list"), WHERE_ASKED);
    EXPECT_NUMBER(where_of("undo --list"), WHERE_EITHER_SIDE);
    EXPECT_NUMBER(where_of("restore --image saved.tar"), WHERE_WINDOWS);
    EXPECT_NUMBER(where_of("build tensorflow"), WHERE_DISTRO_CHANGES);
    EXPECT_NUMBER(where_of("build tensorflow --check"), WHERE_DISTRO);
}
