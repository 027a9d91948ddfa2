#include "tests/unit/test.h"

#include "shared/base/toml.h"

static const char *as_json(const char *text)
{
    json_t *root = NULL;
    Error error = toml_parse(text, &root);
    return error ? error : str_replace(json_dumps(root, JSON_COMPACT), "\"", "'");
}

TEST(toml_is_read_in_each_of_its_forms)
{
    static const char *const cases[][2] = {
        {"# none\r\n\r\n", "{}"},
        {"a = 1_000 # x\r\nb=true\nc = 1979-05-27 07:32:00Z",
         "{'a':'1_000','b':true,'c':'1979-05-27 07:32:00Z'}"},
        {"a . \"b.c\" . 'd' = 'C:\\x # y'", "{'a':{'b.c':{'d':'C:\\\\x # y'}}}"},
        {"a = \"\\u738B\\t\\\"\"\nb = \"\"", "{'a':'\u738B\\t\\'','b':''}"},
        {"a = \"\"\"\n[x]\\\n   y\"\"\"\"\nb = '''\nz\n'''", "{'a':'[x]y\\'','b':'z\\n'}"},
        {"a = [ # x\n 'b', [],\n {c = 'd', e.f = false},\n]",
         "{'a':['b',[],{'c':'d','e':{'f':false}}]}"},
        {"[[t.i]]\nn='a'\n[t.i.s]\nk='v'\n[[t.i]]\nn='b'\n[ t ]\nx='y'",
         "{'t':{'i':[{'n':'a','s':{'k':'v'}},{'n':'b'}],'x':'y'}}"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_TEXT(as_json(cases[i][0]), cases[i][1]);
}

TEST(a_mistake_in_toml_is_named_by_its_line)
{
    const char *cases[] = {"b",
                           "b =",
                           "b = 'open",
                           "b = ['c' 'd']",
                           "[b",
                           "[a.b]",
                           "[[a]]",
                           "b = 'c' d",
                           "b = \"\\q\"",
                           "b = \"\\u12\"",
                           str_format("b = %s", str_replace(str_format("%9000s", ""), " ", "["))};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context(cases[i]);
        EXPECT_TEXT(as_json(str_format("a = 1\n%s", cases[i])), "Line 2 is not TOML.");
    }
}
