#include "Rules/LinkAdvice.h"

#include "Rules/BuildAdvice.h"
#include "Rules/Wording.h"
#include "Shell/Script.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <set>

namespace culint {
namespace {

namespace path = llvm::sys::path;
using Words = std::vector<std::string>;

constexpr StringLiteral ForCMake = "; in CMakeLists.txt:\n";

/// A link's command, to be changed and shown.
struct LinkLine {
  explicit LinkLine(const Target &Link)
      : Link(Link), Arguments(splitWords(Link.Command.Arguments)) {}

  /// \p Path as the command would name it.
  std::string spell(StringRef Path) const {
    return (Path.starts_with(Link.Directory + "/")
                ? Path.drop_front(Link.Directory.size() + 1)
                : Path)
        .str();
  }
  /// An object at the front can take from every archive.
  void addObject(StringRef Path) {
    Arguments.insert(Arguments.begin(), spell(Path));
  }
  void remove(StringRef Path) {
    llvm::erase_if(Arguments, [&](StringRef Word) {
      return resolvePath(Link.Directory, Word) == Path;
    });
  }
  void addDeviceRuntime() {
    auto Runtime = llvm::find_if(Arguments, [](StringRef Word) {
      return path::filename(Word).starts_with("libcudart");
    });
    Arguments.push_back(
        Runtime == Arguments.end()
            ? "-lcudadevrt"
            : (path::parent_path(*Runtime) + "/libcudadevrt.a").str());
  }
  std::string text() const {
    return inFolder(Link.Directory,
                    Link.Command.Program + " " + joinForShell(Arguments));
  }

