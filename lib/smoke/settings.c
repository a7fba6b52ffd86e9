#include "smoke/settings.h"

const struct case_settings plain_settings = {
    .family = "sd15", .width = 128, .height = 64, .frames = 1, .steps = 2};
