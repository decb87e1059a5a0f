#include "Host/Schedule.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

#include <utility>

namespace culint {

/// A library with more units that have kernels is divided.
static constexpr ptrdiff_t MaxUnitsInOneTask = 16;

static bool isDivided(const Program &P, const Portion &New) {
  return llvm::count_if(New.Members, std::mem_fn(&Module::hasKernels)) >
             MaxUnitsInOneTask &&
         P.Link.Kind != TargetKind::Executable &&
         llvm::none_of(P.Members, [Main = Name("main")](const Module *M) {
           return M->findReached(Main, Side::Host);
         });
}

void Schedule::add(const Program &P, const Portion &New) {
  const Portion &Kept = Portions.emplace_back(New);
  if (!isDivided(P, New))
    return Whole.push_back({P.Id, &Kept, &Divided});
  Library &Own = Libraries.emplace_back();
  Own.Linked = &Build.library(P.Id);
  Own.New = &Kept;
  Own.All = entriesOf(*Own.Linked, New);
  for (auto [Some, On] : {std::pair(&Own.All.OfHost, Side::Host),
                          {&Own.All.OfDevice, Side::Device}})
    for (Entry &Each : *Some)
      Own.BySymbol[{Each.Function.S, On}] = &Each;
  for (const Module *M : New.Members)
    Divided[M->Id] = M->hasKernels();
}

static bool needsWalk(const Entry &Own) {
  return !Own.WasWalkedAlone && (Own.WasRefused || Own.Visited.none());
}

bool Schedule::isDue(const Library &In, const Entry &Host) const {
  Name Key = Host.Function.S->Key;
  if (Round == Rest)
    return needsWalk(Host) || !Host.Visited.all();
  return needsWalk(Host) &&
         (Round == Refused ? Host.WasRefused
                           : !In.Linked->calls(Key) || In.Linked->binds(Key));
}

void Schedule::addTasks(Library &Of, std::vector<FlowTask> &Into) {
  llvm::MapVector<const Module *, Entries> ByUnit;
  for (const Module *M : Of.New->Members)
    if (Round == Rest && !Of.HaveHadTask.contains(M))
      ByUnit[M];
  for (const Entry &Each : Of.All.OfHost)
    if (isDue(Of, Each))
      ByUnit[Each.Function.In].OfHost.push_back(Each);
  for (const Entry &Each : Of.All.OfDevice)
    if (Round == Rest && needsWalk(Each))
      ByUnit[Each.Function.In].OfDevice.push_back(Each);
  for (auto &[Unit, Starts] : ByUnit)
    Into.push_back({Of.Linked->Id, Of.New, &Divided, Unit, std::move(Starts),
                    Of.HaveHadTask.insert(Unit).second, Round == Rest});
}

std::vector<FlowTask> Schedule::nextRound() {
  std::vector<FlowTask> All = std::exchange(Whole, {});
  for (Library &Each : Libraries)
    addTasks(Each, All);
  ++Round;
  return All;
}

void Schedule::note(const FlowTask &Task, ArrayRef<Footprint> Footprints) {
  auto In = llvm::find_if(
      Libraries, [&](const Library &Each) { return Each.New == Task.New; });
  if (In == Libraries.end())
    return;
  for (const Footprint &Each : Footprints) {
    const Symbol *S = In->Linked->Members[Each.Member]->find(Each.Key, Each.On);
    Entry *Own = In->BySymbol.lookup({S, Each.On});
    if (!Own)
      continue;
    if (!Each.Visited.empty())
      Own->Visited.resize(Each.BlockCount);
    for (BlockId Id : Each.Visited)
      Own->Visited.set(Id);
    Own->WasRefused |= Each.WasRefused;
    Own->WasWalkedAlone |= Each.WasWalkedAlone;
  }
}

} // namespace culint
