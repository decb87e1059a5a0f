#include "Precompile/Precompiler.h"

#include "Facts/Encoding.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSet.h"

namespace culint {

/// Which units need a view for an older architecture shows only as they are
/// parsed. It gets precompiled headers if this many could share them.
static constexpr ptrdiff_t FewestSharers = 3;

std::optional<GpuArch>
Precompiler::Side::mainArch(const PlannedView &View) const {
  return IsDevice ? std::optional(View.Of->U->Archs.back()) : std::nullopt;
}

const Prefix *Precompiler::Side::prefixOf(const PlannedView &View) const {
  return View.Chosen ? &Prefixes[*View.Chosen] : nullptr;
}

const Preamble *Precompiler::Side::preambleOf(const PlannedView &View) const {
  return View.ChosenPreamble ? &Preambles[*View.ChosenPreamble] : nullptr;
}

/// In batches, since units have most of their files in common. The units of a
/// batch that fails just get no prefix.
void Precompiler::survey(unsigned Jobs) {
  size_t Size = std::min<size_t>(128, llvm::divideCeil(Units.size(), Jobs));
  for (size_t First = 0; First < Units.size(); First += Size) {
    auto Batch =
        llvm::MutableArrayRef(Units).drop_front(First).take_front(Size);
    Workers.add(
        {[this, Batch] {
           auto Each = llvm::map_to_vector(
               Batch, [](const auto &Surveyed) { return Surveyed.U; });
           return encode(surveyUnits(Each, Disk));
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

void Precompiler::prepare(ArrayRef<const Unit *> Planned, unsigned Jobs) {
  for (const Unit *U : Planned)
    Units.push_back({U});
  std::vector<Prefix> Existing = Store.existing();
  if (Units.size() > 1 || !Existing.empty())
    survey(Jobs);
  {
    CpuTimer Timer(Spent.Survey);
    for (SurveyedUnit &Each : Units) {
      Each.Family = Store.familyOf(*Each.U);
      Host.Views.push_back({&Each});
      Device.Views.push_back(
          {&Each, /*IsExpected=*/Each.U->isCuda() && Each.Found.DependsOnSide});
    }
    for (Side *S : {&Host, &Device})
      S->Prefixes = planPrefixes(S->Views, S->IsDevice, Existing);
  }
  buildPrefixes();
  for (Side *S : {&Host, &Device}) {
    CpuTimer Timer(Spent.Survey);
    S->Preambles = planPreambles(
        S->Views, S->Prefixes,
        [&](const PlannedView &View, const Preamble &Includes) {
          Dependencies Unused;
          return !Existing.empty() &&
                 Store
                     .use(S->prefixOf(View), &Includes, *View.Of->U,
                          S->mainArch(View), IfMissing::DoWithout, Unused)
                     .Preamble;
        });
  }
  buildPreambles();
}

/// A layer at a time, so that no worker waits for another.
void Precompiler::buildPrefixes() {
  for (size_t Depth = 0;; ++Depth) {
    llvm::StringSet<> Layers;
    for (const Side *S : {&Host, &Device}) {
      DenseSet<const Prefix *> Seen;
      for (const PlannedView &View : S->Views)
        if (const Prefix *P = S->prefixOf(View);
            P && View.IsExpected && Depth <= P->Below.size() &&
            Seen.insert(P).second &&
            Layers.insert(encode(P->upTo(Depth))).second)
          build(P->upTo(Depth), nullptr, *View.Of->U, S->mainArch(View));
    }
    if (Layers.empty())
      return;
    Workers.run();
  }
}

void Precompiler::buildPreambles() {
  DenseSet<const Preamble *> Seen;
  for (const Side *S : {&Host, &Device})
    for (const PlannedView &View : S->Views)
      if (const Preamble *Includes = S->preambleOf(View);
          Includes && Seen.insert(Includes).second) {
        const Prefix *P = S->prefixOf(View);
        build(P ? std::optional(*P) : std::nullopt, Includes, *View.Of->U,
              S->mainArch(View));
      }
  Workers.run();
}

/// If the worker fails, the views do without that file.
void Precompiler::build(std::optional<Prefix> P, const Preamble *Includes,
                        const Unit &U, std::optional<GpuArch> Arch) {
  ++Spent.Prefixes;
  auto Use = [this, P = std::move(P), Includes, &U, Arch](IfMissing Then) {
    Dependencies Unused;
    return Store.use(P ? &*P : nullptr, Includes, U, Arch, Then, Unused).File;
  };
  Workers.add({[Use] { return Use(IfMissing::Build); },
               [this, Use](Expected<std::string> Done, const WorkerCost &Cost) {
                 llvm::consumeError(Done.takeError());
                 Spent.Precompiling += Cost.Seconds;
                 Spent.LargestWorker =
                     std::max(Spent.LargestWorker, Cost.PeakBytes);
                 // Checks the inputs now, so that the workers need not each do
                 // so.
                 CpuTimer Timer(Spent.Precompiling);
                 Use(IfMissing::DoWithout);
               }});
}

Precompiled Precompiler::forView(size_t Index, std::optional<GpuArch> Arch,
                                 Dependencies &Into) {
  const Side &S = Arch ? Device : Host;
  const PlannedView &View = S.Views[Index];
  auto SharesFiles = [&](const PlannedView &Other) {
    return Other.IsExpected && Other.Chosen == View.Chosen &&
           (!View.ChosenPreamble ||
            Other.ChosenPreamble == View.ChosenPreamble);
  };
  bool Builds = Arch != S.mainArch(View) &&
                llvm::count_if(S.Views, SharesFiles) >= FewestSharers;
  return Store.use(S.prefixOf(View), S.preambleOf(View), *View.Of->U, Arch,
                   Builds ? IfMissing::Build : IfMissing::DoWithout, Into);
}

bool Precompiler::hasPrecompiled(size_t Index) const {
  auto Has = [&](const Side &S) {
    return S.Views[Index].Chosen || S.Views[Index].ChosenPreamble;
  };
  return Has(Host) || Has(Device);
}

uint64_t Precompiler::weightOf(size_t Index) const {
  const PlannedView &OnDevice = Device.Views[Index];
  // The device may well need more than one view.
  return Host.Views[Index].BytesLeft +
         (OnDevice.IsExpected ? 2 * OnDevice.BytesLeft : 0);
}

} // namespace culint
