#include "Driver/Gather.h"

#include "Driver/PrefixPlan.h"
#include "Driver/Workers.h"
#include "Facts/Encoding.h"

#include "llvm/ADT/SmallVectorExtras.h"

#include <map>
#include <numeric>

namespace culint {
namespace {

/// A device view gets a prefix of its own only if this many units share it.
constexpr size_t FewestSharers = 3;

class Gatherer {
public:
  Gatherer(const Project &P, const CheckOptions &Options, Cache &Entries,
           const FileSystem &Disk, Costs &Spent)
      : P(P), Options(Options), Entries(Entries), Disk(Disk), Spent(Spent),
        Prefixes(Entries, Disk), Workers(Options.Jobs, Options.UnitTimeLimit),
        All(P.Units.size()) {}

  std::vector<SharedFacts> run() && {
    {
      CpuTimer Timer(Spent.Cache);
      findMisses();
    }
    if (Options.TakesShortcuts && !Misses.empty())
      preparePrefixes();
    // The longest first, so that no core waits for one at the end.
    std::vector<size_t> Order(Misses.size());
    std::iota(Order.begin(), Order.end(), 0);
    llvm::sort(Order, [&](size_t A, size_t B) {
      return std::pair(weightOf(Misses[B]), A) <
             std::pair(weightOf(Misses[A]), B);
    });
    for (size_t Index : Order)
      parse(Index, /*WithPrefix=*/true);
    Workers.run();
    return std::move(All);
  }

private:
  /// The units that are parsed alike, and so only once.
  struct Alike {
    std::string Key;
    SmallVector<UnitId, 1> Units;
  };

  static uint64_t weightOf(const SurveyedUnit &Each) {
    return Each.BytesLeft * (Each.Found.DependsOnSide ? 3 : 1);
  }

  void findMisses() {
    std::vector<Alike> Distinct;
    StringMap<size_t> ByKey;
    for (auto [Id, U] : llvm::enumerate(P.Units)) {
      std::vector<std::string> Parts = parseSettings(U);
      Parts.push_back(std::to_string(Entries.stampOf(Name(U.Source))));
      Parts.push_back(std::to_string(Options.TakesShortcuts));
      std::string Key = Entries.keyOf("unit", Parts);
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
      if (std::optional<std::string> Bytes = Entries.read(Each.Key)) {
        assign(Each, std::move(*Bytes));
        Spent.CachedUnits += Each.Units.size();
        continue;
      }
      Misses.push_back({&P.Units[Each.Units[0]]});
      Missed.push_back(std::move(Each));
    }
  }

  void assign(const Alike &Each, std::string Facts) {
    SharedFacts Shared = std::make_shared<std::string>(std::move(Facts));
    for (UnitId Id : Each.Units)
      All[Id] = Shared;
  }

  /// In batches, since units have most of their files in common. The units of
  /// a batch that fails just get no prefix.
  void survey() {
    size_t Size =
        std::min<size_t>(128, llvm::divideCeil(Misses.size(), Options.Jobs));
    for (size_t First = 0; First < Misses.size(); First += Size) {
      auto Batch =
          llvm::MutableArrayRef(Misses).drop_front(First).take_front(Size);
      Workers.add(
          {[this, Batch] {
             auto Units = llvm::map_to_vector(
                 Batch, [](const auto &Each) { return Each.U; });
             return encode(surveyUnits(Units, Disk));
           },
           [this, Batch](Expected<std::string> Bytes, const WorkerCost &Cost) {
             Spent.Survey += Cost.Seconds;
             std::string Text =
                 llvm::expectedToOptional(std::move(Bytes)).value_or("");
             if (auto Found = decode<std::vector<Survey>>(Text))
               for (auto [Each, Result] : llvm::zip(Batch, *Found))
                 Each.Found = std::move(Result);
           }});
    }
    Workers.run();
  }

