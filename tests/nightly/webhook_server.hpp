#pragma once

#include <memory>
#include <string>
#include <vector>

namespace culprit::test {

// A real HTTP server on a free port of the loopback interface.
class WebhookServer {
 public:
  struct Request {
    std::string path;
    std::string authorization;
    std::string body;
  };

  // It answers this many requests with status 503 before it takes any.
  explicit WebhookServer(int refusals);
  ~WebhookServer();

  [[nodiscard]] std::string url() const;
  [[nodiscard]] std::vector<Request> taken() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace culprit::test
