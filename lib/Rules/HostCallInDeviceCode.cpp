#include "Link/CallPath.h"
#include "Link/DeviceCalls.h"
#include "Link/Ranges.h"
#include "Models/LibraryNames.h"
#include "Rules/Check.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

bool relaxesConstexpr(const Module &M) {
  return llvm::is_contained(M.Build.Flags, "-D__CUDACC_RELAXED_CONSTEXPR__");
}

bool lacksDeviceCode(const Symbol &S, const Module &In) {
  if (S.In != Space::Host || (S.IsConstexpr && relaxesConstexpr(In)))
    return false;
  if (S.IsLibrary)
    return isHostOnly(S.LibraryName.str());
  // The device has its own of these, whatever the host's are.
  StringRef Spelling = S.Spelling.str();
  return !Spelling.starts_with("__") && !Spelling.starts_with("operator new") &&
         !Spelling.starts_with("operator delete");
}

/// Whether \p R may be a constant, or the address of an object made of them.
bool mayBeConstant(const Body &Code, Register R, const Module &In) {
  if (R == NoRegister)
    return true;
  const Instruction &I = Code.Instructions[R];
  auto Holds = [&](Register Operand) {
    return mayBeConstant(Code, Operand, In);
  };
  switch (I.Op) {
  case Opcode::Constant:
  case Opcode::Result:
    return true;
  case Opcode::Global: {
    const Symbol *Variable = In.find(I.Label, Side::Device);
    return !Variable || Variable->IsConstexpr;
  }
  case Opcode::Field:
  case Opcode::Element:
  case Opcode::Binary:
  case Opcode::Convert:
    return Holds(I.A) && Holds(I.B);
  case Opcode::Slot:
    return llvm::none_of(Code.Instructions, [&](const Instruction &Write) {
      return (Write.Op == Opcode::Store || Write.Op == Opcode::Copy) &&
             rootOf(Code, Write.A) == R && Write.B != NoRegister &&
             Code.Instructions[Write.B].Op != Opcode::Constant;
    });
  default:
    return false;
  }
}

/// nvcc evaluates such a call itself, with or without the flag.
bool isFolded(const DeviceCall &Call, const Module &In) {
  if (!Call.To->S->IsConstexpr)
    return false;
  const Body &Code = *Call.From->Code;
  return llvm::all_of(Code.argumentsOf(Call.instruction()),
                      [&](const Argument &Passed) {
                        return mayBeConstant(Code, Passed.Value, In);
                      });
}

using CallSites = std::vector<std::pair<Definition, const DeviceCall *>>;

/// Whether the arguments at each of its function's \p Sites rule out \p Call.
bool isRuledOut(const DeviceCall &Call, const Module &In,
                const CallSites &Sites) {
  return !Sites.empty() && llvm::none_of(Sites, [&](const auto &Site) {
    auto Passed = findArgumentRanges(Site.first, Side::Device, {});
    auto It = Passed.find(&Site.second->instruction());
    return It != Passed.end() &&
           findArgumentRanges({&In, Call.From}, Side::Device, It->second)
               .contains(&Call.instruction());
  });
}

class HostCallCheck : public Check {
public:
  using Check::Check;

  void checkProgram(const Program &P) override {
    std::vector<const Module *> New;
    for (const Module *M : P.Members)
      if (M->Build.isCuda() && M->Build.ByNvcc && Seen.insert(M).second)
        New.push_back(M);
    DeviceCallGraph Graph(P, New);
    DenseMap<const DeviceFunction *, CallSites> Callers;
    for (const DeviceFunction &F : Graph.Functions)
      for (const DeviceCall &Call : F.Calls)
        Callers[Call.To].push_back({{F.In, Call.From}, &Call});
    // What a refused function calls is not the cause.
    DenseSet<const Reached *> Refused;
    for (const DeviceFunction &F : Graph.Functions) {
      if (lacksDeviceCode(*F.S, *F.In) || Refused.contains(F.By)) {
        Refused.insert(&F);
        continue;
      }
      for (const DeviceCall &Call : F.Calls)
        if (isFault(P, F, Call) &&
            (isRefused(F) || !isRuledOut(Call, *F.In, Callers[&F])))
          reportCall(F, Call);
    }
  }

private:
  bool isFault(const Program &P, const DeviceFunction &Caller,
               const DeviceCall &Call) {
    const Symbol &Callee = *Call.To->S;
    const Module &M = *Caller.In;
    // A library's own code is mostly read as the host sees it.
    if (!lacksDeviceCode(Callee, M) ||
        (Callee.IsLibrary && Caller.S->IsLibrary) || !M.isComplete() ||
        Call.K == DeviceCall::Kind::Table || isFolded(Call, M))
      return false;
    if (isRefused(Caller) || Call.K != DeviceCall::Kind::Direct ||
        !M.findReached(Callee.Key, Side::Device))
      return true;
    auto [It, IsNew] = OptimisedUses.try_emplace(&M);
    if (IsNew)
      It->second = findOptimisedUses(Build, P, M);
    return It->second.contains(Callee.Key);
  }

