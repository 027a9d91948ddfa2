#pragma once

/* Marks text that people read, so that one catalogue can be extracted from the source. Mark whole
 * sentences: a translation cannot reorder pieces that the code joins. */
#define TR(text) message_translated(text)

/* The same mark for text in a static table, which goes through TR where it is used. */
#define TR_LATER(text) text

/* Takes the text of a gettext .po file, or NULL for English. */
void messages_use(const char *catalogue);

/* Returns the text itself where the catalogue has no translation. Takes NULL. */
const char *message_translated(const char *text) __attribute__((format_arg(1)));

/* MinGW's GCC takes plain "printf" to mean Microsoft's dialect, which this project does not use. */
#ifdef __clang__
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#else
#define PRINTF_LIKE(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#endif
