// The pairs of programs in runtime_probes/.

#ifndef CULINT_PROBE_PAIR_H
#define CULINT_PROBE_PAIR_H

#include "Probe/Patch.h"

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace llvm::yaml {
class Input;
} // namespace llvm::yaml

namespace culint::probe {

/// Where a program can fail, in the order that it gets there.
enum class Stage : uint8_t { Compile, DeviceLink, Link, Load, Run };
constexpr std::array<StringLiteral, 5> StageNames = {"compile", "device-link",
                                                     "link", "load", "run"};

/// Each side's commands, one for each step, and the program that they make.
constexpr StringLiteral BuildScript = "build.sh";
constexpr StringLiteral ProgramName = "app";

/// What shows the fault of a reproducer.
struct Expectation {
  enum class Comparison : uint8_t {
    None,
    /// The last run's results differ from those of the two before it.
    Runs,
    /// The two sides' results differ, and each is the same in its last two
    /// runs.
    Sides,
  };

  /// Of its finding.
  std::string Fingerprint;
  /// The sanitizer's report has to name one of these, as `src/main.cu:12`.
  std::vector<std::string> Lines;
  Comparison Compares = Comparison::None;
};

/// A program with a fault, and the same program with the fix.
struct Pair {
  /// `<rule>/<pattern>`.
  std::string Name;
  /// Prose, in Markdown.
  std::string Fault;
  std::string Fix;

  Stage FailsAt = Stage::Run;
  /// A regular expression for one line of what the failing step prints.
  std::string Shows;
  /// The first major version of the toolkit in which this is a fault.
  unsigned NeedsCuda = 0;
  /// It is no fault where the GPU can read pageable memory.
  bool PassesWithPageableAccess = false;

  /// Only for a reproducer, which has none of the above but its name.
  std::optional<Expectation> Reproduces;

  Sources Faulty;
  /// A reproducer's may be empty.
  Sources Fixed;
  std::string Diff;
  /// Of both sides and the stated failure, but not of the prose.
  std::string Hash;

  StringRef rule() const { return StringRef(Name).split('/').first; }
};

/// The folder \p Given, or if that is empty, the runtime_probes/ that goes with
/// this program.
Expected<std::string> findProbes(StringRef Given);

/// The pairs in \p Folder that \p Names select, sorted. A name is a rule's or a
/// pair's, and no name at all selects every pair.
Expected<std::vector<Pair>> loadPairs(StringRef Folder,
                                      ArrayRef<std::string> Names);

/// Likewise for any folder of folders in two levels. \p What they are is for
/// errors.
Expected<std::vector<Pair>>
loadChosen(StringRef Folder, ArrayRef<std::string> Names, StringRef What,
           function_ref<Expected<Pair>(StringRef Name)> Load);

/// Has \p Read take \p Text, and gives the first problem with its line.
Error readYaml(StringRef Text, function_ref<void(llvm::yaml::Input &)> Read);
std::string hashOf(const Pair &P);

/// The paths of what is in \p Folder, sorted, without hidden files. Empty if it
/// cannot be read.
std::vector<std::string> listFolder(const Twine &Folder);

} // namespace culint::probe

#endif
