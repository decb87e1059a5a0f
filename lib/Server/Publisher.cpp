#include "Server/Publisher.h"

namespace culint::server {

void Publisher::tell(MessageType Type, const std::string &Text) {
  bool IsLog = Type == MessageType::Log;
  Link.notify(IsLog ? "window/logMessage" : "window/showMessage",
              json::Object{{"type", static_cast<int>(Type)},
                           {"message", textValue("culint: " + Text)}});
}

void Publisher::showDiagnostics(Workspace &Work) {
  Presenter Now(Work, Client);
  std::map<std::string, json::Array> Current = Now.diagnostics();
  for (const auto &[Path, Last] : Published)
    Current[Path];
  for (const auto &[Path, D] : Work.Documents)
    Current[Path];
  for (auto &[Path, Diagnostics] : Current) {
    json::Object Params{{"uri", Now.uriOf(Path)}};
    Publication &Last = Published[Path];
    bool HasChanged = Diagnostics != Last.Diagnostics;
    if (auto It = Work.Documents.find(Path); It != Work.Documents.end()) {
      Params["version"] = It->second.Version;
      HasChanged |= std::exchange(It->second.NeedsPublishing, false);
    }
    if (!Last.Diagnostics.empty() &&
        pathOf(Last.Uri) != pathOf(Params["uri"])) {
      Link.notify(
          "textDocument/publishDiagnostics",
          json::Object{{"uri", Last.Uri}, {"diagnostics", json::Array()}});
      HasChanged = true;
    }
    Last = {Now.uriOf(Path), Diagnostics};
    if (Diagnostics.empty())
      Published.erase(Path);
    Params["diagnostics"] = std::move(Diagnostics);
    if (HasChanged)
      Link.notify("textDocument/publishDiagnostics", std::move(Params));
  }
}

void Publisher::showProgress(const std::optional<UnitsParsed> &Now) {
  auto Send = [&](json::Object State) {
    Link.notify("$/progress", json::Object{{"token", progressToken()},
                                           {"value", std::move(State)}});
  };
  if (Bar == Meter::Off && Now && Client.ShowsProgress) {
    ++Bars;
    Bar = Meter::Asked;
    Link.call(progressToken(), "window/workDoneProgress/create",
              json::Object{{"token", progressToken()}});
  } else if (Bar == Meter::On && !Now) {
    Bar = Meter::Off;
    Send(json::Object{{"kind", "end"}});
  } else if (Now && (Bar == Meter::Granted ||
                     (Bar == Meter::On && *Now != Reported))) {
    Reported = *Now;
    json::Object State{
        {"kind", Bar == Meter::On ? "report" : "begin"},
        {"message",
         Now->Done == Now->Total
             ? "checking the project"
             : formatv("indexing {0}/{1}", Now->Done, Now->Total).str()},
        {"percentage", Now->Done * 100 / (Now->Total + 1)}};
    if (std::exchange(Bar, Meter::On) != Meter::On)
      State["title"] = "culint";
    Send(std::move(State));
  }
}

void Publisher::takeResponse(const json::Value &Id, bool IsGranted) {
  if (Id == progressToken() && Bar == Meter::Asked)
    Bar = IsGranted ? Meter::Granted : Meter::Refused;
}

} // namespace culint::server
