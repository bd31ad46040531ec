/* Formats one record. The device's vprintf decides which conversions take an argument by the same rules. */
#include "runtime/loader/output.h"

enum { MAX_FLAGS = 8, MAX_FIELD = 1 << 20 };

typedef struct {
    const char *at, *end;
} Arguments;

typedef struct {
    char flags[MAX_FLAGS + 1];
    int width, precision;
    unsigned bits;
    char letter;
} Conversion;

static uint64_t take_number(Arguments *arguments)
{
    uint64_t value = 0;
    if ((size_t)(arguments->end - arguments->at) >= sizeof value) {
        memcpy(&value, arguments->at, sizeof value);
        arguments->at += sizeof value;
    }
    return value;
}

static const char *take_string(Arguments *arguments)
{
    const char *text = arguments->at;
    size_t left = (size_t)(arguments->end - text), length = strnlen(text, left);
    arguments->at += MIN(align_up(length + 1, 8), left);
    return length < left ? text : "";
}

/* A width or a precision. */
static int read_field(const char **format, Arguments *arguments)
{
    int64_t value = 0;
    if (**format == '*') {
        ++*format;
        value = sign_extend(take_number(arguments), 32);
        return (int)MAX(MIN(value, MAX_FIELD), -MAX_FIELD);
    }
    for (; **format >= '0' && **format <= '9'; ++*format)
        value = MIN(value * 10 + (**format - '0'), MAX_FIELD);
    return (int)value;
}

/* `*format` starts after the percent sign, and ends at the letter. */
static Conversion read_conversion(const char **format, Arguments *arguments)
{
    Conversion conversion = {.precision = -1, .bits = 32};
    size_t flag_count = strspn(*format, "-+ #0");
    memcpy(conversion.flags, *format, MIN(flag_count, MAX_FLAGS));
    *format += flag_count;
    conversion.width = read_field(format, arguments);
    if (**format == '.') {
        ++*format;
        conversion.precision = read_field(format, arguments);
    }
    for (; **format && strchr("hljztL", **format); ++*format)
        conversion.bits = **format == 'h' ? MAX(conversion.bits / 2, 8) : 64;
    conversion.letter = **format;
    return conversion;
}

static bool print_conversion(FILE *file, const Conversion *conversion, Arguments *arguments)
{
    char format[MAX_FLAGS + sizeof "%*.*lld"], letter = conversion->letter;
    int width = conversion->width, precision = conversion->precision;
    if (!letter || !strchr("diouxXaAeEfFgGscp", letter))
        return false;
    snprintf(format, sizeof format, "%%%s*%s%s%c", conversion->flags, strchr("cp", letter) ? "" : ".*",
             strchr("diouxX", letter) ? "ll" : "", letter);
    if (strchr("di", letter))
        fprintf(file, format, width, precision, (long long)sign_extend(take_number(arguments), conversion->bits));
    else if (strchr("ouxX", letter))
        fprintf(file, format, width, precision,
                (unsigned long long)(take_number(arguments) & low_mask(conversion->bits)));
    else if (letter == 's')
        fprintf(file, format, width, precision, take_string(arguments));
    else if (letter == 'c')
        fprintf(file, format, width, (int)(uint8_t)take_number(arguments));
    else if (letter == 'p')
        fprintf(file, format, width, (void *)pointer_to(take_number(arguments)));
    else
        fprintf(file, format, width, precision, double_from_bits(take_number(arguments)));
    return true;
}

void output_print_record(FILE *file, const char *body, size_t size)
{
    Arguments arguments = {body, body + size};
    const char *format = take_string(&arguments);
    flockfile(file);
    for (const char *percent; (percent = strchr(format, '%'));) {
        fwrite(format, 1, (size_t)(percent - format), file);
        format = percent + 1;
        Conversion conversion = read_conversion(&format, &arguments);
        format += conversion.letter != '\0';
        if (conversion.letter == '%')
            fputc('%', file);
        else if (!print_conversion(file, &conversion, &arguments))
            fwrite(percent, 1, (size_t)(format - percent), file);
    }
    fputs(format, file);
    funlockfile(file);
}
