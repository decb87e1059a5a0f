#include "Driver/AttachFixes.h"

#include "Driver/FixTrial.h"
#include "Facts/Encoding.h"
#include "Fixes/EditSet.h"
#include "Fixes/MakeFix.h"
#include "Workers/WorkerPool.h"

#include "llvm/Support/Chrono.h"

#include <set>
#include <sys/stat.h>

namespace culint {
namespace {

using Fixes = std::vector<std::optional<Fix>>;

/// In a worker, so that a crash over odd text costs only the fixes.
Fixes makeFixes(ArrayRef<Finding *> Findings, const FileSystem &Disk) {
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Texts;
  DenseMap<Name, std::unique_ptr<TokenFile>> Files;
  auto Open = [&](Name Path) {
    auto [It, IsNew] = Files.try_emplace(Path);
    if (IsNew)
      if (auto Text = Disk->getBufferForFile(Path.str()))
        It->second = std::make_unique<TokenFile>(
            Path, Texts.emplace_back(std::move(*Text))->getBuffer());
    return It->second.get();
  };
  Fixes Result;
  for (const Finding *F : Findings)
    Result.push_back(makeFix(*F->RequestedFix, Open));
  return Result;
}

/// Only workers have read most headers, so the time of the last change has to
/// tell. Unlike the time of modification, no program can set it.
bool wasTouchedSince(Name File, std::chrono::system_clock::time_point Then) {
  struct stat Status = {};
  if (::stat(File.str().str().c_str(), &Status) != 0)
    return true;
  auto Changed =
      llvm::sys::toTimePoint(Status.st_ctim.tv_sec, Status.st_ctim.tv_nsec);
  return Then <= Changed && Changed <= std::chrono::system_clock::now();
}

class FixMaker {
public:
  FixMaker(const CheckOptions &Options, const AnalysedFiles &Files,
           CheckResult &Into)
      : Options(Options), Files(Files), Into(Into) {}

  void make(ArrayRef<Finding *> Findings) {
    WorkerPool Worker(1, Options.UnitTimeLimit, Options.UnitMebibytes);
    Worker.add({[&] { return encode(makeFixes(Findings, Files.Disk)); },
                [&](Expected<std::string> Bytes, const WorkerCost &) {
                  if (!Bytes)
                    Into.Notes.push_back("no fixes are offered: " +
                                         toString(Bytes.takeError()));
                  else if (std::optional<Fixes> Made = decode<Fixes>(*Bytes))
                    for (auto [F, AutoFix] : llvm::zip(Findings, *Made))
                      F->AutoFix = std::move(AutoFix);
                }});
    Worker.run();
  }

  void dropStale(ArrayRef<Finding *> Findings) {
    std::set<Name> Stale;
    for (Finding *F : Findings) {
      for (const Change &C : F->RequestedFix->Changes)
        if (!Options.Overlays.contains(C.At.File.str()) &&
            wasTouchedSince(C.At.File, Files.Since))
          Stale.insert(C.At.File);
      if (F->AutoFix)
        for (const Edit &E : F->AutoFix->Edits)
          if (E.Stamp != Files.Entries.OnDisk.stampOf(E.File))
            Stale.insert(E.File);
    }
    for (Finding *F : Findings)
      for (const Change &C : F->RequestedFix->Changes)
        if (Stale.contains(C.At.File))
          F->AutoFix.reset();
    for (Name File : Stale)
      Into.Notes.push_back(changedSinceAnalysis(File) +
                           ", so no fix is offered for it");
  }

private:
  const CheckOptions &Options;
  const AnalysedFiles &Files;
  CheckResult &Into;
};

} // namespace

void attachFixes(const Project &P, const CheckOptions &Options,
                 const AnalysedFiles &Files, CheckResult &Into) {
  std::vector<Finding *> Proposing;
  for (Finding &F : Into.Findings)
    if (F.RequestedFix)
      Proposing.push_back(&F);
  if (Proposing.empty())
    return;
  FixMaker Maker(Options, Files, Into);
  Maker.make(Proposing);
  Maker.dropStale(Proposing);
  tryFixes(Proposing, P, Options, Files, Into.Incomplete);
}

} // namespace culint
