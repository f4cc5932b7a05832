#pragma once

#include <string>
#include <string_view>

namespace culprit {

// A result as one JSON object with its "schema", and back. json.cpp lists the types.
template <typename Result>
[[nodiscard]] std::string to_json(const Result& result);

template <typename Result>
[[nodiscard]] Result from_json(std::string_view text);

struct JobRecord;
struct Table;
[[nodiscard]] std::string to_json(const Table& table);
[[nodiscard]] std::string to_json(const JobRecord& record);

[[nodiscard]] std::string error_json(const std::string& message, const std::string& hint);

}  // namespace culprit
