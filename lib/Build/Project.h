// What a build compiles and links, as plain data.

#ifndef CULINT_BUILD_PROJECT_H
#define CULINT_BUILD_PROJECT_H

#include "Support/LLVM.h"

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace culint {

struct OwnFunctions;

using UnitId = unsigned;
using TargetId = unsigned;

enum class Language : uint8_t { C, Cxx, Cuda };

/// A virtual architecture: `compute_90a` is {90, 'a'}.
struct GpuArch {
  unsigned Number = 0;
  char Suffix = 0;
  auto operator<=>(const GpuArch &) const = default;
  void fields(auto &Visit) { Visit(Number, Suffix); }
};

/// What an object holds for the device: `sm_90`, or the PTX `compute_90`.
struct GpuImage {
  GpuArch Arch;
  bool IsPtx = false;

  /// Whether nvlink can make code for \p Real from it.
  bool serves(GpuArch Real) const {
    if (Arch.Suffix == 'a')
      return Arch.Number == Real.Number;
    return Arch.Number <= Real.Number &&
           ((IsPtx && !Arch.Suffix) || Arch.Number / 10 == Real.Number / 10);
  }
  bool operator==(const GpuImage &) const = default;
  void fields(auto &Visit) { Visit(Arch, IsPtx); }
};

struct Toolkit {
  std::string IncludeDir;
  /// As `CUDART_VERSION`: 13000 is CUDA 13.0. Zero for no toolkit.
  unsigned Version = 0;

  unsigned major() const { return Version / 1000; }
  unsigned minor() const { return Version % 1000 / 10; }
  bool operator==(const Toolkit &) const = default;
  void fields(auto &Visit) { Visit(IncludeDir, Version); }
};

/// A command as a shell would take it. It does not tell units apart.
struct CommandLine {
  std::string Program, Arguments;

  bool operator==(const CommandLine &) const { return true; }
  void fields(auto &Visit) { Visit(Program, Arguments); }
};

/// One source file under one command.
struct Unit {
  std::string Source;
  /// The command's name for it, if that is a symbolic link in another folder.
  /// Its `#include "..."` lines start from there.
  std::string SourceLink;
  std::string Directory;
  /// Empty if the command links it at once.
  std::string Object;
  Language Lang = Language::Cxx;
  /// Everything that bears on the parse, spelled for Clang, with absolute
  /// paths. Only options known to be inert are let through.
  std::vector<std::string> Flags;
  std::string Standard;
  /// Of the GCC that compiles or preprocesses it; empty for another compiler.
  std::string GccVersion;
  Toolkit Cuda;
  /// Ascending; never empty for a CUDA unit.
  std::vector<GpuArch> Archs;
  /// Empty if they are not known, as with `-arch=native`.
  std::vector<GpuImage> Images;
  /// The CMake target that compiles it, for advice in CMake's terms.
  std::string CMakeTarget;
  /// Where there is no such target: nvcc's command, for advice in its terms.
  CommandLine Nvcc;
  /// What the settings say of the project's functions, if anything.
  std::shared_ptr<const OwnFunctions> Own;
  /// Set where it is parsed to try a fix: the words whose meaning is in
  /// question.
  std::optional<std::vector<std::string>> TrialWords;

  /// The host compiler's level of optimisation; zero if it does not inline.
  uint8_t InliningLevel = 0;
  /// The linker can drop each of its functions alone.
  bool HasFunctionSections = false;
  bool ByNvcc = false;
  bool Relocatable = false;
  bool ExtensibleWholeProgram = false;
  bool DeviceDebug = false;
  /// With `-dopt`, the device's code is optimised in spite of DeviceDebug.
  bool OptimisesDebugCode = false;
  /// Compiled to PTX or the like, to be linked when it is loaded.
  bool StopsAtIntermediate = false;
  /// Compiled to a module that a program loads, not to an object.
  bool IsLoadedModule = false;
  /// Kernel templates' host stubs are local to this unit.
  bool StaticTemplateStubs = false;
  bool HiddenKernels = false;
  bool IsInDefaultBuild = true;

  bool isCuda() const { return Lang == Language::Cuda; }
  bool optimisesDeviceCode() const {
    return !DeviceDebug || OptimisesDebugCode;
  }
  bool operator==(const Unit &) const = default;
  void fields(auto &Visit) {
    Visit(Source, SourceLink, Directory, Object, Lang, Flags, Standard,
          GccVersion, Cuda, Archs, Images, CMakeTarget, Nvcc, InliningLevel,
          HasFunctionSections, ByNvcc, Relocatable, ExtensibleWholeProgram,
          DeviceDebug, StopsAtIntermediate, IsLoadedModule, StaticTemplateStubs,
          HiddenKernels, OptimisesDebugCode);
  }
};

struct LinkInput {
  enum class Kind : uint8_t { Unit, Target };
  Kind K;
  unsigned Id;
  bool WholeArchive = false;
  /// nvcc hands it to the host's linker unread, so its device link lacks it.
  bool BypassesNvcc = false;
  /// From 1, the `--start-group` that it follows; zero outside any.
  unsigned Group = 0;
  bool operator==(const LinkInput &) const = default;
  void fields(auto &Visit) { Visit(K, Id, WholeArchive, BypassesNvcc, Group); }
};

enum class TargetKind : uint8_t {
  Executable,
  SharedLibrary,
  Archive,
  /// The object that `nvcc -dlink` makes of its inputs' device code.
  DeviceLink,
  /// The object that `ld -r` makes.
  PartialLink,
  /// All units that no command links.
  Unlinked,
};

struct Target {
  TargetKind Kind = TargetKind::Executable;
  std::string Output;
  std::string CMakeTarget;
  std::vector<LinkInput> Inputs;
  /// The program that drives the link, as the build spells it.
  std::string Linker;
  /// Where there is no CMake target: the step, for advice in its terms.
  std::string Directory;
  CommandLine Command;
  /// The real architectures of its device link; empty if they are not known.
  std::vector<GpuArch> Archs;
  /// How many of Inputs are read before `-lcudadevrt`, if it has that.
  std::optional<unsigned> DeviceRuntimeAt;
  bool ByNvcc = false;
  /// The link does its own device link, as nvcc's does.
  bool LinksDeviceCode = false;
  /// An archive may serve what comes after it, as under nvcc or lld.
  bool IgnoresOrder = false;
  /// As with `--gc-sections`.
  bool DropsUnusedCode = false;
  /// An option, or a library with plain objects, keeps nvlink from dropping the
  /// kernels that its inputs do not launch.
  bool KeepsKernels = false;
  /// Its symbols and another library's do not stand in for each other, as with
  /// `-Bsymbolic`.
  bool BindsOwnSymbols = false;
  /// Libraries loaded at run time can bind to this executable's symbols.
  bool ExportsSymbols = false;
  bool IsInDefaultBuild = true;
  /// Objects and archives that belong to the project but that no command
  /// makes. They may define anything.
  std::vector<std::string> UnknownObjects;
  /// Libraries from outside the build, other than the system's and toolkit's.
  std::vector<std::string> ForeignLibraries;

  bool isFinalLink() const {
    return Kind == TargetKind::Executable || Kind == TargetKind::SharedLibrary;
  }
  bool hasDeviceLink() const {
    return Kind == TargetKind::DeviceLink || LinksDeviceCode;
  }
  void fields(auto &Visit) {
    Visit(Kind, Output, CMakeTarget, Inputs, Linker, Directory, Command, Archs,
          DeviceRuntimeAt, ByNvcc, LinksDeviceCode, IgnoresOrder,
          DropsUnusedCode, KeepsKernels, BindsOwnSymbols, ExportsSymbols,
          UnknownObjects, ForeignLibraries);
  }
};

/// A command that seems to compile something, in a way that is not known.
struct UnreadCommand {
  /// Failing that, the script or the folder that the command is in.
  std::string Source;
  std::string Reason;
  bool IsInDefaultBuild = true;
};

struct Project {
  std::vector<Unit> Units;
  /// Every unit is an input of at least one target, and no target is, however
  /// indirectly, an input of itself.
  std::vector<Target> Targets;
  std::vector<UnreadCommand> Unread;
  /// The build may have more units, which can define anything.
  bool IsPartial = false;
  /// What the user should know about how the build was read.
  std::vector<std::string> Notes;
};

/// Adds the target of the units that no other target links, if there are any.
void gatherUnlinked(Project &P);

} // namespace culint

#endif
