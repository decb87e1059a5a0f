#include "Link/HostLink.h"
#include "Models/LibraryNames.h"
#include "Rules/Check.h"
#include "Rules/DeviceUses.h"
#include "Rules/LinkAdvice.h"
#include "Rules/LostKernels.h"
#include "Rules/Wording.h"

#include "llvm/ADT/MapVector.h"

namespace culint {
namespace {

/// A place that stands for \p M's device code.
Location placeIn(const Module &M) {
  Location First{Name(M.Build.Source), 1, 1, 0};
  const Symbol *Best = nullptr;
  for (const View &V : M.Facts->Views)
    for (const std::shared_ptr<const Symbol> &S : V.Symbols)
      if (S->IsDefined && S->In != Space::Host && S->Where.File == First.File &&
          (!Best || (S->isKernel() && !Best->isKernel())))
        Best = S.get();
  return Best ? Best->Where : First;
}

/// Clang's objects link without a device link, and fail only at a launch.
bool hasKernel(const Module &M) {
  return llvm::any_of(M.reached(Side::Host), [](const Reached &R) {
    return R.S->isKernel() && R.S->IsDefined;
  });
}

class DeviceLinkCheck : public Check {
public:
  using Check::Check;

  /// One fix mends most of these, so a program gets only its first fault.
  void checkProgram(const Program &P) override {
    std::vector<const DeviceLink *> Links = Build.deviceLinksIn(P.Link);
    if (P.isOpen() || checkCoverage(P, Links) || Links.empty() ||
        checkCallees(P, Links))
      return;
    HostLink Host(Build, P.Link, HostLink::Order::AsGiven);
    if (!checkOverlap(P, Host) && !hasUnknownObjects(P.Link) &&
        !checkObjects(P, Host))
      checkRuntime(P, Host);
  }

  void finish() override {
    for (auto &[F, Targets] : ForCMake)
      F->Help.push_back(adviseOneDeviceLink(Targets.Finals.getArrayRef(),
                                            Targets.Earlier.getArrayRef()));
  }

private:
  /// Of \p T and the steps that it is made from, shared libraries aside.
  bool anyStep(const Target &T,
               function_ref<bool(const Target &)> Holds) const {
    return Holds(T) || llvm::any_of(T.Inputs, [&](const LinkInput &In) {
             return In.K == LinkInput::Kind::Target &&
                    !Build.Plan.Targets[In.Id].isFinalLink() &&
                    anyStep(Build.Plan.Targets[In.Id], Holds);
           });
  }

  /// An object that no command makes may be a device link's.
  bool hasUnknownObjects(const Target &T) const {
    return anyStep(
        T, [](const Target &Step) { return !Step.UnknownObjects.empty(); });
  }

  /// Also one that has no units.
  bool hasDeviceLinkStep(const Target &T) const {
    return anyStep(T, [](const Target &Step) { return Step.hasDeviceLink(); });
  }

  const Target *archiveOf(const Program &P, const Module &M) const {
    for (const LinkInput &In : P.Link.Inputs)
      if (In.K == LinkInput::Kind::Target)
        if (const Target &T = Build.Plan.Targets[In.Id];
            T.Kind == TargetKind::Archive && Build.isUnitOf(T, M))
          return &T;
    return nullptr;
  }

  /// Findings with one cause are shown once, so the first names all targets.
  void adviseOne(Finding &F, const Program &P) {
    if (P.Link.CMakeTarget.empty()) {
      llvm::append_range(F.Help, adviseOneDeviceLink(Build, P));
      return;
    }
    CMakeTargets &Targets =
        ForCMake[FirstByCause.try_emplace(F.Cause, &F).first->second];
    Targets.Finals.insert(P.Link.CMakeTarget);
    for (const DeviceLink *Link : Build.deviceLinksIn(P.Link))
      if (StringRef Owner = Link->Step.CMakeTarget;
          !Owner.empty() && Owner != P.Link.CMakeTarget)
        Targets.Earlier.insert(Owner);
  }

