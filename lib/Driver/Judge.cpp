#include "Driver/Judge.h"

#include "Driver/Digests.h"
#include "Facts/Encoding.h"
#include "Rules/RunRules.h"
#include "Support/Files.h"

namespace culint {
namespace {

struct StoredFinding {
  Finding Found;
  /// Among the rules of the run.
  size_t RuleIndex = 0;

  void fields(auto &Visit) { Visit(Found, RuleIndex); }
};

/// Of the build, or of following one program's values.
struct Verdict {
  std::vector<StoredFinding> Findings;
  std::vector<std::string> Excuses;
  std::vector<IncompleteUnit> Incomplete;
  /// A program has the first, and the build the second.
  std::vector<CheckedPlace> Checked;
  CoverageCount Covered;

  void fields(auto &Visit) {
    Visit(Findings, Excuses, Incomplete, Checked, Covered);
  }
};

std::vector<std::shared_ptr<const UnitFacts>>
decodeAll(std::vector<SharedFacts> All, const Relocation &Paths) {
  SymbolPool Symbols;
  std::vector<std::shared_ptr<const UnitFacts>> Result;
  for (SharedFacts &Bytes : All) {
    std::optional<UnitFacts> Facts = decode<UnitFacts>(*Bytes, Paths, &Symbols);
    Result.push_back(std::make_shared<UnitFacts>(
        Facts ? std::move(*Facts)
              : UnitFacts::notAnalysed("its worker's answer is damaged")));
    Bytes.reset();
  }
  return Result;
}

/// Whether a finding says why the host compiler, too, would refuse the unit.
bool isExplained(const UnitFacts &Facts, ArrayRef<Finding> Findings) {
  return Facts.Analysed == Coverage::InPart &&
         llvm::any_of(Facts.Syntax, [&](const CudaSyntax &Use) {
           return llvm::any_of(Findings, [&](const Finding &F) {
             return F.Where == Use.Where;
           });
         });
}

/// With the first that each has met.
std::vector<IncompleteUnit> unitsPastLimits(ArrayRef<Shortfall> Shortfalls) {
  std::vector<IncompleteUnit> Result;
  DenseSet<const Module *> Seen;
  for (const auto &[Entry, Where, Reason] : Shortfalls)
    if (Seen.insert(Entry.In).second)
      Result.push_back({Entry.In->Build.Source,
                        /*InPart=*/true,
                        Reason,
                        Where,
                        {Entry.S->Spelling.str().str()}});
  return Result;
}

std::vector<IncompleteUnit>
incompleteUnits(const LinkedBuild &Build, ArrayRef<Finding> Findings,
                ArrayRef<IncompleteUnit> PastLimits) {
  std::vector<IncompleteUnit> Result;
  for (const Module &M : Build.modules()) {
    const UnitFacts &Facts = *M.Facts;
    if (M.isComplete() || isExplained(Facts, Findings))
      continue;
    IncompleteUnit &Lost =
        Result.emplace_back(IncompleteUnit{M.Build.Source,
                                           Facts.Analysed == Coverage::InPart,
                                           Facts.Problem,
                                           Facts.ProblemAt,
                                           {},
                                           Facts.ProblemDetails});
    for (Name Function : Facts.LostFunctions)
      if (Lost.InPart)
        Lost.LostFunctions.push_back(Function.str().str());
  }
  for (const IncompleteUnit &Unit : PastLimits)
    if (!llvm::is_contained(
            llvm::map_range(Result, std::mem_fn(&IncompleteUnit::Source)),
            Unit.Source))
      Result.push_back(Unit);
  llvm::sort(Result, [](const IncompleteUnit &A, const IncompleteUnit &B) {
    return std::tie(A.Source, A.Reason) < std::tie(B.Source, B.Reason);
  });
  return Result;
}

class Judge {
public:
  Judge(const Project &P, ArrayRef<const Rule *> Rules,
        std::vector<SharedFacts> All, Cache &Entries, Costs &Spent,
        const CheckOptions &Options)
      : P(P), Rules(Rules), All(std::move(All)), Entries(Entries), Spent(Spent),
        Options(Options), Hashes(P, this->All, Entries.Paths) {
    // Messages have paths from the current folder.
    Settings = currentDirectory();
    for (const Rule *R : Rules)
      Settings += ("/" + R->Id).str();
  }

