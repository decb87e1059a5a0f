#ifndef CULINT_FRONTEND_MACROTESTS_H
#define CULINT_FRONTEND_MACROTESTS_H

#include "clang/Lex/Preprocessor.h"

namespace culint {

/// Hears of every identifier whose being a macro, or not, makes a difference.
class MacroTests : public clang::PPCallbacks {
public:
  enum class How : uint8_t {
    /// Only whether it is defined.
    Existence,
    /// Its value, in a condition.
    Condition,
    /// In code.
    Expansion,
  };

  /// \p PP owns the listener, and can have only one.
  static void listen(clang::Preprocessor &PP,
                     std::unique_ptr<MacroTests> Listener) {
    // Where a condition names no macro, there is no callback.
    PP.setPreprocessToken(true);
    PP.setTokenWatcher([&PP, Tests = Listener.get()](const clang::Token &T) {
      if (PP.isParsingIfOrElifDirective() && T.is(clang::tok::identifier))
        Tests->onMacro(T, How::Existence);
    });
    Listener->PP = &PP;
    PP.addPPCallbacks(std::move(Listener));
  }

protected:
  using Token = clang::Token;
  using Macro = const clang::MacroDefinition &;

  virtual void onMacro(const Token &Identifier, How Used) = 0;

  clang::Preprocessor *PP = nullptr;

private:
  void MacroExpands(const Token &T, Macro, clang::SourceRange,
                    const clang::MacroArgs *) override {
    onMacro(T,
            PP->isParsingIfOrElifDirective() ? How::Condition : How::Expansion);
  }
  void Defined(const Token &T, Macro, clang::SourceRange) override {
    onMacro(T, How::Existence);
  }
  void Ifdef(clang::SourceLocation, const Token &T, Macro) override {
    onMacro(T, How::Existence);
  }
  void Ifndef(clang::SourceLocation, const Token &T, Macro) override {
    onMacro(T, How::Existence);
  }
  void Elifdef(clang::SourceLocation, const Token &T, Macro) override {
    onMacro(T, How::Existence);
  }
  void Elifndef(clang::SourceLocation, const Token &T, Macro) override {
    onMacro(T, How::Existence);
  }
  using PPCallbacks::Elifdef;
  using PPCallbacks::Elifndef;
};

/// Whether \p Macro differs between the host's view and the device's.
inline bool differsBySide(llvm::StringRef Macro) {
  return (Macro.starts_with("__CUDA_ARCH") && !Macro.contains("LIST")) ||
         Macro.starts_with("__CUDA_HAS_ARCH") || Macro.starts_with("NV_IF_") ||
         Macro == "NV_DISPATCH_TARGET" || Macro == "CUB_PTX_ARCH";
}

} // namespace culint

#endif
