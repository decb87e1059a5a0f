#include "Driver/Driver.h"

#include "Driver/Analyse.h"
#include "Driver/AttachFixes.h"
#include "Driver/Configure.h"
#include "Driver/FindingFilter.h"
#include "Driver/Gather.h"
#include "Driver/Revision.h"
#include "Facts/Encoding.h"
#include "Frontend/Unsaved.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/TemporaryFolder.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace culint {
namespace {

namespace fs = llvm::sys::fs;

/// Linking and the rules may take what one unit may, for each this many.
constexpr size_t UnitsPerShare = 100;

/// The project's own include folders count, since they may lie above all of
/// its sources.
Relocation relocationOf(const Project &P) {
  StringRef Build, Sources;
  for (const Unit &U : P.Units)
    Build = commonFolder(Build, U.Directory);
  auto Add = [&](StringRef Folder) {
    if (StringRef Wider = commonFolder(Sources, Folder);
        !isUnder(Folder, Build) && Wider.size() > 1)
      Sources = Wider;
  };
  for (const Unit &U : P.Units)
    Add(llvm::sys::path::parent_path(U.Source));
  for (const Unit &U : P.Units)
    for (StringRef Flag : U.Flags)
      if (Flag.consume_front("-I") && !Sources.empty())
        Add(Flag);
  return {Sources, Build};
}

std::string cannotWrite(StringRef Folder, std::error_code Cause) {
  return formatv("cannot write to the cache folder '{0}': {1}", Folder,
                 Cause.message());
}

Error makeWritable(const std::string &Folder) {
  std::error_code Failed = fs::create_directories(Folder);
  if (!Failed && !fs::is_directory(Folder))
    Failed = std::make_error_code(std::errc::not_a_directory);
  if (!Failed)
    Failed = fs::access(Folder, fs::AccessMode::Write);
  return Failed ? makeError(cannotWrite(Folder, Failed)) : Error::success();
}

/// Each counts as a unit that was not analysed.
void addUnread(const Project &P, CheckResult &Into) {
  for (const UnreadCommand &Each : P.Unread)
    Into.Incomplete.push_back({Each.Source, /*InPart=*/false, Each.Reason});
  Into.UnitCount += P.Unread.size();
  llvm::sort(Into.Incomplete, [](const auto &A, const auto &B) {
    return std::tie(A.Source, A.Reason) < std::tie(B.Source, B.Reason);
  });
}

} // namespace

BuildLimits::BuildLimits(const CheckOptions &Options, size_t UnitCount) {
  CheckOptions Default;
  size_t Shares = llvm::divideCeil(UnitCount, UnitsPerShare);
  Time = std::max(Options.UnitTimeLimit, Default.UnitTimeLimit) *
         static_cast<int64_t>(Shares);
  Mebibytes = std::max(Options.UnitMebibytes, Default.UnitMebibytes) * Shares;
}

Expected<CheckResult> checkProject(const Project &Built, CheckOptions Options) {
  auto Started = std::chrono::system_clock::now();
  CheckResult Result;
  Result.Notes = Built.Notes;
  Sources Files(Options.Overlays);
  Expected<Settings> Chosen = loadSettings(Built, Options, Files, Result);
  if (!Chosen)
    return Chosen.takeError();
  std::optional<Project> Configured;
  if (Error E = configure(Built, *Chosen).moveInto(Configured))
    return E;
  const Project &P = Configured ? *Configured : Built;
  if (Options.OnPlan)
    std::exchange(Options.OnPlan, nullptr)(P);
  FindingFilter Filter(*Chosen, Options, Files, Result);
  if (!Options.Part)
    if (Error E = Filter.prepare(P))
      return E;

  if (!Options.CacheFolder.empty())
    if (Error E = makeWritable(Options.CacheFolder)) {
      if (Options.NeedsCache)
        return E;
      Result.Notes.push_back(toString(std::move(E)) + "; going on without it");
      Options.CacheFolder.clear();
    }
  // Prefixes need a folder even when nothing is to be kept.
  std::unique_ptr<TemporaryFolder> Scratch;
  if (Options.CacheFolder.empty())
    if (Error E = TemporaryFolder::create().moveInto(Scratch))
      return E;
  std::string Folder =
      Scratch ? Scratch->path()
              : resolvePath(currentDirectory(), Options.CacheFolder);

  FileSystem Disk = withUnsaved(llvm::vfs::getRealFileSystem(),
                                Options.Overlays, Options.Absent);
  Cache Entries(Folder, relocationOf(P), Disk);
  std::vector<SharedFacts> All =
      !Options.GivenFacts.empty()
          ? Options.GivenFacts
          : gatherFacts(P, Options, Entries, Disk, Result.Spent);
  Result.UnitCount = All.size() - llvm::count(All, nullptr);
  for (const SharedFacts &Bytes : All)
    if (Options.OnFacts && Bytes)
      if (std::optional<UnitFacts> Facts =
              decode<UnitFacts>(*Bytes, Entries.Paths))
        Options.OnFacts(*Facts);
  if (!Options.Part) {
    {
      CpuTimer Timer(Result.Spent.Rules);
      ResourceBudget Limit = BuildLimits(Options, P.Units.size())
                                 .budgetFor("linking and the rules");
      Filter.readFacts(All, Entries.Paths);
      linkAndAnalyse(P, Result.Rules, std::move(All), Entries, Options, Result);
    }
    addUnread(P, Result);
    if (Error E = Filter.apply([&](const Commit &Base) {
          CheckOptions Shared = Options;
          Shared.CacheFolder = Folder;
          return findingsAt(Base, Built, std::move(Shared), Result);
        }))
      return E;
  }
  if (Options.IsOfRevision)
    return Result;
  auto Regather = [&](const Project &Some, const CheckOptions &Other) {
    FileSystem Edited =
        withUnsaved(llvm::vfs::getRealFileSystem(), Other.Overlays);
    Cache Same(Folder, Entries.Paths, Edited);
    Costs Uncounted;
    return gatherFacts(Some, Other, Same, Edited, Uncounted);
  };
  attachFixes(P, Options, {Disk, Entries, Started, Regather}, Result);
  CpuTimer Timer(Result.Spent.Cache);
  Entries.prune(Options.MaxCacheBytes);
  if (std::error_code Failed = Entries.failure()) {
    if (Options.Part)
      return makeError(cannotWrite(Options.CacheFolder, Failed));
    Result.Notes.push_back(
        cannotWrite(Scratch ? Folder : Options.CacheFolder, Failed) +
        "; that costs only time");
  }
  return Result;
}

} // namespace culint
