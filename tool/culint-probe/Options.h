#ifndef CULINT_TOOL_PROBE_OPTIONS_H
#define CULINT_TOOL_PROBE_OPTIONS_H

#include "Help/Interface.h"
#include "Probe/Runner.h"

namespace culint::probe {

enum class Action : uint8_t { Run, WriteSources, Explain, ShowRecorded };
enum class Format : uint8_t { Text, Json, Sarif };

/// What culint-probe was asked to do.
struct Request {
  Action Does = Action::Run;
  /// Of rules and pairs.
  std::vector<std::string> Names;
  std::string Findings;
  std::string Probes;
  /// What `culint reproduce` has written, and the project to take their fixed
  /// sides from.
  std::string Reproducers, Project;
  /// A folder of programs to run instead of building them.
  std::string Prebuilt;
  /// Where Action::WriteSources writes.
  std::string SourcesFolder;
  RunOptions Options;
  Format ReportFormat = Format::Text;
  bool Records = false;
};

help::Interface describeInterface();

/// Reads the whole command line. Exits after --help and --version.
Expected<Request> parseArguments(ArrayRef<const char *> Arguments);

} // namespace culint::probe

#endif
