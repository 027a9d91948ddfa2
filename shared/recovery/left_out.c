#include "shared/recovery/left_out.h"

#include "shared/base/unicode.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/side.h"

static const char *file_of(const char *nonce)
{
    return side_home() && is_random_id(nonce)
               ? path_join(side_home(), str_format("%s.not-restored", nonce))
               : NULL;
}

void left_out_print(StrList sentences)
{
    FOR_EACH (const char *, sentence, sentences)
        print_wrapped(0, str_format(TR("Not restored: %s"), *sentence));
}

void left_out_leave(const char *nonce, StrList sentences)
{
    Buffer text = {0};
    FOR_EACH (const char *, sentence, sentences)
        buffer_add_text(&text, str_format("%s\n", unicode_visible(*sentence)));
    if (sentences.count > 0 &&
        (!file_of(nonce) ||
         os_write_file(file_of(nonce), buffer_bytes(&text), OS_WRITE_QUICK).code))
        left_out_print(sentences);
}

StrList left_out_take(const char *nonce)
{
    const char *text = file_of(nonce) ? file_text(file_of(nonce)) : NULL;
    if (text)
        os_remove_file(file_of(nonce));
    return str_split(str_or(text, ""), "\n");
}
