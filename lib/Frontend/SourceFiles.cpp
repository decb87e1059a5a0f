#include "Frontend/SourceFiles.h"

#include "Frontend/Dialect.h"
#include "Frontend/FileLog.h"
#include "Frontend/RawTokens.h"
#include "Support/Files.h"

#include "clang/Basic/CharInfo.h"
#include "llvm/Support/Path.h"

namespace culint {
namespace {

namespace path = llvm::sys::path;
namespace vfs = llvm::vfs;
namespace tok = clang::tok;

bool mayNeedRespelling(StringRef Text) {
  for (size_t At = Text.find("<<"); At != StringRef::npos;
       At = Text.find("<<", At + 2))
    if (Text.substr(At + 2).ltrim().starts_with("<") ||
        Text.take_front(At).rtrim().ends_with("<"))
      return true;
  for (size_t At = Text.find('='); At != StringRef::npos;
       At = Text.find('=', At + 1))
    if (StringRef Word = Text.substr(At + 1).ltrim().take_while(
            [](char C) { return clang::isAsciiIdentifierContinue(C); });
        !Word.empty() &&
        (Word == "class" || Word == "struct" ||
         Text.take_front(At).rtrim().ends_with((" " + Word).str())))
      return true;
  for (size_t At = Text.find("pragma"); At != StringRef::npos;
       At = Text.find("pragma", At + 1)) {
    StringRef Before = Text.take_front(At).rtrim(" \t");
    if (!Before.consume_back("#"))
      continue;
    Before = Before.rtrim(" \t");
    if (!Before.empty() &&
        (Before.back() != '\n' || Before.rtrim("\r\n").ends_with("\\")))
      return true;
  }
  return Text.contains("< < <") || Text.contains("asm");
}

class Respeller {
public:
  explicit Respeller(llvm::MutableArrayRef<char> Text)
      : Text(Text), Tokens(tokenise({Text.data(), Text.size()})) {}

  void run() {
    for (size_t I = 1; I < Tokens.size(); ++I) {
      StringRef Previous = Tokens[I - 1].Text;
      if (Previous.trim('_') == "asm")
        separateOperands(I);
      else if (Previous == "define" && I > 1 && Tokens[I - 2].Kind == tok::hash)
        dropPragma(I);
      else if (Tokens[I].Kind == tok::equal && I > 1 && I + 3 < Tokens.size())
        mendDefault(I);
      else if (Previous != "operator" && !Previous.starts_with("<") &&
               chevronsAt(I, '<').size() == 3)
        joinLaunchChevrons(I);
    }
  }

private:
  char &at(const char *Position) { return Text[Position - Text.data()]; }

  /// The characters of the run of `<` or `>` tokens that starts at \p I.
  SmallVector<const char *> chevronsAt(size_t I, char Chevron) const {
    SmallVector<const char *> Run;
    for (; !Tokens[I].Text.empty() && Tokens[I].Text.ltrim(Chevron).empty();
         ++I)
      for (const char &C : Tokens[I].Text)
        Run.push_back(&C);
    return Run;
  }

  void join(ArrayRef<const char *> Three) {
    char *First = &at(Three.front());
    for (size_t I = 1; I != Three.size(); ++I)
      std::rotate(First + I, &at(Three[I]), &at(Three[I]) + 1);
  }

  void joinLaunchChevrons(size_t Open) {
    int Depth = 0;
    for (size_t I = Open; Tokens[I].Kind != tok::eof && Depth >= 0 &&
                          (Depth > 0 || Tokens[I].Kind != tok::semi);
         ++I) {
      Depth +=
          (Tokens[I].Kind == tok::l_paren) - (Tokens[I].Kind == tok::r_paren);
      // A template's arguments may end just before.
      if (auto Close = chevronsAt(I, '>'); Depth == 0 && Close.size() >= 3) {
        join(ArrayRef(Close).take_back(3));
        break;
      }
    }
    join(chevronsAt(Open, '<'));
  }

  /// \p I is the name of a macro that is being defined.
  void dropPragma(size_t I) {
    if (I + 2 >= Tokens.size() || Tokens[I + 1].Kind != tok::hash ||
        !Tokens[I + 2].Text.ends_with("pragma"))
      return;
    for (; Tokens[I + 1].Kind != tok::eof; ++I) {
      StringRef Gap(Tokens[I].Text.end(),
                    Tokens[I + 1].Text.begin() - Tokens[I].Text.end());
      if (Gap.count('\n') > Gap.count('\\'))
        return;
      // A token may start with the backslash that continues its line.
      for (const char &C : Tokens[I + 1].Text.ltrim("\\\r\n"))
        at(&C) = ' ';
    }
  }

