#include "Driver/TaskPool.h"

#include "Driver/StoredFindings.h"
#include "Facts/Encoding.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace culint {

/// A fork costs as much as a small task, so each core gets this many batches.
static constexpr size_t BatchesPerWorker = 12;

struct TaskPool::Kept {
  /// The digests of the units that it depends on.
  std::vector<uint64_t> Consulted;
  std::vector<StoredFinding> Findings;
  std::vector<std::string> Suppressions;
  std::vector<IncompleteUnit> Incomplete;
  std::vector<CheckedPlace> Checked;
  std::vector<Footprint> Footprints;

  void fields(auto &Visit) {
    Visit(Consulted, Findings, Suppressions, Incomplete, Checked, Footprints);
  }
};

struct TaskPool::Round {
  ArrayRef<FlowTask> Tasks;
  TaskFunction Follow;
  std::vector<std::string> Keys;
  std::vector<Kept> Outcomes;
  size_t Done = 0;
};

/// With the first that each has met.
static std::vector<IncompleteUnit>
unitsPastLimits(ArrayRef<LimitHit> LimitsHit) {
  std::vector<IncompleteUnit> Result;
  DenseSet<const Module *> Seen;
  for (const auto &[Entry, Where, Reason] : LimitsHit)
    if (Seen.insert(Entry.In).second)
      Result.push_back({Entry.In->Build.Source,
                        /*InPart=*/true,
                        Reason,
                        Where,
                        {Entry.S->Spelling.str().str()}});
  return Result;
}

TaskPool::TaskPool(const LinkedBuild &Build, ArrayRef<const Rule *> Rules,
                   std::string Settings, const Digests &Contents,
                   Cache &Entries, const CheckOptions &Options, Costs &Spent)
    : Build(Build), Rules(Rules), Settings(std::move(Settings)),
      Contents(Contents),
      Interfaces(Digests::ofInterfaces(Build, Entries.Paths)), Entries(Entries),
      Options(Options), Spent(Spent),
      Workers(Options.Jobs, BuildLimits(Options, Build.modules().size()).Time,
              BuildLimits(Options, Build.modules().size()).Mebibytes) {
  Workers.Subject = "the analysis";
  for (const Module &M : Build.modules())
    Present.insert(Contents.ofUnit(M.Id));
}

std::string TaskPool::keyOf(const FlowTask &Task) {
  encoding::Writer Write(Entries.Paths);
  Write(Interfaces.ofTarget(Task.Target), Build.isComplete(), Task.IsFirst,
        Task.IsLast, Task.Unit ? Interfaces.ofUnit(Task.Unit->Id) : 0);
  for (const Module *M : Task.New->Members)
    Write(Interfaces.ofUnit(M->Id));
  for (const Program *Library : Task.New->Libraries)
    Write(Interfaces.ofTarget(Library->Id));
  for (const auto *Some : {&Task.Starts.OfHost, &Task.Starts.OfDevice}) {
    Write(Some->size());
    for (const Entry &Each : *Some) {
      Name Key = Each.Function.S->Key;
      Write(Key, Each.WasRefused, Each.WasWalkedAlone,
            Build.library(Task.Target).names(Key),
            std::vector<BlockId>(Each.Visited.set_bits_begin(),
                                 Each.Visited.set_bits_end()));
    }
  }
  return Entries.keyOf(
      "verdict",
      {Settings, std::to_string(stampOf(llvm::toStringRef(Write.Out)))});
}

std::optional<TaskPool::Kept> TaskPool::recall(StringRef Key) {
  std::optional<std::string> Bytes = Entries.read(Key);
  std::optional<Kept> Known =
      Bytes ? decode<Kept>(*Bytes, Entries.Paths) : std::nullopt;
  auto IsPresent = [&](uint64_t Unit) { return Present.contains(Unit); };
  if (!Known || !llvm::all_of(Known->Consulted, IsPresent))
    return std::nullopt;
  return Known;
}

