/* setting.c - reads BARRACUDA_PROFILE, and starts the file that it names. */
#include "sim/profile/setting.h"

/* The files of page/, which rules.mk compiles in. */
extern const char profile_page[];

enum { TIMED = MONITOR_PROFILE | MONITOR_TIME };

ProfileSetting profile_setting(const char *text)
{
    /* A file's name follows a colon. */
    static const struct {
        const char *start;
        unsigned wanted;
    } forms[] = {{"", 0},
                 {"0", 0},
                 {"1", MONITOR_PROFILE},
                 {"time", TIMED},
                 {"json:", MONITOR_PROFILE},
                 {"time,json:", TIMED},
                 {"html:", TIMED | MONITOR_PAGE},
                 {"time,html:", TIMED | MONITOR_PAGE}};
    for (size_t i = 0; text && i < COUNT_OF(forms); i++) {
        size_t length = strlen(forms[i].start);
        bool names_file = strchr(forms[i].start, ':');
        if (!strncmp(text, forms[i].start, length) && names_file == (text[length] != '\0'))
            return (ProfileSetting){true, forms[i].wanted, names_file ? text + length : NULL};
    }
    return (ProfileSetting){.is_valid = !text};
}

FILE *profile_create_file(ProfileSetting setting)
{
    FILE *file = fopen(setting.path, "we");
    if (file && setting.wanted & MONITOR_PAGE) {
        fputs(profile_page, file);
        fflush(file); /* or a child of a fork would write it again */
    }
    return file;
}
