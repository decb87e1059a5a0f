#include "Probe/Pair.h"

#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/YAMLTraits.h"

#include <set>

using culint::probe::Pair;
using culint::probe::Stage;

template <> struct llvm::yaml::ScalarEnumerationTraits<Stage> {
  static void enumeration(IO &Io, Stage &Value) {
    for (auto [Index, Name] : enumerate(culint::probe::StageNames))
      Io.enumCase(Value, Name, static_cast<Stage>(Index));
  }
};

template <> struct llvm::yaml::MappingTraits<Pair> {
  /// Raised when a reader of the old format would misread the new.
  static constexpr unsigned FormatVersion = 1;

  static void mapping(IO &Io, Pair &P) {
    unsigned Version = FormatVersion;
    Io.mapRequired("version", Version);
    if (Version != FormatVersion)
      return Io.setError("written for another version of culint-probe");
    Io.mapRequired("fault", P.Fault);
    Io.mapRequired("fix", P.Fix);
    Io.mapRequired("fails-at", P.FailsAt);
    Io.mapRequired("shows", P.Shows);
    Io.mapOptional("needs-cuda", P.NeedsCuda);
    Io.mapOptional("passes-with-pageable-access", P.PassesWithPageableAccess);
  }
};

namespace culint::probe {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

constexpr StringLiteral SharedHeader = "probe.h";
constexpr StringLiteral Description = "pair.yaml";
constexpr StringLiteral FixFile = "fix.diff";

Error readDescription(StringRef Text, Pair &Into) {
  if (Error E = readYaml(Text, [&](llvm::yaml::Input &Yaml) { Yaml >> Into; }))
    return E;
  if (std::string Problem; !llvm::Regex(Into.Shows).isValid(Problem))
    return makeError("'shows' is not a regular expression: " + Problem);
  return Error::success();
}

Expected<Pair> loadPair(StringRef Root, StringRef Name) {
  std::string Folder = (Root + "/" + Name).str();
  auto Broken = [&](StringRef File, const Twine &Problem) {
    return makeError(displayPath(Folder) + "/" + File + ": " + Problem);
  };
  Pair P;
  P.Name = Name;
  std::vector<std::string> Paths = listFolder(Folder);
  Paths.push_back((Root + "/" + SharedHeader).str());
  for (StringRef Path : Paths)
    if (Error E = readTextFile(Path, "a probe's file")
                      .moveInto(P.Faulty[path::filename(Path).str()]))
      return E;
  for (StringRef File : {Description, FixFile, BuildScript})
    if (!P.Faulty.contains(File.str()))
      return Broken(File, "the file is missing");

  if (Error E =
          readDescription(P.Faulty.extract(Description.str()).mapped(), P))
    return Broken(Description, toString(std::move(E)));
  P.Diff = P.Faulty.extract(FixFile.str()).mapped();
  if (Error E = applyPatch(P.Faulty, P.Diff).moveInto(P.Fixed))
    return Broken(FixFile, toString(std::move(E)));
  if (P.Fixed == P.Faulty)
    return Broken(FixFile, "it changes nothing");
  P.Hash = hashOf(P);
  return P;
}

std::vector<std::string> pairNames(StringRef Root) {
  std::vector<std::string> Names;
  for (StringRef Rule : listFolder(Root))
    for (StringRef Pattern : listFolder(Rule))
      if (fs::is_directory(Pattern))
        Names.push_back(
            (path::filename(Rule) + "/" + path::filename(Pattern)).str());
  return Names;
}

Error unknownName(StringRef Name, ArrayRef<std::string> Known, StringRef What) {
  bool IsPair = Name.contains('/');
  SmallVector<StringRef> Candidates;
  for (StringRef Other : Known)
    Candidates.push_back(IsPair ? Other : Other.split('/').first);
  return makeError("no " + (What == "pairs" ? "probes" : What) + " for '" +
                   Name + "'; did you mean '" + nearestName(Name, Candidates) +
                   "'?");
}

} // namespace

