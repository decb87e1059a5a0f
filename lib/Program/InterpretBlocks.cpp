// The way through a function: its branches, their joins, and its loops.

#include "Program/Interpreter.h"

#include "Program/Ranges.h"

#include <map>

namespace culint {

using Kind = Value::Kind;

/// Nearly every loop settles in one pass or two.
static constexpr unsigned MostPasses = 6;

bool Interpreter::joinStores(Store &Into, const Store &From,
                             const Block *LoopEnd) {
  Into.IsOffSample &= From.IsOffSample;
  Into.KnowsGlobals |= From.KnowsGlobals;
  Into.Assumed.join(From.Assumed);
  Into.Forks.erase(std::ranges::mismatch(Into.Forks, From.Forks).in1,
                   Into.Forks.end());
  bool Changed = Into.Order.join(From.Order, LoopEnd);
  Changed |= Into.join(
      From, [&](unsigned Index) -> const Contents & { return *Initial[Index]; },
      Pool);
  return Changed;
}

Value Interpreter::runBody(Frame &F) {
  const Body &Code = F.code();
  F.Registers.resize(Code.Instructions.size());
  F.Locals.resize(Code.LocalCount, Value::unset());
  F.Pays->Spent += 1 + Code.Instructions.size() / 8;
  Top = &F;
  size_t OuterForks = Now.Forks.size();
  runBlocks(F);
  Top = F.Caller;

  IsAlive = F.Exit.has_value();
  Now = IsAlive ? std::move(*F.Exit) : Store();
  Now.Forks.truncate(std::min(OuterForks, Now.Forks.size()));
  for (Object *Slot : F.Slots)
    release(*Slot);
  Now.Assumed.leaveCall(F.Depth);
  for (auto &[Block, Later] : F.Unsettled)
    defer(std::move(Later));
  return F.Returned;
}

/// Past a loop, its counters are no longer what they were at first, and the
/// work that it starts has been started.
void Interpreter::enterBlock(Frame &F, const ProgramNotes::Loops &Loops) {
  if (F.InBlock == 0)
    return;
  for (BlockId Head : F.code().Blocks[F.InBlock - 1].Next) {
    if (Head >= F.InBlock)
      continue;
    for (uint32_t Local : Loops.find(Head)->second)
      F.Locals[Local].Sampled = Sampling::None;
    Now.Order.reach(F.code().Blocks[F.InBlock]);
  }
}

std::optional<Assumptions::Subject> Interpreter::subjectOf(Register R) const {
  Value V = (*Top)[R];
  if (!V.is(Kind::Unknown) || V.Number == 0)
    return std::nullopt;
  Assumptions::Subject Tested{
      static_cast<int64_t>(llvm::hash_combine(V.Number, V.Stride))};
  // A write to what it was computed from must end the assumption.
  for (SmallVector<Register, 4> Parts = {R}; !Parts.empty();) {
    Register Part = Parts.pop_back_val();
    if (Part == NoRegister || (*Top)[Part].is(Kind::Integer))
      continue;
    const Instruction &I = Top->code().Instructions[Part];
    if (I.Op == Opcode::Convert || I.Op == Opcode::Binary)
      llvm::append_values(Parts, I.A, I.B);
    if (I.Op != Opcode::Load)
      continue;
    Value Address = (*Top)[I.A];
    if (Tested.From || !Address.is(Kind::Address) || Address.Target->IsLost)
      return std::nullopt;
    Tested.From = Address.Target;
    Tested.Offset = Address.Number;
  }
  return Tested;
}

void Interpreter::assume(Register Condition, Assumptions &IfTrue,
                         Assumptions &IfFalse) const {
  auto Assume = [&](Register R, llvm::CmpInst::Predicate Is, int64_t Bound) {
    std::optional<Assumptions::Subject> Tested = subjectOf(R);
    if (!Tested)
      return false;
    auto Allowed =
        llvm::ConstantRange::makeExactICmpRegion(Is, llvm::APInt(64, Bound));
    IfTrue.assume(*Tested, Allowed, Top->Depth);
    IfFalse.assume(*Tested, Allowed.inverse(), Top->Depth);
    return true;
  };
  if (!Assume(Condition, llvm::CmpInst::ICMP_NE, 0))
    return;
  const Instruction &I = Top->code().Instructions[Condition];
  if (std::optional<llvm::CmpInst::Predicate> Is = predicateOf(I)) {
    if (std::optional<int64_t> Right = (*Top)[I.B].asInteger())
      Assume(I.A, *Is, *Right);
    else if (std::optional<int64_t> Left = (*Top)[I.A].asInteger())
      Assume(I.B, llvm::CmpInst::getSwappedPredicate(*Is), *Left);
  }
}

/// Leaves out the ways that a run is bound to take: past a check that ends the
/// program, on from a call of CUDA's that has succeeded, into a loop that
/// counts from zero, and out of any loop.
void Interpreter::noteFork(unsigned Way, Store &Taken) {
  const Frame &F = *Top;
  Register Condition = F.code().Blocks[F.InBlock].Condition;
  if (F.On == Side::Device || leavesLoop(Way) || !mayReturnBy(1 - Way))
    return;
  if (Condition != NoRegister) {
    const Instruction &I = F.code().Instructions[Condition];
    std::optional<int64_t> First = F[Condition].sample();
    if (leavesLoop(1 - Way) && (First ? (*First != 0) == (Way == 0)
                                      : predicateOf(I) && F[I.A].sample() == 0))
      return;
    auto IsSuccess = [&](Register Status, Register Zero) {
      return F[Zero].isNull() && F[Status].is(Kind::Unknown) &&
             Statuses.contains(F[Status].Number);
    };
    if (predicateOf(I) ==
            (Way == 0 ? llvm::CmpInst::ICMP_EQ : llvm::CmpInst::ICMP_NE) &&
        (IsSuccess(I.A, I.B) || IsSuccess(I.B, I.A)))
      return;
  }
  Taken.Forks.push_back(++ForkCount);
}

/// Always takes the earliest block that waits. Blocks are in source order, so
/// branches meet before they go on, and a loop settles before it is left.
void Interpreter::runBlocks(Frame &F) {
  const Body &Code = F.code();
  const ProgramNotes::Loops &Loops = Notes.loopsOf(Code);
  std::map<BlockId, State> Waiting, LoopHeads;
  DenseMap<BlockId, unsigned> Passes;
  bool IsBorrowed = Notes.isBorrowed(*F.Function.In);

  Sampling OfLoop =
      F.On == Side::Host ? Sampling::FirstPass : Sampling::FirstThread;
  auto Join = [&](State &Into, const State &From, bool IsBack) {
    // A loop ends after the block that jumps back.
    bool Changed =
        joinStores(Into.Memory, From.Memory,
                   IsBack ? Code.Blocks.data() + F.InBlock + 1 : nullptr);
    for (auto [Old, Other] : llvm::zip_equal(Into.Locals, From.Locals))
      if (Old != Other) {
        Value New = Pool.join(Old, Other);
        Changed |= isNews(Old, New);
        if (IsBack && !New.is(Kind::Choice))
          New.setSample(Old.sample(), std::max(Old.Sampled, OfLoop));
        Old = New;
      }
    F.Pays->Spent += Into.Locals.size() / 8;
    return Changed;
  };
  auto Send = [&](BlockId To, State Carried) {
    if (auto Loop = Loops.find(To); Loop != Loops.end()) {
      bool IsBack = To <= F.InBlock;
      // A counter would only cost a pass to become unknown.
      for (uint32_t Local : Loop->second)
        if (Value &V = Carried.Locals[Local]; V.is(Kind::Integer) && !IsBack)
          V = Value::sampled(V.Number, OfLoop);
      auto [Head, IsNew] = LoopHeads.try_emplace(To, Carried);
      bool Changed = IsNew || Join(Head->second, Carried, IsBack);
      if (IsBack && (!Changed || ++Passes[To] >= MostPasses))
        return;
      State &Next = Waiting[To] = Head->second;
      // No pass will follow that could show what this one waits for.
      if (Passes.lookup(To) + 1 >= MostPasses && F.On == Side::Host)
        Next.Memory.Order.wait(AllQueues);
    } else if (auto It = Waiting.find(To); It != Waiting.end()) {
      Join(It->second, Carried, /*IsBack=*/false);
    } else {
      Waiting.emplace(To, std::move(Carried));
    }
  };

  for (F.InBlock = 0;;) {
    const Block &B = Code.Blocks[F.InBlock];
    if (!Loops.empty())
      llvm::erase_if(F.Unsettled,
                     [&](const auto &Each) { return Each.first == F.InBlock; });
    F.Pays->Spent += B.End - B.Begin;
    Notes.SpentInAll += B.End - B.Begin;
    Notes.SpentOnBorrowed += IsBorrowed ? B.End - B.Begin : 0;
    IsAlive = true;
    if (!Loops.empty())
      enterBlock(F, Loops);
    for (Register R = B.Begin; R != B.End && IsAlive; ++R) {
      F.At = &Code.Instructions[R];
      if (Notes.Used && F.At->usesSymbol())
        Notes.Used->insert(F.At->Label);
      F.Registers[R] = execute(*F.At);
    }

    auto [First, Second] = B.Next;
    if (Value Condition = F[B.Condition];
        Second != NoBlock && Condition.is(Kind::Integer)) {
      First = Condition.isNull() ? Second : First;
      Second = NoBlock;
    }
    if (IsAlive && Second != NoBlock) {
      State Other{Now, F.Locals};
      takeBranch(0, Now);
      takeBranch(1, Other.Memory);
      noteFork(0, Now);
      noteFork(1, Other.Memory);
      assume(B.Condition, Now.Assumed, Other.Memory.Assumed);
      Send(Second, std::move(Other));
    }
    if (IsAlive && First != NoBlock)
      Send(First, {std::move(Now), std::move(F.Locals)});
    if (Waiting.empty())
      return;
    auto Next = Waiting.extract(Waiting.begin());
    F.InBlock = Next.key();
    Now = std::move(Next.mapped().Memory);
    F.Locals = std::move(Next.mapped().Locals);
  }
}

} // namespace culint
