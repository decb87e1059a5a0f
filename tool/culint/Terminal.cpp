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

void Progress::update(size_t Done, size_t Total, StringRef Source) {
  if (Clock::now() < QuietUntil)
    return;
  std::string Line =
      formatv("[{0}/{1}] {2}", Done, Total, printable(displayPath(Source)));
  if (isTerminal(llvm::errs())) {
    llvm::errs() << (EraseLine + WrapOff + Line + WrapOn).str();
    LineIsOpen = true;
  } else if (Done < Total) {
    llvm::errs() << "culint: " + Line + "\n";
    QuietUntil = Clock::now() + BetweenPlainLines;
  }
}

void Progress::finish() const {
  if (LineIsOpen)
    llvm::errs() << EraseLine;
}

} // namespace culint
