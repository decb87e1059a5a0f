#include "Program/DeviceWrites.h"

namespace culint {

static constexpr size_t MostWritesPerObject = 16;

void DeviceWrites::add(const Launch *Run, const Value &Address, int64_t Size,
                       function_ref<void(Write &)> Describe) {
  if (!Address.is(Value::Kind::Address))
    return;
  std::vector<Write> &Known = All[{Run, Address.Target}];
  Span Bytes = Span::at(Address, Size);
  if (Known.size() < MostWritesPerObject &&
      llvm::none_of(Known, [&](const Write &W) { return W.Bytes == Bytes; }))
    Describe(Known.emplace_back(Write{Bytes}));
}

const DeviceWrites::Write *DeviceWrites::findFirst(const Launch *Run,
                                                   const Value &Address,
                                                   int64_t Size) const {
  for (const Value &Option : Address.options()) {
    if (!Option.is(Value::Kind::Address))
      continue;
    if (auto It = All.find({Run, Option.Target}); It != All.end())
      for (const Write &W : It->second)
        if (W.Bytes.mayOverlap(Span::at(Option, Size)))
          return &W;
  }
  return nullptr;
}

} // namespace culint
