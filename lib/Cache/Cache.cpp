#include "Cache/Cache.h"

#include "Facts/Encoding.h"
#include "Support/Files.h"
#include "Support/TemporaryFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <sys/mman.h>

namespace culint {

namespace fs = llvm::sys::fs;

/// LLVM prunes only the files whose names start so.
static constexpr StringLiteral FilePrefix = "llvmcache-";

static std::string digestOf(StringRef Bytes) {
  llvm::XXH128_hash_t Hash =
      llvm::xxh3_128bits(llvm::arrayRefFromStringRef(Bytes));
  return formatv("{0:x-16}{1:x-16}", Hash.high64, Hash.low64);
}

static std::shared_ptr<int> sharedWithForks() {
  void *Page = mmap(nullptr, sizeof(int), PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Page == MAP_FAILED)
    llvm::report_bad_alloc_error("no page is left");
  return {static_cast<int *>(Page),
          [](int *Mapped) { munmap(Mapped, sizeof(int)); }};
}

Cache::Cache(std::string Folder, Relocation Paths, FileSystem Disk)
    : Paths(std::move(Paths)), OnDisk(std::move(Disk)),
      Folder(std::move(Folder)),
      BuildId(OnDisk.stampOf(Name(fs::getMainExecutable("", nullptr)))),
      Failure(sharedWithForks()) {}

std::string Cache::keyOf(StringRef Kind, ArrayRef<std::string> Parts) const {
  std::string Text = std::to_string(BuildId) + LLVM_VERSION_STRING;
  for (const std::string &Part : Parts)
    Text += '\0' + Paths.portable(Part);
  return (Kind + "-" + digestOf(Text)).str();
}

std::string Cache::pathOf(StringRef Key) const {
  return (Folder + "/" + FilePrefix + Key).str();
}

std::vector<std::string> Cache::keysOf(StringRef Kind) const {
  std::vector<std::string> Keys;
  std::error_code Failed;
  for (fs::directory_iterator It(Folder, Failed), End; !Failed && It != End;
       It.increment(Failed))
    if (StringRef Key = llvm::sys::path::filename(It->path());
        Key.consume_front(FilePrefix) && Key.starts_with(Kind) &&
        !Key.contains('.'))
      Keys.push_back(Key.str());
  llvm::sort(Keys);
  return Keys;
}

bool Cache::writeFile(StringRef Path, const Twine &Bytes) const {
  std::error_code Failed =
      replaceFile(Path, [&](raw_ostream &OS) { OS << Bytes; });
  // Another run may prune a file while it is being written.
  if (Failed && Failed != std::errc::no_such_file_or_directory)
    *Failure = Failed.value();
  return !Failed;
}

std::error_code Cache::failure() const {
  return {*Failure, std::generic_category()};
}

/// The checksum, the conditions and the bytes, with a line end between them.
void Cache::write(StringRef Key, ArrayRef<std::string> Conditions,
                  StringRef Bytes) const {
  std::string Rest = llvm::join(Conditions, " ") + "\n" + Bytes.str();
  writeFile(pathOf(Key), Twine(digestOf(Rest) + "\n") + Rest);
}

std::optional<std::string> Cache::read(StringRef Key) {
  std::optional<Entry> Found = readEntry(Key);
  if (!Found || !llvm::all_of(Found->Conditions,
                              [&](StringRef List) { return holds(List); }))
    return std::nullopt;
  return std::move(Found->Bytes);
}

bool Cache::mayDependOn(StringRef Key, ArrayRef<uint64_t> Contents) {
  std::optional<Entry> Found = readEntry(Key);
  return !Found || llvm::any_of(Found->Conditions, [&](StringRef List) {
    std::optional<FileList> Files = readList(List);
    return !Files || llvm::any_of(Files->Uses, [&](const FileUse &Use) {
      return llvm::is_contained(Contents, Use.Stamp);
    });
  });
}

std::optional<Cache::Entry> Cache::readEntry(StringRef Key) const {
  // Pruning goes by the time of access, which not every mount keeps.
  Expected<fs::file_t> File = fs::openNativeFileForRead(pathOf(Key));
  if (llvm::errorToBool(File.takeError()))
    return std::nullopt;
  SmallString<0> Text;
  bool Failed =
      llvm::errorToBool(fs::readNativeFileToEOF(*File, Text, 1 << 16));
  (void)fs::setLastAccessAndModificationTime(*File,
                                             std::chrono::system_clock::now());
  (void)fs::closeFile(*File);

  auto [Checksum, Rest] = Text.str().split('\n');
  auto [Conditions, Bytes] = Rest.split('\n');
  if (Failed || Checksum != digestOf(Rest))
    return std::nullopt;
  Entry Found{{}, Bytes.str()};
  for (StringRef List : llvm::split(Conditions, ' '))
    if (!List.empty())
      Found.Conditions.push_back(List.str());
  return Found;
}

std::string Cache::keep(const std::vector<FileUse> &Uses) {
  std::string Bytes = encode(FileList{Uses, Links.among(Uses)}, Paths);
  std::string Key = keyOf("files", digestOf(Bytes));
  write(Key, {}, Bytes);
  return Key;
}

std::optional<Cache::FileList> Cache::readList(StringRef Key) const {
  std::optional<Entry> Found = readEntry(Key);
  return Found ? decode<FileList>(Found->Bytes, Paths) : std::nullopt;
}

bool Cache::holds(StringRef ListKey) {
  if (auto It = Lists.find(ListKey); It != Lists.end())
    return It->second;
  std::optional<FileList> Files = readList(ListKey);
  auto IsUnchanged = [&](const FileUse &Use) {
    return Use.Stamp > FileUse::Present
               ? OnDisk.stampOf(Use.Path) == Use.Stamp
               : OnDisk.exists(Use.Path) == (Use.Stamp == FileUse::Present);
  };
  return Lists[ListKey] = Files && llvm::all_of(Files->Uses, IsUnchanged) &&
                          Links.among(Files->Uses) == Files->Links;
}

void Cache::prune(uint64_t MaxBytes) const {
  llvm::CachePruningPolicy Policy;
  Policy.Interval = std::chrono::seconds(0);
  Policy.Expiration = std::chrono::days(30);
  Policy.MaxSizeBytes = MaxBytes;
  llvm::pruneCache(Folder, Policy);
}

} // namespace culint
