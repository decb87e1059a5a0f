#include "Host/Handles.h"

namespace culint {

QueueSet Handles::add(const Region &Handle) {
  unsigned Next = QueueSet::FirstCreated + Queues.size();
  return QueueSet::of(Queues.try_emplace(&Handle, Next).first->second);
}

void Handles::addStream(const Region &Handle, bool IsNonBlocking) {
  QueueSet Own = add(Handle);
  if (!IsNonBlocking)
    Blocking |= Own;
}

std::optional<QueueSet> Handles::queuesOf(const Value &Handle) const {
  QueueSet All;
  if (!Handle.ifAlways([&](const Value &Option) {
        auto Known = Queues.find(Option.target());
        if (Known != Queues.end())
          All |= QueueSet::of(Known->second);
        return Known != Queues.end();
      }))
    return std::nullopt;
  return All;
}

Stream Handles::stream(const Value &Handle, TermPool &Terms) const {
  if (Handle.isNull() || Handle.asInteger() == Legacy)
    return {Stream::Kind::Legacy, QueueSet::of(QueueSet::Legacy)};
  if (Handle.asInteger() == PerThread)
    return {Stream::Kind::PerThread, QueueSet::of(QueueSet::PerThread)};
  std::optional<QueueSet> Own = queuesOf(Handle);
  if (!Own)
    return {};
  const Value *Null =
      llvm::find_if(Handle.options(), std::mem_fn(&Value::isNull));
  bool MayBeNull = Null != Handle.options().end();
  return {Own->overlaps(Blocking) ? Stream::Kind::Blocking
                                  : Stream::Kind::NonBlocking,
          *Own, MayBeNull,
          MayBeNull && Handle.HasExactGuards ? Terms.negate(Null->Guard)
                                             : nullptr,
          Handle.ifAlways(std::mem_fn(&Value::isPointer))->Trace};
}

} // namespace culint
