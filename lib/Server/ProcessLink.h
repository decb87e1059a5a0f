// Work in other processes. The server has one thread and never waits for them,
// so it can fork at any time, and a fork sees all that it knows.

#ifndef CULINT_SERVER_PROCESSLINK_H
#define CULINT_SERVER_PROCESSLINK_H

#include "Support/LLVM.h"

#include <chrono>
#include <optional>
#include <poll.h>
#include <sys/types.h>

namespace culint::server {

using Clock = std::chrono::steady_clock;

/// What to sleep until: any of these descriptors, or the earliest time.
class Wakeups {
public:
  void on(int Descriptor, short Events = POLLIN) {
    Descriptors.push_back({Descriptor, Events, 0});
  }
  void at(Clock::time_point Time) { Earliest = std::min(Earliest, Time); }
  void wait();

private:
  std::vector<pollfd> Descriptors;
  Clock::time_point Earliest = Clock::now() + std::chrono::hours(1);
};

/// One end of a link between a process and its fork, for whole messages. At
/// the parent's end it owns the fork, and all that this has started.
class ProcessLink {
public:
  /// Runs \p Work in a fork, with the other end. It has a large stack, and none
  /// of the server's streams.
  static std::unique_ptr<ProcessLink>
  start(function_ref<void(ProcessLink &)> Work);
  /// Returns twice, as fork does.
  static std::unique_ptr<ProcessLink> split();

  ProcessLink(const ProcessLink &) = delete;
  ~ProcessLink();

  bool isChild() const { return Process == 0; }

  /// Only the child waits until its message is out, so the two cannot block
  /// each other.
  void send(StringRef Message);
  /// The next message, if it has come.
  std::optional<std::string> receive();
  void wake(Wakeups &When) const;

  /// The other end has gone, and receive() has given all that it sent.
  bool hasEnded() const { return HasEnded; }
  /// How the child ended, as a clause.
  std::string exitReason();

private:
  ProcessLink(pid_t Process, int Socket) : Process(Process), Socket(Socket) {}
  void flush();

  /// Negative if there is none.
  pid_t Process;
  int Socket;
  std::string Incoming, Outgoing;
  bool HasEnded = false;
  std::string ExitReason;
};

} // namespace culint::server

#endif
