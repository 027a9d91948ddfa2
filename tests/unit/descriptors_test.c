/* What the code takes for granted of every descriptor, and that the tables' own checks cannot see.
 */
#include "tests/unit/sample.h"
#include "tests/unit/test.h"

#include "shared/compat/frameworks.h"
#include "shared/facts/trials.h"
#include "shared/plan/plan.h"

static bool has_field(const Schema *schema, const char *name)
{
    for (const Field *field = schema->fields; field->name; field++)
        if (!field->record_names && str_eq(field->name, name))
            return true;
    return false;
}

TEST(each_descriptor_has_a_build_and_names_of_its_own)
{
    FOR_ROWS (GpuPackage, descriptor, gpu_packages) {
        test_context(descriptor->name);
        EXPECT(descriptor->builds->source && descriptor->distributions.count > 0);
        EXPECT(!has_field(&python_schema, descriptor->name) &&
               !has_field(&trials_schema, descriptor->name));
        FOR_EACH (const char *const, name, descriptor->distributions)
            EXPECT(descriptor_of_package(*name) == descriptor);
        FOR_EACH (const char *const, alias, descriptor->aliases) {
            Wishes wishes;
            EXPECT_TEXT(wishes_parse(STRLIST(*alias, descriptor->name), &wishes), NULL);
            EXPECT_NUMBER(wishes.frameworks.count, 1);
        }
    }
    for (const Check *check = all_checks(); check->id; check++)
        EXPECT(check_find(check->id)->judge == check->judge &&
               !str_contains(check_title(check), "%"));
}

/* A rule refuses installs and removes packages, and these traits fail checks. */
TEST(what_a_descriptor_fails_on_is_confirmed)
{
    FOR_ROWS (GpuPackage, descriptor, gpu_packages) {
        test_context(descriptor->name);
        FOR_ROWS (InstallRule, rule, descriptor->installs)
            EXPECT(!rule->unconfirmed.distribution && !rule->unconfirmed.lacks_libraries);
        FOR_ROWS (ReleaseTraits, row, descriptor->traits)
            EXPECT(!(row->finds_wheels && row->unconfirmed.finds_wheels) &&
                   !(row->misses_wheels && row->unconfirmed.misses_wheels));
    }
}

TEST(each_framework_is_a_member_of_the_facts_whether_or_not_it_was_looked_for)
{
    PythonFacts python = {0};
    sample_framework(&python, "tensorflow")->version = "2.20.0";
    json_t *object = schema_write(&python_schema, &python);
    EXPECT(json_is_object(json_object_get(object, "torch")) &&
           json_is_object(json_object_get(object, "jax")) &&
           !json_object_get(object, "frameworks"));
    json_object_del(object, "torch");
    EXPECT_TEXT(schema_read(&python_schema, object, &python), NULL);
    EXPECT_TEXT(python_framework(&python, descriptor_named("tensorflow"))->version, "2.20.0");
    EXPECT_TEXT(python_framework(&python, descriptor_named("torch"))->version, "");
    json_put(object, "jax", json_integer(1));
    EXPECT_PART(schema_read(&python_schema, object, &python), "\"jax\" has a value of the wrong");
}
