// Reads build.ninja directly. `ninja -t compdb` would need Ninja on the
// machine that checks, and may regenerate the build, which runs its commands.

#include "Build/DefaultBuild.h"
#include "Build/Readers.h"
#include "Build/ToolCommands.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <deque>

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

struct Paths {
  /// Quoted for the shell.
  std::string Explicit;
  std::vector<std::string> All;
};

/// Those of a build line. Leaves \p Text at the colon or the end.
Paths expandPaths(StringRef &Text, Lookup Variable) {
  Paths Result;
  bool IsExplicit = true;
  for (Text = Text.ltrim(); !Text.empty() && Text.front() != ':';
       Text = Text.ltrim()) {
    if (Text.consume_front("|")) {
      Text.consume_front("@");
      IsExplicit = false;
      continue;
    }
    std::string Path = expandUntil(Text, " :|", Variable);
    SmallString<128> Canonical(Path);
    llvm::sys::path::remove_dots(Canonical, /*remove_dot_dot=*/true);
    Result.All.emplace_back(Canonical);
    if (!IsExplicit)
      continue;
    if (!Result.Explicit.empty())
      Result.Explicit += ' ';
    for (char C : Path) {
      if (!llvm::isAlnum(C) && !StringRef("/._-+").contains(C))
        Result.Explicit += '\\';
      Result.Explicit += C;
    }
  }
  return Result;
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

/// A file's variables and rules. A subninja sees its parent's, and hides them.
struct Scope {
  const Scope *Parent = nullptr;
  Bindings Variables;
  StringMap<std::shared_ptr<const Bindings>> Rules;
};

/// Its command is made only once all files are read, as Ninja makes it.
struct Edge {
  const Scope *In;
  std::shared_ptr<const Bindings> Rule;
  Bindings Own;
  std::vector<std::string> Outputs;
  /// The file that it is in.
  std::string Path;
};

class NinjaReader {
public:
  explicit NinjaReader(StringRef BuildDir) : BuildDir(BuildDir) {}

  Expected<std::vector<Command>> read() && {
    if (Error E = readFile("build.ninja", Scopes.emplace_back(), 0))
      return E;
    llvm::StringSet<> Default = builtFor(Defaults, Needs);
    std::vector<Command> Commands;
    for (const Edge &E : Edges) {
      ExpandedBytes = 0;
      std::string Script = commandOf(E);
      if (ExpandedBytes > limits::CommandBytes)
        return limits::tooLong("a statement of '" + displayPath(E.Path) + "'");
      for (Command &C : splitScript(Script, BuildDir)) {
        C.CMakeTarget = cmakeTargetOf(E.Own.lookup("OBJECT_DIR"));
        C.IsInDefaultBuild =
            Defaults.empty() || llvm::any_of(E.Outputs, [&](StringRef Output) {
              return Default.contains(Output);
            });
        Commands.push_back(std::move(C));
      }
    }
    return Commands;
  }

private:
  Error readFile(StringRef File, Scope &In, unsigned Depth) {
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

    auto InScope = [&](StringRef Variable) { return valueOf(Variable, In); };
    std::vector<std::string> Storage = logicalLines(*Text);
    for (ArrayRef<std::string> Lines = Storage; !Lines.empty();) {
      StringRef Line = Lines.consume_front();
      ArrayRef<std::string> Indented = Lines.take_while(
          [](StringRef Next) { return Next.starts_with(" "); });
      Lines = Lines.drop_front(Indented.size());
      ExpandedBytes = 0;

      if (Line.consume_front("rule ")) {
        Bindings Rule;
        for (auto [Variable, Value] : llvm::map_range(Indented, splitBinding))
          Rule[Variable] = Value.str();
        In.Rules[Line.trim()] = std::make_shared<Bindings>(std::move(Rule));
      } else if (Line.consume_front("build ")) {
        readEdge(Line, Indented, In, Path);
      } else if (Line.consume_front("default ")) {
        llvm::append_range(Defaults, expandPaths(Line, InScope).All);
      } else if (Line.consume_front("include ")) {
        if (Error E = readFile(expand(Line.trim(), InScope), In, Depth + 1))
          return E;
      } else if (Line.consume_front("subninja ")) {
        if (Error E = readFile(expand(Line.trim(), InScope),
                               Scopes.emplace_back(&In), Depth + 1))
          return E;
      } else if (Line.contains('=')) {
        auto [Variable, Value] = splitBinding(Line);
        std::string Expanded = expand(Value, InScope);
        In.Variables[Variable] = std::move(Expanded);
      }
      if (ExpandedBytes > limits::CommandBytes)
        return limits::tooLong("a statement of '" + displayPath(Path) + "'");
    }
    return Error::success();
  }

  /// Empty once the statement has grown past the limit.
  std::string valueOf(StringRef Variable, const Bindings &In) {
    auto It = In.find(Variable);
    if (It == In.end())
      return "";
    ExpandedBytes += It->second.size();
    return ExpandedBytes > limits::CommandBytes ? "" : It->second;
  }

  std::string valueOf(StringRef Variable, const Scope &Innermost) {
    const Scope *In = &Innermost;
    while (In->Parent && !In->Variables.contains(Variable))
      In = In->Parent;
    return valueOf(Variable, In->Variables);
  }

  void readEdge(StringRef Line, ArrayRef<std::string> Indented, const Scope &In,
                const std::string &Path) {
    Edge E{&In, nullptr, {}, {}, Path};
    auto InScope = [&](StringRef Variable) { return valueOf(Variable, In); };
    auto InEdge = [&](StringRef Variable) {
      return E.Own.contains(Variable) ? valueOf(Variable, E.Own)
                                      : InScope(Variable);
    };
    for (auto [Variable, Value] : llvm::map_range(Indented, splitBinding))
      E.Own[Variable] = expand(Value, InScope);
    Paths Outputs = expandPaths(Line, InEdge);
    auto [RuleName, Rest] = Line.substr(1).ltrim().split(' ');
    Paths Inputs = expandPaths(Rest, InEdge);
    for (const std::string &Output : Outputs.All)
      Needs[Output] = &Output == &Outputs.All.front()
                          ? Inputs.All
                          : std::vector{Outputs.All.front()};
    for (const Scope *Each = &In; Each && !E.Rule; Each = Each->Parent)
      E.Rule = Each->Rules.lookup(RuleName);
    if (!E.Rule)
      return;
    E.Own["out"] = Outputs.Explicit;
    E.Own["in_newline"] = Inputs.Explicit;
    E.Own["in"] = Inputs.Explicit;
    E.Outputs = std::move(Outputs.All);
    Edges.push_back(std::move(E));
  }

  std::string commandOf(const Edge &E) {
    std::string Script = evaluate("command", E);
    // Ninja writes a response file only while the command runs.
    if (std::string File = evaluate("rspfile", E); !File.empty())
      for (const std::string &Use : {"@" + File, "--options-file " + File})
        if (size_t At = Script.find(Use); At != std::string::npos)
          Script.replace(At, Use.size(), evaluate("rspfile_content", E));
    return Script;
  }

  std::string evaluate(StringRef Variable, const Edge &E, unsigned Depth = 0) {
    if (E.Own.contains(Variable))
      return valueOf(Variable, E.Own);
    if (!E.Rule->contains(Variable) || Depth > 2)
      return valueOf(Variable, *E.In);
    return expand(valueOf(Variable, *E.Rule), [&](StringRef Inner) {
      return evaluate(Inner, E, Depth + 1);
    });
  }

  StringRef BuildDir;
  std::deque<Scope> Scopes;
  std::vector<Edge> Edges;
  Prerequisites Needs;
  std::vector<std::string> Defaults;
  unsigned FilesRead = 0;
  size_t ExpandedBytes = 0;
};

} // namespace

Expected<std::vector<Command>> readNinjaBuild(StringRef BuildDir) {
  return NinjaReader(BuildDir).read();
}

} // namespace culint
