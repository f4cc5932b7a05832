// What the commands that read or edit the database as a whole answer.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "model/upkeep.hpp"
#include "report/history.hpp"
#include "wording/json.hpp"

namespace culprit::report {

void draw(Page& page, const ImportResult& result);
void draw(Page& page, const WrittenFile& result);
void draw(Page& page, const RenameResult& result);
void draw(Page& page, const DropResult& result);

void draw(Page& page, const Table& table);
[[nodiscard]] std::string csv_row(const std::vector<TableValue>& values);

}  // namespace culprit::report