  bool checkCoverage(const Program &P, ArrayRef<const DeviceLink *> Links) {
    std::vector<const Module *> Left;
    for (const Module *M : P.Members)
      if (M->needsDeviceLink() &&
          llvm::none_of(
              Links,
              [&](const DeviceLink *Link) { return Link->registers(*M); }) &&
          // A library's device link lets it link, but does not load its
          // kernels.
          (hasKernel(*M) || llvm::none_of(P.Libraries,
                                          [&](const Program *Library) {
                                            return Library->contains(*M);
                                          })) &&
          // What CMake's device link for Clang covers is not known.
          (M->Build.ByNvcc || (!hasDeviceLinkStep(P.Link) && hasKernel(*M))))
        Left.push_back(M);
    if (Left.empty() || hasUnknownObjects(P.Link))
      return false;
    reportLeftOut(P, Left, hasDeviceLinkStep(P.Link));
    return true;
  }

  void reportLeftOut(const Program &P, ArrayRef<const Module *> Left,
                     bool HasAny) {
    const Module &First = *Left.front();
    const Target *Archive = archiveOf(P, First);
    std::string Files = quotedList(Left);
    std::string Through = Archive ? ", through " + quoted(*Archive) + "," : "";
    Finding &F =
        report(HasAny    ? "incomplete-device-link"
               : Archive ? "archive"
                         : "objects",
               placeIn(First),
               "relocatable device code of " + Files + " is linked into " +
                   quoted(P.Link) + Through +
                   (HasAny ? " but left out of its device link"
                           : " by " + quoted(StringRef(P.Link.Linker)) +
                                 " with no device link"));
    // One archive that many programs link is one fault.
    F.Cause = Archive ? Archive->Output : P.Link.Output;
    for (const Module *M : Left.drop_front().take_front(3))
      F.Notes.push_back({placeIn(*M), "this is compiled with -rdc too"});

    if (P.Link.LinksDeviceCode)
      F.Help.push_back(
          "give " + (Archive ? quoted(*Archive) : "the objects of " + Files) +
          " to nvcc as an input, not inside -Xlinker or -Wl");
    else if (P.Link.CMakeTarget.empty() && !First.Build.ByNvcc)
      F.Help.emplace_back("link with clang++ --offload-link");
    else if (First.Build.Object.empty())
      F.Help.emplace_back("leave -nodlink out of the command");
    else
      adviseOne(F, P);
  }

  bool checkCallees(const Program &P, ArrayRef<const DeviceLink *> Links) {
    DeviceUses Uses(Build, P);
    bool HasFound = false;
    auto Report = [&](const DeviceLink &Link, Location Where,
                      const Twine &Lacks) -> Finding & {
      Finding &F = report("callee-outside", Where,
                          Lacks + ", but not in " + describe(Link));
      F.Cause = Link.Step.Output;
      adviseOne(F, P);
      HasFound = true;
      return F;
    };
    for (const DeviceLink *Link : Links) {
      if (!Link->Step.ByNvcc || hasUnknownObjects(Link->Step))
        continue;
      if (Link->RuntimeUse && Link->HasRuntimeBefore)
        Report(*Link, Link->RuntimeUse,
               "this needs the device's runtime, which is in " +
                   describe(*Link->HasRuntimeBefore));
      if (Links.size() == 1 && &Link->Step == &P.Link)
        continue;
      Link->forEachUndefined(std::nullopt, [&](const Reached &R) {
        Definition Callee = P.resolve(*R.In, R.S->Key, Side::Device);
        const Reached *Use =
            Callee.In != R.In && !HasFound ? Uses.needOf(R) : nullptr;
        if (!Use)
          return;
        Finding &F =
            Report(*Link, Use->At,
                   describe(*R.S) + " is defined in " + quoted(*Callee.In) +
                       ", which is in " + quoted(P.Link));
        F.Notes.push_back({Callee.S->Where, "defined here"});
      });
    }
    return HasFound;
  }

  bool checkOverlap(const Program &P, const HostLink &Host) {
    DenseMap<const Module *, const DeviceLink *> Taken;
    auto Report = [&](Location Where, const Twine &What,
                      const DeviceLink &First, const DeviceLink &Second) {
      Finding &F = report("overlap", Where,
                          What + " is in " + describe(First) + " and in " +
                              describe(Second) + ", and " + quoted(P.Link) +
                              " links both");
      F.Cause = First.Step.Output + Second.Step.Output;
      adviseOne(F, P);
      return true;
    };
    const DeviceLink *WithRuntime = nullptr;
    for (const DeviceLink *Link : Host.DeviceLinks) {
      if (!Link->Step.ByNvcc)
        continue;
      for (const Module *M : Link->Units)
        if (auto [It, IsNew] = Taken.try_emplace(M, Link); !IsNew)
          return Report(placeIn(*M), "the device code of " + quoted(*M),
                        *It->second, *Link);
      if (Link->RuntimeUse && WithRuntime)
        return Report(Link->RuntimeUse,
                      "the device's runtime, which this needs,", *WithRuntime,
                      *Link);
      if (Link->RuntimeUse)
        WithRuntime = Link;
    }
    return false;
  }

