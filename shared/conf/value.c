#include "shared/conf/value.h"

#include "shared/base/size.h"
#include "shared/os/files.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* WSL uses strtoull and multiplies unchecked, so a sign passes and the product wraps. */
static bool read_size(const char *text, unsigned long long *size)
{
    static const char *const suffixes[] = {"", "B", "K", "KB", "M", "MB", "G", "GB", "T", "TB"};
    const char *at = text + strspn(text, " \t\n\v\f\r");
    bool negative = *at == '-';
    at += negative || *at == '+';
    unsigned long long number = 0;
    bool overflow = false;
    for (; char_is_digit(*at); at++) {
        unsigned digit = (unsigned)(*at - '0');
        overflow |= number > (ULLONG_MAX - digit) / 10;
        number = number * 10 + digit;
    }
    if (overflow)
        number = ULLONG_MAX;
    else if (negative)
        number = 0 - number;
    if (number == 0 && (text[0] != '0' || at != text + 1))
        return false;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (str_eq(at, suffixes[i])) {
            *size = number << (10 * (i / 2));
            return true;
        }
    }
    return false;
}

static bool read_int(const char *text, long long *number)
{
    char *end = NULL;
    *number = strtoll(text, &end, 0);
    return *text && !*end && *number >= INT_MIN && *number <= INT_MAX;
}

static bool read_choice(const ConfKey *key, ConfValue *value)
{
    StrList choices = str_split(key->choices, " ");
    FOR_EACH (const char *, choice, choices) {
        if (str_eq_nocase(*choice, value->text)) {
            value->text = *choice;
            return true;
        }
    }
    return false;
}

static bool is_mac_address(const char *text)
{
    enum { LENGTH = 17 };
    if (strlen(text) != LENGTH || (text[2] != ':' && text[2] != '-'))
        return false;
    for (size_t i = 0; i < LENGTH; i++)
        if (i % 3 == 2 ? text[i] != text[2] : !strchr("0123456789abcdefABCDEF", text[i]))
            return false;
    return true;
}

/* WSL uses std::stoi, which ignores what follows the number. */
static bool is_port_list(const char *text)
{
    StrList ports = str_split(text, ",");
    FOR_EACH (const char *, port, ports) {
        long long number = strtoll(*port, NULL, 10);
        if (number <= 0 || number > USHRT_MAX)
            return false;
    }
    return true;
}

static bool is_ipv4_address(const char *text)
{
    for (int part = 0; part < 4; part++) {
        long long number = 0;
        if ((part > 0 && *text++ != '.') || !str_take_number(&text, &number) || number > UCHAR_MAX)
            return false;
    }
    return *text == 0;
}

bool conf_value_read(const ConfKey *key, const char *text, ConfValue *value)
{
    *value = (ConfValue){.text = text};
    switch (key->type) {
    case CONF_SIZE:
        return read_size(text, &value->size);
    case CONF_BOOL:
        value->number = str_eq_nocase(text, "true") || str_eq(text, "1");
        return value->number || str_eq_nocase(text, "false") || str_eq(text, "0");
    case CONF_INT:
        return read_int(text, &value->number);
    case CONF_ENUM:
        return read_choice(key, value);
    case CONF_MAC:
        return is_mac_address(text);
    case CONF_PORTS:
        return is_port_list(text);
    case CONF_IPV4:
        return is_ipv4_address(text);
    default:
        return true;
    }
}

bool conf_value_eq(const ConfKey *key, const ConfValue *a, const ConfValue *b)
{
    if (key->type == CONF_SIZE || key->type == CONF_BOOL || key->type == CONF_INT)
        return a->size == b->size && a->number == b->number;
    return str_eq(a->text, b->text);
}

const char *conf_value_text(const ConfKey *key, const ConfValue *value)
{
    switch (key->type) {
    case CONF_SIZE:
        return value->size == 0 || value->size > LLONG_MAX ? str_format("%llu", value->size)
                                                           : size_text((long long)value->size);
    case CONF_BOOL:
        return value->number ? "true" : "false";
    case CONF_INT:
        return str_format("%lld", value->number);
    default:
        return value->text;
    }
}

