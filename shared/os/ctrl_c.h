/* Lets a command tidy up after Ctrl-C. */
#pragma once

#include <stdbool.h>

/* Between these two, Ctrl-C only makes ctrl_c_was_pressed true. */
void ctrl_c_catch(void);
void ctrl_c_release(void);
bool ctrl_c_was_pressed(void);
