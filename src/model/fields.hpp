// How a value of the model lists its parts, which is both its JSON and the way that it is stored.
#pragma once

#include <cstddef>
#include <string_view>

#include <boost/preprocessor/control/iif.hpp>
#include <boost/preprocessor/punctuation/is_begin_parens.hpp>
#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>

// Defines `fields(self, field)`, which calls `field(key, member)` for each member. A member's key is its
// name, unless it is given as ("key", member). A type with other needs writes that function by hand.
#define CULPRIT_FIELDS(...)                                                       \
  static void fields(auto& self, auto&& field) {                                  \
    BOOST_PP_SEQ_FOR_EACH(CULPRIT_FIELD, , BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__)) \
  }
#define CULPRIT_FIELD(turn, unused, item) \
  BOOST_PP_IIF(BOOST_PP_IS_BEGIN_PARENS(item), CULPRIT_KEYED_FIELD, CULPRIT_PLAIN_FIELD)(item)
#define CULPRIT_PLAIN_FIELD(member) field(#member, self.member);
#define CULPRIT_KEYED_FIELD(pair) CULPRIT_FIELD_AS pair
#define CULPRIT_FIELD_AS(key, member) field(key, self.member);

namespace culprit {

// An enumeration lists the words for its values in `names`.
template <typename Enum>
  requires requires(Enum value) { names(value); }
constexpr std::string_view name_of(Enum value) {
  return names(value)[static_cast<std::size_t>(value)];
}

}  // namespace culprit
