#include "Exec/AsmVisit.h"
#include "Rules/BuildAdvice.h"
#include "Rules/Check.h"
#include "Rules/Rule.h"
#include "Rules/Wording.h"
#include "Support/Text.h"

#include "llvm/ADT/BitVector.h"

namespace culint {
namespace {

/// What a device function comes to, by its code alone.
struct Behaviour {
  /// It may change memory other than its own, before it returns or traps.
  bool HasEffect = false;
  bool MayReturn = false, MayTrap = false;
  /// The first function on the way that picks its code by the architecture.
  const Symbol *Tester = nullptr;
};

class BehaviourFinder {
public:
  BehaviourFinder(const Program &P, unsigned View) : P(P), View(View) {}

  Behaviour of(Definition Function) {
    if (Function)
      Function.S = Function.In->findInView(Function.S->Key, View);
    if (!Function.S || Function.S->Code.empty() || Function.S->IsLibrary)
      return Function.S ? ofUnseen(*Function.S) : Behaviour{true, true};
    // A recursion does something.
    auto [Own, IsNew] = Known.try_emplace(Function.S, Behaviour{true, true});
    if (!IsNew)
      return Own->second;
    const Body &Code = *Function.S->Code;
    Behaviour Result{.Tester =
                         Function.S->TestsArchitecture ? Function.S : nullptr};
    llvm::BitVector Seen(Code.Blocks.size());
    for (SmallVector<BlockId> Pending = {0};
         !Pending.empty() && !Result.HasEffect;)
      if (BlockId Id = Pending.pop_back_val(); Id != NoBlock && !Seen[Id]) {
        Seen.set(Id);
        if (!goesThrough(Function, Code.Blocks[Id], Result))
          continue;
        Result.MayReturn |= Code.returnsFrom(Code.Blocks[Id]);
        llvm::append_range(Pending, Code.Blocks[Id].Next);
      }
    return Known[Function.S] = Result;
  }

private:
  static Behaviour ofUnseen(const Symbol &Function) {
    const Model *Own = findModel(Function);
    if ((Own && Own->has(Primitive::Trap)) ||
        Function.LibraryName.str() == "__assert_fail")
      return {.MayTrap = true};
    return {.HasEffect = Function.LibraryName.str() != "printf",
            .MayReturn = true};
  }

  static bool isOwnVariable(const Body &Code, Register Address) {
    while (Address != NoRegister &&
           llvm::is_contained({Opcode::Field, Opcode::Element},
                              Code.Instructions[Address].Op))
      Address = Code.Instructions[Address].A;
    return Address != NoRegister &&
           Code.Instructions[Address].Op == Opcode::Slot;
  }

  /// Adds what \p B does to \p Into, and returns whether its end may be
  /// reached.
  bool goesThrough(Definition In, const Block &B, Behaviour &Into) {
    const Body &Code = *In.S->Code;
    for (Register R = B.Begin; R != B.End && !Into.HasEffect; ++R) {
      const Instruction &I = Code.Instructions[R];
      Behaviour Own{.MayReturn = true};
      if (I.Op == Opcode::Call)
        Own = of(P.resolve(*In.In, I.Label, Side::Device));
      else if (I.Op == Opcode::Asm &&
               llvm::any_of(ptxOf(CodePoint{In.S, R}.statement()).Instructions,
                            [](const ptx::Instruction &Each) {
                              return Each.Opcode == "trap";
                            }))
        Own = {.MayTrap = true};
      else
        Own.HasEffect =
            I.hasArguments() ||
            (llvm::is_contained({Opcode::Store, Opcode::Copy, Opcode::Clear},
                                I.Op) &&
             !isOwnVariable(Code, I.A));
      Into.HasEffect |= Own.HasEffect;
      Into.MayTrap |= Own.MayTrap;
      Into.Tester = Into.Tester ? Into.Tester : Own.Tester;
      if (!Own.MayReturn)
        return false;
    }
    return true;
  }

  const Program &P;
  unsigned View;
  DenseMap<const Symbol *, Behaviour> Known;
};

/// Whether \p Branch may ask what the device can do.
bool mayTestDevice(const Assumption *Branch) {
  return Branch->K != Assumption::Kind::Given &&
         findVariable(Branch->Holds, [&](const Term &V) {
           return V.hasOpaque()
                      ? Branch->MayGuard || !Branch->ComparesWithLiteral ||
                            !Branch->Holds->is(Term::Kind::Within) ||
                            !Branch->Holds->limits().isPoint()
                      : llvm::is_contained({"major", "minor"},
                                           V.Variable->Spelling.str());
         });
}

class ArchitectureCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onLaunch(FlowPoint &At, const Launch &Run) override {
    if (!Run.Kernel || !Run.Kernel.S->isKernel() || Run.Kernel.S->Code.empty())
      return;
    auto [Own, IsNew] = Kernels.try_emplace(Run.Kernel.S);
    if (IsNew)
      Own->second = onEveryArchitecture(At.program(), Run.Kernel);
    Behaviour Does = Own->second;
    if (Does.HasEffect || !Does.Tester)
      return conclude(Run.Where, Conclusion::safe());
    if (!(At.isFromMain() || At.isFromOutside()) ||
        llvm::any_of(assumptionsOf(At.path()), mayTestDevice))
      return conclude(Run.Where,
                      Conclusion::unknown({Reason::Branch, {}, Run.Where}));
    once(At, Suspect(), {Run.Where}, [=, this, &Run] {
      std::vector<std::string> Built;
      for (const GpuArch &Each : Run.Kernel.In->Build.Archs)
        Built.push_back("sm_" + numberOf(Each));
      Finding &F = report(Does.MayTrap ? "traps" : "empty", Run.Where,
                          "kernel " + quoted(Run.Spelling) +
                              (Does.MayTrap ? " only traps" : " is empty") +
                              " on every architecture that it is built for");
      F.Cause = causeAt(Run.Kernel.S->Where);
      F.Notes.push_back(
          {Does.Tester->Where, quoted(Does.Tester->Spelling) +
                                   " picks its code by the architecture"});
      if (!Built.empty())
        F.Notes.push_back(
            {{}, "the build names " + listOf(Built, Built.size())});
      F.Help.emplace_back("build for an architecture that has the code, with "
                          "-arch or -gencode; or test the device's "
                          "compute capability before the launch");
    });
  }

private:
  static Behaviour onEveryArchitecture(const Program &P, Definition Kernel) {
    Behaviour All;
    for (unsigned View = 0;
         View != Kernel.In->deviceViewCount() && !All.HasEffect; ++View) {
      Behaviour Own = BehaviourFinder(P, View).of(Kernel);
      All = {Own.HasEffect, true, All.MayTrap || Own.MayTrap,
             All.Tester ? All.Tester : Own.Tester};
    }
    // The whole definition is under the test, and the host sees another.
    if (const Symbol *OfHost = Kernel.In->find(Kernel.S->Key, Side::Host);
        !All.Tester && OfHost && OfHost->IsDefined &&
        OfHost->Where != Kernel.S->Where)
      All.Tester = Kernel.S;
    return All;
  }

  DenseMap<const Symbol *, Behaviour> Kernels;
};

constexpr StringLiteral Patterns[] = {"empty", "traps"};

} // namespace

extern const Rule UnsupportedArchitecture = {
    "unsupported-architecture", Level::Error,
    "A kernel is launched that is empty, or only traps, on every architecture "
    "of the build",
    Patterns, create<ArchitectureCheck>};

} // namespace culint
