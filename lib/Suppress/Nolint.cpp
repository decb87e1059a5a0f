#include "Suppress/Nolint.h"

#include "Frontend/RawTokens.h"

#include "llvm/ADT/StringExtras.h"

#include <fnmatch.h>

namespace culint {
namespace {

constexpr StringLiteral Word = "NOLINT";
/// Optional before a rule's name, for tools that want to know whose it is.
constexpr StringLiteral OwnPrefix = "culint-";

bool isWordLetter(char C) { return llvm::isAlnum(C) || C == '_'; }

bool selects(StringRef Pattern, const Rule &R) {
  Pattern.consume_front(OwnPrefix);
  return Pattern == "culint" || Pattern == "culint*" ||
         fnmatch(Pattern.str().c_str(), R.Id.str().c_str(), 0) == 0;
}

/// Whether \p Pattern cannot be meant for another tool.
bool isOurs(StringRef Pattern) {
  return Pattern.starts_with(OwnPrefix) ||
         (!Pattern.starts_with("*") &&
          llvm::any_of(allRules(), [&](const Rule *R) {
            return selects(Pattern, *R) ||
                   R->Id.edit_distance_insensitive(Pattern, true, 2) <= 2;
          }));
}

/// Empty unless it is certain that \p Pattern, which is unused, could go.
std::string whyStale(StringRef Pattern, ArrayRef<const Rule *> RulesRun) {
  bool IsKnown = false, HasRun = false;
  for (const Rule *R : allRules()) {
    if (!selects(Pattern, *R))
      continue;
    IsKnown = true;
    if (llvm::is_contained(RulesRun, R))
      HasRun = true;
    else if (R->OnByDefault && !R->HasOptInPart)
      return {};
  }
  if (IsKnown)
    return HasRun ? "suppresses nothing" : "";
  Pattern.consume_front(OwnPrefix);
  return "names an " + toString(findRule(Pattern).takeError());
}

} // namespace

/// \p Text runs from the word to the end of its line or comment.
std::optional<Nolints::Directive> Nolints::parse(StringRef Text) {
  Directive D;
  StringRef Rest = Text.drop_front(Word.size());
  D.Form = Rest.take_while(isWordLetter);
  if (!llvm::is_contained<StringRef>({"", "NEXTLINE", "BEGIN", "END"}, D.Form))
    return std::nullopt;
  Rest = Rest.drop_front(D.Form.size());
  if (Rest.starts_with("(") && Rest.contains(')')) {
    StringRef List;
    std::tie(List, Rest) = Rest.drop_front().split(')');
    for (StringRef Pattern : llvm::split(List, ','))
      D.Rules.emplace_back(Pattern.trim(), false);
    llvm::sort(D.Rules);
  } else {
    D.Rules.emplace_back("*", false);
  }
  D.Where.Length = Text.size() - Rest.size();
  Rest.consume_back("*/");
  D.Reason = Rest.ltrim(" \t:-").rtrim();
  return D;
}

/// An end closes the latest beginning that names the same rules.
void Nolints::pairUp(std::vector<Directive> &All) {
  std::vector<Directive *> Open;
  for (Directive &D : All) {
    D.IsUnpaired = D.Form == "BEGIN" || D.Form == "END";
    if (!D.IsUnpaired) {
      D.First = D.Last = D.Where.Line + !D.Form.empty();
    } else if (D.Form == "BEGIN") {
      Open.push_back(&D);
    } else if (auto It = llvm::find_if(llvm::reverse(Open),
                                       [&](const Directive *Begin) {
                                         return Begin->Rules == D.Rules;
                                       });
               It != Open.rend()) {
      (*It)->First = (*It)->Where.Line;
      (*It)->Last = D.Where.Line;
      (*It)->IsUnpaired = D.IsUnpaired = false;
      Open.erase(std::next(It).base());
    }
  }
}

std::vector<Nolints::Directive> &Nolints::directivesIn(Name File) {
  auto [It, IsNew] = Known.try_emplace(File);
  const Sources::File &Source = Files[File];
  if (!IsNew || !StringRef(Source.Text).contains(Word))
    return It->second;
  auto LineOf = [&](StringRef Part) -> uint32_t {
    return llvm::partition_point(
               Source.Lines,
               [&](StringRef Line) { return Line.data() <= Part.data(); }) -
           Source.Lines.begin();
  };
  for (StringRef Comment : commentsIn(Source.Text))
    for (size_t At = 0; (At = Comment.find(Word, At)) != StringRef::npos;
         At += Word.size()) {
      StringRef Text = Comment.slice(At, Comment.find_first_of("\r\n", At));
      std::optional<Directive> D = parse(Text);
      if (!D || isWordLetter(Comment[At - 1]))
        continue;
      D->CommentLine = LineOf(Comment);
      D->Where.File = File;
      D->Where.Line = LineOf(Text);
      D->Where.Column =
          Text.data() - Source.Lines[D->Where.Line - 1].data() + 1;
      It->second.push_back(std::move(*D));
    }
  pairUp(It->second);
  return It->second;
}

ArrayRef<Nolints::Lines> Nolints::definitionsOf(StringRef Macro) {
  if (Macros)
    return (*Macros)[Macro];
  Macros.emplace();
  Name Previous;
  for (Location Comment : Compiled) {
    if (std::exchange(Previous, Comment.File) == Comment.File)
      continue;
    ArrayRef<StringRef> All = Files[Comment.File].Lines;
    for (uint32_t Line = 1; Line <= All.size(); ++Line) {
      StringRef Text = All[Line - 1].ltrim(" \t#");
      if (!All[Line - 1].ltrim().starts_with("#") ||
          !Text.consume_front("define"))
        continue;
      uint32_t First = Line;
      while (Line < All.size() && All[Line - 1].rtrim().ends_with("\\"))
        ++Line;
      (*Macros)[Text.ltrim().take_while(isWordLetter)].push_back(
          {Comment.File, First, Line});
    }
  }
  return (*Macros)[Macro];
}

std::optional<std::string> Nolints::suppress(const Finding &F) {
  std::optional<std::string> Reason;
  if (!F.Where || F.Where.Line > Files[F.Where.File].Lines.size())
    return Reason;
  // Code from a macro is placed at the macro's name, where that is used.
  SmallVector<Lines> Places(definitionsOf(Files[F.Where.File]
                                              .Lines[F.Where.Line - 1]
                                              .substr(F.Where.Column - 1)
                                              .take_while(isWordLetter)));
  Places.push_back({F.Where.File, F.Where.Line, F.Where.Line});
  for (const Lines &Place : Places)
    for (Directive &D : directivesIn(Place.File)) {
      if (D.Last < Place.First || Place.Last < D.First)
        continue;
      // Which of a macro's lines the code is from is not known, and a comment
      // on one of them that names no rule is most likely about another.
      bool CoversAll = D.First <= Place.First && Place.Last <= D.Last;
      for (auto &[Pattern, IsUsed] : D.Rules)
        if (selects(Pattern, *F.Of) && (CoversAll || isOurs(Pattern))) {
          IsUsed = true;
          Reason = D.Reason.str();
        }
    }
  return Reason;
}

std::vector<Note> Nolints::findStale(ArrayRef<const Rule *> RulesRun) {
  // Most such comments are clang-tidy's, and their files need no lexing.
  StringMap<bool> Ours;
  auto IsOurs = [&](StringRef Pattern) {
    auto [It, IsNew] = Ours.try_emplace(Pattern);
    if (IsNew)
      It->second = isOurs(Pattern);
    return It->second;
  };
  auto MayHaveOurs = [&](StringRef Text) {
    while (!(Text = Text.substr(Text.find(Word))).empty()) {
      if (auto D = parse(Text.take_front(Text.find_first_of("\r\n")));
          D && llvm::any_of(llvm::make_first_range(D->Rules), IsOurs))
        return true;
      Text = Text.drop_front();
    }
    return false;
  };

  std::vector<Note> Stale;
  for (ArrayRef<Location> Rest = Compiled; !Rest.empty();) {
    Name File = Rest.front().File;
    ArrayRef<Location> Here =
        Rest.take_while([&](Location At) { return At.File == File; });
    Rest = Rest.drop_front(Here.size());
    if (!File || !MayHaveOurs(Files[File].Text))
      continue;
    for (const Directive &D : directivesIn(File)) {
      if (llvm::none_of(Here,
                        [&](Location At) { return At.Line == D.CommentLine; }))
        continue;
      for (auto [Pattern, IsUsed] : D.Rules) {
        if (IsUsed || !IsOurs(Pattern))
          continue;
        std::string Why;
        if (D.IsUnpaired)
          Why = formatv("has no {0}{1} with the same rules", Word,
                        D.Form == "END" ? "BEGIN" : "END");
        else if (D.Form != "END")
          Why = whyStale(Pattern, RulesRun);
        if (!Why.empty())
          Stale.push_back({D.Where, formatv("{0}{1}({2}) {3}", Word, D.Form,
                                            Pattern, Why)});
      }
    }
  }
  return Stale;
}

} // namespace culint
