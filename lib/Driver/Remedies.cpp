#include "Driver/Remedies.h"

#include "Driver/Workers.h"
#include "Facts/Encoding.h"
#include "Fixes/EditSet.h"
#include "Fixes/MakeFix.h"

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
    Result.push_back(makeFix(*F->Proposal, Open));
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

class RemedyMaker {
public:
  RemedyMaker(const Project &P, const CheckOptions &Options,
              const AnalysedFiles &Files, CheckResult &Into)
      : P(P), Options(Options), Files(Files), Into(Into) {}

  void make(ArrayRef<Finding *> Findings) {
    WorkerPool Worker(1, Options.UnitTimeLimit, Options.UnitMebibytes);
    Worker.add({[&] { return encode(makeFixes(Findings, Files.Disk)); },
                [&](Expected<std::string> Bytes, const WorkerCost &) {
                  if (!Bytes)
                    Into.Notes.push_back("no fixes are offered: " +
                                         toString(Bytes.takeError()));
                  else if (std::optional<Fixes> Made = decode<Fixes>(*Bytes))
                    for (auto [F, Remedy] : llvm::zip(Findings, *Made))
                      F->Remedy = std::move(Remedy);
                }});
    Worker.run();
  }

  void dropStale(ArrayRef<Finding *> Findings) {
    std::set<Name> Stale;
    for (Finding *F : Findings) {
      for (const Change &C : F->Proposal->Changes)
        if (!Options.Overlays.contains(C.At.File.str()) &&
            wasTouchedSince(C.At.File, Files.Since))
          Stale.insert(C.At.File);
      if (F->Remedy)
        for (const Edit &E : F->Remedy->Edits)
          if (E.Stamp != Files.Entries.stampOf(E.File))
            Stale.insert(E.File);
    }
    for (Finding *F : Findings)
      for (const Change &C : F->Proposal->Changes)
        if (Stale.contains(C.At.File))
          F->Remedy.reset();
    for (Name File : Stale)
      Into.Notes.push_back(changedSinceAnalysis(File) +
                           ", so no fix is offered for it");
  }

  /// Nearly all pass, so they are tried singly only if they fail together.
  void dropUnparsed(std::vector<Finding *> Findings) {
    llvm::erase_if(Findings, [](const Finding *F) {
      return !F->Remedy || !F->Proposal->TriedIn;
    });
    if (Findings.empty())
      return;
    for (Finding *F : failures(Findings))
      if (Findings.size() == 1 || !failures(F).empty())
        F->Remedy.reset();
  }

private:
  /// Those whose source does not parse once all of \p Findings are fixed.
  std::vector<Finding *> failures(ArrayRef<Finding *> Findings) {
    // Whoever gives the facts has no time for a parse.
    if (!Options.Given.empty())
      return Findings;
    EditSet Edits;
    DenseSet<Name> Sources, Broken;
    DenseSet<const Finding *> Tried;
    for (const Finding *F : Findings)
      if (Edits.add(*F->Remedy)) {
        Tried.insert(F);
        Sources.insert(F->Proposal->TriedIn);
      }
    CheckOptions Trial = Options;
    Trial.OnProgress = nullptr;
    for (const auto &[File, Each] : Edits.byFile()) {
      auto Text = Files.Disk->getBufferForFile(File.str());
      if (!Text || llvm::errorToBool(applyEdits((*Text)->getBuffer(), Each)
                                         .moveInto(Trial.Overlays[File.str()])))
        return Findings;
    }

    Project Some;
    for (const Unit &U : P.Units)
      if (Sources.contains(Name(U.Source)))
        // So that its facts do not take the real ones' place in the cache.
        Some.Units.emplace_back(U).Flags.emplace_back("-D__CULINT_TRIAL__");
    for (auto [U, Bytes] : llvm::zip(Some.Units, Files.Gather(Some, Trial)))
      if (auto Facts = decode<UnitFacts>(*Bytes, Files.Entries.Paths);
          !Facts || Facts->Analysed != Coverage::Full)
        Broken.insert(Name(U.Source));

    std::vector<Finding *> Result;
    for (Finding *F : Findings)
      if (!Tried.contains(F) || Broken.contains(F->Proposal->TriedIn))
        Result.push_back(F);
    return Result;
  }

  const Project &P;
  const CheckOptions &Options;
  const AnalysedFiles &Files;
  CheckResult &Into;
};

} // namespace

void addRemedies(const Project &P, const CheckOptions &Options,
                 const AnalysedFiles &Files, CheckResult &Into) {
  std::vector<Finding *> Proposing;
  for (Finding &F : Into.Findings)
    if (F.Proposal)
      Proposing.push_back(&F);
  if (Proposing.empty())
    return;
  RemedyMaker Maker(P, Options, Files, Into);
  Maker.make(Proposing);
  Maker.dropStale(Proposing);
  Maker.dropUnparsed(Proposing);
}

} // namespace culint
