// Records as MessagePack, for the way from a worker to the main process and
// for the cache. A record lists its members in `fields`. The bytes mean
// something only to the build of culint that wrote them.

#ifndef CULINT_FACTS_ENCODING_H
#define CULINT_FACTS_ENCODING_H

#include "Facts/Facts.h"
#include "Support/Relocation.h"

#include "llvm/BinaryFormat/MsgPackReader.h"
#include "llvm/BinaryFormat/MsgPackWriter.h"
#include "llvm/Support/xxhash.h"

namespace culint {

/// The symbols read so far, by content. An inline function that a thousand
/// units share is decoded and kept once.
using SymbolPool = DenseMap<uint64_t, std::shared_ptr<const Symbol>>;

template <class T>
std::string encode(const T &Record, const Relocation &Paths = {});

namespace encoding {

namespace msgpack = llvm::msgpack;

template <class T>
concept Scalar = std::is_integral_v<T> || std::is_enum_v<T>;

/// A name is written once and then referred to by number. Each symbol has its
/// own numbering, so that its bytes depend on nothing but itself.
class Writer {
public:
  Writer(raw_ostream &Stream, const Relocation &Paths)
      : Out(Stream), Paths(Paths) {}

  void operator()(const auto &...Fields) { (write(Fields), ...); }

private:
  // NoRegister and NoBlock are common, and short as -1.
  void write(uint32_t Value) {
    Out.write(int64_t{static_cast<int32_t>(Value)});
  }
  void write(Scalar auto Value) { Out.write(static_cast<int64_t>(Value)); }
  void write(const std::string &Text) {
    Out.write(StringRef(Paths.portable(Text)));
  }
  void write(Name N) {
    auto [It, IsNew] = Names.try_emplace(N, Names.size());
    if (!IsNew)
      write(It->second);
    else if (Relocation::isPath(N.str()))
      write(N.str().str());
    else
      Out.write(N.str());
  }
  void write(const std::shared_ptr<const Symbol> &S) {
    Out.write(StringRef(encode(*S, Paths)));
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

  msgpack::Writer Out;
  const Relocation &Paths;
  DenseMap<Name, uint32_t> Names;
};

class Reader {
public:
  Reader(StringRef Bytes, const Relocation &Paths, SymbolPool *Pool)
      : In(Bytes), Size(Bytes.size()), Paths(Paths), Pool(Pool) {}

  void operator()(auto &...Fields) { (read(Fields), ...); }

  bool Failed = false;

private:
  msgpack::Object next() {
    msgpack::Object Item;
    if (!Failed)
      Failed = !llvm::expectedToOptional(In.read(Item)).value_or(false);
    // A string that is cut short has its kind, but no text.
    return Failed ? msgpack::Object() : Item;
  }

  int64_t integer(const msgpack::Object &Item) {
    Failed |=
        Item.Kind != msgpack::Type::Int && Item.Kind != msgpack::Type::UInt;
    return Failed ? 0 : Item.Int;
  }

  StringRef text(const msgpack::Object &Item) {
    Failed |= Item.Kind != msgpack::Type::String;
    return Failed ? StringRef() : Item.Raw;
  }

  template <Scalar T> void read(T &Value) {
    Value = static_cast<T>(integer(next()));
  }
  void read(std::string &Text) { Text = Paths.local(text(next())); }
  void read(Name &N) {
    msgpack::Object Item = next();
    if (Item.Kind == msgpack::Type::String) {
      N = Relocation::isPath(Item.Raw) ? Name(Paths.local(Item.Raw))
                                       : Name(Item.Raw);
      Names.push_back(N);
      return;
    }
    auto Index = static_cast<size_t>(integer(Item));
    Failed |= Index >= Names.size();
    N = Failed ? Name() : Names[Index];
  }
  void read(std::shared_ptr<const Symbol> &S) {
    StringRef Bytes = text(next());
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
  template <class T> void read(std::optional<T> &Item) {
    if (integer(next()) != 0)
      read(Item.emplace());
  }
  template <class T> void read(std::vector<T> &Items) {
    auto Count = static_cast<size_t>(integer(next()));
    Failed |= Count > Size;
    Items.resize(Failed ? 0 : Count);
    for (T &Item : Items)
      read(Item);
  }
  template <class T>
    requires std::is_class_v<T>
  void read(T &Record) {
    Record.fields(*this);
  }

  msgpack::Reader In;
  size_t Size;
  const Relocation &Paths;
  SymbolPool *Pool;
  std::vector<Name> Names;
};

} // namespace encoding

template <class T>
std::string encode(const T &Record, const Relocation &Paths) {
  SmallString<0> Bytes;
  llvm::raw_svector_ostream Stream(Bytes);
  encoding::Writer(Stream, Paths)(Record);
  return std::string(Bytes);
}

/// Nothing if \p Bytes are damaged.
template <class T>
std::optional<T> decode(StringRef Bytes, const Relocation &Paths = {},
                        SymbolPool *Pool = nullptr) {
  T Record;
  encoding::Reader In(Bytes, Paths, Pool);
  In(Record);
  return In.Failed ? std::nullopt : std::optional(std::move(Record));
}

} // namespace culint

#endif
