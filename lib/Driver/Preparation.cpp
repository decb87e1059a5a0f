#include "Driver/Preparation.h"

#include "Facts/Encoding.h"

#include "llvm/ADT/SmallVectorExtras.h"

#include <map>

namespace culint {

/// Headers are precompiled for a device view only if this many units share it.
static constexpr size_t FewestSharers = 3;

/// In batches, since units have most of their files in common. The units of a
/// batch that fails just get no prefix.
void Preparation::survey(llvm::MutableArrayRef<SurveyedUnit> Units,
                         unsigned Jobs) {
  size_t Size = std::min<size_t>(128, llvm::divideCeil(Units.size(), Jobs));
  for (size_t First = 0; First < Units.size(); First += Size) {
    auto Batch = Units.drop_front(First).take_front(Size);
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

void Preparation::prepare(llvm::MutableArrayRef<SurveyedUnit> Units,
                          unsigned Jobs) {
  std::vector<Prefix> Existing = Store.existing();
  if (Units.size() == 1 && Existing.empty())
    return;
  survey(Units, Jobs);
  {
    CpuTimer Timer(Spent.Survey);
    for (SurveyedUnit &Each : Units)
      Each.Family = Store.familyOf(*Each.U);
    Prefixes = planPrefixes(Units, Existing);
  }
  PrefixSharers.resize(Prefixes.size());
  build(Units, &SurveyedUnit::Chosen, PrefixSharers);
  {
    CpuTimer Timer(Spent.Survey);
    Preambles = planPreambles(
        Units, Prefixes,
        [&](const SurveyedUnit &Each, const Preamble &Includes) {
          return !Existing.empty() &&
                 existingFor(Each, std::nullopt, &Includes).Preamble;
        });
  }
  PreambleSharers.resize(Preambles.size());
  build(Units, &SurveyedUnit::ChosenPreamble, PreambleSharers);
}

void Preparation::build(llvm::MutableArrayRef<SurveyedUnit> Units,
                        std::optional<size_t> SurveyedUnit::*Choice,
                        std::vector<size_t> &DeviceSharers) {
  std::map<size_t, const SurveyedUnit *> Examples;
  for (const SurveyedUnit &Each : Units)
    if (std::optional<size_t> Index = Each.*Choice) {
      Examples.try_emplace(*Index, &Each);
      DeviceSharers[*Index] += Each.U->isCuda() && Each.Found.DependsOnSide;
    }
  Spent.Prefixes += Examples.size();
  auto Add = [&](const SurveyedUnit *Example, std::optional<GpuArch> Arch) {
    Workers.add({[=, this] {
                   std::vector<std::string> Conditions;
                   return forView(*Example, Arch, Conditions).File;
                 },
                 [=, this](Expected<std::string> Done, const WorkerCost &Cost) {
                   Spent.Precompiling += Cost.Seconds;
                   Spent.LargestWorker =
                       std::max(Spent.LargestWorker, Cost.PeakBytes);
                   std::optional<size_t> Index = Example->*Choice;
                   if (llvm::errorToBool(Done.takeError())) {
                     for (SurveyedUnit &Each : Units)
                       if (Each.*Choice == Index)
                         (Each.*Choice).reset();
                     return;
                   }
                   // Checks the inputs now, so that the workers need not each
                   // do so.
                   CpuTimer Timer(Spent.Precompiling);
                   existingFor(*Example, Arch,
                               Example->ChosenPreamble
                                   ? &Preambles[*Example->ChosenPreamble]
                                   : nullptr);
                 }});
  };
  for (auto [Index, Example] : Examples) {
    Add(Example, std::nullopt);
    if (DeviceSharers[Index] >= FewestSharers)
      Add(Example, Example->U->Archs.back());
  }
  Workers.run();
}

Precompiled Preparation::existingFor(const SurveyedUnit &Each,
                                     std::optional<GpuArch> Arch,
                                     const Preamble *Includes) {
  std::vector<std::string> Conditions;
  Precompiled Result;
  if (Each.Chosen)
    Result = Store.use(Prefixes[*Each.Chosen], *Each.U, Arch,
                       IfMissing::DoWithout, Conditions);
  if (Includes)
    Result = Store.use(*Includes, std::move(Result), *Each.U, Arch,
                       IfMissing::DoWithout, Conditions);
  return Result;
}

Precompiled Preparation::forView(const SurveyedUnit &Each,
                                 std::optional<GpuArch> Arch,
                                 std::vector<std::string> &Conditions) {
  auto Worth = [&](size_t DeviceSharers) {
    return !Arch || DeviceSharers >= FewestSharers ? IfMissing::Build
                                                   : IfMissing::DoWithout;
  };
  Precompiled Result;
  if (std::optional<size_t> Index = Each.Chosen)
    Result = Store.use(Prefixes[*Index], *Each.U, Arch,
                       Worth(PrefixSharers[*Index]), Conditions);
  if (std::optional<size_t> Index = Each.ChosenPreamble)
    Result = Store.use(Preambles[*Index], std::move(Result), *Each.U, Arch,
                       Worth(PreambleSharers[*Index]), Conditions);
  return Result;
}

} // namespace culint
