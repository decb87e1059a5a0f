// The quick check of one file as it is typed, through one unit and without the
// rest of the project. Each view of the unit has a ParserChain.

#ifndef CULINT_SERVER_DRAFTCHECK_H
#define CULINT_SERVER_DRAFTCHECK_H

#include "Driver/Draft.h"
#include "Server/ProcessLink.h"

namespace culint::server {

class DraftCheck {
public:
  DraftCheck(const Project &Plan, UnitId Id, StringRef File,
             CheckOptions Options)
      : U(Plan.Units[Id]), Plan(Plan), Id(Id), File(File),
        Options(std::move(Options)) {}

  /// Gives up the check under way, if any. \p Texts are those of all open
  /// files.
  void start(StringMap<std::string> Texts);
  void cancel();
  bool isBusy() const { return IsBusy; }
  std::optional<CheckResult> advance();
  void wake(Wakeups &When) const;

  /// Tells of a change to another file.
  void noteChange(StringRef Path) { Changed.insert(Path); }
  /// Frees the processes, at the price of a slower next check.
  void release();

  const Unit &U;
  /// What the last check read, or missed.
  llvm::StringSet<> Inputs;

private:
  struct ViewParser {
    std::unique_ptr<ProcessLink> Process;
    /// The check that the process was started for.
    uint64_t FirstSerial = 0;
    std::optional<DraftView> Result;
    /// Those of the last answer that lie before every edit since.
    std::vector<size_t> Stops;
    size_t Bookmark = 0;

    void noteEdit(StringRef Before, StringRef After);
  };

  void request(ViewParser &View);
  void collect(ViewParser &View);
  bool areViewsReady();
  bool hasStaleInputs() const;
  CheckResult failure(const Twine &Why) const;
  CheckResult giveUp(const Twine &Why);

  const Project &Plan;
  UnitId Id;
  std::string File;
  CheckOptions Options;
  ViewParser Host, Device;
  bool NeedsDevice = false, IsOld = false, IsBusy = false;
  std::unique_ptr<ProcessLink> Analysis;
  uint64_t Serial = 0;
  Clock::time_point Deadline;
  /// Since the processes were started.
  llvm::StringSet<> Changed;
};

} // namespace culint::server

#endif
