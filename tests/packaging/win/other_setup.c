/* Stands for a setup program whose window is open, until standard input ends. */
#include <stdio.h>
#include <windows.h>

int main(void)
{
    if (!CreateMutexW(NULL, FALSE, L"wslcuda-setup"))
        return 1;
    puts("ready");
    fflush(stdout);
    getchar();
    return 0;
}
