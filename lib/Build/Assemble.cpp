#include "Build/Assemble.h"

#include "Build/HostCompiler.h"
#include "Build/Units.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <fnmatch.h>
#include <map>

namespace culint {
namespace {

namespace path = llvm::sys::path;
using Action = Invocation::Action;

/// Libraries that hold nothing of a project's: the system's and the toolkit's.
constexpr StringLiteral StockLibraries[] = {"c",
                                            "m",
                                            "dl",
                                            "rt",
                                            "pthread",
                                            "gcc",
                                            "gcc_s",
                                            "stdc++",
                                            "stdc++fs",
                                            "gomp",
                                            "omp",
                                            "atomic",
                                            "z",
                                            "cuda",
                                            "cudart",
                                            "cudadevrt",
                                            "culibos",
                                            "cublas",
                                            "cublasLt",
                                            "cufft",
                                            "curand",
                                            "cusolver",
                                            "cusparse",
                                            "cudnn",
                                            "cupti",
                                            "nccl",
                                            "nvrtc",
                                            "nvJitLink",
                                            "nvToolsExt",
                                            "nvidia-ml",
                                            "cufftw",
                                            "cufile",
                                            "cusolverMg",
                                            "nvjpeg",
                                            "nvvm",
                                            "nvfatbin",
                                            "nvptxcompiler",
                                            "nvrtc-builtins"};

bool isStockLibrary(StringRef Library) {
  Library.consume_back("_static");
  return llvm::is_contained(StockLibraries, Library) ||
         Library.starts_with("npp");
}

class Assembler {
public:
  Assembler(const BuildSteps &Steps, StringRef CudaPath)
      : Steps(Steps), Toolkits(CudaPath) {}

  Expected<Project> run() && {
    for (auto [Step, I] : llvm::enumerate(Steps.Invocations))
      if (Error E = declareOutputs(Step, I))
        return E;
    for (const PendingLink &Link : Links)
      resolveInputs(Link);
    std::vector<Visit> Visits(Result.Targets.size());
    for (TargetId Id = 0; Id < Visits.size(); ++Id)
      breakCycles(Id, Visits);
    Result.Unread = Steps.Unread;
    adoptOwnSystemHeaders(Result.Units, Toolkits);
    for (const std::string &Text : Toolkits.notes())
      note(Text);
    for (const std::string &Text : Steps.Notes)
      note(Text);
    for (const std::string &Program : Steps.UnknownCompilers)
      note("'" + Program +
           (StringRef(Program).ends_with_insensitive(".exe")
                ? "' is a Windows program; culint needs a build that is "
                  "configured on Linux"
                : "' is not a known compiler; its options were read "
                  "as nvcc's for CUDA sources and as GCC's for others"));
    return std::move(Result);
  }

private:
  enum class Visit : uint8_t { NotYet, Open, Done };
  struct Producer {
    size_t Step;
    LinkInput Makes;
  };
  struct PendingLink {
    size_t Step;
    TargetId Id;
    /// The units that the step itself compiles, by input.
    std::vector<std::optional<UnitId>> Compiled;
  };

  void note(const Twine &Text) {
    if (!llvm::is_contained(Result.Notes, Text.str()))
      Result.Notes.push_back(Text.str());
  }

  static std::string outputOf(const Invocation &I, const Twine &Default) {
    if (!I.Output.empty())
      return resolvePath(I.Directory, I.Output);
    return resolvePath(resolvePath(I.Directory, I.OutputDirectory), Default);
  }

  /// Logs and databases repeat commands, and a repeat is the same unit.
  UnitId addUnit(Unit U, const std::string &Output) {
    SmallVector<UnitId, 1> &Alike = UnitsByFiles[{U.Source, Output}];
    for (UnitId Id : Alike)
      if (Result.Units[Id] == U)
        return Id;
    Alike.push_back(Result.Units.size());
    Result.Units.push_back(std::move(U));
    return Alike.back();
  }

