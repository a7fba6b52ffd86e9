#include "smoke/recipe.h"

const struct recipe recipe_plain = {.family = "sd15", .width = 128, .height = 64, .frames = 1, .steps = 2};
