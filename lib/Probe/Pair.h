// The pairs of programs in runtime_probes/.

#ifndef CULINT_PROBE_PAIR_H
#define CULINT_PROBE_PAIR_H

#include "Probe/Patch.h"

#include <array>
#include <cstdint>
#include <vector>

namespace culint::probe {

/// Where a program can fail, in the order that it gets there.
enum class Stage : uint8_t { Compile, DeviceLink, Link, Load, Run };
constexpr std::array<StringLiteral, 5> StageNames = {"compile", "device-link",
                                                     "link", "load", "run"};

/// Each side's commands, one for each step, and the program that they make.
constexpr StringLiteral BuildScript = "build.sh";
constexpr StringLiteral ProgramName = "app";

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

  Sources Faulty;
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

/// The paths of what is in \p Folder, sorted, without hidden files. Empty if it
/// cannot be read.
std::vector<std::string> listFolder(const Twine &Folder);

} // namespace culint::probe

#endif
