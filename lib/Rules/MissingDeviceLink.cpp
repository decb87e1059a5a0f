#include "Rules/Check.h"
#include "Rules/Wording.h"
#include "Shell/Script.h"
#include "Support/Files.h"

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

bool hasBypass(const Target &T) {
  return llvm::any_of(T.Inputs, std::mem_fn(&LinkInput::BypassesNvcc));
}

class DeviceLinkCheck : public Check {
public:
  using Check::Check;

  void checkProgram(const Program &P) override {
    if (P.isOpen() || (P.Link.LinksDeviceCode && !hasBypass(P.Link)))
      return;
    DeviceLinks Done;
    collect(P.Link, Done);
    std::vector<const Module *> Left;
    for (const Module *M : P.Members)
      if (M->Build.Relocatable && M->Build.isCuda() &&
          !Done.Linked.contains(M) &&
          // What CMake's device link for Clang covers is not known.
          (M->Build.ByNvcc || (!Done.LastDeviceLink && hasKernel(*M))))
        Left.push_back(M);
    if (!Left.empty() && !Done.IsUnknown)
      reportLink(P, Left, Done);
  }

private:
  struct DeviceLinks {
    DenseSet<const Module *> Linked;
    const Target *LastDeviceLink = nullptr;
    /// An object that no command makes may be the device link's.
    bool IsUnknown = false;
  };

  void collect(const Target &T, DeviceLinks &Into) const {
    Into.IsUnknown |= !T.UnknownObjects.empty();
    if (T.Kind == TargetKind::DeviceLink || T.LinksDeviceCode) {
      Into.LastDeviceLink = &T;
      Target Seen = T;
      llvm::erase_if(Seen.Inputs, std::mem_fn(&LinkInput::BypassesNvcc));
      Build.forEachUnitOf(Seen,
                          [&](const Module &M) { Into.Linked.insert(&M); });
    }
    for (const LinkInput &In : T.Inputs)
      if (In.K == LinkInput::Kind::Target &&
          !Build.Plan.Targets[In.Id].isFinalLink())
        collect(Build.Plan.Targets[In.Id], Into);
  }

  const Target *archiveOf(const Program &P, const Module &M) const {
    for (const LinkInput &In : P.Link.Inputs)
      if (In.K == LinkInput::Kind::Target)
        if (const Target &T = Build.Plan.Targets[In.Id];
            T.Kind == TargetKind::Archive && Build.isUnitOf(T, M))
          return &T;
    return nullptr;
  }

  void reportLink(const Program &P, ArrayRef<const Module *> Left,
                  const DeviceLinks &Done) {
    const Target *Archive = archiveOf(P, *Left.front());
    std::string Files = quotedList(Left);
    std::string Through = Archive ? ", through " + quoted(*Archive) + "," : "";
    Finding &F = report(Done.LastDeviceLink ? "incomplete-device-link"
                        : Archive           ? "archive"
                                            : "objects",
                        placeIn(*Left.front()),
                        "relocatable device code of " + Files +
                            " is linked into " + quoted(P.Link) + Through +
                            (Done.LastDeviceLink
                                 ? " but left out of its device link"
                                 : " by " + quoted(StringRef(P.Link.Linker)) +
                                       " with no device link"));
    // One archive that many programs link is one fault.
    F.Cause = Archive ? Archive->Output : P.Link.Output;
    for (const Module *M : Left.drop_front().take_front(3))
      F.Notes.push_back({placeIn(*M), "this is compiled with -rdc too"});

    const Target &Owner = Archive && !Done.LastDeviceLink ? *Archive : P.Link;
    if (Done.LastDeviceLink &&
        Build.isUnitOf(*Done.LastDeviceLink, *Left.front()))
      F.Help.push_back(
          "give " + (Archive ? quoted(*Archive) : "the objects of " + Files) +
          " to nvcc as an input, not inside -Xlinker or -Wl");
    else if (!Owner.CMakeTarget.empty())
      F.Help.push_back("have CMake do the device link; in CMakeLists.txt:\n"
                       "set_target_properties(" +
                       Owner.CMakeTarget +
                       " PROPERTIES CUDA_SEPARABLE_COMPILATION ON "
                       "CUDA_RESOLVE_DEVICE_SYMBOLS ON)");
    else if (!Left.front()->Build.ByNvcc)
      F.Help.emplace_back("link with clang++ --offload-link");
    else if (const Target *Last = Done.LastDeviceLink)
      F.Help.push_back(
          "add the objects of " + Files +
          " to the nvcc -dlink command that makes " + quoted(*Last) +
          (Last->Kind == TargetKind::DeviceLink
               ? ":\n" + deviceLinkCommand(P, *Left.front(), Last->Output)
               : ""));
    else if (Left.front()->Build.Object.empty())
      F.Help.emplace_back("leave -nodlink out of the command");
    else
      F.Help.push_back(
          "link with nvcc, without -nodlink; or add this step, and add dlink.o "
          "and -lcudadevrt to the link:\n" +
          deviceLinkCommand(P, *Left.front(), "dlink.o"));
  }

  std::string deviceLinkCommand(const Program &P, const Module &Example,
                                StringRef Output) const {
    std::vector<std::string> Words = {"nvcc"};
    for (const GpuArch &Arch : Example.Build.Archs) {
      std::string Number = std::to_string(Arch.Number) +
                           std::string(Arch.Suffix != 0, Arch.Suffix);
      Words.push_back(formatv(Example.Build.Archs.size() == 1
                                  ? "-arch=sm_{0}"
                                  : "-gencode=arch=compute_{0},code=sm_{0}",
                              Number));
    }
    Words.emplace_back("-dlink");
    if (P.Link.Kind == TargetKind::SharedLibrary)
      Words.insert(Words.end(), {"-Xcompiler", "-fPIC"});
    for (const LinkInput &In : P.Link.Inputs) {
      if (In.K == LinkInput::Kind::Unit) {
        if (const Unit &U = Build.Plan.Units[In.Id];
            U.Relocatable && !U.Object.empty())
          Words.push_back(displayPath(U.Object));
      } else if (const Target &T = Build.Plan.Targets[In.Id];
                 !T.isFinalLink() && T.Kind != TargetKind::DeviceLink) {
        Words.push_back(displayPath(T.Output));
      }
    }
    Words.insert(Words.end(), {"-o", displayPath(Output)});
    return joinForShell(Words);
  }
};

constexpr StringLiteral Patterns[] = {"objects", "archive",
                                      "incomplete-device-link"};

} // namespace

extern const Rule MissingDeviceLink = {
    "missing-device-link",
    Level::Error,
    "Relocatable device code reaches a host link with no device link",
    Patterns,
    create<DeviceLinkCheck>,
    /*OnByDefault=*/true,
    /*IsOfLink=*/true};

} // namespace culint