TaskPool::Kept TaskPool::perform(const FlowTask &Task, StringRef Key,
                                 TaskFunction Follow) const {
  Outcome Found = Follow(Task);
  Kept Result{{},
              store(Rules, std::move(Found.Findings)),
              {Found.Suppressions.begin(), Found.Suppressions.end()},
              unitsPastLimits(Found.LimitsHit),
              std::move(Found.Checked),
              std::move(Found.Footprints)};
  for (UnitId Id : Build.Consulted.set_bits())
    Result.Consulted.push_back(Contents.ofUnit(Id));
  Entries.write(Key, {}, encode(Result, Entries.Paths));
  return Result;
}

TaskPool::Kept TaskPool::failure(const FlowTask &Task, const Twine &Why) {
  HasFailed = true;
  Kept Lost;
  auto Add = [&](const Module &M) {
    Lost.Incomplete.push_back({M.Build.Source, /*InPart=*/true,
                               ("its values were not followed: " + Why).str()});
  };
  if (Task.Unit)
    Add(*Task.Unit);
  else
    Build.forEachUnitOf(Build.Plan.Targets[Task.Target], Add);
  return Lost;
}

void TaskPool::start(Round &In, const std::vector<size_t> &Batch) {
  auto Work = [&, Batch] {
    std::vector<Kept> All;
    for (size_t Index : Batch)
      All.push_back(perform(In.Tasks[Index], In.Keys[Index], In.Follow));
    return encode(All, Entries.Paths);
  };
  auto Done = [&, Batch](Expected<std::string> Bytes, const WorkerCost &Cost) {
    Spent.Rules += Cost.Seconds;
    Spent.LargestWorker = std::max(Spent.LargestWorker, Cost.PeakBytes);
    std::string Why =
        Bytes ? "its worker's answer is damaged" : toString(Bytes.takeError());
    std::optional<std::vector<Kept>> All =
        Bytes ? decode<std::vector<Kept>>(*Bytes, Entries.Paths) : std::nullopt;
    for (auto [Position, Index] : llvm::enumerate(Batch)) {
      // One task's failure must not cost the others.
      if (!All && Batch.size() != 1) {
        start(In, {Index});
        continue;
      }
      In.Outcomes[Index] =
          All ? std::move((*All)[Position]) : failure(In.Tasks[Index], Why);
      ++In.Done;
    }
  };
  Workers.add({Work, Done});
}

std::vector<Outcome> TaskPool::run(ArrayRef<FlowTask> Tasks,
                                   TaskFunction Follow) {
  Round Own{Tasks, Follow, {}, std::vector<Kept>(Tasks.size())};
  std::vector<size_t> Misses;
  for (auto [Index, Task] : llvm::enumerate(Tasks)) {
    if (std::optional<Kept> Known =
            recall(Own.Keys.emplace_back(keyOf(Task)))) {
      Own.Outcomes[Index] = std::move(*Known);
      continue;
    }
    Misses.push_back(Index);
    Spent.FollowedPrograms += Followed.insert(Task.Target).second;
  }
  size_t Size =
      llvm::divideCeil(Misses.size(), BatchesPerWorker * Options.Jobs);
  for (ArrayRef<size_t> Rest = Misses; !Rest.empty();
       Rest = Rest.drop_front(std::min(Size, Rest.size())))
    start(Own, Rest.take_front(Size));
  Workers.OnWait = [&](size_t, size_t) {
    if (Options.OnProgress && Own.Done < Misses.size())
      Options.OnProgress(
          {Progress::Stage::Rules, Own.Done, Misses.size(),
           Build.Plan.Targets[Tasks[Misses[Own.Done]].Target].Output});
  };
  Workers.run();

  std::vector<Outcome> All;
  for (Kept &Each : Own.Outcomes) {
    Outcome &Found = All.emplace_back(Outcome{
        .Suppressions = {Each.Suppressions.begin(), Each.Suppressions.end()},
        .Checked = std::move(Each.Checked),
        .Footprints = std::move(Each.Footprints)});
    restore(Rules, std::move(Each.Findings), Found.Findings);
    llvm::append_range(Incomplete, Each.Incomplete);
  }
  return All;
}

} // namespace culint
