/* The unit tests' harness. A test registers itself; a failed expectation lets the test go on. */
#pragma once

#include "shared/base/bytes.h"
#include "shared/base/str.h"

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        test_register(#name, name);                                                                \
    }                                                                                              \
    static void name(void)

#define EXPECT(condition) test_expect(condition, __FILE__, __LINE__, #condition)
#define EXPECT_NUMBER(actual, expected)                                                            \
    test_expect_number((long long)(actual), (long long)(expected), __FILE__, __LINE__)
#define EXPECT_TEXT(actual, expected) test_expect_text(actual, expected, false, __FILE__, __LINE__)
#define EXPECT_PART(actual, part) test_expect_text(actual, part, true, __FILE__, __LINE__)

/* The bytes of a string literal, zeros included. */
#define LITERAL(text) ((Bytes){text, sizeof(text) - 1})

void test_register(const char *name, void (*run)(void));
void test_expect(bool holds, const char *file, int line, const char *problem);
void test_expect_number(long long actual, long long expected, const char *file, int line);
void test_expect_text(const char *actual, const char *expected, bool as_part, const char *file,
                      int line);

/* Names the row of a table in the failures that follow. */
void test_context(const char *text);

/* Returns a new, empty folder. */
const char *test_folder(void);

/* Creates a file in a folder of its own. */
const char *test_file(const char *name, const char *content);

/* Returns the words that start this program as a child: "print", "flood", "crash" or "hang". */
StrList test_child(const char *behaviour);
