/* Keeps Wine's desktop open until standard input ends. Each start of the desktop writes Wine's own
 * display adapter over the simulated ones, so it must start once, before any test. */
#include <stdio.h>
#include <windows.h>

int main(void)
{
    SendMessageW(GetDesktopWindow(), WM_NULL, 0, 0);
    GetSystemMetrics(SM_CMONITORS);
    puts("ready");
    fflush(stdout);
    getchar();
    return 0;
}
