#include "Probe/Patch.h"

#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace culint::probe {
namespace {

constexpr StringLiteral NoFile = "/dev/null";

StringRef takeLine(StringRef &Text) {
  auto [Line, Rest] = Text.split('\n');
  Text = Rest;
  return Line;
}

/// The lines that a hunk covers on one side.
struct Range {
  size_t First = 0;
  size_t Count = 1;

  bool consume(StringRef &Header, StringRef Prefix) {
    return Header.consume_front(Prefix) && !Header.consumeInteger(10, First) &&
           !(Header.consume_front(",") && Header.consumeInteger(10, Count));
  }
};

/// Applies the hunks at the front of \p Diff to \p Old.
Expected<std::string> applyHunks(StringRef Old, StringRef &Diff) {
  std::string New;
  size_t OldLine = 1;
  while (Diff.starts_with("@@")) {
    StringRef Header = takeLine(Diff);
    auto Misfit = [&] { return makeError("'" + Header + "' does not fit"); };
    Range From;
    Range To;
    if (StringRef Rest = Header;
        !From.consume(Rest, "@@ -") || !To.consume(Rest, " +"))
      return makeError("'" + Header + "' is not a hunk's header");

    // An empty range names the line before it.
    size_t Start = From.Count == 0 ? From.First + 1 : From.First;
    for (; OldLine < Start && !Old.empty(); ++OldLine)
      New += (takeLine(Old) + "\n").str();
    if (OldLine != Start)
      return Misfit();

    while (From.Count != 0 || To.Count != 0) {
      if (Diff.empty())
        return Misfit();
      StringRef Line = takeLine(Diff);
      // Editors strip the space from an empty line of context.
      char Mark = Line.empty() ? ' ' : Line.front();
      Line = Line.substr(1);
      if (Mark != '+') {
        if (!StringRef(" -").contains(Mark) || From.Count-- == 0 ||
            Old.empty() || takeLine(Old) != Line)
          return Misfit();
        ++OldLine;
      }
      if (Mark != '-') {
        if (To.Count-- == 0)
          return Misfit();
        New += (Line + "\n").str();
      }
    }
  }
  return New + Old.str();
}

} // namespace

Expected<Sources> applyPatch(Sources Files, StringRef Diff) {
  while (!Diff.empty()) {
    StringRef From = takeLine(Diff);
    if (From.starts_with("diff ") || From.starts_with("index ") ||
        From.contains(" file mode "))
      continue;
    StringRef To = takeLine(Diff);
    if (!From.consume_front("--- ") || !To.consume_front("+++ "))
      return makeError("'" + From + "' is in no hunk");
    To = To.split('\t').first;
    StringRef Path = To == NoFile ? From.split('\t').first : To;
    std::string File = llvm::sys::path::filename(Path).str();

    Expected<std::string> Text = applyHunks(Files[File], Diff);
    if (!Text)
      return makeError(File + ": " + toString(Text.takeError()));
    if (Text->empty())
      Files.erase(File);
    else
      Files[File] = std::move(*Text);
  }
  return Files;
}

} // namespace culint::probe
