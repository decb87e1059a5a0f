// Control flow. The earliest block that threads wait at always runs next, so
// they meet again after a branch as they do in the source.

#include "Threads/BlockRun.h"

namespace culint {

using Kind = Form::Kind;

/// A loop whose test is decided is followed until it has taken this much.
static constexpr int64_t StepsPerLoop = 1500;
static constexpr unsigned MostPasses = 40;
/// Past this, no loop gets more passes than it must.
static constexpr int64_t StepsInComfort = 10000;
/// Past this, no function is entered again.
static constexpr int64_t StepsInFull = 100000;
/// At either of these, the run ends.
static constexpr int64_t MostSteps = 5000000;
static constexpr size_t MostPresences = 200000;

bool BlockRun::run() {
  Now.Threads = Sets.All;
  const KernelCode &Code = Library.codeOf(Given.Kernel);
  std::vector<Form> Arguments = bindArguments(Code.body());
  for (ThreadObserver *Observer : Observers)
    Observer->onStart(*this);
  enter(Code, Arguments, {});
  // All have trapped, as they do at an assertion about the block's size.
  IsMisfit |= IsTrial && !isAlive() && !IsCutShort;
  if (!IsMisfit)
    for (llvm::unique_function<void()> &Action : Unsettled)
      Action();
  return !IsMisfit;
}

Site BlockRun::here() const {
  const Frame *F = Top;
  while (!F->IsProjectCode)
    F = F->Caller;
  Site Here = F->Within;
  Here.Where = F->At->Where;
  return Here;
}

Location BlockRun::lastFork() {
  for (auto [Where, Before] : llvm::reverse(Forks))
    if (Sets.without(Before, Now.Threads) != Sets.None)
      return Where;
  return {};
}

bool BlockRun::mayEnter(const KernelCode &Code) {
  unsigned Depth = 0;
  bool Recurses = false;
  for (const Frame *F = Top; F; F = F->Caller, ++Depth) {
    if (&F->Code == &Code)
      return false;
    Recurses |= recurses(*F->Code.Function.S, *Code.Function.S);
  }
  if (Depth <= DeepestCall)
    return Entered.insert(&Code).second || Steps < StepsInFull;
  if (!Recurses && !Met)
    Met = tooDeep(Given.Kernel, here().Where);
  return false;
}

bool BlockRun::isPastLimit() {
  if (IsCutShort || (Steps <= MostSteps && Sets.size() <= MostPresences))
    return IsCutShort;
  Met = {
      Given.Kernel, Top->At ? here().Where : Location(),
      Steps > MostSteps
          ? formatv("the kernel takes more than {0} steps to follow", MostSteps)
                .str()
          : formatv(
                "the kernel's branches part its threads in more than {0} ways",
                MostPresences)
                .str()};
  return IsCutShort = true;
}

Form BlockRun::enter(const KernelCode &Code, ArrayRef<Form> Arguments,
                     Form Result) {
  const Symbol &Function = *Code.Function.S;
  Frame F{.Code = Code,
          .Arguments = Arguments,
          .Result = Result,
          .Caller = Top,
          .IsProjectCode = !Function.IsLibrary && !Function.IsImplicit,
          .FirstSlot = static_cast<ObjectId>(FirstOwn + Own.size())};
  if (Top) {
    F.Within = {{}, new (Arena) Site(here()), Function.Spelling};
    F.FirstRegister = Top->FirstRegister + Top->Code.Indices.size();
  }
  F.Loops.resize(Code.Loops.size());
  Registers.resize(
      std::max(Registers.size(), F.FirstRegister + Code.Indices.size()));
  Own.resize(Own.size() + Code.SlotCount);
  std::vector<Form> Outside =
      std::exchange(Now.Locals, std::vector<Form>(Code.body().LocalCount + 1,
                                                  Form::of(Kind::Unset)));
  Top = &F;
  runBlocks();
  Top = F.Caller;

  Form Returned = isAlive() ? Now.Locals.back() : Form();
  Now.Locals = std::move(Outside);
  Now.Memory.release(F.FirstSlot);
  Own.resize(F.FirstSlot - FirstOwn);
  return Returned.is(Kind::Unset) || Returned.Base >= F.FirstSlot ? Form()
                                                                  : Returned;
}

void BlockRun::runBlocks() {
  Frame &F = *Top;
  const Body &Code = F.Code.body();
  BlockId End = Code.Blocks.size();
  for (BlockId Id = 0;;) {
    const Block &B = Code.Blocks[Id];
    Steps += B.End - B.Begin + 1;
    for (Register R = B.Begin; R != B.End && isAlive(); ++R) {
      F.At = &Code.Instructions[R];
      Form Result = execute(*F.At, R);
      Registers[F.FirstRegister + R] = Result;
    }
    if (IsMisfit || isPastLimit()) {
      Now.Threads = Sets.None;
      return;
    }

    BlockId From = Id;
    Id = isAlive() ? leave(Id) : NoBlock;
    bool IsForward = true;
    while (true) {
      // Most often nobody waits before the next block, and nothing need move.
      if (Id != NoBlock &&
          (Id <= From || (!F.Queue.empty() && F.Queue.back().Turn <= 2 * Id)))
        send(From, std::exchange(Id, NoBlock), std::move(Now));
      if (Id == NoBlock && F.Queue.empty()) {
        Now.Threads = Sets.None;
        return;
      }
      if (Id == NoBlock) {
        Waiting Next = F.Queue.pop_back_val();
        Now = std::move(Next.Carried);
        Id = Next.To;
        IsForward = Next.Turn % 2 == 0;
      }
      if (Id == End)
        return;
      if (F.Code.LoopAt[Id] == KernelCode::NoLoop || startPass(Id, IsForward))
        break;
      Id = NoBlock;
    }
  }
}

/// Whether \p B is like the failing side of an assertion.
static bool isDeadEnd(const Body &Code, const Block &B) {
  return B.Next[0] == NoBlock &&
         (B.Begin == B.End ||
          Code.Instructions[B.End - 1].Op != Opcode::Return);
}

/// Sends off those that part from the others at the end of block \p Id, and
/// returns where the others go.
BlockId BlockRun::leave(BlockId Id) {
  const Body &Code = Top->Code.body();
  const Block &B = Code.Blocks[Id];
  auto [First, Second] = B.Next;
  if (First == NoBlock)
    return isDeadEnd(Code, B) ? NoBlock : Code.Blocks.size();
  if (Second == NoBlock)
    return First;

  Form Test = (*this)[B.Condition];
  if (Test.isConstant()) {
    First = Test.Known.Constant != 0 ? First : Second;
  } else {
    if (Test.Origin == Polled)
      synchronise(Barrier::Unknown);
    const Presence *Before = Now.Threads, *Holds = Sets.whereNotZero(Test);
    const Presence *Taken = Sets.both(Before, Holds),
                   *Left = Sets.without(Before, Holds);
    // What cannot be decided of an assertion is taken to hold.
    bool IsUnknown = Holds->If && Holds->If->K != Condition::Kind::Affine;
    if (Taken == Sets.None ||
        (IsUnknown && isDeadEnd(Code, Code.Blocks[First]))) {
      First = Second;
    } else if (Left != Sets.None &&
               !(IsUnknown && isDeadEnd(Code, Code.Blocks[Second]))) {
      while (!Forks.empty() &&
             Sets.without(Forks.back().second, Before) == Sets.None)
        Forks.pop_back();
      if (!Holds->IsUniform && Top->IsProjectCode && B.Condition != NoRegister)
        Forks.emplace_back(Code.Instructions[B.Condition].Where, Before);
      Steps += (Now.Locals.size() + Now.Memory.size()) / 8;
      send(Id, Second, {Left, Now.Locals, Now.Memory});
      Now.Threads = Taken;
    }
  }
  if (uint32_t Index = Top->Code.LoopAt[Id];
      Index != KernelCode::NoLoop && Top->Loops[Index].IsEnding &&
      Top->Code.Loops[Index].contains(First)) {
    cut(Id);
    return NoBlock;
  }
  return First;
}

void BlockRun::send(BlockId From, BlockId To, Path Carried) {
  const KernelCode &Code = Top->Code;
  wait(To > From ? 2 * To : 2 * Code.Loops[Code.LoopAt[To]].Last + 1, To,
       std::move(Carried));
}

void BlockRun::wait(uint32_t Turn, BlockId To, Path Carried) {
  auto &Queue = Top->Queue;
  auto *It = llvm::partition_point(Queue, [&](const Waiting &Each) {
    return std::tie(Each.Turn, To) > std::tie(Turn, Each.To);
  });
  if (It == Queue.end() || It->Turn != Turn || It->To != To) {
    Queue.insert(It, {Turn, To, std::move(Carried)});
    return;
  }
  const Body &Code = Top->Code.body();
  join(It->Carried, Carried,
       To < Code.Blocks.size() ? Code.Blocks[To].Begin : NoRegister);
}

void BlockRun::join(Path &Into, const Path &From, Register At) {
  auto Join = [&](const Form &A, const Form &B) {
    return joinValues(A, Into.Threads, B, From.Threads);
  };
  const auto &Lives = Top->Code.Lives;
  for (size_t I = 0; I != Into.Locals.size(); ++I)
    if ((I == Lives.size() || (Lives[I].first < At && At <= Lives[I].second)) &&
        Into.Locals[I] != From.Locals[I])
      Into.Locals[I] = Join(Into.Locals[I], From.Locals[I]);
  Into.Memory.join(From.Memory, Join);
  Into.Threads = Sets.either(Into.Threads, From.Threads);
}

Form BlockRun::joinValues(const Form &A, const Presence *WithA, const Form &B,
                          const Presence *WithB) {
  if (A.is(Kind::Unset) || B.is(Kind::Unset))
    return A.is(Kind::Unset) ? B : A;
  bool AreAlike = A.is(Kind::Affine) && B.is(Kind::Affine) && A.Base == B.Base;
  auto IsTruth = [](const Form &F) {
    return !F.Base && Interval{0, 1}.contains(F.range());
  };
  Form Either;
  if (AreAlike && A.Uniform == B.Uniform &&
      (*WithA->Threads & *WithB->Threads).none()) {
    Either = A;
    Either.Known = Terms.blend(WithA->Threads, A.Known, B.Known);
  } else if (IsTruth(A) && IsTruth(B)) {
    const Presence *InA = Sets.both(WithA, Sets.whereNotZero(A));
    Either = truth(Sets.either(InA, Sets.both(WithB, Sets.whereNotZero(B))));
  } else if (AreAlike && A.Known.Term == B.Known.Term &&
             Sets.both(Sets.whenAnyIn(WithA), Sets.whenAnyIn(WithB)) ==
                 Sets.None) {
    // The whole block comes the one way or the other.
    Interval X = Form::exact({A.Known.Constant}, A.Uniform).range(),
             Y = Form::exact({B.Known.Constant}, B.Uniform).range();
    Either =
        Numbers.unknown({std::min(X.Least, Y.Least), std::max(X.Most, Y.Most)});
    Either.Known.Term = A.Known.Term;
  } else if (A.is(Kind::Literal) && B.is(Kind::Literal)) {
    Either = A;
  } else if (A.is(Kind::Data) || B.is(Kind::Data)) {
    Either = Numbers.derived({}, A, B);
  }
  Either.Base = A.Base == B.Base ? A.Base : 0;
  if (A.Base != B.Base) {
    lose(A);
    lose(B);
  }
  Either.Origin = A.Origin == Polled || B.Origin == Polled ? Polled : 0;
  return Either;
}

/// Returns whether those at the head of a loop are to run it.
bool BlockRun::startPass(BlockId Head, bool IsFirst) {
  uint32_t Index = Top->Code.LoopAt[Head];
  const Loop &L = Top->Code.Loops[Index];
  Progress &SoFar = Top->Loops[Index];
  if (IsFirst) {
    SoFar = {.Began = Steps, .Newest = Now.Threads->If};
  } else {
    ++SoFar.Passes;
    SoFar.IsUndecided |= SoFar.Newest != Now.Threads->If;
  }
  // It takes two passes to see one run into the next.
  bool HasBarrier = L.Within == Waits::InBlock;
  bool IsCostly = Steps - SoFar.Began > StepsPerLoop || Steps > StepsInComfort;
  bool IsEnough = SoFar.Passes >= (HasBarrier || !IsCostly ? 2 : 1) &&
                  (IsCostly || SoFar.IsUndecided || SoFar.Passes >= MostPasses);
  if (IsEnough && HasBarrier && !SoFar.IsUndecided && !SoFar.IsGeneral &&
      Steps < StepsInComfort) {
    // One more pass stands for all that are left, the last among them.
    SoFar.IsGeneral = true;
    forgetPasses(L, SoFar, /*KeepsCounters=*/true);
  } else if (IsEnough) {
    auto [First, Second] = Top->Code.body().Blocks[Head].Next;
    bool TestsFirst = Head != L.Last && Second != NoBlock &&
                      L.contains(First) != L.contains(Second);
    if (!TestsFirst || std::exchange(SoFar.IsEnding, true)) {
      cut(Head);
      return false;
    }
  }
  SoFar.History.resize(HasBarrier ? L.Carried.size() : 0);
  for (auto [Local, Held] : llvm::zip(L.Carried, SoFar.History))
    Held = {Held[1], Now.Locals[Local]};
  return true;
}

/// Allows for any number of further passes. A local that has gone up twice by
/// the same constant is taken to go on so, if \p KeepsCounters.
void BlockRun::forgetPasses(const Loop &L, const Progress &SoFar,
                            bool KeepsCounters) {
  if (L.Within == Waits::InWarp)
    synchronise(Barrier::Warp);
  if (L.Within == Waits::InBlock)
    for (ThreadObserver *Observer : Observers)
      Observer->onPassesSkipped(*this);
  Form Passes = Numbers.unknown({0, Interval::Far});
  for (auto [Index, Local] : llvm::enumerate(L.Carried)) {
    Form &Held = Now.Locals[Local];
    if (KeepsCounters && Held.is(Kind::Affine)) {
      auto [Older, Old] = SoFar.History[Index];
      int64_t Step = Held.Known.Constant - Old.Known.Constant;
      if (Step != 0 && Older.plus(Step) == Old && Old.plus(Step) == Held) {
        Held = Numbers.add(Held, Passes, Step);
        continue;
      }
    }
    lose(Held);
    Held = Held.is(Kind::Data) ? Form::data(Held.Known.Term)
           : Held.isUniform() && Now.Threads->IsUniform ? Numbers.unknown()
                                                        : Form();
  }
  Now.Memory.forgetIf(
      [&](ObjectId Id) { return storage(Id).Written > SoFar.Began; });
}

/// Takes those present out of the loop at \p Head.
void BlockRun::cut(BlockId Head) {
  uint32_t Index = Top->Code.LoopAt[Head];
  const Loop &L = Top->Code.Loops[Index];
  forgetPasses(L, Top->Loops[Index], /*KeepsCounters=*/false);
  BlockId To = L.Exit;
  if (To == NoBlock) {
    // They leave by one of its `return` statements.
    To = Top->Code.body().Blocks.size();
    Now.Locals.back() = Form();
  }
  send(Head, To, std::move(Now));
}

} // namespace culint
