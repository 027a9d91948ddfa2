#include "shared/cli/language.h"

#include "shared/handshake/exchange.h"
#include "shared/os/os.h"

/* The files of locale/, as pairs of name and text. Ends with NULL. */
extern const char *const embedded_locales[];

static const char *chosen = "en";

const char *language_named(const char *name)
{
    name = str_replace(str_lower(str_until(name, ".@:")), "-", "_");
    if (str_eq(name, "en") || str_starts(name, "en_"))
        return "en";
    /* Taiwan and Hong Kong write Traditional Chinese, for which there is no catalogue. */
    return strlist_has(STRLIST("zh", "zh_cn", "zh_sg"), name) || str_starts(name, "zh_hans")
               ? "zh_CN"
               : NULL;
}

const char *language_tag(void)
{
    return str_replace(chosen, "_", "-");
}

Error language_choose(const char *wanted)
{
    if (wanted && !language_named(wanted))
        return error_refused(
            str_format(TR("There is no language %s. There are en and zh."), wanted));
    const char *name = str_or(wanted, str_or(os_variable(LANGUAGE_VARIABLE), side_language()));
    const char *language = str_or(language_named(name), "en");
    const char *catalogue = NULL;
    for (const char *const *pair = embedded_locales; *pair; pair += 2)
        catalogue = str_eq(*pair, str_format("%s.po", language)) ? pair[1] : catalogue;
    if (!str_eq(language, chosen))
        messages_use(catalogue);
    chosen = language;
    StrList changes = exchange_share_variable((StrList){0}, LANGUAGE_VARIABLE, language, "");
    FOR_EACH (const char *, change, changes)
        side_set_variable(str_until(*change, "="), str_behind(*change, "="));
    return NULL;
}
