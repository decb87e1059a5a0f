// What a library function's model needs to know of its declaration.

#ifndef CULINT_FACTS_SIGNATURE_H
#define CULINT_FACTS_SIGNATURE_H

#include "IR/Memory.h"
#include "IR/ScalarType.h"
#include "Support/Name.h"

#include <vector>

namespace culint {

/// The letters of Signature::Shapes, by which a model picks its overload.
enum ParameterShape : char {
  IntegerShape = 'i',
  PointerShape = 'p',
  /// An object that is passed by value.
  ObjectShape = 'o',
  /// A reference to an element of the container that the function is a member
  /// of; for a map, to a value that it maps to.
  ElementShape = 'e',
  /// A container of the same elements; and one that gives its own away.
  ContainerShape = 'c',
  MovedContainerShape = 'm',
  InitialiserListShape = 'l',
  StringShape = 's',
  /// A reference to an object of the function's own class template, unless it
  /// is one of the above.
  TwinShape = 't',
  /// A reference to a function, which is passed as its address.
  FunctionShape = 'f',
  /// Any other reference.
  ReferenceShape = 'r',
  /// Anything else, and `this`. In a model it matches every shape.
  OtherShape = '?',
};

/// Of the class that a library function is a member of.
struct ContainerFacts {
  /// Zero if it is no container. A map's element is a key with its value.
  uint32_t ElementSize = 0;
  uint32_t MappedOffset = 0;
  /// Where its allocator puts the elements.
  Memory In = Memory::Unknown;
  /// An element that is made with no argument may be other than zero.
  bool HasDefaults = false;
  /// No constructor of the project's has a part in copying an element.
  bool CopiesBytes = true;
  /// Its allocator or its elements have code that may wait for the device.
  bool RunsCode = false;
  /// The keys of the project's `allocate`, of an element's default constructor,
  /// and of what builds an element from this function's arguments.
  Name Allocator, DefaultConstructor, Emplacer;

  void fields(auto &Visit) {
    Visit(ElementSize, MappedOffset, In, HasDefaults, CopiesBytes, RunsCode,
          Allocator, DefaultConstructor, Emplacer);
  }
};

struct Signature {
  /// These three have an entry for each parameter, `this` included.
  Name Shapes;
  std::vector<ScalarType> Parameters;
  /// Zero for what is no pointer to a complete type.
  std::vector<uint32_t> PointeeSizes;
  ScalarType Result;
  bool ReturnsObject = false;
  /// It returns an enumeration in which zero stands for success.
  bool ReturnsStatus = false;
  /// It is an algorithm with an execution policy or device iterators.
  bool MayUseDevice = false;
  /// The first template argument of its class, if that is a number.
  uint32_t ClassNumber = 0;
  /// Its own first template argument that is a number.
  uint32_t FunctionNumber = 0;
  /// Of the type that is its first template argument, or its class's, without
  /// any
  /// `*`; and of an object that it returns.
  uint32_t TypeSize = 0, ResultSize = 0;
  /// Of what its first parameter points to, if that is a class.
  uint32_t FirstPointeeSize = 0;
  ContainerFacts Container;

  char shapeOf(size_t Index) const {
    return Index < Shapes.str().size() ? Shapes.str()[Index] : char{OtherShape};
  }

  void fields(auto &Visit) {
    Visit(Shapes, Parameters, PointeeSizes, Result, ReturnsObject,
          ReturnsStatus, MayUseDevice, ClassNumber, FunctionNumber, TypeSize,
          ResultSize, FirstPointeeSize, Container);
  }
};

} // namespace culint

#endif