  void preparePrefixes() {
    std::vector<Prefix> Existing = Prefixes.existing();
    if (Misses.size() == 1 && Existing.empty())
      return;
    survey();
    {
      CpuTimer Timer(Spent.Survey);
      for (SurveyedUnit &Each : Misses)
        Each.Family = Prefixes.familyOf(*Each.U);
      Planned = planPrefixes(Misses, Existing);
    }
    Spent.Prefixes = Planned.size();
    DeviceSharers.resize(Planned.size());
    std::map<size_t, const Unit *> Examples;
    for (const SurveyedUnit &Each : Misses)
      if (Each.Chosen) {
        Examples.try_emplace(*Each.Chosen, Each.U);
        DeviceSharers[*Each.Chosen] += Each.Found.DependsOnSide;
      }
    for (auto [Index, Example] : Examples)
      Workers.add({[this, Index = Index, Example = Example] {
                     Prefixes.ensure(Planned[Index], *Example, std::nullopt);
                     return std::string();
                   },
                   [this, Index = Index](Expected<std::string> Done,
                                         const WorkerCost &Cost) {
                     Spent.Precompiling += Cost.Seconds;
                     Spent.LargestWorker =
                         std::max(Spent.LargestWorker, Cost.PeakBytes);
                     if (!llvm::errorToBool(Done.takeError()))
                       return Prefixes.preload(Planned[Index]);
                     for (SurveyedUnit &Each : Misses)
                       if (Each.Chosen == Index)
                         Each.Chosen.reset();
                   }});
    Workers.run();
  }

  /// In a worker.
  std::string analyse(size_t Index, bool WithPrefix) {
    const SurveyedUnit &Each = Misses[Index];
    std::vector<std::string> Conditions;
    Shortcuts Allowed{Options.TakesShortcuts, {}};
    if (WithPrefix && Each.Chosen)
      Allowed.PrefixFor = [&](std::optional<GpuArch> Arch) {
        const Prefix &Chosen = Planned[*Each.Chosen];
        if (Arch && DeviceSharers[*Each.Chosen] < FewestSharers &&
            !Prefixes.has(Chosen, Arch))
          return std::string();
        return Prefixes.use(Chosen, *Each.U, Arch, Conditions);
      };
    FileLog Log;
    std::string Bytes =
        encode(extractFacts(*Each.U, Log.watch(Disk), Allowed), Entries.Paths);
    if (!Options.CacheFolder.empty()) {
      Conditions.push_back(Entries.keep(Log.uses()));
      Entries.write(Missed[Index].Key, Conditions, Bytes);
    }
    return Bytes;
  }

  void parse(size_t Index, bool WithPrefix) {
    Workers.add(
        {[=, this] { return analyse(Index, WithPrefix); },
         [=, this](Expected<std::string> Bytes, const WorkerCost &Cost) {
           const std::string &Source = Misses[Index].U->Source;
           Spent.Parsing.emplace_back(Cost.Seconds, Source);
           Spent.LargestWorker = std::max(Spent.LargestWorker, Cost.PeakBytes);
           if (!Bytes && WithPrefix && Misses[Index].Chosen && !Cost.WasLate) {
             llvm::consumeError(Bytes.takeError());
             return parse(Index, /*WithPrefix=*/false);
           }
           assign(Missed[Index], Bytes ? std::move(*Bytes)
                                       : encode(UnitFacts::notAnalysed(
                                             toString(Bytes.takeError()))));
           if (Options.OnProgress)
             Options.OnProgress(++Finished, Misses.size(), Source);
         }});
  }

  const Project &P;
  const CheckOptions &Options;
  Cache &Entries;
  const FileSystem &Disk;
  Costs &Spent;
  PrefixStore Prefixes;
  WorkerPool Workers;

  std::vector<SharedFacts> All;

  /// Side by side.
  std::vector<SurveyedUnit> Misses;
  std::vector<Alike> Missed;
  std::vector<Prefix> Planned;
  std::vector<size_t> DeviceSharers;
  size_t Finished = 0;
};

} // namespace

std::vector<SharedFacts> gatherFacts(const Project &P,
                                     const CheckOptions &Options,
                                     Cache &Entries, const FileSystem &Disk,
                                     Costs &Spent) {
  return Gatherer(P, Options, Entries, Disk, Spent).run();
}

} // namespace culint
