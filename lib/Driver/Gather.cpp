#include "Driver/Gather.h"

#include "Facts/Encoding.h"
#include "Precompile/Precompiler.h"
#include "Workers/WorkerPool.h"

#include <numeric>

namespace culint {
namespace {

std::string keyOf(const Unit &U, const CheckOptions &Options, Cache &Entries) {
  std::vector<std::string> Parts = parseSettings(U);
  Parts.push_back(std::to_string(Entries.OnDisk.stampOf(Name(U.Source))));
  Parts.push_back(std::to_string(Options.TakesShortcuts));
  Parts.push_back(encode(U.TrialWords));
  return Entries.keyOf("unit", Parts);
}

class Gatherer {
public:
  Gatherer(const Project &P, const CheckOptions &Options, Cache &Entries,
           const FileSystem &Disk, Costs &Spent)
      : P(P), Options(Options), Entries(Entries), Disk(Disk), Spent(Spent),
        Workers(Options.Jobs, Options.UnitTimeLimit, Options.UnitMebibytes),
        Headers(Entries, Disk, Workers, Spent), All(P.Units.size()) {}

  std::vector<SharedFacts> run() && {
    {
      CpuTimer Timer(Spent.Cache);
      findMisses();
    }
    std::vector<size_t> Order(Misses.size());
    std::iota(Order.begin(), Order.end(), 0);
    if (Options.TakesShortcuts && !Misses.empty()) {
      if (Options.OnProgress)
        Workers.OnWait = [&](size_t Done, size_t Total) {
          Options.OnProgress({Progress::Stage::Headers, Done, Total});
        };
      Headers.prepare(Misses, Options.Jobs);
      // The longest first, so that no core waits for one at the end.
      llvm::sort(Order, [&](size_t A, size_t B) {
        return std::pair(Headers.weightOf(B), A) <
               std::pair(Headers.weightOf(A), B);
      });
    }
    for (size_t Index : Order)
      parse(Index, Options.TakesShortcuts && Headers.hasPrecompiled(Index));
    Workers.OnWait = [&](size_t, size_t) { reportProgress(); };
    Workers.run();
    return std::move(All);
  }

private:
  /// The units that are parsed alike, and so only once.
  struct Alike {
    std::string Key;
    SmallVector<UnitId, 1> Units;
  };

  void findMisses() {
    std::vector<Alike> Distinct;
    StringMap<size_t> ByKey;
    for (auto [Id, U] : llvm::enumerate(P.Units)) {
      std::string Key = keyOf(U, Options, Entries);
      auto [It, IsNew] = ByKey.try_emplace(Key, Distinct.size());
      if (IsNew)
        Distinct.push_back({Key, {}});
      Distinct[It->second].Units.push_back(Id);
    }
    // By name, so that every machine of a matrix divides them alike.
    llvm::sort(Distinct, [&](const Alike &A, const Alike &B) {
      return std::tie(P.Units[A.Units[0]].Source, A.Key) <
             std::tie(P.Units[B.Units[0]].Source, B.Key);
    });
    for (auto [Index, Each] : llvm::enumerate(Distinct)) {
      if (Options.Part &&
          Index % Options.Part->Count != Options.Part->Number - 1)
        continue;
      std::optional<std::string> Bytes = Entries.read(Each.Key);
      // An older header's facts must not take the place of today's.
      if (!Bytes && Options.IsOfRevision)
        Bytes = Entries.read(Each.Key += "-revision");
      if (Bytes) {
        assign(Each, std::move(*Bytes));
        Spent.CachedUnits += Each.Units.size();
        continue;
      }
      Misses.push_back(&P.Units[Each.Units[0]]);
      Missed.push_back(std::move(Each));
    }
  }

  void reportProgress() const {
    if (Options.OnProgress)
      Options.OnProgress(
          {Progress::Stage::Units, Finished, Misses.size(), Latest});
  }

  void assign(const Alike &Each, std::string Facts) {
    SharedFacts Shared = std::make_shared<std::string>(std::move(Facts));
    for (UnitId Id : Each.Units)
      All[Id] = Shared;
  }

  /// In a worker.
  std::string analyse(size_t Index, bool WithPrefix) {
    Dependencies Inputs;
    Shortcuts Allowed{Options.TakesShortcuts, {}};
    if (WithPrefix)
      Allowed.PrefixFor = [&](std::optional<GpuArch> Arch) {
        return Headers.forView(Index, Arch, Inputs);
      };
    std::string Bytes =
        encode(extractFacts(*Misses[Index], Inputs.Own.watch(Disk), Allowed),
               Entries.Paths);
    // Also with no lasting cache: a fix or a revision may need them again.
    Inputs.Lists.push_back(Entries.keep(Inputs.Own.uses()));
    Entries.write(Missed[Index].Key, Inputs.Lists, Bytes);
    return Bytes;
  }

  void parse(size_t Index, bool WithPrefix) {
    Workers.add(
        {[=, this] { return analyse(Index, WithPrefix); },
         [=, this](Expected<std::string> Bytes, const WorkerCost &Cost) {
           const std::string &Source = Misses[Index]->Source;
           Spent.Parsing.emplace_back(Cost.Seconds, Source);
           Spent.LargestWorker = std::max(Spent.LargestWorker, Cost.PeakBytes);
           if (!Bytes && WithPrefix && !Cost.WasStopped) {
             llvm::consumeError(Bytes.takeError());
             return parse(Index, /*WithPrefix=*/false);
           }
           assign(Missed[Index], Bytes ? std::move(*Bytes)
                                       : encode(UnitFacts::notAnalysed(
                                             toString(Bytes.takeError()))));
           ++Finished;
           Latest = Source;
           reportProgress();
         }});
  }

  const Project &P;
  const CheckOptions &Options;
  Cache &Entries;
  const FileSystem &Disk;
  Costs &Spent;
  WorkerPool Workers;
  Precompiler Headers;

  std::vector<SharedFacts> All;

  /// Side by side.
  std::vector<const Unit *> Misses;
  std::vector<Alike> Missed;

  size_t Finished = 0;
  StringRef Latest;
};

} // namespace

std::vector<SharedFacts> gatherFacts(const Project &P,
                                     const CheckOptions &Options,
                                     Cache &Entries, const FileSystem &Disk,
                                     Costs &Spent) {
  return Gatherer(P, Options, Entries, Disk, Spent).run();
}

bool mayRead(const Unit &U, ArrayRef<uint64_t> Contents,
             const CheckOptions &Options, Cache &Entries) {
  return Entries.mayDependOn(keyOf(U, Options, Entries), Contents);
}

} // namespace culint
