#include "Server/ParserChain.h"

#include "Facts/Encoding.h"

#include <unistd.h>

namespace culint::server {

ParserChain::ParserChain(ProcessLink &Server, ParseRequest First,
                         const CheckOptions &Options)
    : Options(Options), Up(&Server), Current(std::move(First)) {
  limitParse();
}

void ParserChain::limitParse() {
  Limit.emplace("a parse", Options.UnitTimeLimit, Options.UnitMebibytes);
}

void ParserChain::onStop(const Stop &Here) {
  if (Next == None || (Next == AtBookmark && Here.Offset != Current.Bookmark))
    return;
  // The first has no parent that could try again.
  if (Next != AfterIncludes && !IsSecondTry && !Here.WorkAhead())
    _exit(0);
  Next = static_cast<Pause>(Next + 1);
  Limit.reset();
  serve(Here);
  limitParse();
}

void ParserChain::answer(DraftView View) {
  Up->send(encode(ParseAnswer{Current.Serial, std::move(View)}));
}

std::optional<size_t> ParserChain::goalOfFork(const Stop &Here) const {
  if (Next == AtFirstDeclaration)
    return 0;
  if (Next == AtBookmark && Current.Bookmark > Here.Offset)
    return Current.Bookmark;
  return std::nullopt;
}

void ParserChain::serve(const Stop &Here) {
  std::unique_ptr<ProcessLink> Fork;
  std::optional<size_t> Goal;
  bool IsAnswered = false;
  // The forks that have been made for the current text.
  unsigned Tries = 0;
  while (true) {
    std::optional<std::string> Latest;
    while (std::optional<std::string> Message = Up->receive())
      Latest = std::move(Message);
    if (Up->hasEnded())
      _exit(0);
    if (Latest) {
      Current = decode<ParseRequest>(*Latest).value();
      if (!Here.SwitchTo(Current.Text))
        _exit(0);
      IsAnswered = false;
      Tries = 0;
      if (Fork && Goal && Goal == goalOfFork(Here))
        Fork->send(*Latest);
      else
        Fork.reset();
    }

    while (std::optional<std::string> Message =
               Fork ? Fork->receive() : std::nullopt)
      // An answer starts with its serial number.
      if (decode<uint64_t>(*Message) == Current.Serial) {
        Up->send(*Message);
        IsAnswered = true;
      }
    if (Fork && Fork->hasEnded()) {
      if (!IsAnswered && Tries == (Goal ? 2 : 1)) {
        answer(DraftView::failed(Fork->exitReason()));
        IsAnswered = true;
      }
      Fork.reset();
    }

    if (!Fork && !IsAnswered) {
      Goal = goalOfFork(Here);
      IsSecondTry = Tries++ != 0;
      Fork = ProcessLink::split();
      if (Fork->isChild()) {
        Parent = std::move(Fork);
        Up = Parent.get();
        return;
      }
    }
    Wakeups When;
    Up->wake(When);
    if (Fork)
      Fork->wake(When);
    When.wait();
  }
}

} // namespace culint::server
