// The open files and the project, and which check of them runs when.

#ifndef CULINT_SERVER_WORKSPACE_H
#define CULINT_SERVER_WORKSPACE_H

#include "Server/DraftCheck.h"
#include "Server/ProjectCheck.h"
#include "Server/Server.h"
#include "Server/Watcher.h"

#include <map>

namespace culint::server {

struct Document {
  std::string Uri;
  int64_t Version = 0;
  std::string Text;
  /// The last text that parsed as well as the one before. Only this is given to
  /// the project's check, and all places that are kept are places in it.
  std::string LastParsed;
  /// Why Text is not LastParsed, once that is known. Its place is one in Text.
  std::optional<IncompleteUnit> Problem;
  /// What is left out because no build has the file.
  std::string Caveat;
  /// It has been checked since the editor was last told.
  bool NeedsPublishing = false;

private:
  friend class Workspace;

  std::unique_ptr<ProcessLink> Search;
  std::unique_ptr<ProjectCheck> Standalone;
  std::unique_ptr<DraftCheck> Draft;
  /// What LastParsed's draft lost.
  std::optional<IncompleteUnit> ToleratedLoss;
  Clock::time_point LastUse;
  bool IsAssigned = false, IsDue = true;

  /// Forgets which unit the file is checked through.
  void unassign();
  bool isBusy() const { return Search || (Draft && Draft->isBusy()); }
};

/// As the protocol numbers them.
enum class MessageType : uint8_t { Error = 1, Warning, Info, Log };

/// All paths are resolved.
class Workspace {
public:
  using Listener = std::function<void(MessageType, const std::string &)>;

  Workspace(BuildInput Input, CheckOptions Options, Listener Tell);

  void open(StringRef Path, StringRef Uri, int64_t Version, std::string Text);
  void change(StringRef Path, int64_t Version, std::string Text);
  void close(StringRef Path);
  /// Looks at the disk now. \p Anywhere is for a change to a file that may not
  /// be watched.
  void rescan(bool Anywhere);

  /// Returns whether there may be something new to show.
  bool advance();
  void wake(Wakeups &When) const;
  bool isSettled() const;

  /// With places in the texts as they are now.
  PublishedFindings shown() const;
  std::optional<UnitsParsed> progress() const;

  const BuildInput Input;
  const CheckOptions Options;
  std::map<std::string, Document, std::less<>> Documents;

private:
  void reload();
  void noteChange(StringRef Path);
  void moveAll(StringRef Path, StringRef Before, StringRef After);
  void outdate(StringRef Path, Document *Edited);

  void assignUnit(StringRef Path, Document &D);
  void assignStandalone(StringRef Path, Document &D);
  void advanceDocument(StringRef Path, Document &D, size_t &Busy);
  void takeDraft(StringRef Path, Document &D, CheckResult Found);
  void advanceCheck(ProjectCheck &Check);

  SmallVector<ProjectCheck *> checks() const;
  StringMap<std::string> texts(std::string Document::*Which) const;

  Listener Tell;
  /// Null if there is no build, and then why.
  std::unique_ptr<ProjectCheck> Build;
  std::string WhyNoBuild;
  /// What is wrong with its settings. Nothing is checked meanwhile.
  std::string SettingsError;
  std::string LastFailure;
  Watcher Setup, Code;
  llvm::StringSet<> ToldNotes;
  Clock::time_point QuietFrom;
  bool HasChanged = false;
};

} // namespace culint::server

#endif
