// One unit, so that each function calls the others' replacements and not libclc's.
#include "corrections.cl"
#include "elementary.cl"
#include "geometry.cl"
#include "groups.cl"
