#include "Build/Select.h"

#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace culint {
namespace {

namespace path = llvm::sys::path;

/// `solver`, `libsolver.so` and `lib/libsolver.so` all name one target.
bool isNamed(const Target &T, StringRef Wanted) {
  StringRef Bare = path::filename(T.Output).split('.').first;
  return (
      T.CMakeTarget == Wanted || T.Output == Wanted ||
      StringRef(T.Output).ends_with(("/" + Wanted).str()) ||
      (T.CMakeTarget.empty() && Bare.consume_front("lib") && Bare == Wanted));
}

class Selection {
public:
  explicit Selection(const Project &Whole)
      : Whole(Whole), Units(Whole.Units.size()), Targets(Whole.Targets.size()) {
  }

  void addDefaultBuild() {
    for (auto [Id, U] : llvm::enumerate(Whole.Units))
      if (U.IsInDefaultBuild)
        Units.set(Id);
    for (auto [Id, T] : llvm::enumerate(Whole.Targets))
      if (T.IsInDefaultBuild)
        addTarget(Id);
  }

  void addAll() {
    Units.set();
    Targets.set();
  }

  Error addTargetNamed(StringRef Wanted) {
    bool IsFound = false;
    std::vector<StringRef> Names;
    for (auto [Id, T] : llvm::enumerate(Whole.Targets)) {
      Names.push_back(T.CMakeTarget.empty() ? path::filename(T.Output)
                                            : StringRef(T.CMakeTarget));
      if (isNamed(T, Wanted)) {
        addTarget(Id);
        IsFound = true;
      }
    }
    // An object library has no link, and neither has a database.
    for (auto [Id, U] : llvm::enumerate(Whole.Units)) {
      if (!U.CMakeTarget.empty())
        Names.push_back(U.CMakeTarget);
      if (U.CMakeTarget == Wanted) {
        Units.set(Id);
        IsFound = true;
      }
    }
    if (IsFound)
      return Error::success();
    return makeError(
        "the build has no target '" + Wanted + "' that compiles or links" +
        (Names.empty()
             ? ""
             : "; the nearest is '" + nearestName(Wanted, Names).str() + "'"));
  }

  /// Leaves only the units of \p Sources.
  void narrowTo(ArrayRef<std::string> Sources) {
    for (auto [Id, U] : llvm::enumerate(Whole.Units))
      if (!llvm::is_contained(Sources, U.Source))
        Units.reset(Id);
  }

  bool has(StringRef Source) const {
    return llvm::any_of(Units.set_bits(), [&](unsigned Id) {
      return Whole.Units[Id].Source == Source;
    });
  }

  void addSource(StringRef Source) {
    for (auto [Id, U] : llvm::enumerate(Whole.Units))
      if (U.Source == Source)
        Units.set(Id);
  }

  size_t countLeftOut() const {
    return llvm::count_if(llvm::enumerate(Whole.Targets), [&](auto Each) {
      return !Targets[Each.index()] &&
             (Each.value().isFinalLink() ||
              Each.value().Kind == TargetKind::Archive);
    });
  }
  size_t countUnitsLeftOut() const { return Units.size() - Units.count(); }

  /// Of what is missing from the links that are chosen.
  void addNotes(std::vector<std::string> &Notes) const {
    if (Whole.Targets.empty())
      Notes.emplace_back(
          "the build has no link commands; only faults that hold "
          "however the units are linked are reported");
    for (unsigned Id : Targets.set_bits())
      if (const Target &T = Whole.Targets[Id];
          !T.UnknownObjects.empty() && T.Kind != TargetKind::DeviceLink)
        Notes.push_back(
            formatv("no command makes {0} from CUDA, C++ or C; rules that "
                    "need all of '{1}' are held back",
                    listOf(T.UnknownObjects), displayPath(T.Output)));
  }

  Project extract() const;

private:
  void addTarget(TargetId Id) {
    if (Targets[Id])
      return;
    Targets.set(Id);
    for (const LinkInput &In : Whole.Targets[Id].Inputs)
      if (In.K == LinkInput::Kind::Unit)
        Units.set(In.Id);
      else
        addTarget(In.Id);
  }

