#include "shared/os/ctrl_c.h"

#include <signal.h>

static volatile sig_atomic_t was_pressed;
static void (*earlier_handler)(int);

static void note_press(int signal_number)
{
    /* Standard C, and Windows with it, forgets a handler once it has run. */
    signal(signal_number, note_press);
    was_pressed = 1;
}

void ctrl_c_catch(void)
{
    /* A script's background job starts with it ignored: a press is meant for another program. */
    earlier_handler = signal(SIGINT, SIG_IGN);
    if (earlier_handler != SIG_IGN)
        signal(SIGINT, note_press);
}

void ctrl_c_release(void)
{
    signal(SIGINT, earlier_handler);
}

bool ctrl_c_was_pressed(void)
{
    return was_pressed;
}
