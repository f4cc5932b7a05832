#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace culprit::config {

inline constexpr std::size_t max_config_bytes = std::size_t{1} << 20;
inline constexpr std::size_t max_config_depth = 16;
inline constexpr std::size_t max_config_values = 200'000;  // with aliases written out

// A value of a YAML file that knows where it stands, so that every error names its line.
// Scalars stay text: YAML would read the commit 0123456 as an octal number.
class Node {
 public:
  using Reader = std::function<void(const Node&)>;

  struct Key {
    std::string_view name;
    Reader read;
  };

  // Refuses duplicate keys, and a file past the limits above.
  [[nodiscard]] static Node load(const std::filesystem::path& file);

  // Hands each value of a mapping to its key's reader. An empty value is passed over; an unknown key is an
  // error.
  void read_keys(std::initializer_list<Key> keys) const;

  // The same, where a bare text is short for the first key.
  void read_text_or_keys(std::initializer_list<Key> keys) const {
    is_text() ? keys.begin()->read(*this) : read_keys(keys);
  }

  // The values of a mapping whose keys are the user's own. Each knows its `key()`.
  [[nodiscard]] const std::vector<Node>& entries() const;

  // The items of a list. Anything else counts as a list of one.
  [[nodiscard]] std::vector<Node> items() const;

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] bool is_text() const { return kind_ == Kind::text; }
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] std::vector<std::string> texts() const;

  // From the file's own folder, or from the home folder after "~/".
  [[nodiscard]] std::filesystem::path path() const;

  // Calls `work`, and puts this value's place in front of an Error from it.
  void check(const std::function<void()>& work) const;

  [[nodiscard]] Error error(const std::string& message, const std::string& hint = {}) const;

 private:
  enum class Kind { empty, text, list, mapping };
  friend class NodeBuilder;

  Kind kind_ = Kind::empty;
  std::filesystem::path file_;
  int line_ = 1;
  std::string key_;
  std::string text_;
  std::vector<Node> children_;
};

// Readers that fill `target` from a value: its text, or what `convert` makes of that.
[[nodiscard]] inline Node::Reader into(std::string& target) {
  return [&target](const Node& node) { target = node.text(); };
}

[[nodiscard]] inline Node::Reader into(std::vector<std::string>& target) {
  return [&target](const Node& node) { target = node.texts(); };
}

[[nodiscard]] inline Node::Reader into(std::filesystem::path& target) {
  return [&target](const Node& node) { target = node.path(); };
}

template <typename Target, typename Value>
[[nodiscard]] Node::Reader into(Target& target, Value (*convert)(const std::string&)) {
  return [&target, convert](const Node& node) {
    const auto& text = node.text();
    node.check([&] { target = convert(text); });
  };
}

}  // namespace culprit::config
