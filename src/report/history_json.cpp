#include <utility>

#include "report/stored.hpp"
#include "wording/json_codec.hpp"

namespace culprit::report {

void write_json(const HistoryResult& result, const Sink& sink) {
  const std::string frame = to_json(HistoryResult{});
  const auto list_end = frame.rfind(']');
  sink(frame.substr(0, list_end));
  const char* separator = "";
  for (const auto& series : result.series) sink(std::exchange(separator, ",") + dump(encode(series)));
  sink(frame.substr(list_end));
}

}  // namespace culprit::report
