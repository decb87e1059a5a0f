// Findings in the protocol's terms.

#ifndef CULINT_SERVER_PRESENTER_H
#define CULINT_SERVER_PRESENTER_H

#include "Server/Connection.h"
#include "Server/Workspace.h"

namespace culint::server {

constexpr StringLiteral ProbeCommand = "culint.runProbe";

/// Empty for a URI that is not a file's.
std::string pathOf(const json::Value &Uri);

/// What the editor has said of itself, and what outlasts a request.
struct Editor {
  bool ShowsSteps = false, ShowsMarkdown = false, ShowsProgress = false;
  bool TakesVersionedEdits = false;
  /// The workspace's folder, as the editor spells it and resolved.
  std::string Root, ResolvedRoot;
  /// The link to each rule's page that has been asked for.
  DenseMap<const Rule *, std::string> Pages;
  /// What the probes that were run here did, by pair.
  StringMap<std::string> Probed;
};

/// Of one moment: it keeps the texts that it reads.
class Presenter {
public:
  Presenter(const Workspace &Work, Editor &Client)
      : Work(Work), Client(Client), All(Work.shown()) {}

  /// By path.
  std::map<std::string, json::Array> diagnostics();
  json::Value hover(StringRef Path, Cursor At);
  /// The fixes, suppressions and probes of the findings on these lines.
  json::Array actions(StringRef Path, int64_t FirstLine, int64_t LastLine);

  std::string uriOf(StringRef Path) const;

private:
  const EditorLines &linesOf(StringRef Path);
  /// As offsets. A place with no length gets the word that starts there.
  std::pair<size_t, size_t> extentOf(const Location &Where);
  json::Value rangeOf(StringRef Path, std::pair<size_t, size_t> Extent);
  json::Value rangeOf(const Location &Where);

  json::Value diagnosticOf(const Finding &F);
  json::Value remarkOn(StringRef Path, const Location &Where, int Severity,
                       const Twine &Message);
  json::Value stepAt(const Location &Where, StringRef Message);
  std::string pageOf(const Rule &R);

  json::Value workspaceEditOf(ArrayRef<Edit> Edits);
  Edit suppressionOf(const Finding &F);
  std::string explanationOf(const Finding &F) const;

  const Workspace &Work;
  Editor &Client;
  PublishedFindings All;
  StringMap<std::string> Saved;
  StringMap<EditorLines> Indexed;
};

} // namespace culint::server

#endif
