// All that the editor is shown without asking.

#ifndef CULINT_SERVER_PUBLISHER_H
#define CULINT_SERVER_PUBLISHER_H

#include "Server/Presenter.h"

namespace culint::server {

class Publisher {
public:
  Publisher(Connection &Link, Editor &Client) : Link(Link), Client(Client) {}

  void tell(MessageType Type, const std::string &Text);
  /// For each file where they have changed, or that has been checked anew.
  void showDiagnostics(Workspace &Work);
  void showProgress(const std::optional<UnitsParsed> &Now);
  void takeResponse(const json::Value &Id, bool IsGranted);

private:
  struct Publication {
    std::string Uri;
    json::Array Diagnostics;
  };
  /// The editor must grant each progress bar.
  enum class Meter : uint8_t { Off, Asked, Granted, On, Refused };

  json::Value progressToken() const { return "check-" + std::to_string(Bars); }

  Connection &Link;
  Editor &Client;
  std::map<std::string, Publication> Published;
  Meter Bar = Meter::Off;
  unsigned Bars = 0;
  UnitsParsed Reported;
};

} // namespace culint::server

#endif
