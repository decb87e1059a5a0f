#include "Probe/Reproducer.h"

#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/YAMLTraits.h"

using culint::probe::Expectation;

template <>
struct llvm::yaml::ScalarEnumerationTraits<Expectation::Comparison> {
  static void enumeration(IO &Io, Expectation::Comparison &Value) {
    Io.enumCase(Value, "nothing", Expectation::Comparison::None);
    Io.enumCase(Value, "runs", Expectation::Comparison::Runs);
    Io.enumCase(Value, "sides", Expectation::Comparison::Sides);
  }
};

template <> struct llvm::yaml::MappingTraits<Expectation> {
  /// Raised when a reader of the old format would misread the new.
  static constexpr unsigned FormatVersion = 1;

  static void mapping(IO &Io, Expectation &Wanted) {
    unsigned Version = FormatVersion;
    Io.mapRequired("version", Version);
    if (Version != FormatVersion)
      return Io.setError("written for another version of culint-probe");
    Io.mapRequired("fingerprint", Wanted.Fingerprint);
    Io.mapRequired("lines", Wanted.Lines);
    Io.mapRequired("compares", Wanted.Compares);
  }
};

namespace culint::probe {
namespace {

namespace fs = llvm::sys::fs;

/// Nothing if there is no such folder.
Error readSide(const std::string &Folder, Sources &Into) {
  std::error_code Failure;
  for (fs::recursive_directory_iterator
           It(Folder, Failure, /*follow_symlinks=*/false),
       End;
       !Failure && It != End; It.increment(Failure))
    if (fs::is_regular_file(It->path()))
      if (Error E = readBytes(It->path(),
                              Into[relativePath(It->path(), Folder).str()]))
        return E;
  return Error::success();
}

/// Returns whether \p Project has any of its files.
Expected<bool> takeFixFrom(StringRef Project, Pair &P) {
  P.Fixed = P.Faulty;
  bool HasAny = false;
  for (auto &[File, Text] : P.Fixed)
    if (StringRef Own = File;
        Own.consume_front(ProjectFolder) && fs::exists(Project + "/" + Own)) {
      HasAny = true;
      if (Error E = readBytes(Project + "/" + Own, Text))
        return E;
    }
  return HasAny;
}

Expected<Pair> loadReproducer(StringRef Root, StringRef Name,
                              StringRef Project) {
  std::string Folder = (Root + "/" + Name).str(), Text;
  auto Broken = [&](const Twine &Problem) {
    return makeError(displayPath(Folder) + ": " + Problem);
  };
  Pair P{.Name = Name.str()};
  if (Error E =
          readTextFile(Folder + "/" + ExpectationFile.str(), "a reproducer")
              .moveInto(Text))
    return E;
  if (Error E = readYaml(Text, [&](llvm::yaml::Input &Yaml) {
        Yaml >> P.Reproduces.emplace();
      }))
    return Broken(ExpectationFile + ": " + toString(std::move(E)));
  if (Error E = joinErrors(readSide(Folder + "/faulty", P.Faulty),
                           readSide(Folder + "/fixed", P.Fixed)))
    return E;
  if (!Project.empty()) {
    Expected<bool> HasAny = takeFixFrom(Project, P);
    if (!HasAny)
      return HasAny.takeError();
    if (!*HasAny)
      return Broken("none of the files in its faulty/src is in '" + Project +
                    "'; name the folder that they came from");
  }
  for (const Sources *Side : {&P.Faulty, &P.Fixed})
    for (StringRef Script : {BuildScript, RunScript})
      if (!Side->contains(Script.str()) &&
          (Side == &P.Faulty || !Side->empty()))
        return Broken(Twine(Side == &P.Faulty ? "faulty/" : "fixed/") + Script +
                      " is missing");
  P.Hash = hashOf(P);
  return P;
}

} // namespace

Error readBytes(const Twine &Path, std::string &Into) {
  auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return makeError("cannot read '" + displayPath(Path.str()) +
                     "': " + Buffer.getError().message());
  Into = (*Buffer)->getBuffer();
  return Error::success();
}

void writeExpectation(raw_ostream &OS, Expectation Wanted) {
  llvm::yaml::Output Yaml(OS);
  Yaml << Wanted;
}

Expected<std::vector<Pair>> loadReproducers(StringRef Folder,
                                            ArrayRef<std::string> Names,
                                            StringRef Project) {
  std::string Root = resolvePath(currentDirectory(), Folder);
  return loadChosen(Root, Names, "reproducers", [&](StringRef Name) {
    return loadReproducer(Root, Name, Project);
  });
}

} // namespace culint::probe
