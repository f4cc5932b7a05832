#include <utility>

#include "report/json_codec.hpp"
#include "report/stored.hpp"

namespace culprit::report {

void write_json(const HistoryResult& result, const Sink& sink) {
  const std::string frame = to_json(HistoryResult{});
  const auto list_end = frame.rfind(']');
  sink(frame.substr(0, list_end));
  const char* separator = "";
  for (const auto& series : result.series) sink(std::exchange(separator, ",") + dump(encode(series)));
  sink(frame.substr(list_end));
}

template <>
std::string to_json(const Table& table) {
  auto rows = Json::array();
  for (const auto& values : table.rows) {
    auto& row = rows.emplace_back(Json::array());
    for (const auto& value : values) {
      std::visit(
          [&]<typename Value>(const Value& held) {
            if constexpr (std::same_as<Value, std::monostate>) {
              row.push_back(nullptr);
            } else {
              row.push_back(held);
            }
          },
          value);
    }
  }
  return document({{"columns", table.columns}, {"rows", rows}});
}

}  // namespace culprit::report
