#include "Host/ChunkLoops.h"

#include "Kernel/Scenario.h"

namespace culint {

/// A shorter step is more likely that of an unrolled loop.
static constexpr int64_t MinChunk = 32;

/// The step of the variable that \p Test compares, if \p L advances it by one.
static std::optional<int64_t> stepOf(const Loop &L, const Body &Code,
                                     const Instruction &Test) {
  const Instruction *Left = withoutConversions(Code, Test.A);
  for (const Loop::Carried &Each : L.Locals)
    if (Left && Left->Op == Opcode::GetLocal && Left->Number == Each.Local)
      return Each.Step;
  return std::nullopt;
}

std::optional<PathCondition> withTwoChunks(Machine &M, PathCondition Path,
                                           ArrayRef<RoutePoint> Route) {
  for (const Assumption *Each : assumptionsOf(Path)) {
    // With `i` at zero, the loop's test is of the size alone.
    const Term *Size = Each->Holds->is(Term::Kind::Within)
                           ? Each->Holds->Operands[0]
                           : nullptr;
    if (Each->IsOnDevice || !Each->Test ||
        !Each->Test->is(BinaryOperator::Less) || !Size ||
        !Size->is(Term::Kind::Variable) ||
        !Size->has(FreeVariable::Kind::Input))
      continue;
    for (const RoutePoint &Point : Route) {
      const Body &Code = *Point.In.S->Code;
      for (const Loop &L : M.Code.flowOf(Code).Loops.loops()) {
        const Block &Head = Code.Blocks[L.Head];
        if (Head.Condition == NoRegister ||
            &Code.Instructions[Head.Condition] != Each->Test ||
            Point.At < Head.Begin || Point.At >= Code.Blocks[L.Last].End)
          continue;
        if (int64_t Chunk = stepOf(L, Code, *Each->Test).value_or(0);
            Chunk >= MinChunk)
          return withValue(M.Solver, Path, Size, Wide{2} * Chunk);
      }
    }
  }
  return std::nullopt;
}

} // namespace culint
