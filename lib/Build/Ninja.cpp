// Reads build.ninja directly. `ninja -t compdb` would need Ninja on the
// machine that checks, and may regenerate the build, which runs its commands.

#include "Build/Readers.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Limits.h"

#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

using Bindings = StringMap<std::string>;
using Lookup = function_ref<std::string(StringRef)>;

/// Expands \p Text up to the first unescaped character of \p Stops.
std::string expandUntil(StringRef &Text, StringRef Stops, Lookup Variable) {
  std::string Result;
  while (!Text.empty() && !Stops.contains(Text.front())) {
    bool Escaped = Text.consume_front("$");
    StringRef Simple = !Escaped ? "" : Text.take_while([](char C) {
      return llvm::isAlnum(C) || C == '_' || C == '-';
    });
    if (Escaped && Text.consume_front("{")) {
      auto [Braced, Rest] = Text.split('}');
      Result += Variable(Braced);
      Text = Rest;
    } else if (!Simple.empty()) {
      Result += Variable(Simple);
      Text = Text.drop_front(Simple.size());
    } else {
      Result += Text.take_front();
      Text = Text.substr(1);
    }
  }
  return Result;
}

std::string expand(StringRef Text, Lookup Variable) {
  return expandUntil(Text, "", Variable);
}

/// The explicit paths of a build line, quoted for the shell. Leaves \p Text at
/// the colon or the end.
std::string expandPaths(StringRef &Text, Lookup Variable) {
  std::string Paths;
  bool Explicit = true;
  for (Text = Text.ltrim(); !Text.empty() && Text.front() != ':';
       Text = Text.ltrim()) {
    if (Text.consume_front("|")) {
      Explicit = false;
      continue;
    }
    std::string Path = expandUntil(Text, " :|", Variable);
    if (!Explicit)
      continue;
    if (!Paths.empty())
      Paths += ' ';
    for (char C : Path) {
      if (!llvm::isAlnum(C) && !StringRef("/._-+").contains(C))
        Paths += '\\';
      Paths += C;
    }
  }
  return Paths;
}

std::vector<std::string> logicalLines(StringRef Text) {
  std::vector<std::string> Lines;
  bool Continued = false;
  for (StringRef Line : llvm::split(Text, '\n')) {
    Line.consume_back("\r");
    if (Continued)
      Line = Line.ltrim();
    else if (Line.ltrim().starts_with("#") || Line.trim().empty())
      continue;
    else
      Lines.emplace_back();
    Continued = (Line.size() - Line.rtrim('$').size()) % 2 == 1;
    Lines.back() += Line.drop_back(Continued ? 1 : 0);
  }
  return Lines;
}

std::pair<StringRef, StringRef> splitBinding(StringRef Line) {
  auto [Variable, Value] = Line.split('=');
  return {Variable.trim(), Value.ltrim()};
}

class NinjaReader {
public:
  explicit NinjaReader(StringRef BuildDir) : BuildDir(BuildDir) {}

