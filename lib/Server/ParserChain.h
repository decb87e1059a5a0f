// The processes that parse one view of a file as it is typed. Each has paused
// further into the file than the one that forked it: after the leading
// includes, at the first declaration, and before the one that is being edited.
// A text goes down the chain as far as it fits, and a fork parses the rest.

#ifndef CULINT_SERVER_PARSERCHAIN_H
#define CULINT_SERVER_PARSERCHAIN_H

#include "Driver/Draft.h"
#include "Server/ProcessLink.h"
#include "Workers/ResourceBudget.h"

namespace culint::server {

struct ParseRequest {
  uint64_t Serial = 0;
  /// The offset of the last stop before the edit.
  size_t Bookmark = 0;
  std::string Text;

  void fields(auto &Visit) { Visit(Serial, Bookmark, Text); }
};

struct ParseAnswer {
  uint64_t Serial = 0;
  DraftView View;

  void fields(auto &Visit) { Visit(Serial, View); }
};

/// Lives in the process that parses. That ends, with no answer, at a text that
/// fits none of the chain.
class ParserChain {
public:
  /// \p First is what the parse has been started for.
  ParserChain(ProcessLink &Server, ParseRequest First,
              const CheckOptions &Options);

  /// Where it pauses, it returns only in a fork.
  void onStop(const Stop &Here);
  void answer(DraftView View);

private:
  enum Pause : uint8_t { AfterIncludes, AtFirstDeclaration, AtBookmark, None };

  /// Tells the forks that \p Here can keep for a text from those that it
  /// cannot.
  std::optional<size_t> goalOfFork(const Stop &Here) const;
  void serve(const Stop &Here);
  void limitParse();

  const CheckOptions &Options;
  std::optional<ResourceBudget> Limit;
  ProcessLink *Up;
  std::unique_ptr<ProcessLink> Parent;
  ParseRequest Current;
  Pause Next = AfterIncludes;
  /// A fork has failed before this one, perhaps by working ahead.
  bool IsSecondTry = false;
};

} // namespace culint::server

#endif
