#include "Models/LibraryNames.h"
#include "Rules/BuildAdvice.h"
#include "Rules/DeviceUses.h"
#include "Rules/UndefinedDeviceCode.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

/// Whether code of \p A and of \p B can end up in one module on the device.
bool shareModule(const Program &P, const Module &A, const Module &B) {
  return &A == &B || (A.Build.Relocatable && B.Build.Relocatable &&
                      &P.homeOf(A) == &P.homeOf(B));
}

class MissingRdcCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  /// nvcc refuses these even in a function that nothing calls.
  void checkModule(const Module &M) override {
    if (M.Build.Relocatable || M.Build.ExtensibleWholeProgram ||
        !M.Build.ByNvcc)
      return;
    for (const View &V : M.Facts->Views)
      for (const std::shared_ptr<const Symbol> &S : V.Symbols)
        if (V.IsDevice && !S->IsLibrary && S->In != Space::Host)
          for (const Mention &I : S->Code.mentions())
            if (I.Op == Opcode::Launch)
              report("device-launch", I.Where,
                     describe(*S) + " launches a kernel, but " + quoted(M) +
                         " is compiled without -rdc")
                  .Help.push_back(adviseRdc(&M));
  }

  void checkProgram(const Program &P) override {
    DeviceUses Uses(Build, P);
    auto Check = [&](const Reached &R) {
      if (const Reached *Use = isUnresolved(P, R) ? Uses.needOf(R) : nullptr)
        checkUse(P, *R.S, *Use, Uses.intended(*Use->In, R.S->Key));
    };
    P.forEachDeviceSymbol([&](const Reached &R) {
      Check(R);
      if (lacksDeviceRuntime(R))
        if (const Reached *Use = Uses.liveUseOf(R))
          reportRuntimeCall(*R.S, *Use);
    });
    // The host's side of an extern variable is cut off just the same.
    for (const Module *M : P.Members)
      for (const Reached &R : M->reached(Side::Host))
        if (R.S->isDeviceVariable() && !M->Build.Relocatable &&
            M->Build.isCuda())
          Check(R);
  }

  void onIndirectCall(FlowPoint &At, const Value &Callee) override {
    checkForeignCode(At, Callee, Region::Kind::Function);
  }
  void onTableUse(FlowPoint &At, const Value &Table, bool) override {
    checkForeignCode(At, Table, Region::Kind::Table);
  }

