// How one view lays out the classes that may pass between host and device.

#ifndef CULINT_FACTS_LAYOUT_H
#define CULINT_FACTS_LAYOUT_H

#include "IR/Location.h"

#include <vector>

namespace culint {

/// A data member or a base class.
struct MemberLayout {
  Name Spelling;
  Location Where;
  /// In bits.
  uint64_t Offset = 0;
  uint64_t Size = 0;
  /// The class that it is, is an array of, or points to.
  Name Class;
  bool IsPointer = false;
  bool IsArray = false;

  void fields(auto &Visit) {
    Visit(Spelling, Where, Offset, Size, Class, IsPointer, IsArray);
  }
};

struct ClassLayout {
  /// With its template arguments. Unnamed and local classes may share one.
  Name Spelling;
  Location Where;
  /// In bytes.
  uint64_t Size = 0;
  std::vector<MemberLayout> Members;

  void fields(auto &Visit) { Visit(Spelling, Where, Size, Members); }
};

struct ClassUse {
  enum class Kind : uint8_t {
    /// By is a kernel with such a parameter, or a device variable.
    Value,
    Pointer,
    /// Function By copies such objects with CUDA's API.
    Copied,
    /// Function By relies on its size or on where a member is.
    Touched,
  };
  Kind K = Kind::Value;
  Name Class;
  Name By;
  Location Where;

  void fields(auto &Visit) { Visit(K, Class, By, Where); }
};

struct SharedTypes {
  std::vector<ClassLayout> Classes;
  std::vector<ClassUse> Uses;

  void fields(auto &Visit) { Visit(Classes, Uses); }
};

} // namespace culint

#endif
