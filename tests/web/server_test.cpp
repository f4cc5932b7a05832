// `culprit serve` as a client on this machine meets it. tests/web/browser has what needs a browser.
#include "web/server.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <httplib.h>

#include "base/files.hpp"
#include "process/service.hpp"
#include "support/project.hpp"

namespace culprit::web {
namespace {

using testing::HasSubstr;
using testing::Not;

class Server : public testing::Test, protected test::Project {
 protected:
  void SetUp() override {
    add_commits(8, [](int i) { return i < 5 ? "copy 100 us" : "copy 150 us"; });
    ASSERT_EQ(culprit(fmt::format("bisect {} HEAD --run 'cat timings' --seed 1", commits.front())).code, 0);
    const auto log = folder / "server.log";
    write_file(log, "");
    server_.emplace(process::Command{
        .arguments = {PROGRAM, "serve", "--port", "0", "--state", folder / "ours"}, .log = log});
    while (!read_file(log).ends_with('\n')) ASSERT_FALSE(server_->result(Seconds(0.02))) << read_file(log);
    ASSERT_EQ(std::sscanf(read_file(log).c_str(), "Serving http://127.0.0.1:%d/", &port), 1)
        << read_file(log);
    client.emplace("127.0.0.1", port);
    client->set_read_timeout(120);
  }

  [[nodiscard]] test::ShellResult culprit(const std::string& arguments) const {
    return run("culprit " + arguments + " --state ../ours");
  }

  httplib::Response get(const std::string& path, const httplib::Headers& headers = {}) {
    const auto result = client->Get(path, headers);
    EXPECT_TRUE(result) << path;
    return result ? result.value() : httplib::Response{};
  }

  int port = 0;
  std::optional<httplib::Client> client;

 private:
  std::optional<process::Service> server_;
};

TEST_F(Server, GivesTheSameJsonAsTheCommands) {
  for (const std::string command : {"alerts", "changes", "history", "jobs"})
    EXPECT_EQ(get("/api/" + command).body, culprit(command + " --json").out);
  EXPECT_EQ(get("/api/jobs/1").body, culprit("show 1 --json").out);
  EXPECT_EQ(get("/api/history?case=c*&metric=time").body, culprit("history 'c*' --metric time --json").out);
}

TEST_F(Server, NamesWhatIsWrongWithARequest) {
  const auto expect = [&](const std::string& path, int status, const std::string& words) {
    const auto response = get(path);
    EXPECT_EQ(response.status, status) << path;
    EXPECT_THAT(response.body, HasSubstr(words));
  };
  expect("/api/history?cases=copy", 400, R"(unknown parameter \"cases\")");
  expect("/api/history?since=soon", 400, "soon");
  expect("/api/jobs/2", 404, R"("error":)");
  for (const auto* path :
       {"/jobs/2.html", "/jobs/01.html", "/cases/copy.html", "/culprit.db", "/../ours/culprit.db"})
    expect(path, 404, "There is no such page");
}

TEST_F(Server, OnlyReads) {
  const auto before = read_file(folder / "ours/culprit.db");
  EXPECT_EQ(client->Delete("/api/jobs/1")->status, 405);
  EXPECT_EQ(client->Post("/api/alerts")->status, 405);
  EXPECT_THAT(get("/").body, HasSubstr("made copy 50.0% slower"));
  EXPECT_EQ(read_file(folder / "ours/culprit.db"), before);
}

TEST_F(Server, ShowsNothingUnderAnotherName) {
  const auto response = get("/", {{"Host", "<b>elsewhere.example"}});
  EXPECT_EQ(response.status, 403);
  EXPECT_THAT(response.body, HasSubstr("&lt;b&gt;elsewhere.example"));
  EXPECT_THAT(response.body, Not(HasSubstr("made copy")));
}

TEST_F(Server, SaysThatItsPortIsTaken) {
  const auto second = culprit(fmt::format("serve --port {}", port));
  EXPECT_EQ(second.code, 2);
  EXPECT_THAT(second.err, HasSubstr(fmt::format("cannot listen on port {}", port)));
}

TEST(Host, IsKnownOnlyIfNobodyElseCanPointItHere) {
  const ServerOptions options{.hosts = {"bench.example.org"}};
  for (const auto* host :
       {"localhost", "LOCALHOST:9000", "127.0.0.1:8377", "[::1]:8377", "[::1]", "bench.example.org:443"})
    EXPECT_TRUE(is_known_host(host, options)) << host;
  for (const auto* host : {"", ":80", "example.org", "localhost.example.org", "127.0.0.1.example.org",
                           "localhost:80@example.org"})
    EXPECT_FALSE(is_known_host(host, options)) << host;
}

}  // namespace
}  // namespace culprit::web
