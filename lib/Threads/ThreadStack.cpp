#include "Threads/ThreadStack.h"

namespace culint {

size_t ThreadStack::find(Place Where) const {
  return llvm::partition_point(Cells,
                               [&](const Cell &C) {
                                 return std::tie(C.Object, C.End) <=
                                        std::tie(Where.Object, Where.Begin);
                               }) -
         Cells.begin();
}

Form ThreadStack::read(Place From, Forms &Numbers) const {
  size_t Index = find(From);
  if (Index == Cells.size())
    return {};
  const Cell &C = Cells[Index];
  if (C.Object != From.Object || C.Begin > From.Begin || C.End < From.End)
    return {};
  int64_t Size = From.End - From.Begin;
  if (C.Size == Size || C.Holds == Form::constant(0))
    return C.Holds;
  if (C.Holds.is(Form::Kind::Truth))
    return {};
  return Numbers.derived({Derivation::Part, static_cast<uint32_t>(Size)},
                         C.Holds, Form::constant(From.Begin - C.Start));
}

size_t ThreadStack::erase(Place Where) {
  size_t First = find(Where);
  auto Overlaps = [&](size_t Index) {
    return Index != Cells.size() && Cells[Index].Object == Where.Object &&
           Cells[Index].Begin < Where.End;
  };
  if (Overlaps(First) && Cells[First].Begin < Where.Begin) {
    Cells.insert(Cells.begin() + First, Cell(Cells[First]));
    Cells[First++].End = Where.Begin;
  }
  size_t Last = First;
  while (Overlaps(Last) && Cells[Last].End <= Where.End)
    ++Last;
  if (Overlaps(Last))
    Cells[Last].Begin = Where.End;
  Cells.erase(Cells.begin() + First, Cells.begin() + Last);
  return First;
}

void ThreadStack::write(Place To, const Form &Value) {
  size_t Index = erase(To);
  if (Value != Form() || Value.Origin != 0)
    Cells.insert(Cells.begin() + Index,
                 {To, To.Begin, To.End - To.Begin, Value});
}

void ThreadStack::copy(Place To, Place From) {
  SmallVector<Cell, 8> Moved;
  int64_t Shift = To.Begin - From.Begin;
  for (Cell C : ArrayRef(Cells).drop_front(find(From))) {
    if (C.Object != From.Object || C.Begin >= From.End)
      break;
    Moved.push_back({{To.Object, std::max(C.Begin, From.Begin) + Shift,
                      std::min(C.End, From.End) + Shift},
                     C.Start + Shift,
                     C.Size,
                     C.Holds});
  }
  size_t Index = erase(To);
  Cells.insert(Cells.begin() + Index, Moved.begin(), Moved.end());
}

void ThreadStack::forgetIf(function_ref<bool(ObjectId)> IsStale) {
  llvm::erase_if(Cells, [&](const Cell &C) { return IsStale(C.Object); });
}

void ThreadStack::release(ObjectId First) {
  while (!Cells.empty() && Cells.back().Object >= First)
    Cells.pop_back();
}

void ThreadStack::join(const ThreadStack &Other,
                       function_ref<Form(const Form &, const Form &)> Join) {
  ArrayRef<Cell> Rest = Other.Cells;
  size_t Kept = 0;
  for (Cell &C : Cells) {
    while (!Rest.empty() && std::tie(Rest[0].Object, Rest[0].Begin) <
                                std::tie(C.Object, C.Begin))
      Rest = Rest.drop_front();
    if (Rest.empty() || std::tie(Rest[0].Object, Rest[0].Begin, Rest[0].End,
                                 Rest[0].Start, Rest[0].Size) !=
                            std::tie(C.Object, C.Begin, C.End, C.Start, C.Size))
      continue;
    if (C.Holds != Rest[0].Holds)
      C.Holds = Join(C.Holds, Rest[0].Holds);
    Cells[Kept++] = C;
  }
  Cells.resize(Kept);
}

} // namespace culint
