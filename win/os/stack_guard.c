/* What the stack protector and _FORTIFY_SOURCE call. MinGW's own version loads a provider of
 * cryptography, with a dozen DLLs, before the program can limit where DLLs come from. */
#include <stdint.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <ntsecapi.h>

_Noreturn void __stack_chk_fail(void);
_Noreturn void __chk_fail(void);

uintptr_t __stack_chk_guard;

/* Runs before main, so no protected function is under way. */
__attribute__((constructor)) static void choose_guard(void)
{
    RtlGenRandom(&__stack_chk_guard, sizeof __stack_chk_guard);
}

_Noreturn void __stack_chk_fail(void)
{
    __builtin_trap();
}

_Noreturn void __chk_fail(void)
{
    __builtin_trap();
}
