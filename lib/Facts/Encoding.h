// Records as LEB128 numbers and counted strings, for the way from a worker to
// the main process and for the cache. A record lists its members in `fields`.
// The bytes mean something only to the build of culint that wrote them.

#ifndef CULINT_FACTS_ENCODING_H
#define CULINT_FACTS_ENCODING_H

#include "Facts/Facts.h"
#include "Support/Relocation.h"

#include "llvm/Support/LEB128.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/xxhash.h"

namespace culint {

/// The symbols read so far, by content. An inline function that a thousand
/// units share is decoded and kept once.
using SymbolPool = DenseMap<uint64_t, std::shared_ptr<const Symbol>>;

template <class T>
std::string encode(const T &Record, const Relocation &Paths = {});

namespace encoding {

/// The most bytes that one number takes.
inline constexpr size_t LongestNumber = 10;
/// In place of a name's number: its text follows.
inline constexpr int64_t NewName = -1;

template <class T>
concept Scalar = std::is_integral_v<T> || std::is_enum_v<T>;

/// A name is written once and then referred to by number. Each symbol has its
/// own numbering, so that its bytes depend on nothing but itself.
class Writer {
public:
  explicit Writer(const Relocation &Paths) : Paths(Paths) {}

  void operator()(const auto &...Fields) { (write(Fields), ...); }
  /// Gives \p N the next number, as if it had been written.
  void number(Name N) { Names.try_emplace(N, Names.size()); }

  SmallVector<uint8_t, 1024> Out;

private:
  void integer(int64_t Value) {
    size_t Size = Out.size();
    Out.resize_for_overwrite(Size + LongestNumber);
    Out.truncate(Size + llvm::encodeSLEB128(Value, &Out[Size]));
  }

  void text(StringRef Text) {
    integer(Text.size());
    Out.append(Text.bytes_begin(), Text.bytes_end());
  }

  // NoRegister and NoBlock are common, and short as -1.
  void write(uint32_t Value) { integer(static_cast<int32_t>(Value)); }
  void write(Scalar auto Value) { integer(static_cast<int64_t>(Value)); }
  void write(const std::string &Text) { text(Paths.portable(Text)); }
  void write(Name N) {
    auto [It, IsNew] = Names.try_emplace(N, Names.size());
    if (!IsNew)
      return integer(It->second);
    integer(NewName);
    if (Relocation::isPath(N.str()))
      write(N.str().str());
    else
      text(N.str());
  }
  void write(const std::shared_ptr<const Symbol> &S) {
    text(encode(*S, Paths));
  }
  void write(const StoredBody &Code) {
    write(Code.outline());
    text(Code.pack(Paths));
  }
  template <class T> void write(const std::optional<T> &Item) {
    write(Item.has_value());
    if (Item)
      write(*Item);
  }
  template <class T> void write(const std::vector<T> &Items) {
    write(Items.size());
    for (const T &Item : Items)
      write(Item);
  }
  template <class T>
    requires std::is_class_v<T>
  void write(const T &Record) {
    const_cast<T &>(Record).fields(*this);
  }

  const Relocation &Paths;
  DenseMap<Name, uint32_t> Names;
};

class Reader {
public:
  Reader(StringRef Bytes, std::shared_ptr<const Relocation> Paths,
         SymbolPool *Pool)
      : Rest(Bytes), Paths(std::move(Paths)), Pool(Pool) {}

  void operator()(auto &...Fields) { (read(Fields), ...); }
  /// As Writer::number.
  void number(Name N) { Names.push_back(N); }

  /// Of things that take a byte or more each.
  size_t count() {
    auto Count = static_cast<size_t>(integer());
    Failed |= Count > Rest.size();
    return Failed ? 0 : Count;
  }

  bool Failed = false;

private:
  int64_t integer() {
    const uint8_t *Next = Rest.bytes_begin();
    // Most numbers take one byte.
    if (!Rest.empty() && *Next < 0x80) {
      Rest = Rest.drop_front();
      return llvm::SignExtend64<7>(*Next);
    }
    unsigned Length = 0;
    const char *Problem = nullptr;
    int64_t Value = llvm::decodeSLEB128(
        Next, &Length, Rest.take_front(LongestNumber).bytes_end(), &Problem);
    Rest = Rest.drop_front(Length);
    Failed |= Problem != nullptr;
    return Value;
  }

  StringRef text() {
    size_t Size = count();
    return std::exchange(Rest, Rest.drop_front(Size)).take_front(Size);
  }

  template <Scalar T> void read(T &Value) { Value = static_cast<T>(integer()); }
  void read(std::string &Text) { Text = Paths->local(text()); }
  void read(Name &N) {
    int64_t Index = integer();
    if (Index == NewName) {
      StringRef Text = text();
      N = Relocation::isPath(Text) ? Name(Paths->local(Text)) : Name(Text);
      Names.push_back(N);
      return;
    }
    Failed |= static_cast<size_t>(Index) >= Names.size();
    N = Failed ? Name() : Names[Index];
  }
  void read(std::shared_ptr<const Symbol> &S) {
    StringRef Bytes = text();
    // The top values are DenseMap's own.
    uint64_t Hash = llvm::xxh3_64bits(Bytes) >> 1;
    S = Pool ? Pool->lookup(Hash) : nullptr;
    if (S || Failed)
      return;
    auto New = std::make_shared<Symbol>();
    Reader Inner(Bytes, Paths, Pool);
    Inner(*New);
    Failed = Inner.Failed;
    S = std::move(New);
    if (Pool && !Failed)
      (*Pool)[Hash] = S;
  }
  void read(StoredBody &Code) {
    StoredBody::Outline Known;
    read(Known);
    Code = {std::move(Known), text().str(), Paths};
  }
  template <class T> void read(std::optional<T> &Item) {
    if (integer() != 0)
      read(Item.emplace());
  }
  template <class T> void read(std::vector<T> &Items) {
    Items.resize(count());
    for (T &Item : Items)
      read(Item);
  }
  template <class T>
    requires std::is_class_v<T>
  void read(T &Record) {
    Record.fields(*this);
  }

  StringRef Rest;
  /// The bodies keep it until they are unpacked.
  std::shared_ptr<const Relocation> Paths;
  SymbolPool *Pool;
  SmallVector<Name, 32> Names;
};

} // namespace encoding

template <class T>
std::string encode(const T &Record, const Relocation &Paths) {
  encoding::Writer Bytes(Paths);
  Bytes(Record);
  return {Bytes.Out.begin(), Bytes.Out.end()};
}

/// Nothing if \p Bytes are damaged.
template <class T>
std::optional<T> decode(StringRef Bytes, const Relocation &Paths = {},
                        SymbolPool *Pool = nullptr) {
  T Record;
  encoding::Reader In(Bytes, std::make_shared<Relocation>(Paths), Pool);
  In(Record);
  return In.Failed ? std::nullopt : std::optional(std::move(Record));
}

} // namespace culint

#endif
