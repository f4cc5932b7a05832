#include "webhook_server.hpp"

#include <mutex>
#include <thread>

#include <httplib.h>

namespace culprit::test {

struct WebhookServer::State {
  httplib::Server server;
  int port = 0;
  std::mutex mutex;
  int refusals = 0;
  std::vector<Request> taken;
  std::jthread listener;
};

WebhookServer::WebhookServer(int refusals) : state_(std::make_unique<State>()) {
  auto& state = *state_;
  state.refusals = refusals;
  state.server.Post(".*", [&state](const httplib::Request& request, httplib::Response& response) {
    const std::lock_guard lock(state.mutex);
    response.status = state.refusals-- > 0 ? 503 : 200;
    if (response.status == 200)
      state.taken.push_back({request.path, request.get_header_value("Authorization"), request.body});
  });
  state.port = state.server.bind_to_any_port("127.0.0.1");
  if (state.port < 0) throw std::runtime_error("cannot listen on the loopback interface");
  state.listener = std::jthread([&state] { state.server.listen_after_bind(); });
  while (!state.server.is_running()) std::this_thread::yield();
}

WebhookServer::~WebhookServer() { state_->server.stop(); }

std::string WebhookServer::url() const { return "http://127.0.0.1:" + std::to_string(state_->port); }

std::vector<WebhookServer::Request> WebhookServer::taken() const {
  const std::lock_guard lock(state_->mutex);
  return state_->taken;
}

}  // namespace culprit::test
