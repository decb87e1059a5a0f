#include "Server/Workspace.h"

#include "Server/Setup.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"

namespace culint::server {
namespace {

/// How long after an edit the project's check starts.
constexpr std::chrono::milliseconds QuietTime{300};
/// A file that is ready for quick checks has a parser in memory for each view.
constexpr size_t MostReadyFiles = 3;
constexpr size_t MostBusyFiles = 2;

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

void Document::displace() {
  IsPlaced = false;
  Search.reset();
  Draft.reset();
  Alone.reset();
  Tolerated.reset();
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
    D.displace();
  if (!Plan && !Build)
    return;
  auto Next = std::make_unique<ProjectCheck>(
      Plan ? std::move(*Plan) : Project(Build->Plan), Options);
  if (Build)
    Next->Found.Shown = std::move(Build->Found.Shown);
  Build = std::move(Next);
  for (const Unit &U : Build->Plan.Units)
    Code.add(U.Source);
  Blocker = toString(vetSettings(Build->Plan, Options, Setup));
  if (!Blocker.empty())
    Tell(MessageType::Error, Blocker);
}

void Workspace::open(StringRef Path, StringRef Uri, int64_t Version,
                     std::string Text) {
  auto [It, IsNew] = Documents.try_emplace(Path.str());
  It->second.Uri = Uri;
  if (IsNew)
    It->second.Text = It->second.Good = savedText(Path).value_or(Text);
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
    Build->Found.forgetDraft(D.Draft->U.Source);
  if (D.Text != Saved)
    noteChange(Path);
  if (D.Good != Saved) {
    moveAll(Path, D.Good, Saved);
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
        It->second.displace();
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
               (D.Text != D.Good && D.Draft->Inputs.contains(Path));
    D.Draft->cancel();
  }
}

void Workspace::moveAll(StringRef Path, StringRef Before, StringRef After) {
  Shift Change(Name(Path), Before, After);
  for (ProjectCheck *Check : checks())
    Check->Found.move(Change);
}

void Workspace::outdate(StringRef Path, Document *Edited) {
  if (Build && !(Edited && Edited->Alone))
    Build->outdate(Path);
  for (auto &[Other, D] : Documents)
    if (D.Alone && (Other == Path || D.Draft->Inputs.contains(Path)))
      D.Alone->outdate(Path);
}

void Workspace::place(StringRef Path, Document &D) {
  D.IsPlaced = D.IsDue = HasChanged = true;
  D.Caveat = Blocker.empty() ? "" : "not checked: " + Blocker;
  if (!Blocker.empty())
    return;
  if (!Build)
    return placeAlone(Path, D);
  for (UnitId Id : unitsNear(Build->Plan, Path))
    if (Build->Plan.Units[Id].Source == Path) {
      D.Draft = std::make_unique<DraftCheck>(Build->Plan, Id, Path, Options);
      return;
    }
  D.Search = Task::start([&](Task &Server) {
    CheckOptions Unsaved = Options;
    Unsaved.Overlays = texts(&Document::Text);
    if (std::optional<UnitId> Id = findIncluder(Build->Plan, Path, Unsaved))
      Server.send(std::to_string(*Id));
  });
}

void Workspace::placeAlone(StringRef Path, Document &D) {
  HasChanged = true;
  Expected<Project> Plan =
      projectOfOne(Path, Build ? &Build->Plan : nullptr, Input);
  if (Error E = Plan ? vetSettings(*Plan, Options, Setup) : Plan.takeError()) {
    D.Caveat = "not checked: " + toString(std::move(E));
    return;
  }
  D.Caveat = "checked alone and with guessed flags, so faults that involve "
             "other sources or the link are not found: " +
             (Build ? "the build neither compiles nor includes this file"
                    : WhyNoBuild);
  D.Alone = std::make_unique<ProjectCheck>(std::move(*Plan), Options);
  D.Draft = std::make_unique<DraftCheck>(D.Alone->Plan, 0, Path, Options);
}

/// \p Busy counts the files that were used later, and are being checked.
void Workspace::advanceDocument(StringRef Path, Document &D, size_t &Busy) {
  if (!D.IsPlaced && Busy < MostBusyFiles)
    place(Path, D);
  if (D.Search) {
    std::optional<std::string> Id = D.Search->receive();
    if (Id)
      D.Draft = std::make_unique<DraftCheck>(Build->Plan, std::stoul(*Id), Path,
                                             Options);
    else if (D.Search->hasEnded())
      placeAlone(Path, D);
    if (Id || D.Search->hasEnded())
      D.Search.reset();
  }
  if (D.Draft && Busy < MostBusyFiles && std::exchange(D.IsDue, false))
    D.Draft->start(texts(&Document::Text));
  if (D.Draft) {
    bool WasRead = D.Draft->Inputs.contains(Path);
    if (std::optional<CheckResult> Found = D.Draft->advance()) {
      takeDraft(Path, D, std::move(*Found));
      // Its unit has stopped including it.
      if (WasRead && !D.Draft->Inputs.contains(Path))
        D.displace();
    }
  }
  Busy += D.isBusy();
}

void Workspace::takeDraft(StringRef Path, Document &D, CheckResult Found) {
  HasChanged = D.HasNews = true;
  for (StringRef Input : D.Draft->Inputs.keys())
    Code.add(Input);
  auto Read = llvm::make_filter_range(Documents, [&](const auto &Other) {
    return Other.first == Path || D.Draft->Inputs.contains(Other.first);
  });
  bool IsEdited = llvm::any_of(Read, [](const auto &Other) {
    return Other.second.Text != Other.second.Good;
  });
  Board &Into = (D.Alone ? D.Alone : Build)->Found;
  std::optional<IncompleteUnit> Lost;
  if (!Found.Incomplete.empty())
    Lost = Found.Incomplete.front();
  if (Lost && IsEdited && !(D.Tolerated && isNoWorse(*Lost, *D.Tolerated)) &&
      llvm::none_of(Into.Incomplete, std::bind_front(isNoWorse, *Lost))) {
    D.Problem = D.Text == D.Good ? std::nullopt : Lost;
    return;
  }

  for (auto &[OtherPath, Other] : Read) {
    Other.Problem.reset();
    // A header that was alone has found a unit.
    if (Other.Alone && !D.Alone)
      Other.displace();
    if (Other.Text == Other.Good)
      continue;
    moveAll(OtherPath, Other.Good, Other.Text);
    Other.Good = Other.Text;
    outdate(OtherPath, &Other);
  }
  D.Tolerated = Lost;
  if (!Lost || Lost->InPart)
    Into.takeDraft(D.Draft->U.Source, std::move(Found.Findings), IsEdited);
  // Also those that the draft cannot see, which would take a while to go.
  dropSuppressed(Into.Shown, texts(&Document::Good));
}

void Workspace::advanceCheck(ProjectCheck &Check) {
  Expected<bool> HasNews = Check.advance();
  if (!HasNews) {
    if (std::string Why = toString(HasNews.takeError());
        std::exchange(LastFailure, Why) != Why)
      Tell(MessageType::Error, "the project's check has failed, so findings "
                               "may be missing or out of date: " +
                                   Why);
    return;
  }
  HasChanged |= *HasNews;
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
    if (Rank >= MostReadyFiles && D.Draft && !D.isBusy())
      D.Draft->release();
  }

