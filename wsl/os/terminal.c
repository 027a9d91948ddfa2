#include "shared/os/os.h"

#include <sys/ioctl.h>
#include <unistd.h>

bool os_is_terminal(OsStream stream)
{
    static const int files[] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
    return isatty(files[stream]);
}

bool os_enable_colour(void)
{
    return os_is_terminal(OS_STDOUT);
}

int os_terminal_width(void)
{
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

const char *os_read_line(void)
{
    Buffer line = {0};
    char c = 0;
    while (read(STDIN_FILENO, &c, 1) == 1 && c != '\n')
        buffer_add(&line, &c, 1);
    return c == '\n' ? buffer_text(&line) : NULL;
}
