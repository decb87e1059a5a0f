// JSON-RPC on standard input and output. LLVM's own transport waits for each
// message, and gives a malformed one no answer.

#ifndef CULINT_SERVER_CONNECTION_H
#define CULINT_SERVER_CONNECTION_H

#include "Server/ProcessLink.h"

#include "llvm/Support/JSON.h"

namespace culint::server {

namespace json = llvm::json;

enum class Failure : int {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  NotInitialized = -32002,
  RequestFailed = -32803,
};

/// The member that a path such as "textDocument.uri" leads to, or null.
const json::Value &memberOf(const json::Value &Root, StringRef Path);

/// \p Text as a string, whatever its bytes.
json::Value textValue(const Twine &Text);

class Connection {
public:
  /// The next message, if it has come. What is not JSON is answered here.
  std::optional<json::Value> receive();
  void wake(Wakeups &When) const;
  bool hasEnded() const { return HasEnded; }

  void notify(StringRef Method, json::Value Params);
  void call(json::Value Id, StringRef Method, json::Value Params);
  void reply(json::Value Id, json::Value Result);
  void fail(json::Value Id, Failure Code, const Twine &Why);

private:
  bool readMore();
  std::optional<std::string> takeBody();
  void send(json::Object Message);

  std::string Incoming;
  bool HasEnded = false;
};

} // namespace culint::server

#endif
