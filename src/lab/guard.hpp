#pragma once

#include <functional>
#include <set>
#include <string>

#include "base/duration.hpp"
#include "gpu/device.hpp"
#include "lab/host.hpp"

namespace culprit::lab {

// Keeps other processes and a throttled card out of a round's timings, as far as waiting and repeating can.
// It looks only between runs, when none of our own processes is on the card. Whatever outlasts its patience
// is put up with from then on, with a caveat: both sides of a pair then bear it alike.
class Guard {
 public:
  struct Senses {
    std::function<gpu::DeviceState()> look;
    std::function<void(Seconds)> sleep;
  };

  static constexpr int most_repeats = 2;

  // `patience` is how long to wait for another process to leave the card.
  Guard(gpu::Device device, Senses senses, Seconds patience, Tell tell);

  // Makes the runs with `make_run`, in order, and again from the first if they are disturbed.
  // The round's machine is left to the caller.
  [[nodiscard]] RoundOutput measure(std::size_t runs, const std::function<RunOutput(std::size_t)>& make_run);

 private:
  [[nodiscard]] bool has_stranger(const gpu::DeviceState& state) const;
  [[nodiscard]] gpu::DeviceState look_until_alone(Seconds limit) const;
  void wait_for_the_card();
  [[nodiscard]] std::string disturbance(const gpu::DeviceState& state) const;
  void put_up_with(const gpu::DeviceState& state);

  gpu::Device device_;
  Senses senses_;
  Seconds patience_;
  Tell tell_;
  std::set<unsigned> neighbours_;  // the processes that we put up with
  int times_given_up_ = 0;
  bool accepts_throttling_ = false;
};

}  // namespace culprit::lab
