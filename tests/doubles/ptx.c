#include "tests/doubles/ptx.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { INVALID_PTX = 218, ILLEGAL_ADDRESS = 700 };
enum {
    MOST_NAMES = 48,
    MOST_INSTRUCTIONS = 128,
    MOST_WORDS = 24,
    MOST_FUNCTIONS = 4,
    MOST_BLOCKS = 8
};

typedef union {
    uint64_t whole;
    float real;
} Value;

typedef struct {
    int slot; /* -1 for a constant. */
    Value constant;
    uint64_t offset;
} Operand;

typedef struct Function Function;

typedef struct {
    const char *opcode;
    int guard; /* The slot of its predicate, or -1. */
    Operand operands[4];
    const Function *callee;
} Instruction;

/* The slots are the three special registers, then results and parameters, then registers. */
struct Function {
    const char *name;
    const char *names[MOST_NAMES];
    size_t sizes[MOST_NAMES];
    int name_count, parameter_end, count;
    Instruction code[MOST_INSTRUCTIONS];
};

enum { SPECIAL_COUNT = 3 };

static Function functions[MOST_FUNCTIONS];
static int function_count;
static struct {
    char *data;
    size_t size;
} blocks[MOST_BLOCKS];

unsigned long long ptx_allocate(size_t size)
{
    for (unsigned long long i = 1; i < MOST_BLOCKS; i++) {
        if (!blocks[i].data && (blocks[i].data = calloc(1, size))) {
            blocks[i].size = size;
            return i << 40;
        }
    }
    return 0;
}

void *ptx_memory(unsigned long long address, size_t size)
{
    unsigned long long block = address >> 40;
    unsigned long long offset = address - (block << 40);
    return block < MOST_BLOCKS && offset + size <= blocks[block].size ? blocks[block].data + offset
                                                                      : NULL;
}

