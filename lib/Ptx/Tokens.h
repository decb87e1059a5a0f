// Splits the text of an `asm` statement into PTX's tokens.

#ifndef CULINT_PTX_TOKENS_H
#define CULINT_PTX_TOKENS_H

#include "Support/LLVM.h"

#include <vector>

namespace culint::ptx {

struct Token {
  enum class Kind : uint8_t {
    /// An opcode with its modifiers, a directive, a register or a label.
    /// `%%laneid` is given as `%laneid`.
    Word,
    Number,
    /// `%1` or `%[name]`, perhaps with a selector such as `.h0`.
    Operand,
    /// Text whose meaning is not known until the compiler has put operands in
    /// it, as in `ld%1.u32`.
    Pasted,
    String,
    Punctuation,
  };
  Kind K;
  StringRef Text;
  /// For an Operand, its place in the statement's list.
  unsigned Index = 0;

  bool is(char Mark) const {
    return K == Kind::Punctuation && Text.front() == Mark;
  }
};

struct TokenList {
  std::vector<Token> Tokens;
  /// Each operand that the compiler fills in, which it does in comments too.
  std::vector<unsigned> Mentions;
};

/// \p Labels has the name of each operand, if any has one. In the text of a
/// basic statement, which has no colon, nothing is an operand.
TokenList tokenise(StringRef Text, ArrayRef<StringRef> Labels = {},
                   bool IsBasic = false);

} // namespace culint::ptx

#endif
