#include "Report/Report.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/xxhash.h"

namespace culint {

namespace json = llvm::json;

void writeGitLab(raw_ostream &OS, const CheckResult &Result,
                 const probe::Results &Probed) {
  json::Array Issues;
  // GitLab drops an issue that has no path, line or fingerprint of its own.
  StringMap<unsigned> Seen;
  auto Add = [&](StringRef Check, Level Severity, const Note &What,
                 std::string Fingerprint) -> json::Object & {
    std::string Path =
        What.Where.File
            ? validUtf8(relativePath(What.Where.File.str(), Result.Root))
            : ".";
    if (std::string Key = Check.str() + Path; Fingerprint.empty())
      Fingerprint =
          llvm::utohexstr(llvm::xxh3_64bits(Key + llvm::utostr(Seen[Key]++)),
                          /*LowerCase=*/true, /*Width=*/16);
    json::Object Lines{{"begin", std::max(What.Where.Line, 1U)}};
    Issues.push_back(
        json::Object{{"type", "issue"},
                     {"check_name", Check},
                     {"description", printable(What.Message)},
                     {"categories", json::Array{"Bug Risk"}},
                     {"severity", Severity == Level::Error ? "major" : "minor"},
                     {"fingerprint", Fingerprint},
                     {"location", json::Object{{"path", Path},
                                               {"lines", std::move(Lines)}}}});
    return *Issues.back().getAsObject();
  };

  for (const Finding &F : Result.Findings) {
    // The body is Markdown, in which indented lines stay as they are.
    std::string Body;
    for (const std::string &Line : detailsOf(F, Result.Root, Probed))
      Body += "    " + Line + "\n";
    Add(F.Of->Id, F.Severity, {F.Where, F.Message}, F.Fingerprint)["content"] =
        json::Object{{"body", Body}};
  }
  for (const IncompleteUnit &U : Result.Incomplete)
    Add("incomplete-unit", U.InPart ? Level::Warning : Level::Error,
        {{Name(U.Source)}, describe(U)}, "");
  for (const Note &Stale : Result.StaleNolints)
    Add("stale-nolint", Result.StaleLevel, Stale, "");
  OS << formatv("{0:2}\n", json::Value(std::move(Issues)));
}

} // namespace culint
