#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <rapidjson/fwd.h>

namespace culprit::formats {

// A view of a JSON value that forgives: whatever is missing or of another type reads as empty.
class Json {
 public:
  Json() = default;
  explicit Json(const rapidjson::Value* value) : value_(value) {}

  [[nodiscard]] Json operator[](std::string_view key) const;
  [[nodiscard]] Json at(std::size_t index) const;
  [[nodiscard]] bool has(std::string_view key) const { return (*this)[key].value_ != nullptr; }

  // An array's items, and an object's members in the order of the text.
  [[nodiscard]] std::vector<Json> items() const;
  [[nodiscard]] std::vector<std::pair<std::string_view, Json>> members() const;

  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool is_object() const;
  [[nodiscard]] bool is_true() const;
  [[nodiscard]] std::string_view string() const;
  [[nodiscard]] std::optional<double> number() const;

  // A string, number or boolean as text.
  [[nodiscard]] std::string text() const;

  // A number, or a string that holds one. Anything else is NaN.
  [[nodiscard]] double numeric() const;

 private:
  const rapidjson::Value* value_ = nullptr;
};

// The JSON objects and arrays in a text, whatever stands between them. Bare NaN and Infinity are numbers.
class JsonDocuments {
 public:
  // The start of a document that does not parse.
  struct Broken {
    std::string_view text;  // up to the fault
    std::string_view fault;
  };

  explicit JsonDocuments(const std::string& text);
  ~JsonDocuments();

  [[nodiscard]] const std::vector<Json>& whole() const { return whole_; }
  [[nodiscard]] const std::vector<Broken>& broken() const { return broken_; }

  // The parts of the text between those whole documents that start a line.
  [[nodiscard]] const std::vector<std::string_view>& rest() const { return rest_; }

 private:
  struct Storage;
  std::unique_ptr<Storage> storage_;
  std::vector<Json> whole_;
  std::vector<Broken> broken_;
  std::vector<std::string_view> rest_;
};

}  // namespace culprit::formats
