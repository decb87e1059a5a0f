// All that is known about one unit once its AST is gone.

#ifndef CULINT_FACTS_FACTS_H
#define CULINT_FACTS_FACTS_H

#include "Facts/Layout.h"
#include "Facts/Signature.h"
#include "Facts/StoredBody.h"
#include "IR/IR.h"

#include <memory>
#include <string>

namespace culint {

enum class SymbolKind : uint8_t { Function, Variable, VTable };

/// Where a function runs or a variable lives, as its source says.
enum class Space : uint8_t {
  Host,
  Device,
  HostDevice,
  Kernel,
  Constant,
  Managed,
  Shared,
};

enum class Linkage : uint8_t {
  /// Each unit has its own.
  Internal,
  /// Inline or implicitly instantiated: emitted by each unit that uses it.
  OnUse,
  /// Emitted by the unit that defines it, used or not.
  Strong,
};

/// One slot of a virtual table.
struct Override {
  /// A virtual function, and what a call of it runs.
  Name Declared;
  Name Final;
  /// Where Final's `this` is in the complete object.
  int64_t ThisOffset = 0;

  void fields(auto &Visit) { Visit(Declared, Final, ThisOffset); }
};

/// What a library's algorithm calls on the device.
struct Functor {
  /// It is Size bytes at Offset in this argument.
  uint32_t Argument = 0;
  int64_t Offset = 0;
  /// It is a member of the argument, as in a transform iterator.
  bool IsPart = false;
  uint32_t Size = 0;
  /// The key of its call operator; empty for a function pointer.
  Name Operator;

  void fields(auto &Visit) { Visit(Argument, Offset, IsPart, Size, Operator); }
};

struct Symbol {
  /// The mangled name. One with internal linkage is unique only in its unit.
  Name Key;
  /// As the user would write it: `ns::fill<int>`.
  Name Spelling;
  SymbolKind Kind = SymbolKind::Function;
  Space In = Space::Host;
  Linkage Links = Linkage::Strong;
  bool IsDefined = false;
  /// Emitted though nothing names it, as a variable with a constructor is.
  bool IsRoot = false;
  /// Declared in a system or toolkit header.
  bool IsLibrary = false;
  /// Written by the compiler, as a default constructor is.
  bool IsImplicit = false;
  /// It has an `assert` that `NDEBUG` has emptied.
  bool HasIdleAssertion = false;
  /// Its body has a directive that picks code by the architecture.
  bool TestsArchitecture = false;
  bool IsConstexpr = false;
  bool IsConst = false;
  bool HasInitialiser = false;
  /// Not exported from a shared library.
  bool IsHidden = false;
  /// An attribute gives its visibility, which overrides nvcc's default.
  bool HasExplicitVisibility = false;
  /// Named by an `extern template`.
  bool IsExternTemplate = false;
  /// Declared with `template <>`.
  bool IsSpecialisation = false;
  bool IsNoInline = false;
  /// The definition, or else the first declaration.
  Location Where;

  /// For a specialisation of a template: the TemplateInfo's key, and if it is
  /// not defined here, the explicit instantiation that would define it. That
  /// is empty if an argument cannot be named in another file.
  Name Template;
  Name Instantiation;

  /// For a library function: the name that its model goes by, and what that
  /// needs to know.
  Name LibraryName;
  Signature Declared;
  /// A variable's size.
  uint32_t Bytes = 0;
  /// A kernel's `__launch_bounds__`; zero for none.
  uint32_t MaxThreads = 0;

  StoredBody Code;
  std::vector<Functor> Functors;
  /// For a virtual table.
  std::vector<Override> Overrides;

  bool isFunction() const { return Kind == SymbolKind::Function; }
  bool isKernel() const { return In == Space::Kernel; }
  bool isDeviceVariable() const {
    return Kind == SymbolKind::Variable && In != Space::Host &&
           In != Space::Shared;
  }
  /// Whether its Code can be part of the host's program, or of the device's.
  /// A `const` in constant memory may still be copied to.
  bool isReadOnly() const {
    return IsConst && !IsRoot && In != Space::Constant;
  }
  bool hasHostCode() const {
    return In == Space::Host || In == Space::HostDevice;
  }
  bool hasDeviceCode() const { return In != Space::Host || IsConstexpr; }