  bool IsOneRunningAlone = false;
  for (ProjectCheck *Check : checks()) {
    advanceCheck(*Check);
    IsOneRunningAlone |= Check != Build.get() && Check->isRunning();
  }
  if (!Blocker.empty())
    Build->stop();
  for (ProjectCheck *Check : checks())
    if (Check->isDue() && Clock::now() >= QuietFrom &&
        (Check == Build.get() || !std::exchange(IsOneRunningAlone, true)))
      Check->start(texts(&Document::Good));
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
    IsAnyWaiting |= !D.IsPlaced || (D.IsDue && D.Draft);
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
                         return !D.IsPlaced || D.isBusy() ||
                                (D.IsDue && D.Draft);
                       }) &&
         llvm::none_of(checks(), [](const ProjectCheck *Check) {
           return Check->isDue() || Check->isRunning();
         });
}

Board Workspace::shown() const {
  Board All;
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
    if (D.Text != D.Good)
      All.move(Shift(Name(Path), D.Good, D.Text));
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
    if (D.Alone)
      All.push_back(D.Alone.get());
  return All;
}

StringMap<std::string> Workspace::texts(std::string Document::*Which) const {
  StringMap<std::string> All;
  for (const auto &[Path, D] : Documents)
    All[Path] = D.*Which;
  return All;
}

} // namespace culint::server
