#include <algorithm>
#include <mutex>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "lab/guard.hpp"
#include "lab/host.hpp"

namespace culprit::lab {
namespace {

class LocalHost : public Host {
 public:
  LocalHost(const config::Config& config, Tell tell)
      : tell_(std::move(tell)),
        selection_(device_selection(config)),
        devices_(nvml_.visible_devices(selection_)),
        machine_(this_machine(devices_)) {
    if (devices_.empty()) return;
    const auto look = [this] { return nvml_.state_of(devices_.front()); };
    guard_.emplace(devices_.front(), Guard::Senses{look, sleep_for}, config.gpu_wait, tell_);
  }

  process::Result build(const process::Command& command, const std::stop_token& cancel) override {
    const auto reservation = reserve(Use::building);
    return process::run(command, cancel);
  }

  RoundOutput measure(const std::vector<RunTask>& tasks) override {
    const auto reservation = reserve(Use::timing);
    RoundOutput round;
    if (guard_) {
      round = guard_->measure(tasks.size(), [&](std::size_t index) { return perform(tasks[index]); });
      throw_if_gpu_has_vanished();
    } else {
      for (const auto& task : tasks) round.runs.push_back(perform(task));
    }
    round.machine = machine_;
    return round;
  }

  Machine machine() override { return machine_; }

  std::optional<gpu::DeviceState> gpu_state() override {
    return devices_.empty() ? std::nullopt : std::optional(nvml_.state_of(devices_.front()));
  }

 private:
  // Even after runs that went well: a workload may have fallen back on the CPU.
  void throw_if_gpu_has_vanished() const {
    const auto& device = devices_.front();
    if (std::ranges::count(nvml_.visible_devices(selection_), device.uuid, &gpu::Device::uuid) > 0) return;
    throw Error("the GPU " + device.name + " has vanished",
                "see nvidia-smi and dmesg; once it is back, the same command goes on from here");
  }

  FileLock reserve(Use use) {
    return reserve_machine(use, [this] {
      std::call_once(told_of_waiting_, tell_,
                     "Another Culprit job is using this machine, so the two take turns.");
    });
  }

  Tell tell_;
  std::once_flag told_of_waiting_;
  gpu::Nvml nvml_;
  std::optional<std::string> selection_;
  std::vector<gpu::Device> devices_;
  Machine machine_;
  std::optional<Guard> guard_;
};

}  // namespace

std::unique_ptr<Host> local_host(const config::Config& config, Tell tell) {
  return std::make_unique<LocalHost>(config, std::move(tell));
}

}  // namespace culprit::lab
