#include "wording/json.hpp"

#include "model/alerts.hpp"
#include "model/checkup.hpp"
#include "model/demo.hpp"
#include "model/events.hpp"
#include "model/history.hpp"
#include "model/kernels.hpp"
#include "model/upkeep.hpp"
#include "wording/caveats.hpp"
#include "wording/json_codec.hpp"

namespace culprit {

std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json encode(const Caveat& caveat) { return sentence_of(caveat); }
void decode(const Json& json, Caveat& caveat) { caveat = {Caveat::told, json.get<std::string>()}; }

std::string document(const Json& object) {
  Json whole{{"schema", 1}};
  whole.update(object);
  return dump(whole) + "\n";
}

template <typename Result>
std::string to_json(const Result& result) {
  return document(encode(result));
}

template <typename Result>
Result from_json(std::string_view text) {
  Result result;
  decode(Json::parse(text), result);
  return result;
}

std::string error_json(const std::string& message, const std::string& hint) {
  return to_json(Failure{{message, hint}});
}

std::string to_json(const JobRecord& record) {
  auto whole = record.result.empty() ? Json::object() : Json::parse(record.result);
  whole.update(encode(record));
  return document(whole);
}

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

template std::string to_json(const BisectResult&);
template std::string to_json(const CacheReport&);
template std::string to_json(const ChangesResult&);
template std::string to_json(const CompareResult&);
template std::string to_json(const DemoResult&);
template std::string to_json(const DemoSample&);
template std::string to_json(const DoctorResult&);
template std::string to_json(const DropResult&);
template std::string to_json(const HistoryResult&);
template std::string to_json(const ImportResult&);
template std::string to_json(const InitResult&);
template std::string to_json(const IsolateResult&);
template std::string to_json(const KernelComparison&);
template std::string to_json(const KernelHistory&);
template std::string to_json(const KernelList&);
template std::string to_json(const ParseResult&);
template std::string to_json(const RenameResult&);
template std::string to_json(const AlertList&);
template std::string to_json(const JobList&);
template std::string to_json(const NightlyResult&);
template std::string to_json(const QueuedJob&);
template std::string to_json(const ExplainResult&);
template std::string to_json(const RevisionTable&);
template std::string to_json(const RunResult&);
template std::string to_json(const SearchState&);
template std::string to_json(const ServedPages&);
template std::string to_json(const WrittenPages&);
template std::string to_json(const WrittenFile&);

template BisectResult from_json(std::string_view);
template CompareResult from_json(std::string_view);
template DoctorResult from_json(std::string_view);
template ExplainResult from_json(std::string_view);
template Failure from_json(std::string_view);
template RevisionTable from_json(std::string_view);
template InitResult from_json(std::string_view);
template IsolateResult from_json(std::string_view);
template KernelComparison from_json(std::string_view);
template KernelHistory from_json(std::string_view);
template KernelList from_json(std::string_view);
template AlertList from_json(std::string_view);
template JobList from_json(std::string_view);
template NightlyResult from_json(std::string_view);
template Notice from_json(std::string_view);
template QueuedJob from_json(std::string_view);
template RunResult from_json(std::string_view);
template SearchState from_json(std::string_view);

}  // namespace culprit
