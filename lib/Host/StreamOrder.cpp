#include "Host/StreamOrder.h"

namespace culint {

using State = StreamOrder::State;
using Pending = StreamOrder::Pending;

static constexpr size_t MaxPending = 256;

const Pending *EnvironmentState::find(unsigned Serial) const {
  auto It = llvm::partition_point(
      All, [&](const Pending &Each) { return Each.Serial < Serial; });
  return It != All.end() && It->Serial == Serial ? &*It : nullptr;
}

const State &StreamOrder::get(const State *Of) {
  static const State Empty;
  return Of ? *Of : Empty;
}

State &StreamOrder::edit() {
  State &Copy = States.emplace_back(get(Now));
  Now = &Copy;
  return Copy;
}

void StreamOrder::restrict(Pending &Each, const Term *While) {
  Each.While = Each.While ? Terms.all({Each.While, While}) : While;
}

void StreamOrder::drop(State &From,
                       function_ref<bool(const Pending &)> IsOver) {
  for (const Pending &Each : llvm::make_filter_range(From.All, IsOver))
    From.LastWaited = std::max(From.LastWaited, Each.Serial);
  llvm::erase_if(From.All, IsOver);
}

/// Whether all that conflicts with \p Old does with \p New too, as when a timer
/// launches the same kernel again.
static bool isRepeatedBy(const Work &Old, const Work &New) {
  return Old.where() == New.where() && Old.Device == New.Device &&
         Old.On.Queues.contains(New.On.Queues) &&
         New.On.Queues.contains(Old.On.Queues) &&
         std::ranges::equal(
             Old.Uses, New.Uses, [](const BufferUse &A, const BufferUse &B) {
               return A.Buffer == B.Buffer && A.How == B.How &&
                      A.Offset->Range == B.Offset->Range &&
                      !A.Offset->IsOpenEnded && A.Bytes == B.Bytes;
             });
}

const Work *StreamOrder::start(const Work &New) {
  State &Own = edit();
  const Work *Dropped = nullptr;
  if (Own.All.size() >= MaxPending / 8)
    llvm::erase_if(Own.All, [&](const Pending &Each) {
      return isRepeatedBy(*Each.What, New);
    });
  if (Own.All.size() >= MaxPending) {
    Dropped = Own.All.front().What;
    Own.All.erase(Own.All.begin());
  }
  Own.All.push_back({&New, ++LastSerial, New.On.Queues, nullptr,
                     New.On.IsCreated, New.Device});
  return Dropped;
}

void StreamOrder::extend(const QueueSet &Of, const QueueSet &By) {
  auto Changes = [&](const Pending &Each) {
    return Each.HappensBefore.overlaps(Of) && !Each.HappensBefore.contains(By);
  };
  if (llvm::any_of(pending(), Changes))
    for (Pending &Each : llvm::make_filter_range(edit().All, Changes)) {
      Each.HappensBefore |= By;
      if (Each.Device != device())
        Each.Device.reset();
    }
}

void StreamOrder::wait(const QueueSet &Queues, const Step *At) {
  if (pending().empty())
    return;
  State &Own = edit();
  drop(Own, [&](const Pending &Each) {
    return Each.HappensBefore.overlaps(Queues);
  });
  for (Pending &Each : Own.All)
    Each.WrongWait = At ? At : Each.WrongWait;
}

void StreamOrder::waitForDevice(const Step *At) {
  if (pending().empty())
    return;
  State &Own = edit();
  drop(Own, [&](const Pending &Each) {
    return !Own.Device || !Each.Device || Each.Device == Own.Device;
  });
  for (Pending &Each : Own.All)
    Each.WrongWait = At;
}

const State *StreamOrder::join(const State *First, const State *Second) {
  const State &Mine = get(First), &Theirs = get(Second);
  State &Both = States.emplace_back();
  Both.LastWaited = std::max(Mine.LastWaited, Theirs.LastWaited);
  Both.Capturing = Mine.Capturing | Theirs.Capturing;
  Both.Device = Mine.Device == Theirs.Device ? Mine.Device : std::nullopt;
  // Work that only one path has stays, unless the other may have waited for it.
  for (const Pending &Each : Mine.All)
    if (const Pending *Same = Theirs.find(Each.Serial)) {
      Both.All.emplace_back(Each).HappensBefore |= Same->HappensBefore;
      if (!Same->Device)
        Both.All.back().Device.reset();
      if (Same->While && Same->While != Each.While)
        restrict(Both.All.back(), Same->While);
    } else if (Each.Serial > Theirs.LastWaited) {
      Both.All.push_back(Each);
    }
  for (const Pending &Each : Theirs.All)
    if (!Mine.find(Each.Serial) && Each.Serial > Mine.LastWaited)
      Both.All.push_back(Each);
  llvm::sort(Both.All, [](const Pending &A, const Pending &B) {
    return A.Serial < B.Serial;
  });
  return &Both;
}

/// What an iteration waits for, or orders, is unordered only in the first.
const State *StreamOrder::widen(const State *Head, const State *Back,
                                const Term *Counter) {
  const State &Before = get(Head), &After = get(Back);
  auto Changes = [&](const Pending &Each) {
    const Pending *Same = After.find(Each.Serial);
    return (!Same || !Each.HappensBefore.contains(Same->HappensBefore)) &&
           !(Each.While && mentions(Each.While, Counter));
  };
  if (llvm::none_of(Before.All, Changes) &&
      Before.Capturing.contains(After.Capturing) &&
      (!Before.Device || Before.Device == After.Device))
    return Head;
  State &Wider = States.emplace_back(Before);
  Wider.Capturing |= After.Capturing;
  if (Before.Device != After.Device)
    Wider.Device.reset();
  for (Pending &Each : Wider.All)
    if (Changes(Each)) {
      const Term *IsFirst = Terms.equal(Counter, Terms.Zero);
      restrict(Each, IsFirst);
      Each.While = Each.While == Terms.Zero ? IsFirst : Each.While;
    }
  return &Wider;
}

const State *StreamOrder::leaveLoop(const State *Exit, const State *Back,
                                    const Term *Counter, const Term *Trips) {
  if (get(Exit).All.empty() && get(Back).All.empty())
    return Exit;
  State &Left = States.emplace_back(get(Exit));
  unsigned Latest = Left.All.empty() ? 0 : Left.All.back().Serial;
  for (Pending &Each : Left.All)
    if (const Pending *Same = get(Back).find(Each.Serial)) {
      Each.HappensBefore |= Same->HappensBefore;
      Each.WrongWait = Same->WrongWait;
      Each.Device = Same->Device;
    }
  drop(Left, [&](const Pending &Each) {
    return Each.While && mentions(Each.While, Counter) &&
           !(Back && Back->find(Each.Serial) &&
             Each.While == Terms.equal(Counter, Terms.Zero));
  });
  for (Pending &Each : Left.All)
    if (Each.While && mentions(Each.While, Counter))
      Each.While = nullptr;
  // What the last iteration has started.
  for (const Pending &Each : get(Back).All)
    if (Each.Serial > Latest) {
      Left.All.push_back(Each);
      if (Trips)
        restrict(Left.All.back(), Terms.equal(Terms.add(Counter, 1), Trips));
    }
  return &Left;
}

} // namespace culint
