#include "Rules/UndefinedDeviceCode.h"

#include "Rules/BuildAdvice.h"
#include "Rules/DeviceUses.h"
#include "Rules/LinkAdvice.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

/// A use under a test of `__CUDA_ARCH__` may be absent from the very
/// architecture that lacks the definition.
bool isUsedByEveryArch(const Reached &R) {
  return llvm::all_of(R.In->Facts->Views, [&](const View &V) {
    return !V.IsDevice ||
           llvm::any_of(V.Symbols, [&](const std::shared_ptr<const Symbol> &S) {
             return S->Key == R.S->Key;
           });
  });
}

class UndefinedDeviceCodeCheck : public Check {
public:
  using Check::Check;

  void checkProgram(const Program &P) override {
    DeviceUses Uses(Build, P);
    Uses.forEachUndefined([&](const Symbol &S, const Reached &Use) {
      if (!S.Template || S.IsSpecialisation)
        reportUndefined(P, S, Use, Uses.intended(*Use.In, S.Key));
    });
    for (const DeviceLink *Link : Build.deviceLinksIn(P.Link))
      for (GpuArch Arch : Link->Step.Archs)
        checkArch(*Link, Arch, Uses);
  }

private:
  void reportUndefined(const Program &P, const Symbol &S, const Reached &Use,
                       Definition Inline) {
    Definition Unlinked = findUnlinked(Build, P, S.Key, Side::Device);
    Definition Other = Unlinked ? Unlinked : Inline;
    Finding &F = report(
        "undefined", Use.At,
        describe(S) +
            (Unlinked ? " is defined in " + quoted(*Other.In) +
                            ", which is not linked into " + quoted(P.Link)
             : Inline ? " is inline in " + quoted(*Other.In) +
                            ", so no other file can link to it"
                      : " is defined in no file of " + quoted(P.Link)));
    explainDeviceUse(F, S, Use);
    F.Notes.push_back(Other ? Note{Other.S->Where, "defined here"}
                            : Note{S.Where, "declared here"});
    if (Unlinked) {
      F.Cause += P.Link.Output;
      F.Help.push_back(adviseLinking(Build, P.Link, *Other.In));
    } else if (Inline) {
      F.Help.emplace_back(
          "move the definition into a header, or remove its 'inline'");
    } else {
      F.Help.emplace_back("define it in a file of that link, without 'inline', "
                          "or include its definition");
    }
  }

  void checkArch(const DeviceLink &Link, GpuArch Arch, DeviceUses &Uses) {
    if (!Link.Step.UnknownObjects.empty() ||
        !Link.Step.ForeignLibraries.empty() ||
        llvm::all_of(Link.Units,
                     [&](const Module *M) { return hasCodeFor(*M, Arch); }))
      return;
    Link.forEachUndefined(Arch, [&](const Reached &R) {
      const Module *Definer = Link.findDefiner(R.S->Key);
      const Reached *Use =
          Definer && isUsedByEveryArch(R) ? Uses.needOf(R) : nullptr;
      if (!Use)
        return;
      Finding &F =
          report("other-architecture", Use->At,
                 describe(*R.S) + " is defined in " + quoted(*Definer) +
                     ", which has no code for sm_" + numberOf(Arch));
      explainDeviceUse(F, *R.S, *Use);
      F.Cause = Definer->Build.Source + numberOf(Arch);
      F.Notes.push_back(
          {Definer->find(R.S->Key, Side::Device)->Where, "defined here"});
      F.Help.push_back(adviseArch(*Definer, Arch));
    });
  }
};

} // namespace

std::unique_ptr<Check>
createUndefinedDeviceCodeCheck(const CheckContext &Context) {
  return create<UndefinedDeviceCodeCheck>(Context);
}

} // namespace culint
