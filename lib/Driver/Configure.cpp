#include "Driver/Configure.h"

#include "Build/Toolkit.h"
#include "Support/Error.h"
#include "Support/Relocation.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace culint {
namespace {

namespace path = llvm::sys::path;

bool holdsSource(const Project &P, StringRef Folder) {
  return llvm::any_of(P.Units,
                      [&](const Unit &U) { return isUnder(U.Source, Folder); });
}

/// Where the project may be, likeliest first. Sources from elsewhere, or a
/// build folder outside the checkout, put the first too high.
std::vector<std::string> startingFolders(const Project &P) {
  StringRef All, Build, Written;
  for (const Unit &U : P.Units) {
    All = commonFolder(All, path::parent_path(U.Source));
    Build = commonFolder(Build, U.Directory);
  }
  size_t Outside = 0;
  for (const Unit &U : P.Units)
    if (!isUnder(U.Source, Build)) {
      Written = commonFolder(Written, path::parent_path(U.Source));
      ++Outside;
    }
  // With a build among the sources, the few outside it are another project's.
  if (2 * Outside <= P.Units.size())
    Written = {};
  return {All.str(), Build.str(), Written.str(), currentDirectory()};
}

/// The nearest file with one of \p Names that lies above some of \p P.
std::string findAbove(const Project &P, ArrayRef<std::string> Starts,
                      ArrayRef<StringRef> Names) {
  for (StringRef Folder : Starts)
    for (; !Folder.empty(); Folder = path::parent_path(Folder))
      for (StringRef Each : Names)
        if (std::string Path = (Folder.rtrim('/') + "/" + Each).str();
            llvm::sys::fs::exists(Path) && holdsSource(P, Folder))
          return Path;
  return {};
}

/// Whether the repository at \p Outer has \p Inner as a submodule.
bool hasSubmodule(StringRef Outer, StringRef Inner) {
  std::string List = llvm::expectedToOptional(
                         readTextFile((Outer + "/.gitmodules").str(), "list"))
                         .value_or("");
  return llvm::any_of(splitLines(List), [&](StringRef Line) {
    auto [Key, Value] = Line.split('=');
    return Key.trim() == "path" &&
           Value.trim().trim('"') == relativePath(Inner, Outer);
  });
}

/// A submodule is part of the repository from which it is checked.
StringRef widenToSuperproject(StringRef Top, StringRef Here) {
  StringRef Inner = Top;
  for (StringRef Outer = path::parent_path(Top);
       !isUnder(Here, Inner) && !Outer.empty();
       Outer = path::parent_path(Outer))
    if (llvm::sys::fs::exists(Outer + "/.git") && hasSubmodule(Outer, Inner))
      Inner = Outer;
  return isUnder(Here, Inner) ? Inner : Top;
}

void addFlags(Unit &U, const Invocation &Given) {
  const Unit &Extra = Given.Common;
  llvm::copy_if(Extra.Flags, std::back_inserter(U.Flags), [&](StringRef Flag) {
    return U.isCuda() || !Flag.starts_with("-D__CUDACC_");
  });
  if (!Extra.Standard.empty() &&
      StringRef(Extra.Standard).contains("++") != (U.Lang == Language::C))
    U.Standard = Extra.Standard;
  if (!U.isCuda())
    return;
  if (std::vector<GpuArch> Archs = archsOf(Given, U.Cuda); !Archs.empty())
    U.Archs = std::move(Archs);
  U.Relocatable |= Extra.Relocatable;
  U.StaticTemplateStubs &= !U.Relocatable;
  U.DeviceDebug |= Extra.DeviceDebug;
}

} // namespace

Expected<Settings> loadSettings(const Project &P, const CheckOptions &Options,
                                const Sources &Files, CheckResult &Into) {
  std::vector<std::string> Starts = startingFolders(P);
  std::string Own = findAbove(P, Starts, {".culint.yaml", ".culint.yml"});
  std::string Mark = findAbove(P, Starts, {".git"});
  if (!Mark.empty())
    Into.Root = widenToSuperproject(path::parent_path(Mark), Starts.back());
  else if (!Own.empty())
    Into.Root = path::parent_path(Own);
  else
    Into.Root = holdsSource(P, Starts.back()) ? Starts.back() : Starts.front();

  Settings Result;
  Into.SettingsFile = Options.SettingsFile.empty() ? Own : Options.SettingsFile;
  if (!Into.SettingsFile.empty()) {
    Expected<std::string> Text = Files.read(Into.SettingsFile, "settings");
    if (!Text)
      return Text.takeError();
    std::string Folder =
        resolvePath(Starts.back(), path::parent_path(Into.SettingsFile));
    if (Error E = parseSettingsFile(*Text, Into.SettingsFile,
                                    holdsSource(P, Folder) ? Folder : Into.Root)
                      .moveInto(Result))
      return E;
  }

  Into.FailsOn = Result.FailsOn;
  for (const Rule *R : allRules())
    if (Options.Chosen.lookup_or(R, Result.Chosen.lookup_or(R, R->OnByDefault)))
      Into.Rules.push_back(R);
  Into.Limits = Result.Limits;
  Into.Limits.TriesLargeIndices = llvm::any_of(Into.Rules, [&](const Rule *R) {
    return R->HasOptInPart &&
           (Options.Chosen.contains(R) || Result.Chosen.contains(R));
  });
  if (Into.Rules.empty())
    return makeError("nothing to check: every rule is disabled");
  return Result;
}

Expected<std::optional<Project>> configure(const Project &P,
                                           const Settings &Chosen) {
  if (Chosen.Flags.empty() && Chosen.Own.empty())
    return std::nullopt;
  // As with a build's own, only the flags that are inert get through.
  Invocation Extra;
  Extra.Directory = Chosen.Folder;
  if (Error E = readNvccOptions(Chosen.Flags, Extra))
    return E;
  if (!Extra.Inputs.empty() && !Extra.Inputs[0].IsLibraryName)
    return makeError("'" + Extra.Inputs[0].Name +
                     "' among the settings' flags is no option");

  auto Own =
      Chosen.Own.empty() ? nullptr : std::make_shared<OwnFunctions>(Chosen.Own);
  Project Result = P;
  for (Unit &U : Result.Units) {
    addFlags(U, Extra);
    U.Own = Own;
  }
  return Result;
}

} // namespace culint