  void fields(auto &Visit) {
    Visit(Key, Spelling, Kind, In, Links, IsDefined, IsRoot, IsLibrary,
          IsImplicit, HasIdleAssertion, TestsArchitecture, IsConstexpr, IsConst,
          HasInitialiser, IsHidden, HasExplicitVisibility, IsExternTemplate,
          IsSpecialisation, IsNoInline, Where, Template, Instantiation,
          LibraryName, Declared, Bytes, MaxThreads, Code, Functors, Overrides);
  }
};

/// The unit as one side sees it. Where the project's code does not depend on
/// `__CUDA_ARCH__`, one view serves both.
struct View {
  bool IsHost = false;
  bool IsDevice = false;
  /// What the unit emits, and all that this refers to. Units share the symbols
  /// that they have in common.
  std::vector<std::shared_ptr<const Symbol>> Symbols;
  /// Empty in a view that serves both sides.
  SharedTypes Types;

  void fields(auto &Visit) { Visit(IsHost, IsDevice, Symbols, Types); }
};

/// The definition of a function template, or of a member of a class template,
/// in the project's code: one that may launch a kernel, or that other units may
/// know only by its declaration.
struct TemplateInfo {
  Name Key;
  Name Spelling;
  Location Declared;
  Location Defined;
  Space In = Space::Host;
  /// Its body launches or names a kernel, or calls something here that does.
  bool Launches = false;
  /// What is defined is an explicit specialisation, not the template.
  bool IsSpecialisation = false;
  bool IsInstantiated = false;
  bool IsInternal = false;
  /// The templates that it calls and that are not defined here.
  std::vector<Name> Calls;

  void fields(auto &Visit) {
    Visit(Key, Spelling, Declared, Defined, In, Launches, IsSpecialisation,
          IsInstantiated, IsInternal, Calls);
  }
};

/// CUDA's own syntax in a unit that the host compiler gets.
struct CudaSyntax {
  enum class Kind : uint8_t { Launch, Builtin, Qualifier };
  Kind K = Kind::Launch;
  Name Spelling;
  Location Where;
  /// The directives that lead to it, innermost first.
  std::vector<Location> IncludedFrom;

  void fields(auto &Visit) { Visit(K, Spelling, Where, IncludedFrom); }
};

/// What a word of the project's code stands for.
struct Binding {
  Location Where;
  Name Word;
  /// A function's or a global variable's key, or the value of a `sizeof`.
  Name Target;
  bool IsLibrary = false;
  /// The file that declares it, unless a class or a function does.
  Name DeclaredIn;

  void fields(auto &Visit) {
    Visit(Where, Word, Target, IsLibrary, DeclaredIn);
  }
};

enum class Coverage : uint8_t { Full, InPart, None };

struct UnitFacts {
  Coverage Analysed = Coverage::Full;
  /// The first error that lost code, unless Analysed is Full.
  std::string Problem;
  Location ProblemAt;
  /// As Clang shows it: with the source line, includes and instantiations.
  std::string ProblemDetails;
  std::vector<Name> LostFunctions;

  /// The host's view is the first.
  std::vector<View> Views;
  std::vector<TemplateInfo> Templates;
  std::vector<CudaSyntax> Syntax;
  /// The suppressing comments in the project's code that is compiled, and the
  /// entries of OwnFunctions that a call fits. These are stored first, so that
  /// they can be read without the rest.
  std::vector<Location> Nolints;
  std::vector<uint32_t> OwnUsed;

  /// Only where a fix is tried: the uses of Unit::TrialWords, and the errors
  /// that are otherwise let through because some compilers take them.
  std::vector<Binding> Bindings;
  std::vector<Location> Lapses;

  static UnitFacts notAnalysed(const Twine &Why, Location Where = {}) {
    return {Coverage::None, Why.str(), Where};
  }

  void fields(auto &Visit) {
    Visit(Nolints, OwnUsed, Analysed, Problem, ProblemAt, ProblemDetails,
          LostFunctions, Views, Templates, Syntax, Bindings, Lapses);
  }
};

} // namespace culint

#endif