static bool is(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

const void *ptx_find(const char *name)
{
    for (int i = 0; i < function_count; i++)
        if (functions[i].name && is(functions[i].name, name))
            return &functions[i];
    return NULL;
}

static int slot_of(const Function *function, const char *name, size_t length)
{
    for (int i = 0; i < function->name_count; i++)
        if (strlen(function->names[i]) == length && strncmp(function->names[i], name, length) == 0)
            return i;
    return -1;
}

static void declare(Function *function, const char *type, const char *name)
{
    function->sizes[function->name_count] = is(type, ".u64") ? 8 : 4;
    function->names[function->name_count++] = name;
}

static int split(char *text, char **words)
{
    int count = 0;
    char *rest = NULL;
    for (char *word; count < MOST_WORDS && (word = strtok_r(text, " \t\n,()[]}", &rest));
         text = NULL)
        words[count++] = word;
    return count;
}

static void read_heading(char **words, int count)
{
    Function *function = &functions[function_count++];
    declare(function, "", "%ctaid.x");
    declare(function, "", "%ntid.x");
    declare(function, "", "%tid.x");
    int i = 0;
    while (i < count && !is(words[i], ".func") && !is(words[i], ".entry"))
        i++;
    while (++i < count) {
        if (*words[i] == '.' && i + 2 < count) {
            declare(function, words[i + 1], words[i + 2]);
            i += 2;
        } else {
            function->name = words[i];
        }
    }
    function->parameter_end = function->name_count;
}

static bool read_operand(const Function *function, const char *opcode, const char *word,
                         Operand *operand)
{
    size_t length = strcspn(word, "+");
    char *end = NULL;
    operand->slot = slot_of(function, word, length);
    operand->offset = strtoull(word + length, NULL, 10);
    if (operand->slot >= 0)
        return true;
    if (strstr(opcode, ".f32"))
        operand->constant.real = strtof(word, &end);
    else
        operand->constant.whole = strtoull(word, &end, 10);
    return !*end;
}

static bool read_statement(Function *function, char **words, int count)
{
    if (is(words[0], ".reg")) {
        for (int i = 2; i < count; i++)
            declare(function, words[1], words[i]);
        return true;
    }
    Instruction *instruction = &function->code[function->count++];
    bool is_guarded = *words[0] == '@' && count > 1;
    instruction->guard = is_guarded ? slot_of(function, words[0] + 1, strlen(words[0] + 1)) : -1;
    instruction->opcode = words[is_guarded];
    Operand *operand = instruction->operands;
    for (int i = is_guarded + 1; i < count; i++) {
        if (ptx_find(words[i]))
            instruction->callee = ptx_find(words[i]);
        else if (operand == instruction->operands + 4 ||
                 !read_operand(function, instruction->opcode, words[i], operand++))
            return false;
    }
    return !is_guarded || instruction->guard >= 0;
}

int ptx_load(const char *text)
{
    static char copy[16384];
    strncpy(copy, text, sizeof copy - 1);
    for (char *comment = copy; (comment = strstr(comment, "//"));)
        memset(comment, ' ', strcspn(comment, "\n"));
    for (char *piece = copy; *piece;) {
        char *end = piece + strcspn(piece, ";{");
        char ending = *end;
        char *words[MOST_WORDS];
        *end = 0;
        int count = split(piece, words);
        if (ending == '{')
            read_heading(words, count);
        else if (count > 0 && (function_count == 0 ||
                               !read_statement(&functions[function_count - 1], words, count)))
            return INVALID_PTX;
        piece = end + (ending != 0);
    }
    return 0;
}

static bool compute_real(const char *opcode, float a, float b, float c, float *result)
{
    if (is(opcode, "mul.f32"))
        *result = a * b;
    else if (is(opcode, "fma.rn.f32"))
        *result = fmaf(a, b, c);
    else if (is(opcode, "add.f32"))
        *result = a + b;
    else if (is(opcode, "sub.f32"))
        *result = a - b;
    else if (is(opcode, "div.rn.f32"))
        *result = a / b;
    else if (is(opcode, "rcp.rn.f32"))
        *result = 1 / a;
    else if (is(opcode, "abs.f32"))
        *result = fabsf(a);
    else if (is(opcode, "sqrt.rn.f32"))
        *result = sqrtf(a);
    /* A GPU's approximations are good to about 22 bits, so these err by that much. */
    else if (is(opcode, "ex2.approx.f32"))
        *result = exp2f(a) * (1 + 0x1p-22F);
    else if (is(opcode, "lg2.approx.f32"))
        *result = log2f(a) + 0x1p-22F;
    else
        return false;
    return true;
}

static bool compute(const char *opcode, const Value *in, Value *result)
{
    if (compute_real(opcode, in[1].real, in[2].real, in[3].real, &result->real))
        return true;
    if (is(opcode, "mov.u32") || is(opcode, "cvta.to.global.u64") ||
        strncmp(opcode, "ld.param.", 9) == 0)
        *result = in[1];
    else if (is(opcode, "mad.lo.u32"))
        result->whole = (uint32_t)(in[1].whole * in[2].whole + in[3].whole);
    else if (is(opcode, "mul.wide.u32"))
        result->whole = in[1].whole * in[2].whole;
    else if (is(opcode, "add.u64"))
        result->whole = in[1].whole + in[2].whole;
    else if (is(opcode, "setp.ge.u32"))
        result->whole = in[1].whole >= in[2].whole;
    else if (is(opcode, "setp.lt.f32"))
        result->whole = in[1].real < in[2].real;
    else if (is(opcode, "selp.f32"))
        *result = in[3].whole ? in[1] : in[2];
    else
        return false;
    return true;
}

static int run(const Function *function, Value *slots);

static int execute(const Instruction *instruction, Value *slots)
{
    Value in[4];
    for (int i = 0; i < 4; i++) {
        const Operand *operand = &instruction->operands[i];
        in[i] = operand->slot >= 0 ? slots[operand->slot] : operand->constant;
        in[i].whole += operand->offset;
    }
    Value result = {0};
    int error = 0;
    bool stores = is(instruction->opcode, "st.global.f32");
    if (stores || is(instruction->opcode, "ld.global.f32")) {
        float *memory = ptx_memory(in[!stores].whole, sizeof *memory);
        if (!memory)
            return ILLEGAL_ADDRESS;
        result.real = *memory = stores ? in[1].real : *memory;
    } else if (instruction->callee) {
        Value inner[MOST_NAMES] = {[SPECIAL_COUNT + 1] = in[1]};
        error = run(instruction->callee, inner);
        result = inner[SPECIAL_COUNT];
    } else if (!compute(instruction->opcode, in, &result)) {
        return INVALID_PTX;
    }
    if (!stores && instruction->operands[0].slot >= 0)
        slots[instruction->operands[0].slot] = result;
    return error;
}

static int run(const Function *function, Value *slots)
{
    int error = 0;
    for (int i = 0; i < function->count && !error; i++) {
        const Instruction *instruction = &function->code[i];
        if (instruction->guard >= 0 && !slots[instruction->guard].whole)
            continue;
        if (is(instruction->opcode, "ret"))
            break;
        error = execute(instruction, slots);
    }
    return error;
}

int ptx_launch(const void *entry, unsigned block_count, unsigned threads, void **arguments)
{
    const Function *function = entry;
    int error = 0;
    for (unsigned i = 0; i < block_count * threads && !error; i++) {
        Value slots[MOST_NAMES] = {{i / threads}, {threads}, {i % threads}};
        for (int slot = SPECIAL_COUNT; slot < function->parameter_end; slot++)
            memcpy(&slots[slot], arguments[slot - SPECIAL_COUNT], function->sizes[slot]);
        error = run(function, slots);
    }
    return error;
}
