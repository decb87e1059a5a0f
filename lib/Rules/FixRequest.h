// What a rule wants changed. A rule sees no source text, so lib/Fixes makes
// the edits, and makes none unless the tokens are what the rule expects.

#ifndef CULINT_RULES_FIXREQUEST_H
#define CULINT_RULES_FIXREQUEST_H

#include "IR/Location.h"

#include <string>
#include <vector>

namespace culint {

struct Change {
  enum class Kind : uint8_t {
    // At is a call of the function Subject.
    /// The argument that reads Old becomes New.
    ReplaceArgument,
    /// Of the first two.
    SwapArguments,
    /// The first of Indices loses its `&`.
    RemoveAddressOf,
    /// The first of Indices is multiplied by the size of what another of them
    /// points to, or points to a pointer to; or else, of the result's cast.
    ScaleByElement,
    ScaleByAllocated,
    /// It becomes one of New. Either may be `delete` or `delete[]`.
    ReplaceDeallocator,

    /// At is a pointer with an offset.
    RemoveSizeof,
    /// At is a division.
    RoundUp,
    /// At is a comparison. `<` and `<=` trade places, as do `>` and `>=`.
    ToggleStrictness,
    /// At is a product, whose first factor is cast to New.
    WidenProduct,
    /// If At is in a variable's initialiser, the variable's type becomes New.
    WidenVariable,
    /// At names the function or variable Subject, and New gives its address.
    ReplaceFunction,
    ReplaceVariable,

    /// The lines New go before the declaration that At is in, or at the end of
    /// its file.
    DeclareBefore,
    Append,

    // At is an AsmStatement's Written.
    AddVolatile,
    AddMemoryClobber,
    /// In the operand that is the first of Indices, Old becomes New.
    ReplaceConstraint,
    ReplaceOperand,
  };

  Kind K = Kind::ReplaceArgument;
  Location At;
  Name Subject;
  std::vector<uint32_t> Indices;
  std::string Old, New;

  void fields(auto &Visit) { Visit(K, At, Subject, Indices, Old, New); }
};

/// What a word that a fix brings in is to stand for. A member, a local variable
/// or a macro of the project's could take its place.
struct Meaning {
  enum class Kind : uint8_t {
    /// What a library declares.
    Library,
    /// What a fix has declared in the edited file, outside any class.
    Added,
    /// The Binding whose Target is this one's.
    Exactly,
  };
  Name Word;
  Kind K = Kind::Library;
  Name Target;

  void fields(auto &Visit) { Visit(Word, K, Target); }
};

/// A Fix that is yet to be made.
struct FixRequest {
  std::string Title;
  bool IsSafe = false;
  std::vector<Change> Changes;
  std::vector<Meaning> Words;
  /// The keys of the symbols that it is to define.
  std::vector<Name> Defines;
  /// It is dropped unless all votes on this agree; see voteOn().
  std::string Ballot;

  void fields(auto &Visit) {
    Visit(Title, IsSafe, Changes, Words, Defines, Ballot);
  }
};

} // namespace culint

#endif
