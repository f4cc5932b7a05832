#include <utility>

#include <fmt/core.h>
#include <utf8proc.h>

#include "base/text.hpp"
#include "exchange/amounts.hpp"
#include "exchange/batch_builder.hpp"
#include "exchange/readers.hpp"
#include "exchange/survey.hpp"
#include "formats/units.hpp"
#include "formats/words.hpp"

namespace culprit::exchange {
namespace {

using formats::CsvRow;

void require_utf8(const std::string& text, std::size_t line) {
  if (utf8proc_decompose(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), nullptr, 0,
                         {}) < 0) {
    throw error_at(line, fmt::format("\"{}\" is not UTF-8", text), "save the file as \"CSV UTF-8\"");
  }
}

Error unreadable_date(const std::string& date, std::size_t line, std::optional<DateOrder> order) {
  if (!order && (parse_date(date, DateOrder::day_first) || parse_date(date, DateOrder::month_first))) {
    return error_at(line,
                    fmt::format("the date {} is in a form that may begin with the day or the month", date),
                    "say which, with --dates day-first or --dates month-first");
  }
  return error_at(line, fmt::format("cannot read the date \"{}\"", date),
                  order ? "check --dates, or write it as 2024-03-14 or 2024-03-14T09:30:00Z"
                        : "write it as 2024-03-14 or 2024-03-14T09:30:00Z");
}

// One row, read by the roles of its columns.
class RowReader {
 public:
  RowReader(const Survey& survey, const CsvRow& row) : survey_(survey), row_(row) {}

  // Rows with the same label are one run. In a wide file each row is a run of its own.
  [[nodiscard]] std::string run_label() const {
    return survey_.is_long ? text(Role::run) : std::to_string(row_.line);
  }

  [[nodiscard]] db::Commit commit() const {
    return {.hash = std::string(trim(text(Role::commit))),
            .subject = text(Role::subject),
            .author = text(Role::author),
            .time = date(Role::date)};
  }

  [[nodiscard]] db::LooseRun run(const db::Commit& commit) const {
    db::LooseRun loose{
        .testbed = {text(Role::gpu), text(Role::cpu)},
        .measured = date(Role::measured).value_or(commit.time.value_or(now())),
        .run = {.environment = {text(Role::toolchain), text(Role::compilers), text(Role::driver)},
                .workload = text(Role::workload),
                .workload_hash = text(Role::workload_hash)}};
    if (loose.testbed == Testbed{}) loose.testbed.gpu = text(Role::testbed);
    if (!text(Role::details).empty()) loose.run.environment.details = text(Role::details);
    return loose;
  }

  // Nothing for a missing value.
  [[nodiscard]] std::optional<Sample> sample(const ValueColumn& column) const {
    const std::string& cell = row_.cells[column.index];
    if (is_missing(cell)) return std::nullopt;
    const std::string& name = survey_.is_long ? text(Role::case_name) : column.title.name;
    if (name.empty()) throw error_at(row_.line, "it has a value but no case");
    const Amount amount = read_amount(cell);
    const auto value = survey_.decimal_mark == '.' ? amount.with_point : amount.with_comma;
    if (!value) {
      throw error_at(
          row_.line,
          fmt::format("the value of {}, \"{}\", is not a number", name, shorten(printable(cell), 40)),
          amount.is_number()
              ? fmt::format("the file's other numbers mark decimals with \"{}\"", survey_.decimal_mark)
              : "correct it, or leave the cell empty");
    }
    const std::string& written_unit = text(Role::unit).empty() ? column.title.unit : text(Role::unit);
    return Sample{.case_name = name,
                  .metric = text(Role::metric).empty() ? column.title.metric : text(Role::metric),
                  .unit = amount.unit.empty() ? written_unit : amount.unit,
                  .better = better(),
                  .decides = decides(),
                  .value = *value,
                  .is_cost = column.is_cost};
  }

  [[nodiscard]] const std::string& text(Role role) const {
    static const std::string nothing;
    const auto column = survey_.columns.find(role);
    return column == survey_.columns.end() ? nothing : row_.cells[column->second];
  }

 private:
  [[nodiscard]] std::optional<Time> date(Role role) const {
    if (is_missing(text(role))) return std::nullopt;
    if (const auto time = parse_date(text(role), survey_.date_order)) return time;
    throw unreadable_date(text(role), row_.line, survey_.date_order);
  }

  [[nodiscard]] std::optional<Better> better() const {
    if (text(Role::better).empty()) return std::nullopt;
    const auto better = formats::parse_better(text(Role::better));
    if (!better)
      throw error_at(row_.line, fmt::format("better is \"{}\"", text(Role::better)), "write lower or higher");
    return better == Better::higher ? Better::higher : Better::lower;
  }

  [[nodiscard]] std::optional<bool> decides() const {
    const std::string word = formats::lower_case(text(Role::decides));
    if (word.empty()) return std::nullopt;
    if (word == "1" || word == "true" || word == "yes") return true;
    if (word == "0" || word == "false" || word == "no") return false;
    throw error_at(row_.line, fmt::format("decides is \"{}\"", word), "write 1 or 0");
  }

  const Survey& survey_;
  const CsvRow& row_;
};

// A date such as 25/10/2023 settles the order for the whole file. Without one, an order is chosen only if it
// makes no difference.
std::optional<DateOrder> settled_date_order(const Sheet& sheet, const Survey& found) {
  std::optional<DateOrder> order;
  bool matters = false;
  std::string last;
  sheet.for_each_row([&](const CsvRow& row) {
    const std::string date = RowReader(found, row).text(Role::date);
    if (order || date == std::exchange(last, date)) return;
    const auto by_day = parse_date(date, DateOrder::day_first),
               by_month = parse_date(date, DateOrder::month_first);
    matters = matters || by_day != by_month;
    if (by_day.has_value() != by_month.has_value())
      order = by_day ? DateOrder::day_first : DateOrder::month_first;
  });
  return order || matters ? order : DateOrder::day_first;
}

}  // namespace

ImportedFile read_csv_history(std::string_view text, const ImportOptions& options) {
  const Sheet sheet(text);
  for (const std::string& title : sheet.header().cells) require_utf8(title, sheet.header().line);
  Survey found = survey(sheet, options);
  if (!found.date_order) found.date_order = settled_date_order(sheet, found);
  // Our own export holds whatever bytes the workloads printed.
  const bool checks_names = !found.is_export();

  BatchBuilder builder(options);
  long missing = 0;
  sheet.for_each_row([&](const CsvRow& row) {
    const RowReader reader(found, row);
    const db::Commit commit = reader.commit();
    builder.enter_run(commit, reader.run(commit), reader.run_label());
    for (const ValueColumn& column : found.values) {
      if (const auto sample = reader.sample(column)) {
        if (checks_names) require_utf8(reader.text(Role::case_name) + sample->unit, row.line);
        builder.add(*sample);
      } else if (!row.cells[column.index].empty()) {
        ++missing;
      }
    }
  });
  if (missing > 0)
    found.notes.push_back(fmt::format("Left out {} marked as missing.", count_of(missing, "value")));
  return builder.finish(found.is_long ? "long" : "wide", std::move(found.notes));
}

}  // namespace culprit::exchange
