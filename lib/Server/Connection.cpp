#include "Server/Connection.h"

#include "Support/Error.h"
#include "Support/Json.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <unistd.h>

namespace culint::server {

const json::Value &memberOf(const json::Value &Root, StringRef Path) {
  static const json::Value Null = nullptr;
  const json::Value *Found = &Root;
  for (StringRef Key : llvm::split(Path, '.')) {
    const json::Object *Members = Found->getAsObject();
    Found = Members ? Members->get(Key) : nullptr;
    if (!Found)
      return Null;
  }
  return *Found;
}

json::Value textValue(const Twine &Text) { return validUtf8(Text.str()); }

bool Connection::readMore() {
  pollfd Input{STDIN_FILENO, POLLIN, 0};
  if (HasEnded || poll(&Input, 1, /*timeout=*/0) <= 0)
    return false;
  char Buffer[1 << 16];
  ssize_t Count = read(STDIN_FILENO, Buffer, sizeof Buffer);
  HasEnded = Count == 0 || (Count < 0 && errno != EINTR && errno != EAGAIN);
  if (Count > 0)
    Incoming.append(Buffer, Count);
  return Count > 0;
}

/// Whatever stands before a length is passed over, and a body ends early at the
/// next header, which no JSON can hold. So a wrong length costs one message.
std::optional<std::string> Connection::takeBody() {
  constexpr StringLiteral Field = "content-length:";
  StringRef All = Incoming;
  size_t Header = All.find_insensitive(Field);
  size_t HeaderEnd = All.find("\r\n\r\n", Header);
  if (HeaderEnd == StringRef::npos)
    return std::nullopt;
  size_t Length = 0;
  (void)All.substr(Header + Field.size()).ltrim().consumeInteger(10, Length);
  StringRef Body = All.substr(HeaderEnd + 4, Length);
  size_t Break = Body.find("\r\n\r\n");
  size_t Next = Break == StringRef::npos
                    ? Break
                    : Body.take_front(Break).rfind_insensitive(Field);
  if (Next == StringRef::npos && Body.size() != Length)
    return std::nullopt;
  std::string Taken = Body.take_front(Next).str();
  Incoming.erase(0, HeaderEnd + 4 + Taken.size());
  return Taken;
}

std::optional<json::Value> Connection::receive() {
  do {
    while (std::optional<std::string> Body = takeBody()) {
      Expected<json::Value> Message = parseJson(*Body);
      if (Message)
        return std::move(*Message);
      fail(nullptr, Failure::ParseError,
           "cannot read the message: " + toString(Message.takeError()));
    }
  } while (readMore());
  return std::nullopt;
}

void Connection::wake(Wakeups &When) const { When.on(STDIN_FILENO); }

void Connection::send(json::Object Message) {
  Message["jsonrpc"] = "2.0";
  std::string Body = formatv("{0}", json::Value(std::move(Message)));
  llvm::raw_fd_ostream &Out = llvm::outs();
  Out << "Content-Length: " << Body.size() << "\r\n\r\n" << Body;
  Out.flush();
  HasEnded |= Out.has_error();
  Out.clear_error();
}

void Connection::notify(StringRef Method, json::Value Params) {
  send(json::Object{{"method", Method}, {"params", std::move(Params)}});
}

void Connection::call(json::Value Id, StringRef Method, json::Value Params) {
  send(json::Object{{"id", std::move(Id)},
                    {"method", Method},
                    {"params", std::move(Params)}});
}

void Connection::reply(json::Value Id, json::Value Result) {
  send(json::Object{{"id", std::move(Id)}, {"result", std::move(Result)}});
}

void Connection::fail(json::Value Id, Failure Code, const Twine &Why) {
  send(json::Object{{"id", std::move(Id)},
                    {"error", json::Object{{"code", static_cast<int>(Code)},
                                           {"message", textValue(Why)}}}});
}

} // namespace culint::server
