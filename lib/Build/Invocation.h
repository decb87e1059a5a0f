// What one compiler, linker or archiver command asks for.

#ifndef CULINT_BUILD_INVOCATION_H
#define CULINT_BUILD_INVOCATION_H

#include "Build/Project.h"
#include "Shell/Patterns.h"
#include "Shell/Script.h"

#include <optional>

namespace culint {

struct Invocation {
  enum class Action : uint8_t {
    /// Preprocessing, dependency listing and whatever else leaves no code.
    Ignore,
    Compile,
    CompileModule,
    DeviceLink,
    PartialLink,
    Archive,
    Link,
  };

  struct Input {
    /// A path as spelled, or what follows `-l`.
    std::string Name;
    bool IsLibraryName = false;
    bool WholeArchive = false;
    bool PreferStatic = false;
    /// Set for source files.
    std::optional<Language> Lang;
    /// Named inside `-Xlinker` or `-Wl`.
    bool IsLinkerOption = false;
    unsigned Group = 0;
  };

  Action Does = Action::Link;
  std::string Program;
  std::string Directory;
  CommandLine Spelled;
  std::string Output;
  std::string OutputDirectory;
  std::vector<Input> Inputs;
  std::vector<std::string> LibraryDirs;
  bool Shared = false;
  bool LinksDeviceCode = false;
  bool ExportsSymbols = false;
  bool IgnoresOrder = false;
  bool DropsUnusedCode = false;
  bool KeepsKernels = false;
  bool BindsOwnSymbols = false;
  /// nvcc adds `-lcudadevrt` by itself.
  bool AddsDeviceRuntime = false;
  /// A flag such as `-fno-inline` overrides the level of optimisation.
  bool KeepsFunctions = false;
  /// Adds to an archive that an earlier command began.
  bool Appends = false;

  /// The command substitutions whose output is missing from its options.
  std::vector<std::string> NotRun;

  /// What all of the command's units have in common.
  Unit Common;
  /// Overrides of defaults that depend on the toolkit's version.
  std::optional<bool> StaticTemplateStubs;
  std::optional<bool> HiddenKernels;
  /// Where Clang, as the CUDA compiler, is told the toolkit is.
  std::string CudaPath;
  /// As nvcc's -ccbin or Clang's --gcc-toolchain names it: a program, or its
  /// folder.
  std::string HostCompiler;
  /// Architectures that only the toolkit's version settles: `all`, `all-major`
  /// or `native`.
  std::string ArchGroup;

  /// State that applies to the inputs that follow.
  std::optional<Language> ForcedLanguage;
  bool InWholeArchive = false;
  bool InStatic = false;
  unsigned Group = 0, GroupCount = 0;
  /// InWholeArchive and InStatic, as the linker's `--push-state` saved them.
  SmallVector<std::pair<bool, bool>, 1> SavedStates;

  /// A pattern such as `*.cu` adds each source that it matches.
  void addFile(StringRef Path);
  void addLibrary(StringRef Library);
  /// Sets the language of later inputs from the value of `-x`.
  void forceLanguage(StringRef Spelling);
  /// Adds the architectures that \p Spelling names, such as `sm_90a`.
  void addArch(StringRef Spelling);
  /// Adds the images of a list such as `[sm_90,compute_90]`.
  void addImages(StringRef List);
};

/// Each of these reads one program's arguments into \p Into. An option that
/// it does not know is passed over.
Error readNvccOptions(ArrayRef<std::string> Arguments, Invocation &Into);
Error readGnuOptions(ArrayRef<std::string> Arguments, Invocation &Into);
void readLinkerOptions(ArrayRef<std::string> Arguments, Invocation &Into);
Error readArchiverOptions(ArrayRef<std::string> Arguments, Invocation &Into);

/// The language that the name of \p Path stands for, if it is a source's.
std::optional<Language> languageOfFile(StringRef Path);

/// Whether the name of \p Path is an object's or a library's.
bool isBinary(StringRef Path);

/// \p Arguments with the words of each `@file` and, for nvcc, each
/// `--options-file` in its place.
Expected<std::vector<std::string>>
expandOptionsFiles(ArrayRef<std::string> Arguments, StringRef Directory);

} // namespace culint

#endif
