#include "shared/base/size.h"

#include "shared/base/str.h"

#include <string.h>

static const struct {
    const char *name;
    long long bytes;
} units[] = {{"TB", TIB}, {"GB", GIB}, {"MB", MIB}, {"KB", KIB}};

const char *size_text(long long bytes)
{
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (bytes < units[i].bytes)
            continue;
        const char *number = str_format("%.1f", (double)bytes / (double)units[i].bytes);
        return str_format("%s %s", str_replace(number, ".0", ""), units[i].name);
    }
    return str_format(TR("%lld bytes"), bytes);
}

const char *size_literal(long long bytes)
{
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (bytes != 0 && bytes % units[i].bytes == 0)
            return str_format("%lld%s", bytes / units[i].bytes, units[i].name);
    return str_format("%lld", bytes);
}

/* Returns the bytes in the unit, or 0 if it is none. */
static long long typed_unit(const char *unit)
{
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (unit[0] == str_lower(units[i].name)[0] &&
            strlist_has(STRLIST("", "b", "i", "ib"), unit + 1))
            return units[i].bytes;
    }
    return str_empty(unit) || str_eq(unit, "b") ? 1 : 0;
}

static bool take_decimal(const char **cursor, double *value)
{
    long long whole = 0;
    if (!str_take_number(cursor, &whole) && (**cursor != '.' || !char_is_digit((*cursor)[1])))
        return false;
    *value = (double)whole;
    if (**cursor == '.') {
        double place = 1;
        for (++*cursor; char_is_digit(**cursor); ++*cursor) {
            place /= 10;
            *value += place * (**cursor - '0');
        }
    }
    return true;
}

Error size_from_typed(const char *typed, long long whole, long long *bytes)
{
    const char *rest = str_lower(str_trim(str_replace(typed, "\xC2\xA0", " ")));
    double number = 0;
    if (rest[0] == '-')
        return TR("A size cannot be negative.");
    if (strchr(rest, ','))
        return TR("A comma could mean thousands or decimals. Write 4.5GB or 4500MB.");
    if (!take_decimal(&rest, &number))
        return TR("This is not a size. Write a number and a unit, such as 8GB.");

    const char *unit = str_trim(rest);
    bool is_percentage = str_eq(unit, "%") && whole > 0;
    double factor = is_percentage ? (double)whole / 100 : (double)typed_unit(unit);
    if (factor == 0)
        return TR("The unit is unknown. Use MB, GB or TB.");
    double exact = number * factor;
    if (str_empty(unit) && exact > 0 && exact < (double)(64 * MIB))
        return TR("Without a unit WSL takes the number as bytes. Add MB or GB.");
    if (exact > 0 && exact < (double)MIB)
        return TR("This is less than 1 MB. Check the unit.");
    if (exact > (double)(1024 * TIB))
        return TR("This is larger than any disk or memory. Check the unit.");
    *bytes = ((long long)exact + MIB / 2) / MIB * MIB;
    return NULL;
}

long long size_round_up(long long bytes, long long unit)
{
    return (bytes + unit - 1) / unit * unit;
}

long long size_min(long long a, long long b)
{
    return a < b ? a : b;
}

long long size_max(long long a, long long b)
{
    return a > b ? a : b;
}
