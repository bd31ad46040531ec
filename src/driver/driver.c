#include "driver/driver.h"
#include "base/file.h"
#include "driver/machine.h"

#include <errno.h>
#include <stdio.h>

void driver_end_stage(Driver *driver, const char *name)
{
    if (!driver->options.time_passes)
        return;
    uint32_t i = 0;
    while (i < driver->times.count && strcmp(driver->times.items[i].name, name) != 0)
        i++;
    if (i == driver->times.count)
        VEC_PUSH(driver->arena, &driver->times, ((StageTime){name, 0}));
    double now = machine_seconds();
    driver->times.items[i].seconds += now - driver->stage_start;
    driver->stage_start = now;
}

void driver_print_times(const Driver *driver)
{
    double total = 0;
    for (uint32_t i = 0; i < driver->times.count; i++) {
        fprintf(stderr, "%10.3f ms  %s\n", 1000 * driver->times.items[i].seconds, driver->times.items[i].name);
        total += driver->times.items[i].seconds;
    }
    if (driver->times.count)
        fprintf(stderr, "%10.3f ms  total\n", 1000 * total);
}

const SourceFile *driver_read_source(Driver *driver, const char *path)
{
    size_t size;
    const char *text = file_read_text(driver->arena, strcmp(path, "-") ? path : "/dev/stdin", &size);
    if (!text)
        diag_error(driver->diags, 0, "cannot read '%s': %s", path, strerror(errno));
    else if (memchr(text, 0, size))
        diag_error(driver->diags, 0, "'%s' holds a zero byte; source must be UTF-8 or ASCII text", path);
    else
        return sources_add(driver->diags->sources, path, text, (uint32_t)size);
    return NULL;
}

bool driver_write(Driver *driver, const char *path, const Buffer *contents)
{
    if (file_write(driver->arena, path, contents->data, contents->size))
        return true;
    diag_error(driver->diags, 0, "cannot write '%s': %s", path, strerror(errno));
    return false;
}

const char *driver_language_of(const Driver *driver, const char *path)
{
    static const char *const languages[][2] = {{".o", ""},      {".a", ""},     {".so", ""},     {".cu", "cu"},
                                               {".cpp", "c++"}, {".cc", "c++"}, {".cxx", "c++"}, {".C", "c++"},
                                               {".c", "c"},     {".ir", "ir"}};
    const char *forced = driver->options.language;
    for (size_t i = 0; i < COUNT_OF(languages); i++)
        if (!strcmp(path_extension(path), languages[i][0]))
            return forced && *languages[i][1] ? forced : languages[i][1];
    return forced && !strstr(path_name(path), ".so.") ? forced : "";
}
