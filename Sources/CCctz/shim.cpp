#include "CCctz.h"

#include <cctz/time_zone.h>
#include <cctz/zone_info_source.h>

#include <iostream>
#include <mutex>
#include <sstream>

struct CCctzZone {
    cctz::time_zone zone;
};

namespace {

class MemorySource : public cctz::ZoneInfoSource {
  public:
    explicit MemorySource(const std::string &bytes) : stream(bytes) {}

    std::size_t Read(void *buffer, std::size_t size) override {
        return stream.read(static_cast<char *>(buffer), size).gcount();
    }

    int Skip(std::size_t size) override { return stream.ignore(size).good() ? 0 : -1; }

  private:
    std::istringstream stream;
};

using Source = std::unique_ptr<cctz::ZoneInfoSource>;

// cctz keeps each zone for ever under its name, and so would miss a file that has changed. Here a zone's name is its
// bytes. Any other name is left to cctz.
Source open_source(const std::string &name, const std::function<Source(const std::string &)> &open_file) {
    if (name.rfind("TZif", 0) != 0) return open_file(name);
    return Source(new MemorySource(name));
}

}  // namespace

CCctzZone *cctz_load(const uint8_t *bytes, size_t count) {
    static std::mutex mutex;
    const std::lock_guard<std::mutex> lock(mutex);
    cctz_extension::zone_info_source_factory = open_source;

    // cctz 2.3 prints its doubts about a rule, which must not reach the user's terminal.
    std::ostringstream doubts;
    std::streambuf *log = std::clog.rdbuf(doubts.rdbuf());
    cctz::time_zone zone;
    const bool is_loaded = cctz::load_time_zone(std::string(bytes, bytes + count), &zone);
    std::clog.rdbuf(log);
    // It also loads a file whose rule it cannot read, which later versions refuse.
    const bool has_bad_rule = doubts.str().find("Failed to parse") != std::string::npos;
    if (!is_loaded || has_bad_rule) return nullptr;
    return new CCctzZone{zone};
}

void cctz_destroy(CCctzZone *zone) { delete zone; }

int64_t cctz_offset(const CCctzZone *zone, int64_t moment) {
    return zone->zone.lookup(cctz::time_point<cctz::seconds>(cctz::seconds(moment))).offset;
}

int64_t cctz_first_moment(const CCctzZone *zone, int64_t clock) {
    return cctz::convert(cctz::civil_second(1970) + clock, zone->zone).time_since_epoch().count();
}
