#include "Build/Assemble.h"

#include "Build/Toolkit.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace culint {
namespace {

namespace path = llvm::sys::path;
using Action = Invocation::Action;

/// Libraries that hold nothing of a project's: the system's and the toolkit's.
constexpr StringLiteral StockLibraries[] = {
    "c",        "m",          "dl",         "rt",        "pthread",
    "gcc",      "gcc_s",      "stdc++",     "stdc++fs",  "gomp",
    "omp",      "atomic",     "z",          "cuda",      "cudart",
    "cudadevrt", "culibos",   "cublas",     "cublasLt",  "cufft",
    "curand",   "cusolver",   "cusparse",   "cudnn",     "cupti",
    "nccl",     "nvrtc",      "nvJitLink",  "nvToolsExt", "nvidia-ml"};

bool isStockLibrary(StringRef Library) {
  Library.consume_back("_static");
  return llvm::is_contained(StockLibraries, Library);
}

/// The T of `CMakeFiles/T.dir/` in \p Path.
std::string cmakeTargetOf(StringRef Path) {
  StringRef Inside = Path.rsplit("CMakeFiles/").second.split('/').first;
  return Inside.consume_back(".dir") ? Inside.str() : "";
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
    gatherUnlinked();
    adoptOwnSystemHeaders();
    for (const std::string &Program : Steps.UnknownCompilers)
      note("'" + Program + "' is not a known compiler; its options were read "
           "as nvcc's for CUDA sources and as GCC's for others");
    return std::move(Result);
  }

private:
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

