#include "Exec/BlockWalker.h"
#include "Exec/Lifetimes.h"

namespace culint {

/// The latest block comes first, so the next to run is at the end.
void BlockWalker::add(Edges &All, Edge New) {
  Edge *At = llvm::partition_point(
      All, [&](const Edge &Each) { return Each.To > New.To; });
  if (At != All.end() && At->To == New.To)
    join(M, At->State, New.State);
  else
    All.insert(At, std::move(New));
}

void BlockWalker::send(Edge Next, BlockId From, Pass &P, Edges &Waiting) {
  if (Next.To == NoBlock || (P.Of && !P.Of->contains(Next.To))) {
    P.LeavesAtHead = P.ExitCount++ == 0 && P.Of && From == P.Of->Head;
    add(P.Exits, std::move(Next));
  } else if (!P.Of || Next.To != P.Of->Head) {
    add(Waiting, std::move(Next));
  } else if (P.Back) {
    join(M, *P.Back, Next.State);
  } else {
    P.Back = std::move(Next.State);
  }
}

/// `i != n` as `i < n`, which unlike it also holds for all earlier iterations.
static const Term *asInequality(TermPool &Terms, const Term *Stays,
                                const Term *Counter) {
  if (!Stays->is(Term::Kind::Not) ||
      !Stays->Operands[0]->is(Term::Kind::Within))
    return Stays;
  const Term *Base = Stays->Operands[0]->Operands[0];
  Bounds End = Stays->Operands[0]->limits();
  for (auto [Monomial, Factor] : Polynomial(Base).Addends)
    if (Monomial == Counter && End.isPoint())
      return Terms.within(Base, Factor > 0 ? Bounds::atMost(End.Min - 1)
                                           : Bounds::atLeast(End.Max + 1));
  return Stays;
}

void BlockWalker::noteTest(const Block &B, Pass &P, unsigned Staying,
                           const Term *&Holds) {
  auto ForStaying = [&](const Term *T) {
    return Staying == 0 ? T : M.Terms.negate(T);
  };
  if (P.Counter)
    Holds = ForStaying(asInequality(M.Terms, ForStaying(Holds), P.Counter));
  if (std::exchange(P.HasTest, true))
    return;
  P.Stays = ForStaying(Holds);
  if (!Holds->isConstant() || B.Condition == NoRegister)
    return;
  // Where it is no plain comparison, it may be one of iterators.
  P.Gap = M.LastGap;
}

/// As in `flag ? "yes" : "no"`.
static bool onlyChoosesText(const Body &Code, const Block &B) {
  return llvm::all_of(B.Next, [&](BlockId Arm) {
    const Block &Own = Code.Blocks[Arm];
    return Own.End - Own.Begin == 2 &&
           Code.Instructions[Own.Begin].Op == Opcode::Text;
  });
}

static bool comparesWithLiteral(const Body &Code, Register Condition) {
  auto IsLiteral = [&](Register R) {
    const Instruction *Own = withoutConversions(Code, R);
    return Own && Own->Op == Opcode::Constant;
  };
  return Condition != NoRegister &&
         Code.Instructions[Condition].Op == Opcode::Binary &&
         (IsLiteral(Code.Instructions[Condition].A) ||
          IsLiteral(Code.Instructions[Condition].B));
}

void BlockWalker::branch(BlockId Id, Pass &P, Edges &Waiting) {
  const Block &B = F.code().Blocks[Id];
  const Term *Holds = truthOf(M, F[B.Condition]);
  if (P.Of && P.Of->contains(B.Next[0]) != P.Of->contains(B.Next[1]))
    noteTest(B, P, P.Of->contains(B.Next[0]) ? 0 : 1, Holds);
  if (Holds->isConstant())
    return send({B.Next[Holds == M.Terms.Zero], std::move(M.Now)}, Id, P,
                Waiting);
  if (!onlyChoosesText(F.code(), B))
    M.Env.onDecision(Holds);
  if (Holds->varies(Polled))
    record(M, {.K = ThreadEvent::Kind::Poll});
  bool IsLoopTest = P.Of && Id == P.Of->Head &&
                    P.Of->contains(B.Next[0]) != P.Of->contains(B.Next[1]);
  PathState Before = std::move(M.Now);
  for (unsigned Way : {0, 1}) {
    bool IsCheck = Flow.givesUp(B, 1 - Way) && !IsLoopTest;
    std::optional<PathCondition> Path = M.Solver.assume(
        Before.Path,
        {.Holds = Way == 0 ? Holds : M.Terms.negate(Holds),
         .K = IsCheck ? Assumption::Kind::Check : Assumption::Kind::Branch,
         .IsOnDevice = M.Regions.isInKernel(),
         .MayGuard = !IsLoopTest && !Flow.endsProgram(B.Next[1 - Way]),
         .Depth = static_cast<uint16_t>(F.Depth),
         .Edge = &B.Next[Way],
         .Test = B.Condition == NoRegister
                     ? nullptr
                     : &F.code().Instructions[B.Condition],
         .IsTrueSide = Way == 0,
         .ComparesWithLiteral = comparesWithLiteral(F.code(), B.Condition),
         .Derived = F[B.Condition].Counts.Derived});
    if (!Path)
      continue;
    if (Holds->hasOpaque() && F.On == Side::Host && *Path != Before.Path)
      M.Ways.try_emplace(Way == 0 ? Holds : M.Terms.negate(Holds),
                         &B.Next[Way]);
    Edge Next{B.Next[Way], Before};
    Next.State.Path = *Path;
    send(std::move(Next), Id, P, Waiting);
  }
}

void BlockWalker::runBlock(BlockId Id, Pass &P, Edges &Waiting) {
  const Body &Code = F.code();
  const Block &B = Code.Blocks[Id];
  M.IsAlive = M.Env.entersBlock(F, Id);
  M.Steps += 1 + B.End - B.Begin + M.Terms.Effort / 8;
  M.Terms.Effort %= 8;
  for (Register R = B.Begin; R != B.End && M.IsAlive; ++R) {
    F.At = &Code.Instructions[R];
    F.Registers[R] = execute(M, *F.At);
  }
  if (!M.IsAlive)
    return;
  if (Code.returnsFrom(B))
    findLost(M, F.LastRegion, /*Returns=*/true);
  else if (P.Of && B.Next[0] == P.Of->Head)
    findLost(M, P.LastRegion, /*Returns=*/false);
  // An exception counts as a failure, and calls are taken to succeed.
  if (B.Next[1] != NoBlock && !B.MayThrow)
    branch(Id, P, Waiting);
  else if (B.Next[0] != NoBlock || Code.returnsFrom(B))
    send({Code.returnsFrom(B) ? NoBlock : B.Next[0], std::move(M.Now)}, Id, P,
         Waiting);
}

void BlockWalker::run(Pass &P, Edge Start, bool StopsAfterOne) {
  P.LastRegion = M.Regions.lastSerial();
  Edges Waiting;
  Waiting.push_back(std::move(Start));
  while (!Waiting.empty()) {
    Edge Next = Waiting.pop_back_val();
    if (const Loop *Inner = Flow.Loops.headedBy(Next.To);
        Inner && Inner != P.Of) {
      for (Edge &Exit : runLoop(*this, *Inner, std::move(Next.State)))
        send(std::move(Exit), Next.To, P, Waiting);
      continue;
    }
    M.Now = std::move(Next.State);
    runBlock(Next.To, P, Waiting);
    if (StopsAfterOne)
      return;
  }
}

/// For a walk that starts at block \p First: the variables are there, and hold
/// whatever the code before has left in them.
static void declareEarlierVariables(Machine &M, Frame &F, BlockId First) {
  const Body &Code = F.code();
  Cause Why{Reason::NoContext, F.Function.S->Spelling, F.Function.S->Where};
  for (uint32_t Local = 0; Local != Code.LocalCount; ++Local)
    M.Now.Locals.edit(Local) = M.Values.anything(Why);
  for (Register R = 0; R != Code.Blocks[First].Begin; ++R) {
    F.At = &Code.Instructions[R];
    F.Registers[R] =
        F.At->Op == Opcode::Slot ? execute(M, *F.At) : M.Values.anything(Why);
    if (Region *Variable = F.Registers[R].target())
      M.Regions.edit(*Variable).reset(M.Values.newBytes(Why));
  }
}

Value runBody(Machine &M, Frame &F, BlockId First) {
  if (First != 0)
    declareEarlierVariables(M, F, First);
  BlockWalker::Pass Whole;
  BlockWalker(M, F).run(Whole, {First, std::move(M.Now)});
  M.IsAlive = !Whole.Exits.empty();
  M.Now = M.IsAlive ? std::move(Whole.Exits.front().State) : PathState();
  return M.Now.Locals[F.code().LocalCount];
}

} // namespace culint
