// What the editor offers at a finding: its explanation, and what to do.

#include "Probe/Findings.h"
#include "Report/Report.h"
#include "Report/RulePages.h"
#include "Server/Presenter.h"

#include "llvm/ADT/StringExtras.h"

namespace culint::server {
namespace {

std::string escaped(StringRef Text) {
  std::string Result;
  for (char C : Text) {
    if (StringRef("\\`*_[]<>&~$").contains(C))
      Result += '\\';
    Result += C;
  }
  return Result;
}

std::string fenced(StringRef Code) {
  std::string Fence = "```";
  while (Code.contains(Fence))
    Fence += '`';
  return (Fence + "cpp\n" + Code + "\n" + Fence).str();
}

/// What follows \p Start, up to the next heading.
StringRef sectionOf(StringRef Page, const Twine &Start) {
  return Page.split(Start.str()).second.split("\n#").first.trim();
}

} // namespace

/// The rule's page has all that is needed of the probes, so they need not be
/// installed.
std::string Presenter::explanationOf(const Finding &F) const {
  auto Prose = [&](StringRef Text) {
    return Client.ShowsMarkdown ? escaped(Text) : Text.str();
  };
  StringRef Page = rulePage(*F.Of);
  std::vector<std::string> Parts = {
      formatv(Client.ShowsMarkdown ? "**{0}**: {1}." : "{0}: {1}.", F.Of->Id,
              Prose(F.Of->Summary)),
      sectionOf(Page, "\n\n").split("\n\n").second.str()};
  for (StringRef Help : F.Help) {
    auto [Advice, Code] = Help.split('\n');
    Parts.push_back("help: " + Prose(Advice));
    if (!Code.empty())
      Parts.push_back(Client.ShowsMarkdown ? fenced(Code) : Code.str());
  }
  if (StringRef Probe = Page.split("### " + pairOf(F) + "\n").second;
      !Probe.empty()) {
    Parts.push_back(formatv("Probe `{0}`: {1}", pairOf(F),
                            Probe.ltrim().split("\n\n").first));
    Parts.push_back(sectionOf(Probe, "\n```\n\n").str());
  }
  if (auto It = Client.Probed.find(pairOf(F)); It != Client.Probed.end())
    Parts.push_back("On this machine: " + Prose(It->second));
  llvm::erase(Parts, "");
  return llvm::join(Parts, "\n\n");
}

json::Value Presenter::hover(StringRef Path, Cursor At) {
  size_t Offset = linesOf(Path).offsetOf(At);
  std::vector<std::string> Parts;
  json::Value Range = nullptr;
  for (const Finding &F : All.Shown) {
    if (F.Where.File.str() != Path)
      continue;
    if (auto [Begin, End] = extentOf(F.Where);
        Begin <= Offset && Offset <= End) {
      Parts.push_back(explanationOf(F));
      Range = rangeOf(F.Where);
    }
  }
  if (Parts.empty())
    return nullptr;
  return json::Object{
      {"range", std::move(Range)},
      {"contents",
       json::Object{{"kind", Client.ShowsMarkdown ? "markdown" : "plaintext"},
                    {"value", textValue(llvm::join(Parts, "\n\n---\n\n"))}}}};
}

json::Value Presenter::workspaceEditOf(ArrayRef<Edit> Edits) {
  std::map<StringRef, json::Array> ByPath;
  for (const Edit &E : Edits) {
    const EditorLines &In = linesOf(E.File.str());
    ByPath[E.File.str()].push_back(json::Object{
        {"range",
         rangeOf(E.File.str(), {In.offsetOf(E.Begin), In.offsetOf(E.End)})},
        {"newText",
         textValue(llvm::join(llvm::split(E.Text, '\n'), In.lineEnd()))}});
  }
  json::Object Plain;
  json::Array Versioned;
  for (auto &[Path, Changes] : ByPath) {
    Plain[uriOf(Path)] = json::Array(Changes);
    json::Object File{{"uri", uriOf(Path)}, {"version", nullptr}};
    if (auto It = Work.Documents.find(Path); It != Work.Documents.end())
      File["version"] = It->second.Version;
    Versioned.push_back(json::Object{{"textDocument", std::move(File)},
                                     {"edits", std::move(Changes)}});
  }
  if (Client.TakesVersionedEdits)
    return json::Object{{"documentChanges", std::move(Versioned)}};
  return json::Object{{"changes", std::move(Plain)}};
}

Edit Presenter::suppressionOf(const Finding &F) {
  const EditorLines &In = linesOf(F.Where.File.str());
  size_t Index = In.indexOf(extentOf(F.Where).first);
  StringRef Above = Index == 0 ? "" : In.line(Index - 1);
  auto Insert = [&](const char *Before, const Twine &Text) {
    Position At = In.positionOf(Before - In.Text.begin());
    return Edit{F.Where.File, At, At, Text.str()};
  };
  // A second comment would part the first from its line.
  if (StringRef Rules = Above.split("NOLINTNEXTLINE(").second;
      Rules.contains(')'))
    return Insert(Rules.begin(), F.Of->Id + ", ");
  StringRef Line = In.line(Index);
  StringRef Indent = Line.take_front(Line.find_first_not_of(" \t"));
  if (Above.ends_with("\\"))
    return Insert(Line.begin(),
                  Indent + "/* NOLINTNEXTLINE(" + F.Of->Id + ") */ \\\n");
  return Insert(Line.begin(), Indent + "// NOLINTNEXTLINE(" + F.Of->Id + ")\n");
}

json::Array Presenter::actions(StringRef Path, int64_t FirstLine,
                               int64_t LastLine) {
  json::Array Fixes, Others;
  for (const Finding &F : All.Shown) {
    if (F.Where.File.str() != Path || F.Where.Line <= FirstLine ||
        F.Where.Line - 1 > LastLine)
      continue;
    auto Offer = [&](json::Array &Into, const Twine &Title, json::Object Does) {
      if (llvm::any_of(Into, [&](const json::Value &Known) {
            return llvm::all_of(Does, [&](const auto &Member) {
              return memberOf(Known, Member.first) == Member.second;
            });
          }))
        return;
      Does["title"] = textValue(Title);
      Does["kind"] = "quickfix";
      Does["diagnostics"] = json::Array{diagnosticOf(F)};
      Into.push_back(std::move(Does));
    };
    if (F.AutoFix) {
      StringRef Title = F.AutoFix->Title;
      Offer(Fixes, Title.take_front().upper() + Title.substr(1),
            json::Object{{"edit", workspaceEditOf(F.AutoFix->Edits)},
                         {"isPreferred", F.AutoFix->IsSafe}});
    }
    Offer(Others, "Suppress " + F.Of->Id + " here",
          json::Object{{"edit", workspaceEditOf(suppressionOf(F))}});
    std::string Title = "Run the probe " + pairOf(F);
    Offer(Others, Title,
          json::Object{{"command",
                        json::Object{{"title", Title},
                                     {"command", ProbeCommand},
                                     {"arguments", json::Array{pairOf(F)}}}}});
  }
  for (json::Value &Action : Others)
    Fixes.push_back(std::move(Action));
  return Fixes;
}

} // namespace culint::server
