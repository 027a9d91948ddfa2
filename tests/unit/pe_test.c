#include "tests/unit/test.h"

#include "shared/binary/pe.h"
#include "shared/compat/cuda_libraries.h"

#include <stdint.h>
#include <string.h>

enum { HEADER = 0x40, DIRECTORIES = HEADER + 136, SECTIONS = HEADER + 264 };
enum { DATA = 0x200, KERNELS = 0x400, SIZE = 0x600 };

/* The address at which that part of the first section is loaded. */
#define AT(offset) (0x1000 + (offset))

static void put(char *file, size_t offset, size_t size, uint64_t number)
{
    memcpy(file + offset, &number, size);
}

static void put_text(char *file, size_t offset, const char *text)
{
    memcpy(file + offset, text, strlen(text) + 1);
}

static void put_words(char *file, size_t offset, const uint32_t *words, size_t count)
{
    memcpy(file + offset, words, count * sizeof *words);
}

#define WORDS(file, offset, ...)                                                                   \
    put_words(file, offset, (const uint32_t[]){__VA_ARGS__},                                       \
              COUNT_OF(((const uint32_t[]){__VA_ARGS__})))

/* It imports "beta" and number 7 of cudart64_12.dll, delays nvcuda.dll, exports "alpha" and "beta"
 * as numbers 5 and 7, and has machine code for sm_86. */
static char *sample_dll(void)
{
    char *file = mem_alloc(SIZE);
    put_text(file, 0, "MZ");
    put(file, 0x3C, 4, HEADER);
    put_text(file, HEADER, "PE");
    put(file, HEADER + 4, 4, 0x28664);
    put(file, HEADER + 20, 2, 240);
    put(file, HEADER + 24, 2, 0x20B);
    WORDS(file, DIRECTORIES - 4, 16, AT(0x80), 40, AT(0), 40);
    put(file, DIRECTORIES + 13 * 8, 4, AT(0x30));
    WORDS(file, SECTIONS + 8, 0x200, AT(0), 0x200, DATA);
    put_text(file, SECTIONS + 40, ".nv_fatb");
    WORDS(file, SECTIONS + 48, 80, 0x2000, 0x200, KERNELS);

    WORDS(file, DATA, AT(0xC0), 0, 0, AT(0x100), AT(0xC0));
    WORDS(file, DATA + 0x30, 1, AT(0x110));
    WORDS(file, DATA + 0x80 + 16, 5, 3, 2, AT(0xE0), AT(0xF0));
    WORDS(file, DATA + 0xC0, AT(0x12E), 0, 7, 0x80000000);
    WORDS(file, DATA + 0xE0, 1, 0, 1, 0, AT(0x120), AT(0x130));
    put_text(file, DATA + 0x100, "cudart64_12.dll");
    put_text(file, DATA + 0x110, "nvcuda.dll");
    put_text(file, DATA + 0x120, "alpha");
    put_text(file, DATA + 0x130, "beta");
    WORDS(file, KERNELS, 0xBA55ED50, 0x100001, 64, 0, 2, 64, 0, 0, 0, 0, 0x10007, 86);
    return file;
}

TEST(a_dll_tells_its_imports_exports_and_kernels)
{
    Bytes dll = {sample_dll(), SIZE};
    BinaryFile file = pe_read(dll);
    EXPECT(file.state == BINARY_USABLE && !file.is_garbled && file.has_kernels);
    EXPECT_TEXT(str_join(file.needed, " "), "cudart64_12.dll");
    EXPECT_TEXT(str_join(file.delayed, " "), "nvcuda.dll");
    EXPECT_TEXT(str_join(pe_imports_from(dll, "CUDART64_12.DLL"), " "), "beta #7");
    StrList asked = STRLIST("a", "alpha", "Beta", "beta", "gamma", "#4", "#5", "#6", "#7", "#8");
    EXPECT_TEXT(str_join(pe_lacking_exports(dll, asked), " "), "a Beta gamma #4 #6 #8");
    KernelGroups groups;
    EXPECT(pe_kernels(dll, FATBIN_WHOLE, &groups) && groups.count == 1);
    EXPECT_TEXT(groups.count > 0 ? str_join(groups.items[0].targets, " ") : "", "sm_86");
}

TEST(a_cut_or_foreign_dll_is_never_taken_for_sound)
{
    char *dll = sample_dll();
    for (size_t size = 0; size < SIZE; size++) {
        Bytes cut = {mem_copy(dll, size), size};
        BinaryFile file = pe_read(cut);
        EXPECT(file.state == BINARY_DAMAGED || file.is_garbled);
        EXPECT_NUMBER(pe_lacking_exports(cut, STRLIST("gamma")).count, 0);
    }
    put(dll, DATA + 12, 4, 0xFFFFFFF0);
    EXPECT(pe_read((Bytes){dll, SIZE}).is_garbled);
    put(dll, HEADER + 4, 2, 0x14C);
    EXPECT_NUMBER(pe_read((Bytes){dll, SIZE}).state, BINARY_FOREIGN);
}

TEST(the_names_of_dlls_tell_their_library_and_cuda)
{
    static const char *const rows[][4] = {
        {"libcudart.so.11.0", "cudart64_110.dll", "cudart", "11"},
        {"libcudart.so.9.2", "cudart64_92.dll", "cudart", "9"},
        {"libcublasLt.so.13", "cublasLt64_13.dll", "cublasLt", "13"},
        {"libnvrtc.so.12", "nvrtc64_120_0.dll", "nvrtc", "12"},
        {"libnvrtc.so.11.2", "nvrtc64_112_0.dll", "nvrtc", "11"},
        {"libnvJitLink.so.12", "nvJitLink_120_0.dll", "nvJitLink", "12"},
        {"libcufft.so.11", "cufft64_11.dll", "cufft", NULL},
        {"libcudnn_ops_infer.so.8", "cudnn_ops_infer64_8.dll", "cudnn", NULL}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_context(rows[i][1]);
        EXPECT_TEXT(dll_of_soname(rows[i][0]), rows[i][1]);
        EXPECT(is_part_of_library(str_lower(rows[i][1]), rows[i][2]));
        EXPECT_TEXT(cuda_major_of_library(rows[i][1]), rows[i][3]);
    }
    EXPECT_TEXT(cuda_major_of_library("cupti64_2025.1.0.dll"), NULL);
    EXPECT(!cuda_library_of("cuda.dll") && !cuda_library_of("cublas.cp312-win_amd64.pyd"));
    EXPECT(is_driver_library("NVCUDA.DLL") && is_torch_library("C10.dll"));
}