  bool checkObjects(const Program &P, const HostLink &Host) {
    auto ReportOrder = [&](const Module &M, const Twine &Message) {
      Finding &F = report("link-order", placeIn(M), Message);
      F.Cause = P.Link.Output;
      if (P.Link.CMakeTarget.empty())
        F.Help.push_back(adviseGroup(P.Link));
      else
        adviseOne(F, P);
      return true;
    };
    for (const Module *M : Host.Units)
      if (M->needsDeviceLink() && M->Build.ByNvcc && !Host.registers(*M))
        return ReportOrder(*M,
                           quoted(P.Link) + " takes " + quoted(*M) +
                               " only after the archive with its device link");
    for (const DeviceLink *Link : Host.DeviceLinks)
      for (const Module *M : Link->Units) {
        if (!Link->Step.ByNvcc || Host.holds(*M))
          continue;
        if (Build.isUnitOf(P.Link, *M))
          return ReportOrder(*M, quoted(P.Link) + " takes " + describe(*Link) +
                                     " only after the archive with " +
                                     quoted(*M) + ", which that needs");
        if (!P.Link.ForeignLibraries.empty())
          continue;
        Finding &F =
            report("object-not-linked", placeIn(*M),
                   quoted(*M) + " is in " + describe(*Link) +
                       ", but its object is not linked into " + quoted(P.Link));
        F.Cause = P.Link.Output;
        F.Help.push_back(adviseLinking(Build, P.Link, *M));
        return true;
      }
    return false;
  }

  /// A shared library may leave that to the program which links it.
  bool getsRuntimeFromUser(TargetId Library) const {
    return llvm::any_of(Build.usersOf(Library), [&](TargetId Id) {
      const Target &User = Build.Plan.Targets[Id];
      ArrayRef<LinkInput> Before =
          ArrayRef(User.Inputs).take_front(User.DeviceRuntimeAt.value_or(0));
      return getsRuntimeFromUser(Id) ||
             llvm::any_of(Before, [&](const LinkInput &In) {
               return In.K == LinkInput::Kind::Target && In.Id == Library;
             });
    });
  }

  void checkRuntime(const Program &P, const HostLink &Host) {
    // A shared library exports its own copy.
    auto HasOwn = [&](const Program *Library) {
      return llvm::any_of(Build.deviceLinksIn(Library->Link),
                          [](const DeviceLink *Link) {
                            return static_cast<bool>(Link->RuntimeUse);
                          });
    };
    if (!Host.LacksRuntime || llvm::any_of(P.Libraries, HasOwn) ||
        getsRuntimeFromUser(P.Id))
      return;
    Finding &F =
        report("device-runtime", Host.LacksRuntime->RuntimeUse,
               "this needs the device's runtime, but " + quoted(P.Link) +
                   (P.Link.DeviceRuntimeAt
                        ? " links libcudadevrt before the device link's object"
                        : " does not link libcudadevrt"));
    F.Cause = P.Link.Output;
    F.Help.push_back(adviseDeviceRuntime(P.Link));
  }

  struct CMakeTargets {
    llvm::SetVector<StringRef> Finals, Earlier;
  };
  StringMap<Finding *> FirstByCause;
  llvm::MapVector<Finding *, CMakeTargets> ForCMake;
};

constexpr StringLiteral Patterns[] = {
    "objects",           "archive",          "incomplete-device-link",
    "callee-outside",    "overlap",          "link-order",
    "object-not-linked", "device-runtime",   "kernel-dropped",
    "shared-overlap",    "link-architecture"};

} // namespace

extern const Rule MissingDeviceLink = {
    "missing-device-link",
    Level::Error,
    "Relocatable device code reaches a host link with no device link",
    Patterns,
    create<DeviceLinkCheck>,
    /*OnByDefault=*/true,
    /*IsOfLink=*/true,
    createLostKernelsCheck};

} // namespace culint
