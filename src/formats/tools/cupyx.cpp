// What cupyx.profiler.benchmark prints. The mean time on the slowest GPU decides, or else that on the CPU.

#include "base/text.hpp"
#include "formats/match.hpp"
#include "formats/readers.hpp"
#include "formats/words.hpp"

namespace culprit::formats {

void read_cupyx(const Output& output, Collector& found) {
  static const RE2 start(R"((.*?) *: {2,}CPU: *([\d.]+) us\b)"), device(R"(GPU(?:-\d+)?: *([\d.]+) us\b)");
  static const RE2 goes_on(R"(GPU-\d|\+/-.*\(min:|max: *[\d.]+\) us)");
  const Unit microseconds = parse_unit("us");
  Namesakes namesakes;
  const auto is_a_result = [](std::string_view line) { return contains(line, "  CPU:"); };
  const auto& lines = output.lines();
  output.for_each_line([&, next = lines.begin()](std::string_view line) mutable {
    ++next;
    if (!is_a_result(line)) return;
    // A terminal may have wrapped it.
    std::string whole(line), name, cpu, slowest;
    for (auto more = next; more != lines.end() && !is_a_result(*more) && partial_match(*more, goes_on);
         ++more)
      (whole += ' ') += *more;
    re2::StringPiece rest(whole);
    if (!RE2::Consume(&rest, start, &name, &cpu)) return;
    for (std::string gpu; RE2::FindAndConsume(&rest, device, &gpu);) {
      if (parse_number(gpu) > parse_number(slowest)) slowest = gpu;
    }
    name = namesakes.next(name);
    if (!slowest.empty()) found.add(name, {"time", microseconds, Role::main}, slowest);
    found.add(name, {"cpu_time", microseconds, Role::fallback}, cpu);
  });
}

}  // namespace culprit::formats
