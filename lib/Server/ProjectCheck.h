// The check of a whole project, as the command line makes it, in the
// background. The rules that follow values take longest, so the others'
// findings are shown ahead of theirs.

#ifndef CULINT_SERVER_PROJECTCHECK_H
#define CULINT_SERVER_PROJECTCHECK_H

#include "Server/ProcessLink.h"
#include "Server/PublishedFindings.h"

namespace culint::server {

struct UnitsParsed {
  /// Of the units that the cache lacks; both zero until that is known.
  size_t Done = 0, Total = 0;
  std::string Source;

  bool operator==(const UnitsParsed &) const = default;
  void fields(auto &Visit) { Visit(Done, Total, Source); }
};

class ProjectCheck {
public:
  ProjectCheck(Project Plan, CheckOptions Options)
      : Plan(std::move(Plan)), Options(std::move(Options)) {}

  /// Asks for another check, after the one under way.
  void repeat() { IsDue = true; }
  void stop() {
    IsDue = false;
    Running.reset();
  }
  /// As repeat, and the one under way is of texts that are no more.
  void outdate(StringRef ChangedFile);

  bool isDue() const { return IsDue && !Running; }
  bool isRunning() const { return Running != nullptr; }
  void start(StringMap<std::string> Texts);
  /// Returns whether Found has changed, or why the check has failed.
  Expected<bool> advance();
  void wake(Wakeups &When) const;

  /// Nothing for a check that is too short to speak of.
  std::optional<UnitsParsed> progress() const;

  const Project Plan;
  PublishedFindings Found;
  std::vector<std::string> Notes;

private:
  CheckOptions Options;
  std::unique_ptr<ProcessLink> Running;
  Clock::time_point LongFrom;
  UnitsParsed Reached;
  bool IsDue = true, IsOutdated = false, IsIndexed = false;
};

} // namespace culint::server

#endif
