#include "Server/Workspace.h"

#include "Server/Setup.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"

namespace culint::server {
namespace {

/// How long after an edit the project's check starts.
constexpr std::chrono::milliseconds QuietTime{300};
/// A file that is ready for quick checks has a parser in memory for each view.
constexpr size_t MaxReadyFiles = 3;
constexpr size_t MaxBusyFiles = 2;

std::optional<std::string> savedText(StringRef Path) {
  return llvm::expectedToOptional(readTextFile(Path, "source"));
}

bool isNoWorse(const IncompleteUnit &Now, const IncompleteUnit &Before) {
  return Now.Source == Before.Source &&
         (!Before.InPart ||
          (Now.InPart && llvm::all_of(Now.LostFunctions, [&](StringRef Lost) {
             return llvm::is_contained(Before.LostFunctions, Lost);
           })));
}

} // namespace

void Document::unassign() {
  IsAssigned = false;
  Search.reset();
  Draft.reset();
  Standalone.reset();
  ToleratedLoss.reset();
}

Workspace::Workspace(BuildInput Input, CheckOptions Options, Listener Tell)
    : Input(std::move(Input)), Options(std::move(Options)),
      Tell(std::move(Tell)) {
  reload();
}

/// A database that is half written, or a slip in the settings, must not wipe
/// the findings.
void Workspace::reload() {
  for (const std::string &Path : buildFilesOf(Input))
    Setup.add(Path);
  Expected<Project> Plan = loadProject(Input);
  if (!Plan) {
    WhyNoBuild = toString(Plan.takeError());
    bool IsNamed = !(Input.BuildPath + Input.CommandsFile).empty();
    Tell(Build || IsNamed ? MessageType::Warning : MessageType::Log,
         WhyNoBuild + (Build ? "; going on with the build as it was" : ""));
  }
  for (auto &[Path, D] : Documents)
    D.unassign();
  if (!Plan && !Build)
    return;
  auto Next = std::make_unique<ProjectCheck>(
      Plan ? std::move(*Plan) : Project(Build->Plan), Options);
  if (Build)
    Next->Found.Shown = std::move(Build->Found.Shown);
  Build = std::move(Next);
  for (const Unit &U : Build->Plan.Units)
    Code.add(U.Source);
  SettingsError = toString(validateSettings(Build->Plan, Options, Setup));
  if (!SettingsError.empty())
    Tell(MessageType::Error, SettingsError);
}

void Workspace::open(StringRef Path, StringRef Uri, int64_t Version,
                     std::string Text) {
  auto [It, IsNew] = Documents.try_emplace(Path.str());
  It->second.Uri = Uri;
  if (IsNew)
    It->second.Text = It->second.LastParsed = savedText(Path).value_or(Text);
  Code.add(Path);
  HasChanged = true;
  change(Path, Version, std::move(Text));
}

void Workspace::change(StringRef Path, int64_t Version, std::string Text) {
  Document &D = Documents.find(Path)->second;
  D.Version = Version;
  D.LastUse = Clock::now();
  if (Text != D.Text) {
    if (D.Problem)
      Shift(Name(Path), D.Text, Text).move(D.Problem->Where);
    D.Text = std::move(Text);
    QuietFrom = D.LastUse + QuietTime;
    noteChange(Path);
  }
  D.IsDue = true;
  if (D.Draft)
    D.Draft->cancel();
}

void Workspace::close(StringRef Path) {
  auto Closed = Documents.extract(Documents.find(Path));
  Document &D = Closed.mapped();
  std::string Saved = savedText(Path).value_or("");
  if (D.Draft && Build)
    Build->Found.removeDraft(D.Draft->U.Source);
  if (D.Text != Saved)
    noteChange(Path);
  if (D.LastParsed != Saved) {
    moveAll(Path, D.LastParsed, Saved);
    outdate(Path, &D);
  }
  HasChanged = true;
}

void Workspace::rescan(bool Anywhere) {
  if (!Setup.takeChanges().empty())
    reload();
  for (const std::string &Path : Code.takeChanges()) {
    if (auto It = Documents.find(Path); It != Documents.end()) {
      // A new file can be checked once it has been saved.
      if (!It->second.Draft && !It->second.Search)
        It->second.unassign();
      continue;
    }
    for (ProjectCheck *Check : checks())
      Check->Found.dropFixesOf(Path);
    noteChange(Path);
    outdate(Path, nullptr);
  }
  if (Anywhere)
    for (ProjectCheck *Check : checks())
      Check->repeat();
}

/// Tells the other files' drafts. One that is under way starts again, and one
/// that has failed may now succeed.
void Workspace::noteChange(StringRef Path) {
  for (auto &[Other, D] : Documents) {
    if (Other == Path || !D.Draft)
      continue;
    D.Draft->noteChange(Path);
    D.IsDue |= D.Draft->isBusy() ||
               (D.Text != D.LastParsed && D.Draft->Inputs.contains(Path));
    D.Draft->cancel();
  }
}

void Workspace::moveAll(StringRef Path, StringRef Before, StringRef After) {
  Shift Change(Name(Path), Before, After);
  for (ProjectCheck *Check : checks())
    Check->Found.move(Change);
}

void Workspace::outdate(StringRef Path, Document *Edited) {
  if (Build && !(Edited && Edited->Standalone))
    Build->outdate(Path);
  for (auto &[Other, D] : Documents)
    if (D.Standalone && (Other == Path || D.Draft->Inputs.contains(Path)))
      D.Standalone->outdate(Path);
}

void Workspace::assignUnit(StringRef Path, Document &D) {
  D.IsAssigned = D.IsDue = HasChanged = true;
  D.Caveat = SettingsError.empty() ? "" : "not checked: " + SettingsError;
  if (!SettingsError.empty())
    return;
  if (!Build)
    return assignStandalone(Path, D);
  for (UnitId Id : unitsNear(Build->Plan, Path))
    if (Build->Plan.Units[Id].Source == Path) {
      D.Draft = std::make_unique<DraftCheck>(Build->Plan, Id, Path, Options);
      return;
    }
  D.Search = ProcessLink::start([&](ProcessLink &Server) {
    CheckOptions Unsaved = Options;
    Unsaved.Overlays = texts(&Document::Text);
    if (std::optional<UnitId> Id = findIncluder(Build->Plan, Path, Unsaved))
      Server.send(std::to_string(*Id));
  });
}

void Workspace::assignStandalone(StringRef Path, Document &D) {
  HasChanged = true;
  Expected<Project> Plan =
      projectOfOne(Path, Build ? &Build->Plan : nullptr, Input);
  if (Error E =
          Plan ? validateSettings(*Plan, Options, Setup) : Plan.takeError()) {
    D.Caveat = "not checked: " + toString(std::move(E));
    return;
  }
  D.Caveat = "checked alone and with guessed flags, so faults that involve "
             "other sources or the link are not found: " +
             (Build ? "the build neither compiles nor includes this file"
                    : WhyNoBuild);
  D.Standalone = std::make_unique<ProjectCheck>(std::move(*Plan), Options);
  D.Draft = std::make_unique<DraftCheck>(D.Standalone->Plan, 0, Path, Options);
}

/// \p Busy counts the files that were used later, and are being checked.
void Workspace::advanceDocument(StringRef Path, Document &D, size_t &Busy) {
  if (!D.IsAssigned && Busy < MaxBusyFiles)
    assignUnit(Path, D);
  if (D.Search) {
    std::optional<std::string> Id = D.Search->receive();
    if (Id)
      D.Draft = std::make_unique<DraftCheck>(Build->Plan, std::stoul(*Id), Path,
                                             Options);
    else if (D.Search->hasEnded())
      assignStandalone(Path, D);
    if (Id || D.Search->hasEnded())
      D.Search.reset();
  }
  if (D.Draft && Busy < MaxBusyFiles && std::exchange(D.IsDue, false))
    D.Draft->start(texts(&Document::Text));
  if (D.Draft) {
    bool WasRead = D.Draft->Inputs.contains(Path);
    if (std::optional<CheckResult> Found = D.Draft->advance()) {
      takeDraft(Path, D, std::move(*Found));
      // Its unit has stopped including it.
      if (WasRead && !D.Draft->Inputs.contains(Path))
        D.unassign();
    }
  }
  Busy += D.isBusy();
}

void Workspace::takeDraft(StringRef Path, Document &D, CheckResult Found) {
  HasChanged = D.NeedsPublishing = true;
  for (StringRef Input : D.Draft->Inputs.keys())
    Code.add(Input);
  auto Read = llvm::make_filter_range(Documents, [&](const auto &Other) {
    return Other.first == Path || D.Draft->Inputs.contains(Other.first);
  });
  bool IsEdited = llvm::any_of(Read, [](const auto &Other) {
    return Other.second.Text != Other.second.LastParsed;
  });
  PublishedFindings &Into = (D.Standalone ? D.Standalone : Build)->Found;
  std::optional<IncompleteUnit> Lost;
  if (!Found.Incomplete.empty())
    Lost = Found.Incomplete.front();
  if (Lost && IsEdited &&
      !(D.ToleratedLoss && isNoWorse(*Lost, *D.ToleratedLoss)) &&
      llvm::none_of(Into.Incomplete, std::bind_front(isNoWorse, *Lost))) {
    D.Problem = D.Text == D.LastParsed ? std::nullopt : Lost;
    return;
  }

  for (auto &[OtherPath, Other] : Read) {
    Other.Problem.reset();
    // A header that was alone has found a unit.
    if (Other.Standalone && !D.Standalone)
      Other.unassign();
    if (Other.Text == Other.LastParsed)
      continue;
    moveAll(OtherPath, Other.LastParsed, Other.Text);
    Other.LastParsed = Other.Text;
    outdate(OtherPath, &Other);
  }
  D.ToleratedLoss = Lost;
  if (!Lost || Lost->InPart)
    Into.takeDraft(D.Draft->U.Source, std::move(Found.Findings), IsEdited);
  // Also those that the draft cannot see, which would take a while to go.
  dropSuppressed(Into.Shown, texts(&Document::LastParsed));
}

void Workspace::advanceCheck(ProjectCheck &Check) {
  Expected<bool> FoundChanges = Check.advance();
  if (!FoundChanges) {
    if (std::string Why = toString(FoundChanges.takeError());
        std::exchange(LastFailure, Why) != Why)
      Tell(MessageType::Error, "the project's check has failed, so findings "
                               "may be missing or out of date: " +
                                   Why);
    return;
  }
  HasChanged |= *FoundChanges;
  if (&Check == Build.get())
    for (const std::string &Note : std::exchange(Check.Notes, {}))
      if (ToldNotes.insert(Note).second)
        Tell(MessageType::Log, Note);
}

bool Workspace::advance() {
  if (Clock::now() >= Code.Due)
    rescan(/*Anywhere=*/false);

  auto Latest = llvm::to_vector(llvm::make_pointer_range(Documents));
  llvm::sort(Latest, [](const auto *A, const auto *B) {
    return A->second.LastUse > B->second.LastUse;
  });
  size_t Busy = 0;
  for (auto [Rank, Each] : llvm::enumerate(Latest)) {
    Document &D = Each->second;
    advanceDocument(Each->first, D, Busy);
    if (Rank >= MaxReadyFiles && D.Draft && !D.isBusy())
      D.Draft->release();
  }

  bool IsOneRunningAlone = false;
  for (ProjectCheck *Check : checks()) {
    advanceCheck(*Check);
    IsOneRunningAlone |= Check != Build.get() && Check->isRunning();
  }
  if (!SettingsError.empty())
    Build->stop();
  for (ProjectCheck *Check : checks())
    if (Check->isDue() && Clock::now() >= QuietFrom &&
        (Check == Build.get() || !std::exchange(IsOneRunningAlone, true)))
      Check->start(texts(&Document::LastParsed));
  return std::exchange(HasChanged, false);
}

void Workspace::wake(Wakeups &When) const {
  When.at(Code.Due);
  bool IsAnyBusy = false, IsAnyWaiting = false;
  for (const auto &[Path, D] : Documents) {
    if (D.Search)
      D.Search->wake(When);
    if (D.Draft)
      D.Draft->wake(When);
    IsAnyBusy |= D.isBusy();
    IsAnyWaiting |= !D.IsAssigned || (D.IsDue && D.Draft);
  }
  if (IsAnyWaiting && !IsAnyBusy)
    When.at(Clock::now());
  for (const ProjectCheck *Check : checks())
    Check->wake(When);
  if (Clock::now() < QuietFrom)
    When.at(QuietFrom);
}

bool Workspace::isSettled() const {
  return llvm::none_of(llvm::make_second_range(Documents),
                       [](const Document &D) {
                         return !D.IsAssigned || D.isBusy() ||
                                (D.IsDue && D.Draft);
                       }) &&
         llvm::none_of(checks(), [](const ProjectCheck *Check) {
           return Check->isDue() || Check->isRunning();
         });
}

PublishedFindings Workspace::shown() const {
  PublishedFindings All;
  for (const ProjectCheck *Check : checks()) {
    // A file that is alone may include the build's headers.
    size_t Earlier = All.Shown.size();
    for (const Finding &F : Check->Found.Shown)
      if (llvm::none_of(ArrayRef(All.Shown).take_front(Earlier),
                        std::bind_front(isSameFault, std::cref(F))))
        All.Shown.push_back(F);
    llvm::append_range(All.Incomplete, Check->Found.Incomplete);
    llvm::append_range(All.StaleNolints, Check->Found.StaleNolints);
    All.StaleLevel = std::max(All.StaleLevel, Check->Found.StaleLevel);
  }
  for (const auto &[Path, D] : Documents)
    if (D.Text != D.LastParsed)
      All.move(Shift(Name(Path), D.LastParsed, D.Text));
  llvm::sort(All.Shown, [](const Finding &A, const Finding &B) {
    return std::tie(A.Where, A.Of->Id, A.Message) <
           std::tie(B.Where, B.Of->Id, B.Message);
  });
  return All;
}

std::optional<UnitsParsed> Workspace::progress() const {
  return Build ? Build->progress() : std::nullopt;
}

SmallVector<ProjectCheck *> Workspace::checks() const {
  SmallVector<ProjectCheck *> All;
  if (Build)
    All.push_back(Build.get());
  for (const auto &[Path, D] : Documents)
    if (D.Standalone)
      All.push_back(D.Standalone.get());
  return All;
}

StringMap<std::string> Workspace::texts(std::string Document::*Which) const {
  StringMap<std::string> All;
  for (const auto &[Path, D] : Documents)
    All[Path] = D.*Which;
  return All;
}

} // namespace culint::server
