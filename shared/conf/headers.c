#include "shared/conf/headers.h"

#include <string.h>

static const char *name_in(const char *line)
{
    Buffer name = {0};
    for (; *line && *line != ']' && *line != '#' && *line != ';'; line++)
        if (char_is_letter((unsigned char)*line) || char_is_digit((unsigned char)*line))
            buffer_add_char(&name, (unsigned char)*line);
    return buffer_text(&name);
}

static const char *section_named(ConfDialect dialect, const char *name)
{
    for (const ConfKey *key = conf_keys(dialect); key->name; key++)
        if (strcspn(key->name, ".") == strlen(name) &&
            str_eq_nocase(conf_key_section(key->name), name))
            return conf_key_section(key->name);
    return NULL;
}

const char *conf_section_spelt(const char *line)
{
    const char *name = name_in(line);
    return str_or(section_named(CONF_WSLCONFIG, name), section_named(CONF_WSL_CONF, name));
}

bool conf_fault_is_in_header(const ConfFault *fault)
{
    return fault->kind == FAULT_SECTION_NAME || fault->kind == FAULT_NO_BRACKET ||
           fault->kind == FAULT_TEXT_AFTER_HEADER;
}

static ConfHeader last_header_before(const Conf *conf, size_t offset)
{
    ConfHeader header = {0};
    FOR_EACH (const ConfSection, section, conf->sections)
        if (section->line_start < offset)
            header = (ConfHeader){.line = section->line, .line_start = section->line_start};
    FOR_EACH (const ConfFault, fault, conf->faults)
        if (conf_fault_is_in_header(fault) && fault->line_start < offset &&
            fault->line > header.line)
            header = (ConfHeader){
                .is_broken = true, .line = fault->line, .line_start = fault->line_start};
    return header;
}

ConfHeader conf_header_above(const Conf *conf, const ConfEntry *entry)
{
    ConfHeader header = last_header_before(conf, entry->line_start);
    if (header.line == 0)
        return header;
    const char *line = conf_excerpt(conf, header.line_start);
    header.kind = HEADER_KNOWN;
    if ((header.section = conf_section_spelt(line)))
        return header;
    const char *name = name_in(line);
    const char *word = conf_text(conf, entry->name_start, entry->name_end);
    const ConfKey *key = conf_key_guess(conf->dialect, str_format("%s.%s", name, word));
    header.section = key ? str_nearest(name, STRLIST(conf_key_section(key->name))) : NULL;
    header.kind = header.section ? HEADER_MISTYPED : HEADER_FOREIGN;
    return header;
}