private:
  static bool isUnresolved(const Program &P, const Reached &R) {
    if (!R.In->Build.Relocatable)
      return !R.S->isKernel();
    return P.isComplete() && !P.provides(R.S->Key, Side::Device);
  }

  static bool lacksDeviceRuntime(const Reached &R) {
    const Unit &U = R.In->Build;
    return U.ByNvcc && !U.Relocatable && !U.ExtensibleWholeProgram && R.By &&
           !R.By->S->IsLibrary && isOfDeviceRuntime(R.S->LibraryName.str()) &&
           !hasDeviceStub(R.S->LibraryName.str());
  }

  void reportRuntimeCall(const Symbol &S, const Reached &Use) {
    Finding &F = report(
        "device-runtime", Use.At,
        "device code calls " + quoted(S.Spelling) + ", but " + quoted(*Use.In) +
            " is compiled without -rdc, which the device's runtime needs");
    noteUsers(F, Use, [](const Symbol &User) { return !User.isKernel(); });
    F.Help.push_back(adviseRdc(Use.In));
  }

  void checkUse(const Program &P, const Symbol &S, const Reached &Use,
                Definition Other) {
    const Module &User = *Use.In;
    if (!Other) {
      checkUndefined(P, S, Use);
      return;
    }
    // In a pool, the definition found may belong to another program.
    if (User.Build.Relocatable && P.isOpen() &&
        Build.definitionsOf(S.Key).size() > 1)
      return;

    std::string Subject = describe(S) + " is defined in " + quoted(*Other.In);
    const Program &Home = P.homeOf(*Other.In);
    Finding *F = nullptr;
    if (Other.S->In == Space::Host) {
      F = &report("no-device-code", Use.At,
                  Subject + ", which gives it no device code");
      F->Help.push_back(
          "move the definition into the header that declares it, as an inline "
          "function; -rdc cannot help while " +
          std::string(Other.In->Build.isCuda() ? "it is not marked __device__"
                                               : "the host compiler gets it"));
    } else if (&Home != &P) {
      F = &report("shared-library", Use.At,
                  Subject + ", in shared library " + quoted(Home.Link) +
                      ", which device code cannot link to");
      F->Help.push_back(
          "make " + quoted(Home.Link) +
          " a static library compiled with -rdc, or move the definition into "
          "a header");
    } else {
      std::vector<const Module *> Lacking = lackingRdc({&User, Other.In});
      if (Lacking.empty())
        return;
      F = &report(!S.isFunction()          ? "extern-variable"
                  : User.Build.Relocatable ? "callee-without-rdc"
                                           : "cross-file-call",
                  Use.At,
                  Subject + ", but " + quotedList(Lacking) +
                      (Lacking.size() == 1 ? " is" : " are") +
                      " compiled without -rdc");
      F->Help.push_back(adviseRdc(Lacking));
      if (S.isFunction() && !S.isKernel())
        F->Help.emplace_back(
            "or move the definition into a header, as an inline function");
    }
    explain(*F, S, Use);
    F->Notes.push_back({Other.S->Where, "defined here"});
  }

  /// Without -rdc this fails wherever the definition is.
  void checkUndefined(const Program &P, const Symbol &S, const Reached &Use) {
    const Module &User = *Use.In;
    if (User.Build.Relocatable ||
        (!S.isFunction() && !isSharedWithOthers(P, S, User)))
      return;
    Finding &F =
        report(S.isFunction() ? "cross-file-call" : "extern-variable", Use.At,
               describe(S) + " is not defined in " + quoted(User) +
                   ", which is compiled without -rdc");
    explain(F, S, Use);
    F.Help.push_back(
        "include its definition; or, if another file is to have it, " +
        adviseRdc(&User));
  }

  /// nvcc makes an extern variable a static one, which works in one unit.
  static bool isSharedWithOthers(const Program &P, const Symbol &S,
                                 const Module &User) {
    return !P.isOpen() && llvm::any_of(P.Members, [&](const Module *M) {
      return M != &User && (M->findReached(S.Key, Side::Host) ||
                            M->findReached(S.Key, Side::Device));
    });
  }

  static void explain(Finding &F, const Symbol &S, const Reached &Use) {
    explainDeviceUse(F, S, Use);
    if (!S.isFunction() && !Use.In->Build.Relocatable)
      F.Notes.push_back(
          {S.Where, "nvcc turns this declaration into a separate variable, "
                    "which starts as zero"});
  }

  void checkForeignCode(FlowPoint &At, const Value &Code, Region::Kind K) {
    const Module &Caller = At.module();
    const Program &P = At.program();
    const Value *Foreign = Code.ifAlways([&](const Value &V) {
      return V.target() && V.Target->K == K && V.Taken == Side::Device &&
             !shareModule(P, *V.Target->Variable.In, Caller);
    });
    if (At.side() != Side::Device || !Foreign || !At.here())
      return;
    At.atFixpoint([this, &P, &Caller, V = *Foreign, Where = At.here()] {
      bool IsTable = V.table();
      auto [Home, Named] = V.Target->Variable;
      Finding &F = report(IsTable ? "virtual-call" : "function-pointer", Where,
                          "device code of " + quoted(Caller) + " calls " +
                              (IsTable ? "through " : "a pointer to ") +
                              describe(*Named) + " of " + quoted(*Home) +
                              ", which is another module");
      noteSteps(F, stepsTo(V.Trace));
      F.Help.push_back(
          &P.homeOf(Caller) == &P.homeOf(*Home)
              ? adviseRdc(lackingRdc({&Caller, Home}))
              : "link both statically, with -rdc; device code cannot cross a "
                "shared library");
    });
  }
};

constexpr StringLiteral Patterns[] = {
    "cross-file-call",  "callee-without-rdc", "extern-variable",
    "device-launch",    "no-device-code",     "shared-library",
    "function-pointer", "virtual-call",       "device-runtime",
    "undefined",        "other-architecture"};

} // namespace

extern const Rule MissingRdc = {
    "missing-rdc",
    Level::Error,
    "Device code needs another file's, or launches a kernel, without -rdc",
    Patterns,
    create<MissingRdcCheck>,
    /*OnByDefault=*/true,
    /*IsOfLink=*/true,
    createUndefinedDeviceCodeCheck};

} // namespace culint