  /// \p I is an `=`, which may begin a parameter's default.
  void mendDefault(size_t I) {
    StringRef Type = Tokens[I - 2].Text, Value = Tokens[I + 1].Text;
    if (Tokens[I - 2].Kind != tok::raw_identifier)
      return;
    auto Blank = [&] { std::fill_n(&at(Value.begin()), Value.size(), ' '); };
    if (Type == "class" || Type == "typename") {
      if ((Value == "class" || Value == "struct") &&
          Tokens[I + 3].Kind == tok::coloncolon)
        Blank();
    } else if (Value == Tokens[I - 1].Text &&
               llvm::is_contained({tok::r_paren, tok::comma},
                                  Tokens[I + 2].Kind)) {
      Blank();
      at(Value.begin()) = '$';
    }
  }

  void separateOperands(size_t I) {
    while (Tokens[I].Kind == tok::raw_identifier)
      ++I;
    bool InOperands = false;
    for (int Depth = 0; Tokens[I].Kind != tok::eof; ++I) {
      tok::TokenKind Kind = Tokens[I].Kind;
      Depth += (Kind == tok::l_paren) - (Kind == tok::r_paren);
      if (Depth <= 0)
        return;
      InOperands |=
          Depth == 1 && (Kind == tok::colon || Kind == tok::coloncolon);
      if (!InOperands || Depth != 1 || Kind != tok::r_paren ||
          Tokens[I + 1].Kind != tok::string_literal)
        continue;
      if (const char *Before = Tokens[I + 1].Text.begin() - 1;
          *Before == ' ' || *Before == '\t')
        at(Before) = ',';
    }
  }

  llvm::MutableArrayRef<char> Text;
  std::vector<RawToken> Tokens;
};

class RespelledFile : public vfs::File {
public:
  explicit RespelledFile(std::unique_ptr<vfs::File> Inner)
      : Inner(std::move(Inner)) {}

  llvm::ErrorOr<vfs::Status> status() override { return Inner->status(); }
  std::error_code close() override { return Inner->close(); }

  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const Twine &Path, int64_t Size, bool NeedsNull,
            bool IsVolatile) override {
    auto Original = Inner->getBuffer(Path, Size, NeedsNull, IsVolatile);
    if (!Original)
      return Original;
    // Each view reads the same files, and few of them change.
    static DenseSet<uint64_t> Unchanged;
    StringRef Text = (*Original)->getBuffer();
    uint64_t Stamp = stampOf(Text);
    if (Unchanged.contains(Stamp))
      return Original;
    if (mayNeedRespelling(Text)) {
      auto Copy =
          llvm::WritableMemoryBuffer::getNewUninitMemBuffer(Text.size(), Path);
      llvm::copy(Text, Copy->getBufferStart());
      respellForClang(Copy->getBuffer());
      if (!llvm::equal(Text, Copy->getBuffer()))
        return Copy;
    }
    Unchanged.insert(Stamp);
    return Original;
  }

private:
  std::unique_ptr<vfs::File> Inner;
};

class RespellingFileSystem : public vfs::ProxyFileSystem {
public:
  RespellingFileSystem(llvm::IntrusiveRefCntPtr<vfs::FileSystem> Inner,
                       StringRef ToolkitHeaders)
      : ProxyFileSystem(std::move(Inner)), ToolkitHeaders(ToolkitHeaders) {}

  llvm::ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    auto File = ProxyFileSystem::openFileForRead(Path);
    std::string Spelled = Path.str();
    if (!File || isUnder(Spelled, ToolkitHeaders) ||
        StringRef(Spelled).ends_with(".pch") ||
        StringRef(Spelled).contains("/include/c++/"))
      return File;
    return std::make_unique<RespelledFile>(std::move(*File));
  }

private:
  std::string ToolkitHeaders;
};

/// GCC's own headers are on the path for those that Clang lacks. Where it has
/// one, its `#include_next` must not find GCC's, which only GCC can read.
class WithoutGccRivals : public vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    std::string Spelled = Path.str();
    auto [Version, Header] = StringRef(Spelled).rsplit("/include/");
    if (path::parent_path(path::parent_path(Version)).ends_with("/gcc") &&
        !Header.empty() && exists(clangHeaders() + "/" + Header))
      return std::make_error_code(std::errc::no_such_file_or_directory);
    return ProxyFileSystem::openFileForRead(Path);
  }
};

} // namespace

void respellForClang(llvm::MutableArrayRef<char> Text) {
  Respeller(Text).run();
}

FileSystem withPrelude(const FileSystem &Disk) {
  auto InMemory = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  InMemory->addFile(PreludePath, 0,
                    llvm::MemoryBuffer::getMemBuffer(preludeText()));
  auto Files = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(
      llvm::makeIntrusiveRefCnt<WithoutGccRivals>(Disk));
  Files->pushOverlay(InMemory);
  return Files;
}

FileSystem filesFor(const Unit &U, const FileSystem &Disk) {
  if (!U.isCuda())
    return withPrelude(Disk);
  return llvm::makeIntrusiveRefCnt<RespellingFileSystem>(withPrelude(Disk),
                                                         U.Cuda.IncludeDir);
}

} // namespace culint
