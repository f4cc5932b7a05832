#include "formats/json.hpp"

#include <cstring>
#include <deque>

#include <fmt/core.h>
#include <rapidjson/document.h>
#include <rapidjson/error/en.h>

#include "base/text.hpp"
#include "formats/words.hpp"

namespace culprit::formats {
namespace {

// A document that refuses to nest deeply, which bounds the recursion of the parser and of its users.
class ShallowDocument : public rapidjson::Document {
 public:
  using rapidjson::Document::Document;

  bool StartObject() { return ++depth_ <= max_depth && rapidjson::Document::StartObject(); }
  bool StartArray() { return ++depth_ <= max_depth && rapidjson::Document::StartArray(); }
  bool EndObject(rapidjson::SizeType size) { return --depth_ >= 0 && rapidjson::Document::EndObject(size); }
  bool EndArray(rapidjson::SizeType size) { return --depth_ >= 0 && rapidjson::Document::EndArray(size); }

  // RapidJSON 1.1's own conversion is inexact, and reads out of bounds for an exponent near INT_MIN.
  bool RawNumber(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    return Double(parse_number({text, size}).value_or(no_number));
  }

 private:
  static constexpr int max_depth = 100;
  int depth_ = 0;
};

// Tells `{"name"` and `[{` from the brackets of a log, such as "[INFO]" and "[3/8]".
bool starts_document(const char* text) {
  if (*text != '{' && *text != '[') return false;
  const char next = text[1 + std::strspn(text + 1, " \t\r\n")];
  return next == '"' || (*text == '[' && (next == '{' || next == '['));
}

std::string_view view_of(const rapidjson::Value& string) {
  return {string.GetString(), string.GetStringLength()};
}

}  // namespace

Json Json::operator[](std::string_view key) const {
  if (!is_object()) return {};
  for (const auto& member : value_->GetObject()) {
    if (view_of(member.name) == key) return Json(&member.value);
  }
  return {};
}

Json Json::at(std::size_t index) const {
  return is_array() && index < value_->Size() ? Json(value_->Begin() + index) : Json();
}

std::vector<Json> Json::items() const {
  std::vector<Json> items;
  if (!is_array()) return items;
  items.reserve(value_->Size());
  for (const auto& item : value_->GetArray()) items.emplace_back(&item);
  return items;
}

std::vector<std::pair<std::string_view, Json>> Json::members() const {
  std::vector<std::pair<std::string_view, Json>> members;
  if (!is_object()) return members;
  members.reserve(value_->MemberCount());
  for (const auto& member : value_->GetObject()) members.emplace_back(view_of(member.name), &member.value);
  return members;
}

bool Json::is_array() const { return value_ != nullptr && value_->IsArray(); }
bool Json::is_object() const { return value_ != nullptr && value_->IsObject(); }
bool Json::is_true() const { return value_ != nullptr && value_->IsTrue(); }

std::string_view Json::string() const {
  return value_ != nullptr && value_->IsString() ? view_of(*value_) : "";
}

std::optional<double> Json::number() const {
  return value_ != nullptr && value_->IsNumber() ? std::optional(value_->GetDouble()) : std::nullopt;
}

std::string Json::text() const {
  if (value_ != nullptr && value_->IsBool()) return is_true() ? "true" : "false";
  if (const auto value = number()) return fmt::format("{}", *value);
  return std::string(string());
}

double Json::numeric() const {
  if (const auto value = number()) return *value;
  return parse_number(string()).value_or(no_number);
}

struct JsonDocuments::Storage {
  rapidjson::MemoryPoolAllocator<> pool;
  std::deque<rapidjson::Value> roots;
};

JsonDocuments::JsonDocuments(const std::string& text) : storage_(std::make_unique<Storage>()) {
  constexpr unsigned flags = rapidjson::kParseStopWhenDoneFlag | rapidjson::kParseNanAndInfFlag |
                             rapidjson::kParseTrailingCommasFlag | rapidjson::kParseNumbersAsStringsFlag;
  rapidjson::Reader reader;
  std::size_t rest_start = 0;
  // Each attempt starts where the last one stopped, so the text is read once.
  for (std::size_t start = 0; start < text.size();) {
    if (!starts_document(&text[start])) {
      start += 1 + std::strcspn(text.c_str() + start + 1, "{[");
      continue;
    }
    rapidjson::StringStream stream(&text[start]);
    ShallowDocument document(&storage_->pool);
    auto generate = [&](rapidjson::Document&) { return !reader.Parse<flags>(stream, document).IsError(); };
    document.Populate(generate);
    const std::size_t size = reader.HasParseError() ? reader.GetErrorOffset() : stream.Tell();
    if (reader.HasParseError()) {
      broken_.push_back(
          {std::string_view(text).substr(start, size), GetParseError_En(reader.GetParseErrorCode())});
    } else {
      whole_.emplace_back(&storage_->roots.emplace_back().Swap(document));
      if (start == 0 || text[start - 1] == '\n') {
        rest_.emplace_back(&text[rest_start], start - rest_start);
        rest_start = start + size;
      }
    }
    start += std::max<std::size_t>(size, 1);
  }
  rest_.push_back(std::string_view(text).substr(rest_start));
}

JsonDocuments::~JsonDocuments() = default;

}  // namespace culprit::formats
