/* Usage: overflow loop|copy TEXT. Built like the product, it puts the text into a small buffer on
 * the stack, to show that the stack protector and _FORTIFY_SOURCE end a program that overruns. */
#include <stdio.h>
#include <string.h>

__attribute__((noinline)) static void fill(volatile char *buffer, const char *text)
{
    while (*text)
        *buffer++ = *text++;
}

__attribute__((noinline)) static void show(const char *how, const char *text)
{
    char buffer[16] = {0};
    if (strcmp(how, "loop") == 0)
        fill(buffer, text);
    else
        memcpy(buffer, text, strlen(text) + 1);
    printf("copied %.1s\n", buffer);
    fflush(stdout);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    show(argv[1], argv[2]);
    puts("returned");
    return 0;
}
