#include "tests/unit/test.h"

#include "shared/base/quote.h"
#include "tests/unit/chance.h"
#include "win/os/win32.h"

#include <shellapi.h>

TEST(any_argument_survives_windows_own_splitting)
{
    Chance chance = {5};
    for (int round = 0; round < 2000; round++) {
        const char *word = chance_word(&chance);
        const char *line = quote_all(STRLIST("x.exe", word, "end"), quote_windows_argument);
        int count = 0;
        wchar_t **split = CommandLineToArgvW(to_wide(line), &count);
        test_context(line);
        EXPECT_TEXT(count == 3 ? from_wide(split[1]) : NULL, word);
        LocalFree(split);
    }
}