Error readYaml(StringRef Text, function_ref<void(llvm::yaml::Input &)> Read) {
  std::string Problem;
  auto KeepFirst = [](const llvm::SMDiagnostic &D, void *Context) {
    if (auto &First = *static_cast<std::string *>(Context); First.empty())
      First = formatv("line {0}: {1}", D.getLineNo(), D.getMessage());
  };
  llvm::yaml::Input Yaml(Text, nullptr, KeepFirst, &Problem);
  Read(Yaml);
  return Yaml.error()
             ? makeError(Problem.empty() ? "the file is empty" : Problem)
             : Error::success();
}

std::string hashOf(const Pair &P) {
  llvm::BLAKE3 Hasher;
  auto Add = [&](StringRef Text) {
    Hasher.update(std::to_string(Text.size()) + ":");
    Hasher.update(Text);
  };
  Add(StageNames[llvm::to_underlying(P.FailsAt)]);
  Add(P.Shows);
  for (const Sources *Side : {&P.Faulty, &P.Fixed}) {
    Add("");
    for (const auto &[File, Text] : *Side) {
      Add(File);
      Add(Text);
    }
  }
  return llvm::toHex(Hasher.final<16>(), /*LowerCase=*/true);
}

std::vector<std::string> listFolder(const Twine &Folder) {
  std::vector<std::string> Paths;
  std::error_code Failure;
  for (fs::directory_iterator It(Folder, Failure), End; !Failure && It != End;
       It.increment(Failure))
    if (!path::filename(It->path()).starts_with("."))
      Paths.push_back(It->path());
  llvm::sort(Paths);
  return Paths;
}

Expected<std::string> findProbes(StringRef Given) {
  auto HasProbes = [](const std::string &Folder) {
    return fs::exists(Folder + "/" + SharedHeader);
  };
  if (!Given.empty()) {
    if (std::string Folder = resolvePath(currentDirectory(), Given);
        HasProbes(Folder))
      return Folder;
    return makeError("'" + Given + "' is not a folder of probes: it has no " +
                     SharedHeader);
  }
  std::string Program = fs::getMainExecutable("", nullptr);
  // Copied together, installed, or in build/bin of the source tree.
  for (StringRef Place : {".", "../share/culint", "../.."})
    if (std::string Folder =
            resolvePath(path::parent_path(Program), Place + "/runtime_probes");
        HasProbes(Folder))
      return Folder;
  return makeError("no runtime_probes folder beside '" + Program +
                   "' or in its ../share/culint; copy it to one of them");
}

Expected<std::vector<Pair>> loadPairs(StringRef Folder,
                                      ArrayRef<std::string> Names) {
  return loadChosen(Folder, Names, "pairs",
                    [&](StringRef Name) { return loadPair(Folder, Name); });
}

Expected<std::vector<Pair>>
loadChosen(StringRef Folder, ArrayRef<std::string> Names, StringRef What,
           function_ref<Expected<Pair>(StringRef Name)> Load) {
  std::vector<std::string> Known = pairNames(Folder);
  if (Known.empty())
    return makeError("no " + What + " in '" + displayPath(Folder) + "'");
  std::set<StringRef> Chosen;
  if (Names.empty())
    Chosen.insert(Known.begin(), Known.end());
  for (StringRef Name : Names) {
    auto Selected = llvm::make_filter_range(
        Known, [&](StringRef Other) { return isUnder(Other, Name); });
    if (Selected.empty())
      return unknownName(Name, Known, What);
    Chosen.insert(Selected.begin(), Selected.end());
  }

  std::vector<Pair> Pairs;
  for (StringRef Name : Chosen)
    if (Error E = Load(Name).moveInto(Pairs.emplace_back()))
      return E;
  return Pairs;
}

} // namespace culint::probe