  const Project &Whole;
  llvm::BitVector Units, Targets;
};

/// A unit that is left out of a link stays there as an unknown object, so that
/// no rule argues from its absence.
Project Selection::extract() const {
  Project Part;
  std::vector<unsigned> UnitIds(Units.size()), TargetIds(Targets.size());
  for (unsigned Id : Units.set_bits()) {
    UnitIds[Id] = Part.Units.size();
    Part.Units.push_back(Whole.Units[Id]);
  }
  for (unsigned Id : Targets.set_bits()) {
    TargetIds[Id] = Part.Targets.size();
    Part.Targets.push_back(Whole.Targets[Id]);
  }
  for (Target &T : Part.Targets)
    llvm::erase_if(T.Inputs, [&](LinkInput &In) {
      bool IsUnit = In.K == LinkInput::Kind::Unit;
      bool IsLeftOut = IsUnit && !Units[In.Id];
      if (IsLeftOut)
        T.UnknownObjects.push_back(Whole.Units[In.Id].Source);
      In.Id = IsUnit ? UnitIds[In.Id] : TargetIds[In.Id];
      return IsLeftOut;
    });
  gatherUnlinked(Part);
  return Part;
}

} // namespace

Expected<Project> selectPart(Project Whole, const BuildInput &Input) {
  Selection Chosen(Whole);
  if (Input.Targets.empty())
    Chosen.addDefaultBuild();
  for (StringRef Wanted : Input.Targets)
    if (Wanted == EveryTarget)
      Chosen.addAll();
    else if (Error E = Chosen.addTargetNamed(Wanted))
      return E;

  std::vector<std::string> Sources;
  for (const std::string &File :
       Input.namesBuild() ? Input.Files : std::vector<std::string>()) {
    const std::string &Source =
        Sources.emplace_back(resolvePath(currentDirectory(), File));
    if (!Chosen.has(Source) && Input.Targets.empty())
      Chosen.addSource(Source);
    if (!Chosen.has(Source) &&
        llvm::none_of(Whole.Unread, [&](const UnreadCommand &Each) {
          return Each.Source == Source;
        }))
      return makeError(
          "no command of the " +
          Twine(Input.Targets.empty() ? "build" : "target") + " compiles '" +
          File +
          (llvm::sys::fs::exists(Source)
               ? "'; for what is found in a header or a folder, use --only"
               : "', which does not exist"));
  }
  if (!Sources.empty())
    Chosen.narrowTo(Sources);

  Project Part = Chosen.extract();
  Part.Notes = std::move(Whole.Notes);
  if (Sources.empty() && Whole.Unread.empty())
    Chosen.addNotes(Part.Notes);
  Part.IsPartial = !Sources.empty();
  // What an unread command makes is not known, so any target may need it.
  llvm::copy_if(Whole.Unread, std::back_inserter(Part.Unread),
                [&](const UnreadCommand &Each) {
                  return Sources.empty()
                             ? Each.IsInDefaultBuild || !Input.Targets.empty()
                             : llvm::is_contained(Sources, Each.Source);
                });
  if (!Part.Unread.empty()) {
    Part.IsPartial = true;
    for (Target &T : Part.Targets)
      T.UnknownObjects.push_back(Part.Unread.front().Source);
  }
  if (!Sources.empty() && Chosen.countUnitsLeftOut() != 0)
    Part.Notes.emplace_back("only the named files are analysed, so rules that "
                            "need all of a program are held back");
  else if (Input.Targets.empty() && Chosen.countUnitsLeftOut() != 0)
    Part.Notes.push_back(formatv(
        "the default build leaves out {0} with {1}, and so does this check; "
        "name one with --target, or all with --target '{2}'",
        countOf(Chosen.countLeftOut(), "target"),
        countOf(Chosen.countUnitsLeftOut(), "unit"), EveryTarget));
  return Part;
}

} // namespace culint