  Error declareOutputs(size_t Step, const Invocation &I) {
    PendingLink Link{Step, 0, {}};
    for (const Invocation::Input &In : I.Inputs) {
      Link.Compiled.emplace_back();
      if (!In.Lang)
        continue;
      Expected<Unit> U = makeUnit(I, In.Name, *In.Lang);
      if (!U)
        return U.takeError();
      auto Id = static_cast<UnitId>(Result.Units.size());
      Link.Compiled.back() = Id;
      Result.Units.push_back(std::move(*U));
      if (I.Does == Action::Compile)
        Producers[outputOf(I, path::stem(In.Name) + ".o")].push_back(
            {Step, {LinkInput::Kind::Unit, Id}});
    }
    if (I.Does == Action::Compile || I.Does == Action::CompileModule)
      return Error::success();

    Target T;
    T.Kind = kindOf(I);
    T.Output = outputOf(I, I.Does == Action::DeviceLink ? "a_dlink.o" : "a.out");
    T.Linker = path::filename(I.Program).str();
    T.LinksDeviceCode = I.LinksDeviceCode;
    T.ExportsSymbols = I.ExportsSymbols;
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

  Expected<Unit> makeUnit(const Invocation &I, StringRef Source,
                          Language Lang) {
    Unit U = I.Common;
    U.Source = resolvePath(I.Directory, Source);
    U.Directory = I.Directory;
    U.Lang = Lang;
    U.CMakeTarget = cmakeTargetOf(I.Output);
    U.IsLoadedModule = I.Does == Action::CompileModule;
    if (StringRef(U.Standard).contains("++") == (Lang == Language::C))
      U.Standard.clear();
    // The toolkit's headers are library code however the build names them.
    for (std::string &Flag : U.Flags)
      if (StringRef Dir = Flag; Dir.consume_front("-I"))
        if (Dir.consume_back("/cccl"); Toolkits.withHeadersIn(Dir).Version)
          Flag.replace(0, 2, "-isystem");
    if (!U.isCuda()) {
      U.Relocatable = false;
      llvm::erase_if(U.Flags, [&](StringRef Flag) {
        return U.ByNvcc && Flag.starts_with("-D__CUDACC_");
      });
      if (!U.ByNvcc)
        return U;
    }

    Expected<ToolkitFinder::Match> Match = Toolkits.find(I);
    if (!Match)
      return Match.takeError();
    U.Cuda = Match->Found;
    if (Match->IsStandIn)
      note(formatv("no CUDA Toolkit is beside '{0}'; using the headers of "
                   "CUDA {1}.{2} in '{3}'",
                   I.Program, U.Cuda.major(), U.Cuda.minor(),
                   U.Cuda.IncludeDir));
    if (U.Archs.empty())
      U.Archs.push_back({defaultArch(U.Cuda), 0});
    llvm::sort(U.Archs);
    U.Archs.erase(llvm::unique(U.Archs), U.Archs.end());

    // A command that this toolkit would refuse was written for an older one.
    bool IsCuda13 = U.ByNvcc && U.Cuda.major() >= 13 && !Match->IsStandIn &&
                    U.Archs.front().Number >= oldestArch(U.Cuda);
    U.StaticTemplateStubs = U.isCuda() && !U.Relocatable &&
                            I.StaticTemplateStubs.value_or(IsCuda13);
    U.HiddenKernels = U.isCuda() && I.HiddenKernels.value_or(IsCuda13);
    return U;
  }

  /// What made \p Path by the time of \p Step. Build files list their steps in
  /// no particular order, so failing that, what makes it later.
  std::optional<LinkInput> producerOf(std::string Path, size_t Step) const {
    for (size_t Hops = 0; Hops <= Steps.Aliases.size(); ++Hops) {
      if (auto It = Producers.find(Path); It != Producers.end()) {
        const Producer *Best = &It->second.front();
        for (const Producer &P : It->second)
          if (P.Step < Step)
            Best = &P;
        return Best->Makes;
      }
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

  void resolveInputs(const PendingLink &Link) {
    const Invocation &I = Steps.Invocations[Link.Step];
    Target &T = Result.Targets[Link.Id];
    for (auto [In, Compiled] : llvm::zip_equal(I.Inputs, Link.Compiled)) {
      std::optional<LinkInput> Found;
      if (Compiled)
        Found = {LinkInput::Kind::Unit, *Compiled};
      else if (In.IsLibraryName)
        Found = findLibrary(I, In, Link.Step);
      else
        Found = producerOf(resolvePath(I.Directory, In.Name), Link.Step);

      if (!Found) {
        addOutsideInput(T, In);
        continue;
      }
      Found->WholeArchive = In.WholeArchive;
      T.Inputs.push_back(*Found);
    }
    T.CMakeTarget = cmakeTargetOfLink(T);
  }

  /// The link step's name is known only through its objects' folders, and
  /// those of OBJECT libraries are among them.
  std::string cmakeTargetOfLink(const Target &T) const {
    std::string First;
    for (const LinkInput &In : T.Inputs) {
      if (In.K != LinkInput::Kind::Unit)
        continue;
      const std::string &Candidate = Result.Units[In.Id].CMakeTarget;
      StringRef Stem = path::filename(T.Output).split('.').first;
      if (Stem == Candidate || Stem == "lib" + Candidate)
        return Candidate;
      if (First.empty())
        First = Candidate;
    }
    return First;
  }

  static void addOutsideInput(Target &T, const Invocation::Input &In) {
    StringRef Library = In.Name;
    if (!In.IsLibraryName) {
      StringRef File = path::filename(In.Name);
      if (File.ends_with(".o") || File.ends_with(".obj") ||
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

  void gatherUnlinked() {
    std::vector<bool> Linked(Result.Units.size());
    for (const Target &T : Result.Targets) {
      if (T.Kind == TargetKind::DeviceLink)
        continue;
      for (const LinkInput &In : T.Inputs)
        if (In.K == LinkInput::Kind::Unit)
          Linked[In.Id] = true;
      if (!T.UnknownObjects.empty())
        note(formatv("no command makes {0}; rules that need all of '{1}' are "
                     "held back",
                     listOf(T.UnknownObjects), displayPath(T.Output)));
    }
    Target Rest;
    Rest.Kind = TargetKind::Unlinked;
    for (UnitId Id = 0; Id < Linked.size(); ++Id)
      if (!Linked[Id])
        Rest.Inputs.push_back({LinkInput::Kind::Unit, Id});
    if (Result.Targets.empty())
      note("the build has no link commands; only faults that hold however "
           "the units are linked are reported");
    if (!Rest.Inputs.empty())
      Result.Targets.push_back(std::move(Rest));
  }

  /// Some projects name their own headers with -isystem. Those hold kernels
  /// like any other, and must not pass for library code.
  void adoptOwnSystemHeaders() {
    if (Result.Units.empty())
      return;
    StringRef Root = path::parent_path(Result.Units.front().Source);
    for (const Unit &U : Result.Units)
      while (!isUnder(U.Source, Root))
        Root = path::parent_path(Root);
    // Sources in src/ have their headers beside it, in include/.
    if (path::filename(Root) == "src")
      Root = path::parent_path(Root);
    if (Root == "/")
      return;
    for (Unit &U : Result.Units) {
      std::vector<std::string> Own;
      llvm::erase_if(U.Flags, [&](StringRef Dir) {
        if (!Dir.consume_front("-isystem") || !isUnder(Dir, Root) ||
            Dir.ends_with("/cccl") || Dir.contains("/site-packages/") ||
            Toolkits.withHeadersIn(Dir).Version)
          return false;
        Own.push_back(("-I" + Dir).str());
        return true;
      });
      llvm::append_range(U.Flags, Own);
    }
  }

  const BuildSteps &Steps;
  ToolkitFinder Toolkits;
  Project Result;
  StringMap<std::vector<Producer>> Producers;
  std::vector<PendingLink> Links;
};

} // namespace

Expected<Project> assembleProject(const BuildSteps &Steps, StringRef CudaPath) {
  return Assembler(Steps, CudaPath).run();
}

} // namespace culint