  const Target &Link;
  Words Arguments;
};

/// A static one if there is any, since device code cannot link to another.
const Target *libraryWith(const LinkedBuild &Build, const Module &M) {
  const Target *Found = nullptr;
  for (const Target &T : Build.Plan.Targets)
    if ((T.Kind == TargetKind::Archive ||
         (!Found && T.Kind == TargetKind::SharedLibrary)) &&
        Build.isUnitOf(T, M))
      Found = &T;
  return Found;
}

/// Those that every unit has code for; failing that, all.
Words archFlags(ArrayRef<const Module *> Units) {
  std::set<GpuArch> All, Common;
  for (const Module *M : Units) {
    for (const GpuImage &Image : M->Build.Images)
      All.insert(Image.Arch);
    if (M->Build.Images.empty())
      All.insert(M->Build.Archs.begin(), M->Build.Archs.end());
  }
  for (GpuArch Arch : All)
    if (llvm::all_of(Units,
                     [&](const Module *M) { return hasCodeFor(*M, Arch); }))
      Common.insert(Arch);
  const std::set<GpuArch> &Chosen = Common.empty() ? All : Common;
  Words Flags;
  for (GpuArch Arch : Chosen)
    Flags.push_back(Chosen.size() == 1 ? "-arch=sm_" + numberOf(Arch)
                                       : gencodeFlag(Arch));
  return Flags;
}

std::string deviceLinkLine(const LinkedBuild &Build, const LinkLine &Host,
                           StringRef Output) {
  std::vector<const Module *> Units;
  llvm::SetVector<StringRef> Inputs;
  for (const LinkInput &In : Host.Link.Inputs) {
    Target One{.Inputs = {In}};
    Build.forEachUnitOf(One, [&](const Module &M) {
      if (!M.needsDeviceLink())
        return;
      Units.push_back(&M);
      Inputs.insert(In.K == LinkInput::Kind::Unit
                        ? M.Build.Object
                        : Build.Plan.Targets[In.Id].Output);
    });
  }
  Words Line = {"nvcc"};
  llvm::append_range(Line, archFlags(Units));
  Line.emplace_back("-dlink");
  if (Host.Link.Kind == TargetKind::SharedLibrary)
    llvm::append_values(Line, "-Xcompiler", "-fPIC");
  for (StringRef Input : Inputs)
    Line.push_back(Host.spell(Input));
  llvm::append_values(Line, "-o", Host.spell(Output));
  return inFolder(Host.Link.Directory, joinForShell(Line));
}

std::string adviseOption(const Target &Link, StringRef Text, StringRef Option,
                         StringRef InCMake) {
  if (!Link.CMakeTarget.empty())
    return formatv("{0}{1}target_link_options({2} PRIVATE {3})", Text, ForCMake,
                   Link.CMakeTarget, InCMake);
  LinkLine Line(Link);
  Line.Arguments.insert(Line.Arguments.begin(), Option.str());
  return Text.str() + ":\n" + Line.text();
}

bool isInputOf(const Target &Link, const Target &Step, const Project &Plan) {
  return llvm::any_of(Link.Inputs, [&](const LinkInput &In) {
    return In.K == LinkInput::Kind::Target && &Plan.Targets[In.Id] == &Step;
  });
}

} // namespace

std::string adviseLinking(const LinkedBuild &Build, const Target &Link,
                          const Module &M) {
  const Target *Library = libraryWith(Build, M);
  if (!Link.isFinalLink() || (Library && isInputOf(Link, *Library, Build.Plan)))
    Library = nullptr;
  std::string Text = "link " + (Library ? quoted(*Library) : quoted(M)) +
                     " into " + quoted(Link);
  if (!Link.CMakeTarget.empty())
    return Text + ForCMake.str() +
           (Library && !Library->CMakeTarget.empty()
                ? formatv("target_link_libraries({0} PRIVATE {1})",
                          Link.CMakeTarget, Library->CMakeTarget)
                      .str()
                : formatv("target_sources({0} PRIVATE \"{1}\")",
                          Link.CMakeTarget, M.Build.Source)
                      .str());
  if (!Link.isFinalLink() || (!Library && M.Build.Object.empty()))
    return Text;
  LinkLine Line(Link);
  if (Library)
    Line.Arguments.push_back(
        (Library->Kind == TargetKind::SharedLibrary && Link.ByNvcc ? "-Xlinker="
                                                                   : "") +
        Line.spell(Library->Output));
  else
    Line.addObject(M.Build.Object);
  return Text + ":\n" + Line.text();
}

std::string adviseGroup(const Target &Link) {
  std::string Text = "let the linker go through the libraries more than once";
  LinkLine Line(Link);
  std::string Prefix = StringRef(Link.Linker).starts_with("ld") ? "" : "-Wl,";
  std::string Start = Prefix + "--start-group", End = Prefix + "--end-group";
  llvm::erase_if(Line.Arguments,
                 [&](StringRef Word) { return Word == Start || Word == End; });
  // Groups do not nest.
  if (!Link.CMakeTarget.empty() ||
      llvm::any_of(Line.Arguments, [](StringRef Word) {
        return Word.contains("-group") || Word.contains("-(");
      }))
    return Text + ", with " + Start + " and " + End + " around all inputs";
  Line.Arguments.insert(Line.Arguments.begin(), Start);
  Line.Arguments.push_back(End);
  return Text + ":\n" + Line.text();
}

std::string adviseOrder(const LinkedBuild &Build, const Target &Link,
                        const Module &User, const Module &Definer) {
  const std::string &Needs = User.Build.CMakeTarget,
                    &Needed = Definer.Build.CMakeTarget;
  if (Needs.empty() || Needed.empty())
    return adviseGroup(Link);
  // Libraries may need each other, but not if one has a device link to do
  // first.
  if (const Target *Archive = libraryWith(Build, Definer);
      Archive && !Build.deviceLinksIn(*Archive).empty())
    return formatv("name '{0}' once more, last{1}target_link_libraries({2} "
                   "PRIVATE {3} {0})",
                   Needed, ForCMake, Link.CMakeTarget, Needs);
  return formatv(
      "say that '{0}' needs '{1}'{2}target_link_libraries({0} PRIVATE {1})",
      Needs, Needed, ForCMake);
}

std::string adviseDeviceRuntime(const Target &Link) {
  std::string Text = "link libcudadevrt, after the device link's object";
  if (!Link.CMakeTarget.empty())
    return formatv("{0}{1}target_link_libraries({2} PRIVATE cudadevrt)", Text,
                   ForCMake, Link.CMakeTarget);
  LinkLine Line(Link);
  Line.addDeviceRuntime();
  return Text + ":\n" + Line.text();
}

std::string adviseKeepingKernels(const Target &DeviceLink) {
  return adviseOption(DeviceLink, "have nvlink keep all kernels",
                      "-Xnvlink=--ignore-host-info",
                      "$<DEVICE_LINK:-Xnvlink=--ignore-host-info>");
}

std::string adviseLinkArch(const Target &DeviceLink, GpuArch Arch) {
  constexpr StringLiteral Text = "link for that file's architecture";
  if (!DeviceLink.CMakeTarget.empty())
    return (Text + ForCMake).str() + archProperty(DeviceLink.CMakeTarget, Arch);
  return adviseOption(DeviceLink, Text, gencodeFlag(Arch), "");
}

std::string adviseOwnSymbols(const Target &Library,
                             ArrayRef<std::string> Archives) {
  // A program would take an archive's member from a library that exports it.
  std::string Options = "-Bsymbolic";
  if (!Archives.empty())
    Options += ",--exclude-libs=" + llvm::join(Archives, ":");
  return adviseOption(Library, "keep the library's device code to itself",
                      (Library.ByNvcc ? "-Xlinker=" : "-Wl,") + Options,
                      "$<HOST_LINK:LINKER:" +
                          llvm::join(llvm::split(Options, ','), "$<COMMA>") +
                          ">");
}

std::vector<std::string> adviseOneDeviceLink(const LinkedBuild &Build,
                                             const Program &P) {
  const Target &Link = P.Link;
  bool IsByNvcc = Link.ByNvcc && Link.LinksDeviceCode;
  LinkLine Host(Link);
  std::string Output;
  Words Dropped;
  for (const DeviceLink *Each : Build.deviceLinksIn(Link)) {
    const Target &Step = Each->Step;
    if (&Step == &Link)
      continue;
    if (Step.Kind == TargetKind::DeviceLink)
      Host.remove(Step.Output);
    if (Output.empty() && !IsByNvcc && Step.Kind == TargetKind::DeviceLink &&
        isInputOf(Link, Step, Build.Plan))
      Output = Step.Output;
    else
      Dropped.push_back(quoted(StringRef(displayPath(Step.Output))));
  }
  std::vector<std::string> Help;
  if (!Dropped.empty())
    Help.push_back(
        "drop the device link" +
        std::string(Dropped.size() == 1 ? " that makes " : "s that make ") +
        listOf(Dropped, Dropped.size()) + ", also from any archive");
  std::string Lead = Help.empty() ? "" : "and ";
  if (IsByNvcc) {
    Help.push_back(Lead + "leave the device link to nvcc:\n" + Host.text());
    return Help;
  }
  if (Output.empty())
    Output = (path::parent_path(Link.Output) + "/" + path::stem(Link.Output) +
              "_dlink.o")
                 .str();
  Host.addObject(Output);
  if (!Link.DeviceRuntimeAt && llvm::any_of(P.Members, [](const Module *M) {
        return static_cast<bool>(findRuntimeUse(*M));
      }))
    Host.addDeviceRuntime();
  Help.push_back(
      Lead +
      "do one device link of all the code, just before the host's link:\n" +
      deviceLinkLine(Build, Host, Output) + "\n" + Host.text());
  return Help;
}

std::string adviseOneDeviceLink(ArrayRef<StringRef> Finals,
                                ArrayRef<StringRef> Earlier) {
  std::string Text =
      "have CMake do one device link, at the end" + ForCMake.str();
  if (!Earlier.empty())
    Text += "set_target_properties(" + llvm::join(Earlier, " ") +
            " PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS OFF)\n";
  return Text + "set_target_properties(" + llvm::join(Finals, " ") +
         " PROPERTIES CUDA_SEPARABLE_COMPILATION ON "
         "CUDA_RESOLVE_DEVICE_SYMBOLS ON)";
}

} // namespace culint
