#include "Rules/LostKernels.h"

#include "Link/HostLink.h"
#include "Rules/BuildAdvice.h"
#include "Rules/LinkAdvice.h"
#include "Rules/Wording.h"

#include "llvm/Support/Path.h"

namespace culint {
namespace {

class LostKernelsCheck : public Check {
public:
  using Check::Check;

  void checkProgram(const Program &P) override {
    if (P.isOpen())
      return;
    for (const Module *M : P.Members)
      for (Name Key : M->Imports[0])
        checkLaunch(P, *M, Key);
    // A library may launch a kernel of the program's.
    for (const Program *Library : P.Libraries)
      for (const Module *M : Library->Members)
        for (Name Key : M->Imports[0])
          if (!Library->provides(Key, Side::Host))
            checkLaunch(P, *M, Key);
    for (const DeviceLink *Link : Build.deviceLinksIn(P.Link))
      checkArch(P, *Link);
    if (P.Link.Kind == TargetKind::Executable && !P.Libraries.empty())
      checkLibraries(P);
  }

private:
  void checkLaunch(const Program &P, const Module &User, Name Key) {
    auto [Home, Kernel] = P.resolve(User, Key, Side::Host);
    if (Home == &User || !Kernel->isKernel() || !Home->needsDeviceLink())
      return;
    const Reached *Use = nearestProjectUse(*User.findReached(Key, Side::Host));
    for (const DeviceLink *Link : Build.deviceLinksIn(P.homeOf(*Home).Link)) {
      if (!Use || !Link->Units.contains(Home) || Link->registers(User) ||
          !Link->drops(*Kernel))
        continue;
      Finding &F =
          report("kernel-dropped", Use->At,
                 describe(*Kernel) + " is dropped as unused by " +
                     describe(*Link) + ", which does not see " + quoted(User));
      F.Cause = Link->Step.Output;
      F.Notes.push_back({Kernel->Where, "defined here"});
      F.Help.push_back(adviseKeepingKernels(Link->Step));
    }
  }

  /// nvlink passes over a unit that has no code for its architectures. The
  /// driver then links when it loads, but does not add the device's runtime.
  void checkArch(const Program &P, const DeviceLink &Link) {
    const std::vector<GpuArch> &Archs = Link.Step.Archs;
    if (Link.RuntimeUse || Archs.empty())
      return;
    auto Found = llvm::find_if(Link.Units, [&](const Module *M) {
      return P.contains(*M) && findRuntimeUse(*M);
    });
    if (Found == Link.Units.end())
      return;
    const Module *Needs = *Found;
    Finding &F =
        report("link-architecture", findRuntimeUse(*Needs),
               "this needs the device's runtime, but " + describe(Link) +
                   " is for sm_" + numberOf(Archs.front()) + ", for which " +
                   quoted(*Needs) + " has no code");
    F.Cause = Link.Step.Output;
    F.Help.push_back(
        adviseLinkArch(Link.Step, Needs->Build.Images.back().Arch));
  }

  /// A unit registers itself through a function that its device link exports.
  /// The loader binds all calls of it to the first copy, so a later library's
  /// device link waits for that unit for ever, and loads none of its kernels.
  void checkLibraries(const Program &P) {
    std::vector<std::pair<const DeviceLink *, const Program *>> Exported;
    std::vector<const Program *> InOrder = {&P};
    llvm::append_range(InOrder, P.Libraries);
    for (const Program *Each : InOrder) {
      if (Each->Link.BindsOwnSymbols || Build.deviceLinksIn(Each->Link).empty())
        continue;
      for (HostLink Host(Build, Each->Link, HostLink::Order::Any);
           const DeviceLink *Link : Host.DeviceLinks) {
        if (!Link->Step.ByNvcc || Link->Step.BindsOwnSymbols)
          continue;
        for (auto [First, In] : Exported)
          if (In != Each)
            checkSharing(*First, *In, *Link, *Each);
        Exported.emplace_back(Link, Each);
      }
    }
  }

  std::vector<std::string> sharedArchives(const DeviceLink &First,
                                          const DeviceLink &Second,
                                          const Program &Library) const {
    std::vector<std::string> Names;
    for (const LinkInput &In : Library.Link.Inputs) {
      if (In.K != LinkInput::Kind::Target)
        continue;
      const Target &T = Build.Plan.Targets[In.Id];
      if (T.Kind == TargetKind::Archive &&
          llvm::any_of(Build.archive(In.Id).Relocatable, [&](const Module *M) {
            return First.Units.contains(M);
          }))
        Names.emplace_back(llvm::sys::path::filename(T.Output));
    }
    if (First.RuntimeUse && Second.RuntimeUse)
      Names.emplace_back("libcudadevrt.a");
    return Names;
  }

  void checkSharing(const DeviceLink &First, const Program &Earlier,
                    const DeviceLink &Second, const Program &Library) {
    auto Shared = llvm::find_if(
        Second.Units, [&](const Module *M) { return First.Units.contains(M); });
    if (Shared == Second.Units.end() &&
        !(First.RuntimeUse && Second.RuntimeUse))
      return;
    for (const Module *M : Second.Units)
      for (const Reached &R : M->reached(Side::Host)) {
        if (!R.S->isKernel() || !R.S->IsDefined || R.S->IsLibrary)
          continue;
        Finding &F =
            report("shared-overlap", R.S->Where,
                   describe(*R.S) + " of " + quoted(Library.Link) +
                       " is never loaded, since " + quoted(Earlier.Link) +
                       " has a device link of " +
                       (Shared == Second.Units.end() ? "the device's runtime"
                                                     : quoted(**Shared)) +
                       " too");
        F.Cause = Library.Link.Output;
        F.Help.push_back(adviseOwnSymbols(
            Library.Link, sharedArchives(First, Second, Library)));
        return;
      }
  }
};

} // namespace

std::unique_ptr<Check> createLostKernelsCheck(const CheckContext &Context) {
  return create<LostKernelsCheck>(Context);
}

} // namespace culint
