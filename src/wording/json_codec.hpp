// JSON for any type that lists its `fields`. Slow to compile: json.cpp and few others include it.
#pragma once

#include <algorithm>
#include <optional>
#include <ranges>
#include <string>
#include <type_traits>

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "model/caveat.hpp"
#include "model/finding.hpp"

namespace culprit {

using Json = nlohmann::ordered_json;

namespace detail {

template <typename T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

template <typename T>
concept List = std::ranges::range<T> && !std::same_as<T, std::string>;

template <typename T>
concept Record = std::is_class_v<T> && !Optional<T> && !std::ranges::range<T>;

}  // namespace detail

// These have a JSON form of their own. A caveat's is its sentence.
[[nodiscard]] Json encode(const Caveat& caveat);
[[nodiscard]] Json encode(const Finding& finding);
void decode(const Json& json, Caveat& caveat);
void decode(const Json& json, Finding& finding);

template <typename T>
Json encode(const T& value) {
  if constexpr (detail::Optional<T>) {
    return value ? encode(*value) : Json();
  } else if constexpr (detail::List<T>) {
    auto list = Json::array();
    for (const auto& item : value) list.push_back(encode(item));
    return list;
  } else if constexpr (detail::Record<T>) {
    auto object = Json::object();
    T::fields(value, [&](const char* key, const auto& member) { object[key] = encode(member); });
    return object;
  } else if constexpr (std::is_enum_v<T>) {
    return std::string(names(value)[static_cast<std::size_t>(value)]);
  } else {
    return value;
  }
}

// A missing or null field keeps its default, so that results stored by an older release still read.
template <typename T>
void decode(const Json& json, T& value) {
  if (json.is_null()) return;
  if constexpr (detail::Optional<T>) {
    decode(json, value.emplace());
  } else if constexpr (detail::List<T>) {
    if constexpr (requires { value.resize(0); }) value.resize(json.size());
    for (std::size_t i = 0; i < value.size(); ++i) decode(json.at(i), value[i]);
  } else if constexpr (detail::Record<T>) {
    T::fields(value, [&](const char* key, auto& member) {
      if (json.contains(key)) decode(json[key], member);
    });
  } else if constexpr (std::is_enum_v<T>) {
    const auto known = names(value);
    const auto found = std::ranges::find(known, json.get<std::string>());
    if (found == known.end()) throw Error("a stored result holds the unknown word " + json.dump());
    value = static_cast<T>(found - known.begin());
  } else {
    json.get_to(value);
  }
}

// One line. Bytes that are not UTF-8, which commit messages may hold, become U+FFFD.
[[nodiscard]] std::string dump(const Json& json);

// The object, with "schema" put first: what a command prints for --json.
[[nodiscard]] std::string document(const Json& object);

}  // namespace culprit
