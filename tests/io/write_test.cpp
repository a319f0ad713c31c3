// What peers make of these files is in tests/tools/test_output.py.

#include "clabi/io/write.hpp"

#include <algorithm>

#include "field/storage.hpp"
#include "io/bytes/plain_names.hpp"
#include "support/testing.hpp"

namespace clabi {
namespace {

using namespace std::string_view_literals;

/// An empty line and one of two points, with an attribute of each name whose values count up.
Streamlines two_lines(const std::vector<std::pair<std::string, std::size_t>>& attributes) {
  Streamlines lines;
  detail::LineData& data = detail::FieldAccess::recycle(lines);
  data.to_world.translation = {10, 0, 0};
  std::ranges::copy(std::array<LocalPoint, 2>{{{0, 1, 2}, {0.5F, 1, 2}}},
                    data.points.extend(2).begin());
  std::ranges::copy(std::array<std::uint64_t, 2>{0, 2}, data.offsets.extend(2).begin());
  data.summaries.extend(1)[0] = {0, 0, Reason::seed_outside, Reason::seed_outside};
  data.summaries.extend(1)[0] = {0, 1, Reason::max_steps, Reason::left_domain};
  float next = 0;
  for (const auto& [name, components] : attributes) {
    data.attributes.push_back({name, components, detail::HostArray<float>(2 * components)});
    for (float& value : data.attributes.back().values.span()) value = next++;
  }
  return lines;
}

std::string as_csv(const Streamlines& lines, const WriteOptions& options = {}) {
  const testing::ScratchFolder folder;
  write_lines(folder.path() / "l.csv", lines, options);
  return testing::read_text(folder.path() / "l.csv");
}

TEST_CASE("attributes stand between z and the reason, a column for each component") {
  CHECK(as_csv(two_lines({{"speed", 1}, {"v", 3}})) ==
        "seed,x,y,z,speed,v:0,v:1,v:2,reason\n"
        "1,10,1,2,0,2,3,4,left_domain\n"
        "1,10.5,1,2,1,5,6,7,max_steps\n");
}

TEST_CASE("only the attributes that are named are written, each once") {
  const Streamlines lines = two_lines({{"speed", 1}, {"IntegrationTime", 1}});
  CHECK(as_csv(lines, {{{"time", "IntegrationTime"}}})
            .starts_with("seed,x,y,z,IntegrationTime,reason\n1,10,1,2,2,"));
  CHECK(as_csv(lines, {std::vector<std::string>{}}).starts_with("seed,x,y,z,reason\n"));
  testing::check_refusal([&] { as_csv(lines, {{{"pressure"}}}); }, {"'pressure'", "speed"});
}

TEST_CASE("no column is a formula or has another's name") {
  const std::string csv = as_csv(two_lines(
      {{"=1+1", 1}, {" @x", 1}, {"a;-b", 1}, {"\"q\",", 1}, {"x", 1}, {"x_2", 1}, {"\t+c", 1}}));
  CHECK(csv.substr(0, csv.find('\n')) ==
        R"(seed,x,y,z,'=1+1,' @x,"a;'-b","""q"",",x_2,x_2_2,_+c,reason)");
}

TEST_CASE("any bytes become printable UTF-8") {
  using detail::plain_name;
  CHECK(plain_name("\u03c9 [1/s] \U0001F300") == "\u03c9 [1/s] \U0001F300");
  CHECK(plain_name("T \xb0"
                   "C") == "T \u00b0C");
  CHECK(plain_name("a\0\n\x1b\x7f\xc2\x85\xef\xbf\xbf"sv) == "a______");
  CHECK(plain_name("\xc0\xbc") == "\u00c0\u00bc");       // an overlong '<'
  CHECK(plain_name("\xed\xa0\x80") == "\u00ed\u00a0_");  // a surrogate
  CHECK(plain_name("\xe2\x82") == "\u00e2_");            // cut short
  CHECK(plain_name("a\u03c9", 2) == "a");
  CHECK(plain_name("") == "unnamed");
}

}  // namespace
}  // namespace clabi
