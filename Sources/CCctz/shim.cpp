#include "CCctz.h"

#include <cctz/time_zone.h>

struct CCctzZone {
    cctz::time_zone zone;
};

CCctzZone *cctz_load(const char *name) {
    cctz::time_zone zone;
    return cctz::load_time_zone(name, &zone) ? new CCctzZone{zone} : nullptr;
}

void cctz_destroy(CCctzZone *zone) { delete zone; }

int cctz_offset(const CCctzZone *zone, int64_t moment) {
    return zone->zone.lookup(cctz::time_point<cctz::seconds>(cctz::seconds(moment))).offset;
}
