#include "Report/Report.h"
#include "Report/RulePages.h"
#include "Server/Presenter.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LSP/Protocol.h"

namespace culint::server {
namespace {

/// As the protocol numbers them.
enum Severity : uint8_t { Fault = 1, Warning, Information };

int severityOf(Level L) { return L == Level::Error ? Fault : Warning; }

json::Value toJson(Cursor At) {
  return json::Object{{"line", At.Line}, {"character", At.Character}};
}

std::string fileUri(StringRef Path) {
  auto Uri = llvm::expectedToOptional(llvm::lsp::URIForFile::fromFile(Path));
  return Uri ? Uri->uri().str() : "";
}

} // namespace

std::string pathOf(const json::Value &Uri) {
  auto File = llvm::expectedToOptional(
      llvm::lsp::URIForFile::fromURI(Uri.getAsString().value_or("")));
  return File ? File->file().str() : "";
}

std::string Presenter::uriOf(StringRef Path) const {
  if (auto It = Work.Documents.find(Path); It != Work.Documents.end())
    return It->second.Uri;
  // Behind a link, the editor would take it for another file.
  return isUnder(Path, Client.ResolvedRoot) &&
                 Client.Root != Client.ResolvedRoot
             ? fileUri(Client.Root +
                       Path.substr(Client.ResolvedRoot.size()).str())
             : fileUri(Path);
}

const EditorLines &Presenter::linesOf(StringRef Path) {
  if (auto It = Indexed.find(Path); It != Indexed.end())
    return It->second;
  auto Open = Work.Documents.find(Path);
  const std::string &Text =
      Open != Work.Documents.end()
          ? Open->second.Text
          : Saved[Path] = llvm::expectedToOptional(readTextFile(Path, "source"))
                              .value_or("");
  return Indexed.try_emplace(Path, Text).first->second;
}

std::pair<size_t, size_t> Presenter::extentOf(const Location &Where) {
  const EditorLines &In = linesOf(Where.File.str());
  size_t Begin = In.offsetOf(Position{Where.Line, Where.Column});
  size_t Length =
      Where.Length != 0
          ? Where.Length
          : In.Text.substr(Begin)
                .take_while([](char C) {
                  return llvm::isAlnum(C) || C == '_' || !llvm::isASCII(C);
                })
                .size();
  return {Begin,
          In.offsetOf(Position{
              Where.Line, static_cast<uint32_t>(Where.Column +
                                                std::max<size_t>(Length, 1))})};
}

json::Value Presenter::rangeOf(StringRef Path,
                               std::pair<size_t, size_t> Extent) {
  const EditorLines &In = linesOf(Path);
  return json::Object{{"start", toJson(In.cursorOf(Extent.first))},
                      {"end", toJson(In.cursorOf(Extent.second))}};
}

json::Value Presenter::rangeOf(const Location &Where) {
  return rangeOf(Where.File.str(), extentOf(Where));
}

/// The pages are in the program, so a link needs a copy on disk.
std::string Presenter::pageOf(const Rule &R) {
  auto [It, IsNew] = Client.Pages.try_emplace(&R);
  if (!IsNew)
    return It->second;
  std::string Folder =
      resolvePath(currentDirectory(), Work.Options.CacheFolder + "/rules");
  std::string Path = (Folder + "/" + R.Id + ".md").str();
  if (!llvm::sys::fs::create_directories(Folder) &&
      !llvm::errorToBool(
          writeFile(Path, [&](raw_ostream &OS) { OS << rulePage(R); })))
    It->second = fileUri(Path);
  return It->second;
}

json::Value Presenter::stepAt(const Location &Where, StringRef Message) {
  return json::Object{
      {"location", json::Object{{"uri", uriOf(Where.File.str())},
                                {"range", rangeOf(Where)}}},
      {"message", textValue(Message)}};
}

json::Value Presenter::diagnosticOf(const Finding &F) {
  std::string Message = F.Message;
  json::Array Steps;
  for (const Note &Step : F.Notes)
    if (!Step.Where)
      Message += "\nnote: " + Step.Message;
    else if (Client.ShowsSteps)
      Steps.push_back(stepAt(Step.Where, Step.Message));
    else
      Message += "\n" + describe(Step.Where) + ": note: " + Step.Message;
  json::Object Result{{"range", rangeOf(F.Where)},
                      {"severity", severityOf(F.Severity)},
                      {"source", "culint"},
                      {"code", F.Of->Id},
                      {"message", textValue(Message)}};
  if (std::string Page = pageOf(*F.Of); !Page.empty())
    Result["codeDescription"] = json::Object{{"href", Page}};
  if (!Steps.empty())
    Result["relatedInformation"] = std::move(Steps);
  return Result;
}

/// At \p Where if that is in \p Path, and else on its first line.
json::Value Presenter::remarkOn(StringRef Path, const Location &Where,
                                int Severity, const Twine &Message) {
  bool IsHere = Where && Where.File.str() == Path;
  json::Object Result{
      {"range", IsHere ? rangeOf(Where)
                       : rangeOf(Path, {0, linesOf(Path).line(0).size()})},
      {"severity", Severity},
      {"source", "culint"},
      {"message", textValue(Message)}};
  if (Where && !IsHere && Client.ShowsSteps)
    Result["relatedInformation"] = json::Array{stepAt(Where, "the error")};
  return Result;
}

std::map<std::string, json::Array> Presenter::diagnostics() {
  std::map<std::string, json::Array> ByPath;
  for (const Finding &F : All.Shown)
    if (F.Where)
      ByPath[F.Where.File.str().str()].push_back(diagnosticOf(F));
  for (const Note &Stale : All.StaleNolints)
    ByPath[Stale.Where.File.str().str()].push_back(
        remarkOn(Stale.Where.File.str(), Stale.Where,
                 severityOf(All.StaleLevel), Stale.Message));
  for (const IncompleteUnit &Lost : All.Incomplete) {
    json::Value Remark =
        remarkOn(Lost.Source, Lost.Where, Warning, describe(Lost));
    if (!llvm::is_contained(ByPath[Lost.Source], Remark))
      ByPath[Lost.Source].push_back(std::move(Remark));
  }
  for (const auto &[Path, D] : Work.Documents) {
    if (D.Problem)
      ByPath[Path].push_back(remarkOn(
          Path, D.Problem->Where, Information,
          "the findings are those of the last text that could be analysed: " +
              D.Problem->Reason));
    if (!D.Caveat.empty())
      ByPath[Path].push_back(remarkOn(Path, {}, Information, D.Caveat));
  }
  return ByPath;
}

} // namespace culint::server
