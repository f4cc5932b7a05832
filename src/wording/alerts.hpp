// What is said of alerts and nights.
#pragma once

#include <string>

#include "model/alerts.hpp"

namespace culprit {

// "a41c9e7", "one of 3 commits", "many small steps in 5d20c8e..b7e4f02".
[[nodiscard]] std::string mover_text(const Move& move);

// "a41c9e7 made attention 18.4% slower (17.9 to 19.0)".
[[nodiscard]] std::string headline(const Move& move);

// Where an alert stands, in one sentence.
[[nodiscard]] std::string headline(const Alert& alert);

// "attention 18.4% slower (17.9 to 19.0), and 2 more cases".
[[nodiscard]] std::string effects_text(const Changes& cases);

// What won an alert's time back last.
[[nodiscard]] std::string gainer_text(const Alert& alert);

// `news` is what happened to the alert tonight.
[[nodiscard]] Notice notice_about(const Alert& alert, Occasion news);

// Of cases that fell, and for which nobody has said whether that is better.
[[nodiscard]] Notice notice_of_fall(const Move& move);

[[nodiscard]] std::string headline(const NightlyResult& result);

}  // namespace culprit