  Error readFile(StringRef File, Bindings &Scope, unsigned Depth) {
    std::string Path = resolvePath(BuildDir, File);
    if (Depth > limits::Nesting)
      return makeError("'" + displayPath(Path) +
                       "' includes itself, or is nested more than " +
                       Twine(limits::Nesting) + " deep");
    if (++FilesRead > limits::NinjaFiles)
      return makeError("the build includes more than " +
                       Twine(limits::NinjaFiles) +
                       " Ninja files, among them '" + displayPath(Path) + "'");
    Expected<std::string> Text = readTextFile(Path, "Ninja file");
    if (!Text)
      return Text.takeError();

    auto InScope = [&](StringRef Variable) { return valueOf(Variable, Scope); };
    std::vector<std::string> Storage = logicalLines(*Text);
    for (ArrayRef<std::string> Lines = Storage; !Lines.empty();) {
      StringRef Line = Lines.consume_front();
      ArrayRef<std::string> Indented = Lines.take_while(
          [](StringRef Next) { return Next.starts_with(" "); });
      Lines = Lines.drop_front(Indented.size());
      ExpandedBytes = 0;

      if (Line.consume_front("rule ")) {
        Bindings &Rule = Rules[Line.trim()] = {};
        for (auto [Variable, Value] : llvm::map_range(Indented, splitBinding))
          Rule[Variable] = Value.str();
      } else if (Line.consume_front("build ")) {
        readEdge(Line, Indented, Scope);
      } else if (Line.consume_front("include ")) {
        if (Error E = readFile(expand(Line.trim(), InScope), Scope, Depth + 1))
          return E;
      } else if (Line.consume_front("subninja ")) {
        Bindings Inner = Scope;
        if (Error E = readFile(expand(Line.trim(), InScope), Inner, Depth + 1))
          return E;
      } else if (Line.contains('=')) {
        auto [Variable, Value] = splitBinding(Line);
        Scope[Variable] = expand(Value, InScope);
      }
      if (ExpandedBytes > limits::CommandBytes)
        return limits::tooLong("a statement of '" + displayPath(Path) + "'");
    }
    return Error::success();
  }

  std::vector<Command> Commands;

private:
  /// Empty once the statement has grown past the limit.
  std::string valueOf(StringRef Variable, const Bindings &In) {
    auto It = In.find(Variable);
    if (It == In.end())
      return "";
    ExpandedBytes += It->second.size();
    return ExpandedBytes > limits::CommandBytes ? "" : It->second;
  }

  void readEdge(StringRef Line, ArrayRef<std::string> Indented,
                const Bindings &Scope) {
    Bindings Edge;
    auto InEdge = [&](StringRef Variable) {
      return valueOf(Variable, Edge.contains(Variable) ? Edge : Scope);
    };
    for (auto [Variable, Value] : llvm::map_range(Indented, splitBinding)) {
      std::string Expanded = expand(Value, InEdge);
      Edge[Variable] = std::move(Expanded);
    }
    std::string Outputs = expandPaths(Line, InEdge);
    auto [RuleName, Inputs] = Line.substr(1).ltrim().split(' ');
    auto Rule = Rules.find(RuleName);
    if (Rule == Rules.end())
      return;
    Edge["out"] = Outputs;
    Edge["in_newline"] = Edge["in"] = expandPaths(Inputs, InEdge);

    auto Evaluate = [&](StringRef Variable) {
      return evaluate(Variable, Edge, Rule->second, Scope, 0);
    };
    std::string Script = Evaluate("command");
    // Ninja writes a response file only while the command runs.
    if (std::string File = Evaluate("rspfile"); !File.empty())
      for (const std::string &Use : {"@" + File, "--options-file " + File})
        if (size_t At = Script.find(Use); At != std::string::npos)
          Script.replace(At, Use.size(), Evaluate("rspfile_content"));
    for (Command &C : splitScript(Script, BuildDir)) {
      C.CMakeTarget = cmakeTargetOf(Edge.lookup("OBJECT_DIR"));
      Commands.push_back(std::move(C));
    }
  }

  std::string evaluate(StringRef Variable, const Bindings &Edge,
                       const Bindings &Rule, const Bindings &Scope,
                       unsigned Depth) {
    if (Edge.contains(Variable))
      return valueOf(Variable, Edge);
    if (!Rule.contains(Variable) || Depth > 2)
      return valueOf(Variable, Scope);
    return expand(valueOf(Variable, Rule), [&](StringRef Inner) {
      return evaluate(Inner, Edge, Rule, Scope, Depth + 1);
    });
  }

  StringRef BuildDir;
  StringMap<Bindings> Rules;
  unsigned FilesRead = 0;
  size_t ExpandedBytes = 0;
};

} // namespace

Expected<std::vector<Command>> readNinjaBuild(StringRef BuildDir) {
  NinjaReader Reader(BuildDir);
  Bindings Scope;
  if (Error E = Reader.readFile("build.ninja", Scope, 0))
    return E;
  return std::move(Reader.Commands);
}

} // namespace culint
