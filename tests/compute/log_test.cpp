#include <fmt/format.h>

#include "clabi/compute.hpp"
#include "support/testing.hpp"

using namespace clabi;
using namespace clabi::testing;

namespace {

Kernel<int, Log> chatter() {
  return {device(), R"(
    #include <clabi/log.cl>
    kernel void chatter(int records, global ClabiLog* log) {
      for (int i = 0; i < records; ++i) {
        ClabiRecord record;
        clabi_begin(&record, "item ");
        clabi_add(&record, get_global_id(0) + 30 * get_global_id(1));
        clabi_add(&record, " says ");
        clabi_add(&record, -i);
        clabi_add(&record, " and ");
        clabi_add(&record, i + 0.25f);
        clabi_log(log, &record);
      }
    })",
          "chatter"};
}

}  // namespace

TEST_CASE("records come whole, in work-item order, and each item's in its own order") {
  const Log log(device());
  chatter()(Range{30, 5}.in_groups_of(8, 2), 3, log);
  const LogContents contents = log.take();
  REQUIRE(contents.records.size() == 450);
  CHECK(contents.dropped == 0);
  for (std::size_t i = 0; i < 450; ++i) {
    const auto turn = static_cast<int>(i % 3);
    CHECK(contents.records[i].text == fmt::format("item {} says {} and {}.25", i / 3, -turn, turn));
    CHECK(contents.records[i].item == std::array<std::size_t, 3>{i / 3 % 30, i / 90, 0});
  }
  CHECK(log.take().records.empty());
}

TEST_CASE("a full log counts what it drops, and works again once taken") {
  const auto kernel = chatter();
  // Each record has 22 letters, and so takes 40 bytes.
  const Log log(device(), 7 * 40 + 30);
  for (int round = 0; round < 2; ++round) {
    kernel(Range{10}, 1, log);
    const LogContents contents = log.take();
    CHECK(contents.records.size() == 7);
    CHECK(contents.dropped == 3);
    for (const LogRecord& record : contents.records)
      CHECK(record.text == fmt::format("item {} says 0 and 0.25", record.item[0]));
  }
  const Log off;
  kernel(Range{10}, 1, off);
  Queue::default_for(device()).finish();
  CHECK(off.take().dropped == 0);
}

TEST_CASE("a record that is too long shows that it was cut") {
  const Log log(device());
  Kernel<Log>(device(), R"(
    #include <clabi/log.cl>
    kernel void k(global ClabiLog* log) {
      ClabiRecord record;
      clabi_begin(&record, "");
      for (int i = 0; i < 100; ++i) {
        clabi_add(&record, 11);
        clabi_add(&record, "11");
      }
      clabi_log(log, &record);
    })",
              "k")(Range{1}, log);
  CHECK(log.take().records.at(0).text == std::string(252, '1') + "...");
}
