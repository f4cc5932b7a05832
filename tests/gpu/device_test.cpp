#include "gpu/device.hpp"

#include <cstdlib>

#include <gmock/gmock.h>

#include "base/files.hpp"
#include "support/temp_folder.hpp"

namespace culprit::gpu {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

class Devices : public testing::Test {
 protected:
  Devices() { setenv("FAKE_NVML_STATE", state.path().c_str(), 1); }
  ~Devices() override { unsetenv("FAKE_NVML_STATE"); }

  static std::vector<std::string> names_under(const std::optional<std::string>& selection) {
    std::vector<std::string> names;
    for (const auto& device : Nvml(FAKE_NVML).visible_devices(selection)) names.push_back(device.name);
    return names;
  }

  static DeviceState state_of(const std::string& selection) {
    const Nvml nvml(FAKE_NVML);
    return nvml.state_of(nvml.visible_devices(selection).at(0));
  }

  test::TempFolder state;
};

TEST_F(Devices, AMachineWithoutTheLibraryHasNone) {
  const Nvml nvml(state / "libnvidia-ml.so.1");
  EXPECT_THAT(nvml.visible_devices(std::nullopt), IsEmpty());
  EXPECT_EQ(nvml.state_of({.uuid = "GPU-aaaa1111"}).sm_clock_mhz, std::nullopt);
}

TEST_F(Devices, ALibraryWithoutItsDriverHasNone) {
  write_file(state / "no-driver", "");
  EXPECT_THAT(names_under(std::nullopt), IsEmpty());
}

TEST_F(Devices, EachHasItsIdentityAndDriver) {
  const auto devices = Nvml(FAKE_NVML).visible_devices(std::nullopt);
  ASSERT_THAT(devices, SizeIs(2));
  EXPECT_THAT(devices[1], testing::FieldsAre("Fake L4", "GPU-aaaa2222", "580.1.2", "12.4"));
}

TEST_F(Devices, TheSelectionPicksAndOrdersThemAsCudaDoes) {
  EXPECT_THAT(names_under("1, 0"), ElementsAre("Fake L4", "Fake H100"));
  EXPECT_THAT(names_under("GPU-aaaa2"), ElementsAre("Fake L4"));
  EXPECT_THAT(names_under("MIG-cccc3333"), ElementsAre("Fake H100 MIG 1g.10gb"));
  EXPECT_THAT(names_under("0,-1,1"), ElementsAre("Fake H100"));
  for (const char* nothing : {"", "2", "NoDevFiles", "GPU-aaaa"})
    EXPECT_THAT(names_under(nothing), IsEmpty());
}

TEST_F(Devices, TheStateHoldsWhatTheCardReports) {
  EXPECT_THAT(state_of("0"), testing::FieldsAre(1980U, 2619U, 41U, IsEmpty(), IsEmpty()));
  EXPECT_EQ(state_of("1").temperature_celsius, std::nullopt);
}

TEST_F(Devices, AnIdleCardOrChosenClocksAreNoThrottling) {
  write_file(state / "throttle", "3");
  EXPECT_THAT(state_of("0").throttling, IsEmpty());
  write_file(state / "throttle", "64");
  EXPECT_THAT(state_of("0").throttling, ElementsAre("power cap", "heat"));
}

TEST_F(Devices, AllProcessesAreListedHoweverMany) {
  std::string ids;
  for (int id = 100; id < 200; ++id) ids += std::to_string(id) + " ";
  write_file(state / "processes", ids);
  const auto processes = state_of("0").processes;
  ASSERT_THAT(processes, SizeIs(100));
  EXPECT_EQ(processes.back(), 199U);
}

}  // namespace
}  // namespace culprit::gpu
