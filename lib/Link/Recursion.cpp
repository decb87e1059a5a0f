#include "Link/Recursion.h"

#include "Link/CallPath.h"

#include "llvm/ADT/SCCIterator.h"

namespace culint {
namespace {

struct Vertex {
  const DeviceFunction *F = nullptr;
  std::vector<const Vertex *> Callees;
};

} // namespace
} // namespace culint

// NOLINTBEGIN(readability-identifier-naming)
template <> struct llvm::GraphTraits<const culint::Vertex *> {
  using NodeRef = const culint::Vertex *;
  using ChildIteratorType = std::vector<NodeRef>::const_iterator;
  static NodeRef getEntryNode(NodeRef V) { return V; }
  static ChildIteratorType child_begin(NodeRef V) { return V->Callees.begin(); }
  static ChildIteratorType child_end(NodeRef V) { return V->Callees.end(); }
};
// NOLINTEND(readability-identifier-naming)

namespace culint {

static auto callsOf(const DeviceFunction &F) {
  return llvm::make_filter_range(F.Calls, [&F](const DeviceCall &Call) {
    return Call.K != DeviceCall::Kind::Virtual && Call.From == F.S;
  });
}

/// A return address and a saved register or two, and the variables that are too
/// large for registers. It is meant to err on the low side.
static uint64_t frameSizeOf(const Symbol &S) {
  constexpr int64_t LargestInRegisters = 32;
  uint64_t Bytes = 16;
  for (const Instruction &I : S.Code->Instructions)
    if (I.Op == Opcode::Slot && I.Label && I.Number > LargestInRegisters)
      Bytes += I.Number;
  return Bytes;
}

static bool pointsIntoFrame(const Body &Code, Register R) {
  R = rootOf(Code, R);
  return R != NoRegister && Code.Instructions[R].Op == Opcode::Slot;
}

namespace {

/// Follows the code after a call, to see whether all that is left is to return
/// its result, as it is or combined with other integers in any order.
class TailTest {
public:
  TailTest(const Body &Code, Register Call) : Code(Code), Results{Call} {}

  bool passes(const Block &B, Register From) {
    for (Register R = From; R != B.End; ++R) {
      if (Code.Instructions[R].Op == Opcode::Return)
        return true;
      if (!allows(R))
        return false;
    }
    if (B.Next[0] == NoBlock || B.Next[1] != NoBlock)
      return false;
    const Block &Next = Code.Blocks[B.Next[0]];
    return &Next > &B && passes(Next, Next.Begin);
  }

private:
  bool isResult(Register R) const {
    return R != NoRegister && Results.contains(R);
  }

  bool allows(Register R) {
    const Instruction &I = Code.Instructions[R];
    if (I.hasArguments() || I.Op == Opcode::Store || I.Op == Opcode::Copy ||
        (I.Op == Opcode::Load && pointsIntoFrame(Code, I.A)))
      return false;
    bool UsesResult = isResult(I.A) || isResult(I.B);
    if (UsesResult || (I.Op == Opcode::GetLocal && Locals.contains(I.Number)))
      Results.insert(R);
    if (UsesResult && I.Op == Opcode::SetLocal)
      Locals.insert(I.Number);
    return !UsesResult || I.Op == Opcode::SetLocal || I.Op == Opcode::Convert ||
           accumulates(I);
  }

  bool accumulates(const Instruction &I) {
    using enum BinaryOperator;
    auto Used = static_cast<BinaryOperator>(I.Number);
    if (Used == Subtract && !isResult(I.B))
      Used = Add;
    return I.Op == Opcode::Binary && I.Type.integerBits() != 0 &&
           llvm::is_contained({Add, Multiply, And, Or, Xor}, Used) &&
           std::exchange(Operator, Used).value_or(Used) == Used;
  }