  Error declareOutputs(size_t Step, const Invocation &I) {
    PendingLink Link{Step, 0, {}};
    for (const Invocation::Input &In : I.Inputs) {
      Link.Compiled.emplace_back();
      if (!In.Lang)
        continue;
      Expected<Unit> U = makeUnit(I, In.Name, *In.Lang, Toolkits);
      if (!U)
        return U.takeError();
      const HostCompiler &Host = HostCompilers.find(I);
      U->Flags.insert(U->Flags.begin(), Host.Flags.begin(), Host.Flags.end());
      // With --gcc-toolchain, Clang takes only GCC's library.
      if (!path::filename(I.Program).contains("clang"))
        U->GccVersion = Host.GccVersion;
      for (const std::string &Script : I.NotRun)
        note("'" + Script +
             "' was not run, so what it prints is missing from "
             "the commands that use it");
      if (I.Does == Action::Compile)
        U->Object = outputOf(I, path::stem(In.Name) + ".o");
      UnitId Id = addUnit(std::move(*U), outputOf(I, ""));
      Link.Compiled.back() = Id;
      if (I.Does == Action::Compile)
        Producers[Result.Units[Id].Object].push_back(
            {Step, {LinkInput::Kind::Unit, Id}});
    }
    if (I.Does == Action::Compile || I.Does == Action::CompileModule)
      return Error::success();

    Target T = describeTarget(I);
    auto &Earlier = Producers[T.Output];
    if (I.Appends && !Earlier.empty() &&
        Earlier.back().Makes.K == LinkInput::Kind::Target) {
      Link.Id = Earlier.back().Makes.Id;
    } else {
      Link.Id = Result.Targets.size();
      Earlier.push_back({Step, {LinkInput::Kind::Target, Link.Id}});
      Result.Targets.push_back(std::move(T));
    }
    Links.push_back(std::move(Link));
    return Error::success();
  }

  static Target describeTarget(const Invocation &I) {
    Target T;
    T.Kind = kindOf(I);
    T.Output =
        outputOf(I, I.Does == Action::DeviceLink ? "a_dlink.o" : "a.out");
    T.CMakeTarget = I.Common.CMakeTarget;
    T.Linker = path::filename(I.Program).str();
    T.Directory = I.Directory;
    T.Command = I.Spelled;
    for (const GpuImage &Image : I.Common.Images)
      if (!Image.IsPtx && I.ArchGroup.empty())
        T.Archs.push_back(Image.Arch);
    // A substitution that was not run may print any library.
    if (I.AddsDeviceRuntime || !I.NotRun.empty())
      T.DeviceRuntimeAt = UINT_MAX;
    T.ForeignLibraries = I.NotRun;
    T.ByNvcc = I.Common.ByNvcc;
    T.LinksDeviceCode = I.LinksDeviceCode;
    T.IgnoresOrder = I.IgnoresOrder;
    T.DropsUnusedCode = I.DropsUnusedCode;
    T.KeepsKernels = I.KeepsKernels || I.Common.DeviceDebug ||
                     llvm::any_of(I.Inputs, [](const Invocation::Input &In) {
                       return StringRef(In.Name).contains("_static") ||
                              StringRef(In.Name).contains("culibos");
                     });
    T.BindsOwnSymbols =
        I.BindsOwnSymbols ||
        llvm::is_contained(I.Common.Flags, "-fvisibility=hidden");
    T.ExportsSymbols = I.ExportsSymbols;
    T.IsInDefaultBuild = I.Common.IsInDefaultBuild;
    return T;
  }

  static TargetKind kindOf(const Invocation &I) {
    switch (I.Does) {
    case Action::DeviceLink:
      return TargetKind::DeviceLink;
    case Action::PartialLink:
      return TargetKind::PartialLink;
    case Action::Archive:
      return TargetKind::Archive;
    default:
      return I.Shared ? TargetKind::SharedLibrary : TargetKind::Executable;
    }
  }

  /// What made a file by the time of \p Step. Build files list their steps in
  /// no particular order, so failing that, what makes it later.
  static LinkInput latest(ArrayRef<Producer> Makers, size_t Step) {
    ArrayRef<Producer> Before =
        Makers.take_while([&](const Producer &P) { return P.Step < Step; });
    return (Before.empty() ? Makers.front() : Before.back()).Makes;
  }

  std::optional<LinkInput> producerOf(std::string Path, size_t Step) const {
    for (size_t Hops = 0; Hops <= Steps.Aliases.size(); ++Hops) {
      if (auto It = Producers.find(Path); It != Producers.end())
        return latest(It->second, Step);
      Path = Steps.Aliases.lookup(Path);
      if (Path.empty())
        break;
    }
    return std::nullopt;
  }

  std::optional<LinkInput> findLibrary(const Invocation &I,
                                       const Invocation::Input &In,
                                       size_t Step) const {
    std::vector<std::string> Files = {"lib" + In.Name + ".so",
                                      "lib" + In.Name + ".a"};
    if (In.Name.starts_with(":"))
      Files = {In.Name.substr(1)};
    else if (In.PreferStatic || I.Does == Action::DeviceLink)
      Files.erase(Files.begin());
    for (const std::string &Directory : I.LibraryDirs)
      for (const std::string &File : Files)
        if (auto Found = producerOf(resolvePath(Directory, File), Step))
          return Found;
    return std::nullopt;
  }

