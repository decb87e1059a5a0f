#ifndef CULINT_TOOL_OPTIONS_H
#define CULINT_TOOL_OPTIONS_H

#include "Build/Load.h"
#include "Driver/Driver.h"
#include "Help/Interface.h"

namespace culint {

enum class Format : uint8_t { Text, Json, Sarif, GitHub, GitLab, Html };
enum class ColorMode : uint8_t { Auto, Always, Never };
enum class FixMode : uint8_t { None, Write, Diff };

struct ReportFile {
  Format As = Format::Text;
  /// "-" is standard output.
  std::string Path;
};

/// How `culint setup-py` is to come by the build.
struct SetupRequest {
  std::string Script = "setup.py";
  std::string Python = "python3";
  std::string SavedCommands;
};

/// The findings that `culint reproduce` is for, and where it writes.
struct ReproduceRequest {
  /// Each is a rule, a fingerprint or FILE:LINE. With none, it is for all.
  std::vector<std::string> Selectors;
  std::string Folder = "repro";
};

/// The commands that check a build.
enum class Verb : uint8_t { Check, SetupPy, Reproduce };

/// What `culint check` was asked to do.
struct CheckRequest {
  BuildInput Input;
  std::optional<SetupRequest> Setup;
  std::optional<ReproduceRequest> Reproduce;
  CheckOptions Options;
  /// The first is that of --format and --output.
  std::vector<ReportFile> Reports;
  bool OmitsSuppressed = false;
  ColorMode Color = ColorMode::Auto;
  FixMode Fixes = FixMode::None;
  bool TakesUnsafeFixes = false;
  bool AllowIncomplete = false;
  bool Confirms = false;
  bool ShowsCoverage = false;
  /// Part of the names of those whose IR is shown; empty for none.
  std::string PrintedFunctions;
  bool ShowsTimings = false;
  bool IsVerbose = false;
  bool WantsHelp = false;
};

/// Reads the arguments that follow one of those.
Expected<CheckRequest> parseCheckArguments(ArrayRef<const char *> Arguments,
                                           Verb Does = Verb::Check);

/// The options of `culint check`, in the order of its help.
std::vector<help::OptionGroup> checkOptions();
/// Those of them that `culint lsp` takes.
std::vector<help::OptionGroup> lspOptions();
std::vector<help::OptionGroup> setupOptions();
std::vector<help::OptionGroup> reproduceOptions();

/// The words that their placeholders stand for.
StringMap<std::vector<help::Entry>> optionChoices();

void printHelp(raw_ostream &OS);
void printLspHelp(raw_ostream &OS);
void printSetupHelp(raw_ostream &OS);
void printReproduceHelp(raw_ostream &OS);
void printOptions(raw_ostream &OS, ArrayRef<help::OptionGroup> Groups);

} // namespace culint

#endif
