#include "clabi/compute/device.hpp"

#include <algorithm>

#include "support/testing.hpp"

using namespace clabi;
using namespace clabi::testing;

TEST_CASE("a device is chosen by index, name, platform or type") {
  const std::vector<Device> devices = Device::all();
  REQUIRE(!devices.empty());
  CHECK(Device::matching("all").size() == devices.size());
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const auto selects = [&](const std::string& selector) {
      return std::ranges::count(Device::matching(selector), devices[i].id(), &Device::id) == 1;
    };
    const DeviceInfo& info = devices[i].info();
    CHECK(Device::matching(std::to_string(i)).size() == 1);
    CHECK(selects(std::to_string(i)));
    CHECK(selects(info.name.substr(1)));
    CHECK(selects(info.platform));
    if (info.type != DeviceType::other)
      CHECK(selects(info.type == DeviceType::gpu ? "GPU" : "cpu"));
  }
  check_refusal<DeviceError>([] { Device::matching("abacus"); },
                             {"'abacus'", devices[0].info().name});
}

TEST_CASE("a GPU is preferred") {
  const auto is_gpu = [](const Device& each) { return each.info().type == DeviceType::gpu; };
  if (std::ranges::none_of(Device::all(), is_gpu)) return skip("there is no GPU");
  CHECK(is_gpu(Device::matching("all").front()));
}
