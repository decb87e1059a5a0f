#include "Facts/Serialise.h"

#include "Support/Error.h"

#include "llvm/BinaryFormat/MsgPackReader.h"
#include "llvm/BinaryFormat/MsgPackWriter.h"
#include "llvm/Support/xxhash.h"

namespace culint {
namespace {

namespace msgpack = llvm::msgpack;

template <class T>
concept Scalar = std::is_integral_v<T> || std::is_enum_v<T>;

/// A name is written once and then referred to by number. Each symbol has its
/// own numbering, so that its bytes depend on nothing but itself.
class Writer {
public:
  template <class T> static std::string encode(const T &Value) {
    SmallString<0> Bytes;
    llvm::raw_svector_ostream Stream(Bytes);
    Writer(Stream).write(Value);
    return std::string(Bytes);
  }

  void operator()(const auto &...Fields) { (write(Fields), ...); }

private:
  explicit Writer(raw_ostream &Stream) : Out(Stream) {}

  // NoRegister and NoBlock are common, and short as -1.
  void write(uint32_t Value) {
    Out.write(int64_t{static_cast<int32_t>(Value)});
  }
  void write(Scalar auto Value) { Out.write(static_cast<int64_t>(Value)); }
  void write(const std::string &Text) { Out.write(StringRef(Text)); }
  void write(Name N) {
    auto [It, IsNew] = Names.try_emplace(N, Names.size());
    if (IsNew)
      Out.write(N.str());
    else
      write(It->second);
  }
  void write(const std::shared_ptr<const Symbol> &S) { write(encode(*S)); }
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
  DenseMap<Name, uint32_t> Names;
};

class Reader {
public:
  Reader(StringRef Bytes, SymbolPool &Pool)
      : In(Bytes), Size(Bytes.size()), Pool(Pool) {}

  void operator()(auto &...Fields) { (read(Fields), ...); }

  bool Failed = false;

private:
  msgpack::Object next() {
    msgpack::Object Item;
    if (!Failed)
      Failed = !llvm::expectedToOptional(In.read(Item)).value_or(false);
    return Item;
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
  void read(std::string &Text) { Text = text(next()).str(); }
  void read(Name &N) {
    msgpack::Object Item = next();
    if (Item.Kind == msgpack::Type::String) {
      N = Names.emplace_back(text(Item));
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
    S = Pool.lookup(Hash);
    if (S || Failed)
      return;
    auto New = std::make_shared<Symbol>();
    Reader Inner(Bytes, Pool);
    Inner(*New);
    Failed = Inner.Failed;
    if (!Failed)
      S = Pool[Hash] = std::move(New);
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
  SymbolPool &Pool;
  std::vector<Name> Names;
};

} // namespace

std::string writeFacts(const UnitFacts &Facts) { return Writer::encode(Facts); }

Expected<UnitFacts> readFacts(StringRef Bytes, SymbolPool &Pool) {
  UnitFacts Facts;
  Reader In(Bytes, Pool);
  In(Facts);
  if (In.Failed)
    return makeError("its facts are damaged");
  return Facts;
}

} // namespace culint
