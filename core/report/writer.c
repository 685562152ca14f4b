#include "core/report/writer.h"

#include <math.h>
#include <string.h>

enum { FLUSH_BYTES = 1 << 16, NUMBER_SIZE = 32, SIGNIFICANT = 8, FIXED_DECIMALS = 6 };

static const double POWERS[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

/* Numbers are spelled backwards from `end`; each function returns where its text starts. */
static char *spell_whole(char *end, uint64_t value)
{
    do
        *--end = (char)('0' + value % 10);
    while (value /= 10);
    return end;
}

/* `scaled` is the magnitude times 10 to the power of `decimals`. */
static char *spell_scaled(char *end, bool negative, uint64_t scaled, size_t decimals)
{
    const bool sign = negative && scaled > 0;
    for (size_t i = 0; i < decimals; i++, scaled /= 10)
        *--end = (char)('0' + scaled % 10);
    if (decimals)
        *--end = '.';
    end = spell_whole(end, scaled);
    if (sign)
        *--end = '-';
    return end;
}

static uint64_t rounded(double magnitude)
{
    return (uint64_t)llrint(magnitude);
}

static char *spell_trimmed(char *end, double value, size_t decimals)
{
    uint64_t scaled = rounded(fabs(value) * POWERS[decimals]);
    for (; decimals > 0 && scaled % 10 == 0; decimals--)
        scaled /= 10;
    return spell_scaled(end, value < 0, scaled, decimals);
}

static char *spell_exponential(char *end, double value)
{
    const double exponent = floor(log10(fabs(value)));
    /* In two steps, since one power of ten would overflow for the smallest numbers. */
    const double half = floor(exponent / 2);
    end = spell_scaled(end, exponent < 0, rounded(fabs(exponent)), 0);
    *--end = 'e';
    return spell_trimmed(end, value / pow(10, half) / pow(10, exponent - half), SIGNIFICANT - 1);
}

static char *spell_number(char *end, double value)
{
    const double magnitude = fabs(value);
    if (!isfinite(value)) {
        *--end = 'A';
        *--end = 'N';
        return end;
    }
    if (magnitude == 0)
        return spell_whole(end, 0);
    if (magnitude < 1e-7 || magnitude >= 1e15)
        return spell_exponential(end, value);
    size_t decimals = 0;
    while (magnitude * POWERS[decimals] < POWERS[SIGNIFICANT - 1])
        decimals++;
    return spell_trimmed(end, value, decimals);
}

static char separator_of(const ds_writer *writer)
{
    return (char)(writer->separator ? writer->separator : '\t');
}

/* There is room for the separator before `start`. */
static void put_spelled(ds_writer *writer, char *start, const char *end)
{
    if (writer->in_row)
        *--start = separator_of(writer);
    writer->in_row = true;
    ds_text_append(&writer->text, start, (size_t)(end - start));
}

static void begin_cell(ds_writer *writer)
{
    char room[2] = "";
    put_spelled(writer, room + 1, room + 1);
}

void ds_put_whole(ds_writer *writer, uint64_t value)
{
    char room[NUMBER_SIZE], *end = room + sizeof room;
    put_spelled(writer, spell_whole(end, value), end);
}

void ds_put_number(ds_writer *writer, double value)
{
    char room[NUMBER_SIZE], *end = room + sizeof room;
    put_spelled(writer, spell_number(end, value), end);
}

void ds_put_fixed(ds_writer *writer, double value)
{
    char room[NUMBER_SIZE], *end = room + sizeof room;
    const double scaled = fabs(value) * POWERS[FIXED_DECIMALS];
    put_spelled(writer,
                scaled < 1e18 ? spell_scaled(end, value < 0, rounded(scaled), FIXED_DECIMALS)
                              : spell_number(end, value),
                end);
}

void ds_append_number(ds_text *text, double value)
{
    char room[NUMBER_SIZE], *end = room + sizeof room;
    const char *start = spell_number(end, value);
    ds_text_append(text, start, (size_t)(end - start));
}

/* A lone sign and a signed whole number, such as PLINK's -9, are only data. */
static bool is_formula(const char *text)
{
    text += strspn(text, " ");
    const bool is_signed = *text == '+' || *text == '-';
    return *text == '=' || *text == '@' || (is_signed && text[1 + strspn(text + 1, "0123456789")]);
}

static void quote_from(ds_text *text, size_t start)
{
    ds_text cell = {0};
    ds_text_append(&cell, text->bytes + start, text->length - start);
    text->length = start;
    ds_text_append(text, "\"", 1);
    for (const char *c = ds_text_string(&cell); *c; c++)
        ds_text_append(text, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
    ds_text_append(text, "\"", 1);
    text->failed |= cell.failed;
    ds_text_free(&cell);
}

void ds_put_text(ds_writer *writer, const char *text)
{
    begin_cell(writer);
    const size_t start = writer->text.length;
    if (text && is_formula(text))
        ds_text_append(&writer->text, "'", 1);
    ds_text_append_plain(&writer->text, text ? text : "NA");
    if (writer->text.failed)
        return;
    char *cell = writer->text.bytes + start;
    if (writer->separator == ' ')
        for (char *space = cell; (space = strchr(space, ' '));)
            *space = '_';
    if (strchr(cell, '"') || strchr(cell, separator_of(writer)))
        quote_from(&writer->text, start);
}

void ds_put_names(ds_writer *writer, const char *names)
{
    while (*names) {
        const size_t length = strcspn(names, " ");
        begin_cell(writer);
        ds_text_append(&writer->text, names, length);
        names += length + (names[length] == ' ');
    }
}

void ds_put_series(ds_writer *writer, const char *prefix, size_t first, size_t last)
{
    for (size_t i = first; i <= last; i++) {
        begin_cell(writer);
        ds_text_printf(&writer->text, "%s%zu", prefix, i);
    }
}

void ds_writer_flush(ds_writer *writer)
{
    if (!writer->file || writer->text.failed)
        return;
    if (!ferror(writer->file))
        fwrite(ds_text_string(&writer->text), 1, writer->text.length, writer->file);
    ds_text_clear(&writer->text);
}

void ds_end_row(ds_writer *writer)
{
    ds_text_append(&writer->text, "\n", 1);
    writer->in_row = false;
    if (writer->text.length >= FLUSH_BYTES)
        ds_writer_flush(writer);
}