  void run(CheckResult &Into) && {
    Verdict Known = recall({Hashes.ofBuild()}, [&] {
      LinkedBuild Build(P, decodeAll(std::move(All), Entries.Paths));
      auto [Findings, Covered] =
          runRules(Build, Rules,
                   std::bind_front(&Judge::follow, this, std::cref(Build)));
      std::vector<IncompleteUnit> Incomplete =
          incompleteUnits(Build, Findings, PastLimits);
      return Verdict{store(std::move(Findings)),
                     {},
                     std::move(Incomplete),
                     {},
                     std::move(Covered)};
    });
    restore(std::move(Known.Findings), Into.Findings);
    Into.Incomplete = std::move(Known.Incomplete);
    Into.Covered = std::move(Known.Covered);
  }

private:
  Outcome follow(const LinkedBuild &Build, const Program &Linked,
                 const Portion &New, function_ref<Outcome()> Follow) {
    std::vector<uint64_t> Inputs = {Hashes.ofTarget(Linked.Id),
                                    Build.isComplete(),
                                    Linked.isOpen() ? Hashes.ofBuild() : 0};
    for (const Module *M : New.Members)
      Inputs.push_back(Hashes.ofUnit(M->Id));
    for (const Program *Library : New.Libraries)
      Inputs.push_back(Hashes.ofTarget(Library->Id));
    Verdict Known = recall(Inputs, [&] {
      ++Spent.FollowedPrograms;
      if (Options.OnProgress)
        Options.OnProgress(
            {Progress::Stage::Rules, ProgramsDone,
             std::max<size_t>(
                 ProgramsDone + 1,
                 llvm::count_if(P.Targets, std::mem_fn(&Target::isFinalLink))),
             Linked.Link.Output});
      Outcome Found = Follow();
      return Verdict{store(std::move(Found.Findings)),
                     {Found.Excuses.begin(), Found.Excuses.end()},
                     unitsPastLimits(Found.Shortfalls),
                     std::move(Found.Checked)};
    });
    ++ProgramsDone;
    llvm::append_range(PastLimits, Known.Incomplete);
    Outcome Found{.Excuses = {Known.Excuses.begin(), Known.Excuses.end()},
                  .Checked = std::move(Known.Checked)};
    restore(std::move(Known.Findings), Found.Findings);
    return Found;
  }

  Verdict recall(const std::vector<uint64_t> &Inputs,
                 function_ref<Verdict()> Reach) {
    std::string Key = Entries.keyOf(
        "verdict", {Settings, std::to_string(stampOf(encode(Inputs)))});
    if (std::optional<std::string> Bytes = Entries.read(Key))
      if (std::optional<Verdict> Known = decode<Verdict>(*Bytes, Entries.Paths))
        return std::move(*Known);
    Verdict Reached = Reach();
    Entries.write(Key, {}, encode(Reached, Entries.Paths));
    return Reached;
  }

  std::vector<StoredFinding> store(auto Findings) const {
    std::vector<StoredFinding> Result;
    for (Finding &F : Findings) {
      size_t RuleIndex = llvm::find(Rules, F.Of) - Rules.begin();
      Result.push_back({std::move(F), RuleIndex});
    }
    return Result;
  }

  void restore(std::vector<StoredFinding> Findings, auto &Into) const {
    for (StoredFinding &Stored : Findings) {
      Finding &F = Into.emplace_back(std::move(Stored.Found));
      F.Of = Rules[Stored.RuleIndex];
      for (Finding &Other : F.Others)
        Other.Of = F.Of;
    }
  }

  const Project &P;
  ArrayRef<const Rule *> Rules;
  std::vector<SharedFacts> All;
  Cache &Entries;
  Costs &Spent;
  const CheckOptions &Options;
  size_t ProgramsDone = 0;
  Digests Hashes;
  /// What every verdict depends on beside the build.
  std::string Settings;
  std::vector<IncompleteUnit> PastLimits;
};

} // namespace

void judge(const Project &P, ArrayRef<const Rule *> Rules,
           std::vector<SharedFacts> All, Cache &Entries,
           const CheckOptions &Options, CheckResult &Into) {
  Judge(P, Rules, std::move(All), Entries, Into.Spent, Options).run(Into);
}

} // namespace culint
