// The server's one command, which builds and runs a pair of probes.

#ifndef CULINT_SERVER_PROBERUNS_H
#define CULINT_SERVER_PROBERUNS_H

#include "Server/Publisher.h"

#include <list>

namespace culint::server {

class ProbeRuns {
public:
  ProbeRuns(Connection &Link, Editor &Client, Publisher &Out)
      : Link(Link), Client(Client), Out(Out) {}

  /// The request \p Id is answered when the run is over.
  void start(const json::Value &Id, const json::Value &Params,
             const Workspace &Work);
  void advance() { Runs.remove_if(std::bind_front(&ProbeRuns::finish, this)); }
  void wake(Wakeups &When) const;
  void stop() { Runs.clear(); }

private:
  struct ProbeRun {
    json::Value Request;
    std::string Pair;
    std::unique_ptr<ProcessLink> Process;
  };

  bool finish(ProbeRun &Run);

  Connection &Link;
  Editor &Client;
  Publisher &Out;
  std::list<ProbeRun> Runs;
};

} // namespace culint::server

#endif
