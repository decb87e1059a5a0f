#include "Program/StreamOrder.h"

namespace culint {

using Pending = StreamOrder::Pending;

static constexpr size_t MostPending = 48;
static constexpr uint8_t BothSides = 3;

const Block StreamOrder::Never;

bool Pending::isShown(const BufferUse &Own) const {
  return !Guard && !(Own.IsOfFirstPass && (IsLapped || CarriedUntil));
}

const StreamOrder::Data &StreamOrder::get() const {
  static const Data Empty;
  return Shared ? *Shared : Empty;
}

StreamOrder::Data &StreamOrder::edit() {
  if (Shared.use_count() != 1)
    Shared = std::make_shared<Data>(get());
  return *Shared;
}

void StreamOrder::change(function_ref<bool(const Pending &)> Needs,
                         function_ref<void(Pending &)> Change) {
  if (llvm::any_of(pending(), Needs))
    llvm::for_each(llvm::make_filter_range(edit().All, Needs), Change);
}

void StreamOrder::drop(function_ref<bool(const Pending &)> IsOver) {
  if (llvm::none_of(pending(), IsOver))
    return;
  Data &Own = edit();
  for (const Pending &Each : llvm::make_filter_range(Own.All, IsOver))
    Own.LastWaited = std::max(Own.LastWaited, Each.Serial);
  llvm::erase_if(Own.All, IsOver);
}

static auto isFrom(unsigned Site) {
  return [Site](const Pending &Each) { return Each.Site == Site; };
}

void StreamOrder::start(Pending New, bool HasStartedBefore) {
  New.IsLapped = HasStartedBefore && llvm::none_of(pending(), isFrom(New.Site));
  llvm::erase_if(edit().All, isFrom(New.Site));
  if (pending().size() >= MostPending)
    drop(isFrom(pending().front().Site));
  edit().All.push_back(New);
}

void StreamOrder::extend(QueueSet Of, QueueSet By) {
  change(
      [&](const Pending &Each) {
        return (Each.Followers & Of) != 0 && (By & ~Each.Followers) != 0;
      },
      [&](Pending &Each) { Each.Followers |= By; });
}

void StreamOrder::wait(QueueSet Queues, const Step *At) {
  drop([&](const Pending &Each) { return (Each.Followers & Queues) != 0; });
  change([&](const Pending &) { return At != nullptr; },
         [&](Pending &Each) { Each.WrongWait = At; });
}

void StreamOrder::retire(const Object &Buffer) {
  drop([&](const Pending &Each) {
    return llvm::any_of(Each.What->Uses, [&](const BufferUse &Own) {
      return Own.Buffer == &Buffer;
    });
  });
  setRegistered(Buffer, false);
}

void StreamOrder::setRegistered(const Object &Buffer, bool IsRegistered) {
  if (IsRegistered == isRegistered(Buffer))
    return;
  if (IsRegistered)
    edit().Registered.push_back(&Buffer);
  else
    llvm::erase(edit().Registered, &Buffer);
}

static bool needsGuard(const Pending &Each) {
  return Each.DoubtfulUntil && !Each.Guard;
}

bool StreamOrder::hasDoubts() const {
  return llvm::any_of(pending(), needsGuard);
}

void StreamOrder::takeSide(const Block &Branch, unsigned Side) {
  change(needsGuard, [&](Pending &Each) {
    Each.Guard = &Branch;
    Each.Sides = 1U << Side;
  });
}

void StreamOrder::reach(const Block &Next) {
  drop([&](const Pending &Each) {
    return Each.IsAwaitedInLoop && Each.DoubtfulUntil == &Next;
  });
  change([&](const Pending &Each) { return Each.DoubtfulUntil == &Next; },
         [](Pending &Each) { Each.DoubtfulUntil = Each.Guard = nullptr; });
  change([&](const Pending &Each) { return Each.CarriedUntil == &Next; },
         [](Pending &Each) { Each.CarriedUntil = nullptr; });
}

static Pending merge(const Pending &Mine, const Pending &Theirs) {
  Pending Both = Theirs.Serial > Mine.Serial ? Theirs : Mine;
  Both.IsAwaitedInLoop = Mine.IsAwaitedInLoop || Theirs.IsAwaitedInLoop;
  Both.CarriedUntil =
      Mine.CarriedUntil ? Mine.CarriedUntil : Theirs.CarriedUntil;
  Both.Followers = Mine.Followers | Theirs.Followers;
  Both.DoubtfulUntil = !Mine.DoubtfulUntil || Theirs.IsAwaitedInLoop ||
                               Theirs.DoubtfulUntil == &StreamOrder::Never
                           ? Theirs.DoubtfulUntil
                           : Mine.DoubtfulUntil;
  if (Mine.Guard == Theirs.Guard)
    Both.Sides = Mine.Sides | Theirs.Sides;
  if (!Mine.Guard || !Theirs.Guard || Both.Sides == BothSides)
    Both.Guard = nullptr;
  return Both;
}

bool StreamOrder::join(const StreamOrder &Other, const Block *LoopEnd) {
  if (Shared == Other.Shared)
    return false;
  const Data &Mine = get(), &Theirs = Other.get();
  Data Both{.LastWaited = std::max(Mine.LastWaited, Theirs.LastWaited),
            .Capturing = Mine.Capturing | Theirs.Capturing};
  for (const Object *Buffer : Mine.Registered)
    if (Other.isRegistered(*Buffer))
      Both.Registered.push_back(Buffer);
  bool Changed = Both.Capturing != Mine.Capturing ||
                 Both.Registered.size() != Mine.Registered.size();

  // Work that only one path has stays, unless the other may have waited for it.
  auto Keep = [&](Pending Lone, const Data &Without) {
    if (Lone.Serial <= Without.LastWaited)
      return false;
    if (LoopEnd)
      Lone.CarriedUntil = LoopEnd;
    if (!Lone.DoubtfulUntil)
      Lone.DoubtfulUntil = LoopEnd ? LoopEnd : &Never;
    Both.All.push_back(Lone);
    return true;
  };
  for (const Pending &Each : Mine.All) {
    const auto *Same = llvm::find_if(Theirs.All, isFrom(Each.Site));
    if (Same == Theirs.All.end() && LoopEnd &&
        (!Each.DoubtfulUntil || Each.IsAwaitedInLoop)) {
      Pending &Early = Both.All.emplace_back(Each);
      Changed |= std::exchange(Early.DoubtfulUntil, LoopEnd) != LoopEnd;
      Early.IsAwaitedInLoop = true;
      continue;
    }
    if (Same == Theirs.All.end()) {
      Changed |= !Keep(Each, Theirs);
      continue;
    }
    Pending &Merged = Both.All.emplace_back(merge(Each, *Same));
    if (LoopEnd && Same->Serial > Each.Serial)
      Merged.CarriedUntil = LoopEnd;
    Changed |= Merged.Followers != Each.Followers ||
               (Merged.IsLapped != Each.IsLapped &&
                llvm::any_of(Merged.What->Uses,
                             std::mem_fn(&BufferUse::IsOfFirstPass)));
  }
  for (const Pending &Each : Theirs.All)
    if (llvm::none_of(Mine.All, isFrom(Each.Site)))
      Changed |= Keep(Each, Mine) && Each.MayMatter;
  Shared = std::make_shared<Data>(std::move(Both));
  return Changed;
}

} // namespace culint