  /// What the steps before \p Step have made that matches \p Pattern.
  SmallVector<LinkInput> producersMatching(const std::string &Pattern,
                                           size_t Step) const {
    SmallVector<LinkInput> Found;
    for (const auto &[Path, Makers] : Producers)
      if (Makers.front().Step < Step &&
          fnmatch(Pattern.c_str(), Path.c_str(), FNM_PATHNAME) == 0)
        Found.push_back(latest(Makers, Step));
    return Found;
  }

  SmallVector<LinkInput> findInput(const Invocation &I,
                                   const Invocation::Input &In,
                                   size_t Step) const {
    if (isPattern(In.Name))
      return producersMatching(resolvePattern(I.Directory, In.Name), Step);
    if (auto Found = In.IsLibraryName
                         ? findLibrary(I, In, Step)
                         : producerOf(resolvePath(I.Directory, In.Name), Step))
      return {*Found};
    return {};
  }

  void resolveInputs(const PendingLink &Link) {
    const Invocation &I = Steps.Invocations[Link.Step];
    Target &T = Result.Targets[Link.Id];
    unsigned GroupOfRuntime = 0;
    for (auto [In, Compiled] : llvm::zip_equal(I.Inputs, Link.Compiled)) {
      if (Compiled) {
        T.Inputs.push_back(
            {.K = LinkInput::Kind::Unit, .Id = *Compiled, .Group = In.Group});
        continue;
      }
      SmallVector<LinkInput> Found = findInput(I, In, Link.Step);
      if (Found.empty())
        addOutsideInput(T, In);
      for (LinkInput Each : Found) {
        Each.WholeArchive = In.WholeArchive;
        Each.Group = In.Group;
        Each.BypassesNvcc = In.IsLinkerOption && I.Common.ByNvcc;
        // `ar r` replaces a member that an earlier command added.
        if (T.Kind != TargetKind::Archive ||
            !llvm::is_contained(T.Inputs, Each))
          T.Inputs.push_back(Each);
      }
      bool IsRuntime = StringRef(In.Name).ends_with(
                           In.IsLibraryName ? "cudadevrt" : "libcudadevrt.a") ||
                       In.Name == ":libcudadevrt.a";
      if (IsRuntime)
        GroupOfRuntime = In.Group;
      if (IsRuntime || (In.Group != 0 && In.Group == GroupOfRuntime))
        T.DeviceRuntimeAt =
            std::max<size_t>(T.DeviceRuntimeAt.value_or(0), T.Inputs.size());
    }
    if (T.ByNvcc && I.Common.Archs.empty() && I.ArchGroup.empty())
      if (auto Cuda = llvm::find_if(Result.Units, std::mem_fn(&Unit::isCuda));
          Cuda != Result.Units.end())
        T.Archs = {{defaultArch(Cuda->Cuda), 0}};
  }

  /// Shared libraries may name each other, and a step its own output.
  void breakCycles(TargetId Id, std::vector<Visit> &Visits) {
    if (Visits[Id] != Visit::NotYet)
      return;
    Visits[Id] = Visit::Open;
    llvm::erase_if(Result.Targets[Id].Inputs, [&](const LinkInput &In) {
      if (In.K == LinkInput::Kind::Unit)
        return false;
      breakCycles(In.Id, Visits);
      return Visits[In.Id] == Visit::Open;
    });
    Visits[Id] = Visit::Done;
  }

  static void addOutsideInput(Target &T, const Invocation::Input &In) {
    StringRef Library = In.Name;
    if (!In.IsLibraryName) {
      StringRef File = path::filename(In.Name);
      if (llvm::is_contained<StringRef>(
              {".o", ".obj", ".ptx", ".cubin", ".fatbin"},
              path::extension(File)) ||
          (File.ends_with(".a") && path::is_relative(In.Name))) {
        T.UnknownObjects.push_back(In.Name);
        return;
      }
      Library = File.split('.').first;
      if (!Library.consume_front("lib") && !File.contains(".so"))
        return;
    }
    if (!isStockLibrary(Library))
      T.ForeignLibraries.push_back(Library.str());
  }

  const BuildSteps &Steps;
  ToolkitFinder Toolkits;
  HostCompilerFinder HostCompilers;
  Project Result;
  /// By path; ordered, as the shell expands a pattern.
  std::map<std::string, std::vector<Producer>> Producers;
  /// By source and output.
  std::map<std::pair<std::string, std::string>, SmallVector<UnitId, 1>>
      UnitsByFiles;
  std::vector<PendingLink> Links;
};

} // namespace

Expected<Project> assembleProject(const BuildSteps &Steps, StringRef CudaPath) {
  return Assembler(Steps, CudaPath).run();
}

} // namespace culint