  const Body &Code;
  DenseSet<Register> Results;
  DenseSet<int64_t> Locals;
  std::optional<BinaryOperator> Operator;
};

} // namespace

/// nvcc makes a loop only of a function's own calls: two functions that end by
/// calling each other take a frame each time. Under -G it makes none.
static bool becomesJump(const DeviceCall &Call) {
  const Body &Code = *Call.From->Code;
  if (!Call.To->In->Build.optimisesDeviceCode() ||
      Call.K != DeviceCall::Kind::Direct || Call.To->S != Call.From ||
      llvm::any_of(
          Code.argumentsOf(Call.instruction()), [&](const Argument &Passed) {
            return !Passed.ObjectSize && pointsIntoFrame(Code, Passed.Value);
          }))
    return false;
  Register R = Call.At->At;
  const Block &Around = *llvm::partition_point(
      Code.Blocks, [&](const Block &B) { return B.End <= R; });
  return TailTest(Code, R).passes(Around, R + 1);
}

RecursionFinder::RecursionFinder(const DeviceCallGraph &Graph) {
  std::vector<Vertex> Vertices(Graph.Functions.size());
  DenseMap<const DeviceFunction *, const Vertex *> VertexOf;
  Vertex Top;
  for (auto [V, F] : llvm::zip_equal(Vertices, Graph.Functions)) {
    V.F = &F;
    Top.Callees.push_back(VertexOf[&F] = &V);
  }
  for (Vertex &V : Vertices)
    for (const DeviceCall &Call : callsOf(*V.F))
      V.Callees.push_back(VertexOf.lookup(Call.To));

  // Callees come first.
  for (auto It = llvm::scc_begin<const Vertex *>(&Top); It->front() != &Top;
       ++It) {
    std::vector<const DeviceFunction *> Members;
    for (const Vertex *V : *It)
      Members.push_back(V->F);
    if (It.hasCycle())
      addCycle(Members);
    auto Leads = [&](const DeviceFunction *F) {
      return CycleOf.contains(F) ||
             llvm::any_of(callsOf(*F), [&](const DeviceCall &Call) {
               return leadsToCycle(*Call.To);
             });
    };
    if (llvm::any_of(Members, Leads))
      Leading.insert_range(Members);
  }
}

void RecursionFinder::addCycle(ArrayRef<const DeviceFunction *> Members) {
  using Step = std::pair<const DeviceFunction *, const DeviceCall *>;
  DenseSet<const DeviceFunction *> Inside(Members.begin(), Members.end());
  // The project's first call that needs a frame stands for the cycle.
  auto Rank = [](Step S) {
    return std::pair(S.first->S->IsLibrary, S.second->At->Where);
  };
  std::optional<Step> First;
  for (const DeviceFunction *F : Members)
    for (const DeviceCall &Call : callsOf(*F))
      if (Inside.contains(Call.To) && !becomesJump(Call) &&
          (!First || Rank({F, &Call}) < Rank(*First)))
        First = {F, &Call};
  if (!First)
    return;

  // The shortest way back.
  DenseMap<const DeviceFunction *, Step> Via = {{First->second->To, *First}};
  std::vector<const DeviceFunction *> Queue = {First->second->To};
  for (size_t Next = 0; !Via.contains(First->first); ++Next)
    for (const DeviceCall &Call : callsOf(*Queue[Next]))
      if (Inside.contains(Call.To) &&
          Via.try_emplace(Call.To, Queue[Next], &Call).second)
        Queue.push_back(Call.To);
  Cycle &C = Cycles.emplace_back();
  const DeviceFunction *F = First->first;
  do {
    C.Calls.push_back(Via.lookup(F));
    C.FrameSize += frameSizeOf(*F->S);
    F = C.Calls.back().first;
  } while (F != First->first);
  std::ranges::reverse(C.Calls);
  for (const DeviceFunction *Member : Members)
    CycleOf[Member] = &C;
}

std::vector<const Cycle *>
RecursionFinder::findOverflows(const DeviceFunction &Root,
                               const Ranges &Parameters) {
  Needs.clear();
  Overflows.clear();
  stackNeeded(Root, Parameters, 0);
  return Overflows.getArrayRef().vec();
}

/// The stack that \p F's own cycle takes from here on, after \p Used bytes.
uint64_t RecursionFinder::stackNeeded(const DeviceFunction &F,
                                      const Ranges &Parameters, uint64_t Used) {
  // A recursion that has been this wide without being deep is taken to fit.
  constexpr size_t MaxCalls = 2000;
  const Cycle *Own = CycleOf.lookup(&F);
  uint64_t Frame = Own ? frameSizeOf(*F.S) : 0;
  if (Used > DefaultStackSize || Overflows.contains(Own) ||
      Needs.size() > MaxCalls)
    return Frame;
  std::vector<uint64_t> Bounds;
  for (const llvm::ConstantRange &R : Parameters)
    llvm::append_values(Bounds, R.getLower().getZExtValue(),
                        R.getUpper().getZExtValue());
  auto [Known, IsNew] = Needs.try_emplace({&F, Bounds});
  if (!IsNew)
    return Known->second.value_or(DefaultStackSize);

  auto Arguments = findArgumentRanges({F.In, F.S}, Side::Device, Parameters);
  uint64_t Deepest = 0;
  ++Running[&F];
  for (const DeviceCall &Call : callsOf(F)) {
    auto Passed = Arguments.find(&Call.instruction());
    if (Passed == Arguments.end() || !leadsToCycle(*Call.To))
      continue;
    if (!Own || CycleOf.lookup(Call.To) != Own) {
      // A recursion that is a loop is run once more, for all its other passes.
      stackNeeded(*Call.To, Running.lookup(Call.To) ? Ranges() : Passed->second,
                  0);
      continue;
    }
    Deepest =
        std::max(Deepest, stackNeeded(*Call.To, Passed->second, Used + Frame));
    if (Used + Frame + Deepest > DefaultStackSize)
      Overflows.insert(Own);
  }
  --Running[&F];
  Known->second = Frame + Deepest;
  return Frame + Deepest;
}

} // namespace culint
