#include "Terminal.h"

#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/Support/Process.h"

namespace culint {
namespace {

using llvm::sys::Process;

constexpr StringLiteral EraseLine = "\r\033[K";
/// With wrapping off, a line too long for the terminal can still be erased.
constexpr StringLiteral WrapOff = "\033[?7l";
constexpr StringLiteral WrapOn = "\033[?7h";
constexpr std::chrono::seconds BetweenPlainLines{10};

bool isTerminal(const raw_ostream &OS) {
  return OS.is_displayed() && Process::GetEnv("TERM") != "dumb";
}

} // namespace

void chooseColors(ColorMode Mode) {
  bool Declined = !Process::GetEnv("NO_COLOR").value_or("").empty();
  for (raw_ostream *OS : {&llvm::outs(), &llvm::errs()})
    OS->enable_colors(Mode == ColorMode::Auto ? !Declined && isTerminal(*OS)
                                              : Mode == ColorMode::Always);
}

void ProgressMeter::update(const Progress &Now) {
  // No call comes while the rules work on one program, so that is said at once.
  bool StartsRules = Now.At == Progress::Stage::Rules && Now.Done == 0;
  if (Clock::now() < QuietUntil && !(StartsRules && !Shown.empty()))
    return;
  constexpr StringLiteral Doing[] = {"precompiling headers", "",
                                     "following values in "};
  std::string Line =
      formatv("[{0}/{1}] {2}{3}", Now.Done, Now.Total,
              Doing[static_cast<size_t>(Now.At)],
              Now.At == Progress::Stage::Headers ? ""
              : !Now.Subject.empty() ? printable(displayPath(Now.Subject))
              : Now.At == Progress::Stage::Units ? "parsing"
                                                 : "the units");
  if (isTerminal(llvm::errs())) {
    if (Line != Shown)
      llvm::errs() << (EraseLine + WrapOff + Line + WrapOn).str();
    LineIsOpen = true;
  } else if (Now.Done < Now.Total) {
    llvm::errs() << "culint: " + Line + "\n";
    QuietUntil = Clock::now() + BetweenPlainLines;
  }
  Shown = std::move(Line);
}

void ProgressMeter::finish() const {
  if (LineIsOpen)
    llvm::errs() << EraseLine;
}

} // namespace culint
