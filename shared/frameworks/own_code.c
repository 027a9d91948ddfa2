#include "shared/frameworks/own_code.h"

const OwnCode *own_code_of(const GpuPackage *descriptor)
{
    static const struct {
        const char *name;
        const OwnCode *code;
    } known[] = {{"torch", &torch_code}, {"tensorflow", &tensorflow_code}, {"jax", &jax_code}};
    static const OwnCode none;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (str_eq(known[i].name, descriptor->name))
            return known[i].code;
    return &none;
}
