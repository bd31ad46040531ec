/* setting.h - what BARRACUDA_PROFILE asks for. */
#ifndef BARRACUDA_SIM_PROFILE_SETTING_H
#define BARRACUDA_SIM_PROFILE_SETTING_H
#include "sim/monitor.h"

#define PROFILE_SETTINGS "0, 1, time, json:FILE, time,json:FILE or html:FILE"

typedef struct {
    bool is_valid;
    unsigned wanted;  /* MONITOR_ bits */
    const char *path; /* NULL for a table */
} ProfileSetting;

/* The text may be NULL. */
ProfileSetting profile_setting(const char *text);
/* Makes the file, to which each monitor adds its profile. NULL, with errno, if it cannot. */
FILE *profile_create_file(ProfileSetting setting);
#endif
