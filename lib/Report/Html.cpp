// The page is a fixed body, style and script from html/, and the run's data.
// The script makes text nodes of that data, so none of it is read as markup.

#include "Report/HtmlData.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/SHA256.h"

namespace culint {
namespace {

#define EMBEDDED_FILE(NAME, TEXT) TEXT
constexpr StringLiteral Markup =
#include "HtmlBody.inc"
    ;
constexpr StringLiteral Style =
#include "HtmlStyles.inc"
    ;
constexpr StringLiteral Script = "'use strict';\n"
#include "HtmlScripts.inc"
    ;
#undef EMBEDDED_FILE

std::string hashSource(StringRef Text) {
  return "'sha256-" +
         llvm::encodeBase64(
             llvm::SHA256::hash(llvm::arrayRefFromStringRef(Text))) +
         "'";
}

/// Lets the page's own style and script work, and nothing be loaded.
std::string securityPolicy() {
  return "default-src 'none'; style-src " + hashSource(Style) +
         "; script-src " + hashSource(Script) +
         "; base-uri 'none'; form-action 'none'; "
         "require-trusted-types-for 'script'";
}

/// JSON has `<` only in strings, where `</script>` or `<!--` would be markup.
void writeInScript(raw_ostream &OS, StringRef Json) {
  llvm::ListSeparator Escape("\\u003c");
  for (StringRef Part : llvm::split(Json, '<'))
    OS << Escape << Part;
}

/// For a viewer that runs no scripts, as some CI servers' does.
std::string plainReport(const CheckResult &Result) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  writeSummary(OS, Result);
  OS << '\n';
  for (const Finding &F : Result.Findings)
    OS << (F.Where.File ? printable(describe(F.Where)) + ": " : "")
       << levelName(F.Severity) << ": " << printable(F.Message) << " ["
       << F.Of->Id << "]\n";
  return Text;
}

} // namespace

void writeHtml(raw_ostream &OS, const CheckResult &Result,
               const probe::Results &Probed, bool WithSuppressed) {
  std::string Data;
  llvm::raw_string_ostream DataStream(Data);
  writeHtmlData(DataStream, Result, Probed, WithSuppressed);

  OS << R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content=")"
     << securityPolicy() << R"(">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>culint report</title>
<style>)"
     << Style << "</style>\n</head>\n<body>\n"
     << Markup << "<noscript>\n<h1>culint report</h1>\n"
     << "<p>Scripts are off here, so this is only a list. Save the file and "
        "open it to see the steps and the pictures.</p>\n<pre>";
  llvm::printHTMLEscaped(plainReport(Result), OS);
  OS << "</pre>\n</noscript>\n<script type=\"application/json\" id=\"data\">";
  writeInScript(OS, Data);
  OS << "</script>\n<script>" << Script << "</script>\n</body>\n</html>\n";
}

} // namespace culint