const char *conf_value_rule(const ConfKey *key)
{
    switch (key->type) {
    case CONF_SIZE:
        return TR("WSL needs a whole number with an upper-case unit, such as 8GB.");
    case CONF_BOOL:
        return TR("WSL needs true or false.");
    case CONF_INT:
        return TR("WSL needs a whole number.");
    case CONF_ENUM:
        return str_format(TR("WSL needs one of: %s."), str_replace(key->choices, " ", ", "));
    case CONF_MAC:
        return TR("WSL needs six pairs of hexadecimal digits, such as 00:15:5D:01:02:03.");
    case CONF_PORTS:
        return TR(
            "WSL needs ports from 1 to 65535, with commas between them. It takes those that are.");
    case CONF_IPV4:
        return TR("WSL needs an address such as 10.255.255.254, and turns DNS tunnelling off for "
                  "any other.");
    default:
        return "";
    }
}

static const char *without_outer_quotes(const char *text)
{
    size_t length = strlen(text);
    bool quoted =
        length >= 2 && strchr("\"'", text[0]) && strchr(text + 1, text[0]) == text + length - 1;
    return quoted ? mem_copy(text + 1, length - 2) : text;
}

static const char *typed_bool(const char *typed)
{
    if (strlist_has_nocase(STRLIST("true", "yes", "on", "1"), typed))
        return "true";
    return strlist_has_nocase(STRLIST("false", "no", "off", "0"), typed) ? "false" : typed;
}

/* People copy paths from guides with the backslashes already doubled. */
static const char *typed_path(const char *typed)
{
    const char *single = str_replace(typed, "\\\\", "\\");
    return single[0] == '\\' && single[1] != '\\' && typed[1] == '\\' ? str_format("\\%s", single)
                                                                      : single;
}

/* WSL reads a leading 0 as octal, which a person means only for a umask. */
static const char *typed_int(const ConfKey *key, const char *typed)
{
    long long number = 0;
    bool is_decimal = !str_eq(key->name, "filesystem.umask") && str_to_number(typed, &number);
    return is_decimal ? str_format("%lld", number) : typed;
}

Error conf_value_from_typed(ConfDialect dialect, const ConfKey *key, const char *typed,
                            long long host_memory, ConfValue *value)
{
    if (str_has_control(typed))
        return TR("A value cannot hold a line break or another control character.");
    const char *text = without_outer_quotes(str_trim(typed));
    if (str_empty(text))
        return str_format(TR("The value is empty. For the default, run: wslcuda config unset %s"),
                          conf_key_short(key->name));
    if (key->type == CONF_SIZE) {
        long long bytes = 0;
        Error error =
            size_from_typed(text, str_eq(key->name, "wsl2.memory") ? host_memory : 0, &bytes);
        if (error)
            return error;
        text = size_literal(bytes);
    } else if (key->type == CONF_BOOL) {
        text = typed_bool(text);
    } else if (key->type == CONF_INT) {
        text = typed_int(key, text);
    } else if (key->type == CONF_PATH) {
        text = typed_path(text);
        if (!path_is_windows_absolute(text))
            return TR("WSL needs a full Windows path, such as D:\\wsl\\name, and expands no "
                      "variables. In a Linux shell, put the path in single quotes.");
    }
    if (!conf_value_read(key, text, value))
        return conf_value_rule(key);
    if (dialect == CONF_WSLCONFIG && !str_is_ascii(text))
        return TR(
            "WSL garbles every character outside ASCII in a value. Choose a plain ASCII name.");
    return NULL;
}

const char *conf_value_literal(const ConfValue *value)
{
    const char *escaped = str_replace(str_replace(value->text, "\\", "\\\\"), "\"", "\\\"");
    bool needs_quotes = strchr(escaped, '#') || !str_eq(escaped, str_trim(escaped));
    return needs_quotes ? str_format("\"%s\"", escaped) : escaped;
}
