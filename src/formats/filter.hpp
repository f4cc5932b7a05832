#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace culprit::formats {

// The arguments that make a tool run only `cases`, which it reported in `format`. In `pattern`, {names},
// {list} and {regex} stand for them all, and a pattern with {name} is repeated for each. All are quoted
// for sh. Where a tool filters by less than a case's name, such as by a Go function, it is given that.
[[nodiscard]] std::string filter_arguments(const std::string& pattern, std::string_view format,
                                           const std::vector<std::string>& cases);

// The arguments with which the tool that takes such a filter prints its cases' names, one a line, and runs
// none. Empty if it has none, or its names are not those of its results.
[[nodiscard]] std::string listing_arguments(const std::string& pattern);

// A pattern that matches just these names, in POSIX, ECMAScript and RE2 alike.
[[nodiscard]] std::string regex_for(std::vector<std::string> names);

// Whether the tool that reports in this format repeats a case for a time, and not a number of times.
[[nodiscard]] bool runs_for_a_fixed_time(std::string_view format);

// Throws for a pattern that holds no placeholder.
void check_filter(const std::string& pattern);

}  // namespace culprit::formats
