#include "Server/Setup.h"

#include "Build/Invocation.h"
#include "Driver/Configure.h"
#include "Driver/Draft.h"
#include "Support/Error.h"
#include "Suppress/Nolint.h"

#include "llvm/Support/Path.h"

namespace culint::server {

Error validateSettings(const Project &P, const CheckOptions &Options,
                       Watcher &Into) {
  llvm::StringSet<> Seen;
  for (const Unit &U : P.Units)
    for (StringRef Folder :
         {llvm::sys::path::parent_path(U.Source), StringRef(U.Directory)})
      for (; !Folder.empty() && Seen.insert(Folder).second;
           Folder = llvm::sys::path::parent_path(Folder))
        for (StringRef File : {"/.culint.yaml", "/.culint.yml"})
          Into.add((Folder + File).str());
  Into.add(Options.SettingsFile);
  Into.add(Options.Baseline);

  CheckResult Unused;
  Expected<Settings> Chosen =
      loadSettings(P, Options, Sources(Options.Overlays), Unused);
  if (!Chosen)
    return Chosen.takeError();
  Into.add(Chosen->Baseline);
  return configure(P, *Chosen).takeError();
}

Expected<Project> projectOfOne(StringRef File, const Project *Build,
                               const BuildInput &Input) {
  if (!llvm::sys::fs::exists(File))
    return makeError("it is in no build, and has not been saved");
  // A header may be meant for either side.
  Language Lang = languageOfFile(File).value_or(Language::Cuda);
  if (Build && isUnder(File, resolvePath("/", currentDirectory())))
    for (UnitId Id : unitsNear(*Build, File)) {
      Unit Like = Build->Units[Id];
      if (Like.Lang != Lang)
        continue;
      Like.Source = File;
      Like.Object.clear();
      Like.CMakeTarget.clear();
      Like.Relocatable = Like.isCuda();
      Like.StaticTemplateStubs = false;
      return Project{{Like},
                     {{.Kind = TargetKind::Unlinked,
                       .Inputs = {{LinkInput::Kind::Unit, 0}}}}};
    }
  // With unknown flags, the lack of -rdc proves nothing.
  BuildInput Standalone{
      .Files = {File.str()},
      .Flags = {"-rdc=true", "--extended-lambda", "--expt-relaxed-constexpr"},
      .CudaPath = Input.CudaPath};
  if (Lang == Language::Cuda)
    llvm::append_values(Standalone.Flags, "-x", "cu");
  return loadProject(Standalone);
}

void dropSuppressed(std::vector<Finding> &Findings,
                    const StringMap<std::string> &Texts) {
  Sources Files(Texts);
  Nolints Written(Files, {});
  llvm::erase_if(Findings, [&](const Finding &F) {
    return Texts.contains(F.Where.File.str()) && Written.suppress(F);
  });
}

} // namespace culint::server
