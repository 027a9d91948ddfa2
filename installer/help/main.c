#include "installer/help/help.h"

#include "shared/os/files.h"

int main(int argc, char **argv)
{
    if (argc != 5)
        return exit_with(error_refused("Usage: make_help man|SHELL TEMPLATE OUTPUT DATE"));
    const char *kind = argv[1];
    const char *template = file_text(argv[2]);
    if (!template)
        return exit_with(str_format("%s cannot be read.", argv[2]));
    const char *text =
        str_eq(kind, "man") ? man_page(template, argv[4]) : completion_script(kind, template);
    if (!text)
        return exit_with(error_refused(str_format("There is no completion for %s.", kind)));
    OsResult written = os_write_file(argv[3], bytes_of(text), OS_WRITE_QUICK);
    if (written.code)
        return exit_with(str_format("%s: %s.", argv[3], written.text));
    return EXIT_DONE;
}