  /// Whether nvcc gives an error, rather than dropping the call.
  static bool isRefused(const DeviceFunction &Caller) {
    return Caller.S->In == Space::Device || Caller.S->isKernel();
  }

  void reportCall(const DeviceFunction &Caller, const DeviceCall &Call) {
    const Symbol &Callee = *Call.To->S;
    Reached Here{Caller.In, &Callee, &Caller, Call.At->Where};
    const Reached *Use = nearestProjectUse(Here);
    const Reached *Root = &Caller;
    while (Root->By)
      Root = Root->By;
    if (!Use) {
      // A container's kernel that only destroys loses nothing else by it.
      if (!Callee.IsLibrary && !Callee.Spelling.str().contains("::~"))
        reportFunctor(*Call.To);
      return;
    }
    std::string Starter = Root->S->isKernel() && !Root->S->IsLibrary
                              ? describe(*Root->S)
                              : "a library's kernel";
    std::string Message =
        Starter + (Root == &Caller ? " calls " : " reaches ") + subject(Callee);
    if (!isRefused(Caller))
      Message += ", and nvcc drops the call";
    Finding &F =
        report(isRefused(Caller)                         ? "device-caller"
               : Callee.IsConstexpr && !isLambda(Callee) ? "constexpr-callee"
                                                         : "host-device-caller",
               Use->At, Message);
    if (Use != &Here)
      F.Notes.push_back({Use->At, "called by way of " + describe(*Use->S)});
    noteUsers(F, *Use, [](const Symbol &User) { return !User.isKernel(); });
    advise(F, Callee);
  }

  void reportFunctor(const DeviceFunction &Functor) {
    const Symbol &S = *Functor.S;
    Finding &F = report("host-device-caller", S.Where,
                        "a library's kernel calls " + subject(S));
    for (const Reached &R : Functor.In->reached(Side::Host))
      if (R.S->isFunction() &&
          llvm::any_of(R.S->Functors, [&](const culint::Functor &Each) {
            return Each.Operator == S.Key;
          }))
        if (const Reached *Use = nearestProjectUse(R)) {
          F.Notes.push_back({Use->At, "given to " + quoted(R.S->Spelling)});
          break;
        }
    advise(F, S);
  }

  static bool isLambda(const Symbol &S) { return S.Spelling.str() == "lambda"; }

  static std::string subject(const Symbol &S) {
    if (isLambda(S))
      return "a host lambda";
    return (S.IsConstexpr ? "constexpr host function " : "host function ") +
           quoted(S.Spelling);
  }

  static void advise(Finding &F, const Symbol &Callee) {
    if (Callee.IsLibrary) {
      F.Help.push_back("use a function that has device code instead, such as "
                       "one of cuda::std; or keep the call under #ifndef "
                       "__CUDA_ARCH__");
    } else {
      // One mark mends every call.
      F.Cause = causeAt(Callee.Where);
      if (F.Where != Callee.Where)
        F.Notes.push_back({Callee.Where, "it has no __device__ here"});
      F.Help.push_back(
          isLambda(Callee)
              ? "mark the lambda __device__, and compile with --extended-lambda"
              : "mark " + quoted(Callee.Spelling) + " __host__ __device__");
    }
    if (Callee.IsConstexpr && !isLambda(Callee))
      F.Help.emplace_back("or compile with --expt-relaxed-constexpr");
  }

  DenseSet<const Module *> Seen;
  DenseMap<const Module *, DenseSet<Name>> OptimisedUses;
};

constexpr StringLiteral Patterns[] = {"host-device-caller", "constexpr-callee",
                                      "device-caller"};

} // namespace

extern const Rule HostCallInDeviceCode = {
    "host-call-in-device-code", Level::Error,
    "A kernel reaches a function that has no device code", Patterns,
    create<HostCallCheck>};

} // namespace culint
