#include "Shell/MakeDirectories.h"

#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace culint::shell {

using Reason = OtherDirectory::Reason;

/// The existing folder that \p Message names, in the quotes of any of make's
/// translations.
static StringRef quotedFolderIn(StringRef Message) {
  StringRef Path = Message.substr(Message.find('/'));
  for (StringRef Quote : {"\u00A0»", "»", "」", "”", "“", "\"", "'"})
    if (StringRef Folder = Path.rsplit(Quote).first;
        Folder != Path && llvm::sys::fs::is_directory(Folder))
      return Folder;
  return "";
}

void MakeDirectories::readMessage(StringRef Line) {
  auto [Program, Message] = Line.split(": ");
  size_t Before = Stack.size();
  if (Message.consume_front("Entering directory "))
    Stack.push_back(resolvePath(Stack.back(), Message.trim("`'")));
  else if (Message.starts_with("Leaving directory ") && Stack.size() > 1)
    Stack.pop_back();
  else if (StringRef Folder = quotedFolderIn(Message); !Folder.empty())
    enterOrLeave(Program, Folder);
  if (Stack.size() != Before)
    Others = nullptr;
}

/// In any language, a make names its folder first to enter, then to leave.
void MakeDirectories::enterOrLeave(StringRef Make, StringRef Folder) {
  if (!Entered.empty() && Entered.back() == std::pair(Make, Folder) &&
      Stack.size() > 1) {
    Entered.pop_back();
    Stack.pop_back();
  } else {
    Entered.emplace_back(Make, Folder);
    Stack.push_back(resolvePath("/", Folder));
  }
}

void MakeDirectories::noteCommand(const Command &C) {
  StringRef Program = llvm::sys::path::filename(C.Arguments.front());
  if (Program != "make" && Program != "gmake")
    return;
  std::vector<std::string> From = {C.Directory};
  if (C.OtherDirectories)
    for (const OtherDirectory &Each : *C.OtherDirectories)
      From.push_back(Each.Path);
  for (std::string &Folder : From) {
    for (ArrayRef<std::string> Rest = C.Arguments; !Rest.empty();) {
      StringRef Word = Rest.consume_front();
      if ((Word == "-C" || Word == "--directory") && !Rest.empty())
        Folder = resolvePath(Folder, Rest.consume_front());
      else if (Word.consume_front("-C") || Word.consume_front("--directory="))
        Folder = resolvePath(Folder, Word);
    }
    if (Folder != current() && llvm::sys::fs::is_directory(Folder) &&
        !llvm::is_contained(Started, Folder))
      Started.push_back(Folder);
  }
}

void MakeDirectories::endLine(const std::string &Directory, bool Lasts) {
  if (Lasts)
    Stack.back() = Directory;
  if (Started.empty() && Directory == current())
    return;
  constexpr size_t MaxEarlier = 32;
  std::vector<OtherDirectory> New;
  for (const std::string &Folder : Started)
    New.push_back({Folder, Reason::LatestMake});
  if (Started.empty())
    New.push_back({Directory, Reason::EarlierLine});
  if (Others)
    for (auto [Index, Each] : llvm::enumerate(*Others)) {
      bool IsLatest = Started.empty() && Each.Why == Reason::LatestMake;
      if (Each.Why != Reason::EarlierLine && (IsLatest || Index < MaxEarlier))
        New.push_back(
            {Each.Path, IsLatest ? Reason::LatestMake : Reason::EarlierMake});
    }
  Others = std::make_shared<std::vector<OtherDirectory>>(std::move(New));
  Started.clear();
}

} // namespace culint::shell
