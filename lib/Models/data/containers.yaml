# The containers of the standard library and of Thrust.
#
# A container's first word is taken to point at one region that has all its
# elements, and a vector's second word to count them. On the device, its third
# says how many it has room for.
version: 1

containers: [std::vector, std::map, std::unordered_map, thrust::host_vector, thrust::device_vector]
strings: [std::basic_string]
allocators: {std::allocator: host, thrust::device_allocator: device}

steps:
  open:
    - {let: size(this + 8), as: n}
    - {own: load(this), space: container, bytes: n * element, as: data}
  # Before it grows. One that was moved from has no region.
  change:
    - {wait: all, if: runs_code}
    - {let: size(this + 8), as: n}
    - {let: load(this), as: data}
    - {allocate: container, bytes: n * element, as: data, if: data == 0}
    - {own: data, space: container, as: data}
    - {store: this, value: data}
  create:
    - {wait: all, if: runs_code}
    - {allocate: container, bytes: n * element, as: data}
    - {store: this, value: data}
    - {store: this + 8, value: n}
    - {store: this + 16, value: n, if: on_device}
  # Before a device's vector grows to `count`: if it has no room, its elements move.
  relocate:
    - {let: 0, as: moves}
    - {settle: size(this + 16) < count, value: 2, as: moves, if: on_device}
    - {allocate: container, bytes: n * element, as: larger, if: moves == 1}
    - {copy: larger, from: data, bytes: n * element, by: container, if: moves == 1}
    - {free: data, space: container, if: moves == 1}
    - {let: larger, as: data, if: moves == 1}
    - {store: this, value: data, if: moves == 1}
    - {write: this + 16, bytes: 8, by: container, if: moves != 0}
  # Each of these fills the elements from `first` on, up to `n`.
  defaults:
    - {value: unknown, bytes: 8, as: any}
    - {fill: data + first * element, value: 0, bytes: (n - first) * element, by: container}
    - {construct: data + (first + any) * element, if: can_construct}
    - {write: data + first * element, by: container, if: has_defaults and can_construct == 0}
  copies:
    - {value: unknown, bytes: 8, as: any}
    - {copy: data + (first + any) * element, from: value, bytes: element, by: container, if: copies_bytes}
    - {write: data + first * element, by: container, if: copies_bytes == 0}
  elements-of-other:
    - {copy: data, from: load(other), bytes: n * element, by: container, if: copies_bytes}
    - {write: data, by: container, if: copies_bytes == 0}
    - {return: this}
  any-entry:
    - {own: load(this), space: container, as: data}
    - {value: unknown, bytes: 8, as: any}
    - {let: data + any * element, as: entry}

models:
  - name: [std::vector::vector, thrust::host_vector::host_vector, thrust::device_vector::device_vector,
           std::vector::operator=, thrust::host_vector::operator=, thrust::device_vector::operator=]
    shapes: "?m"
    params: [this, other]
    effects:
      - {wait: all, if: runs_code}
      - {store: this, value: load(other)}
      - {store: this + 8, value: size(other + 8)}
      - {store: this + 16, value: size(other + 16), if: on_device}
      - {store: other, value: 0}
      - {store: other + 8, value: 0}
      - {return: this}
  - name: [std::vector::vector, thrust::host_vector::host_vector, thrust::device_vector::device_vector,
           std::vector::operator=, thrust::host_vector::operator=, thrust::device_vector::operator=]
    shapes: "?c"
    params: [this, other]
    effects: [{let: size(other + 8), as: n}, create, elements-of-other]
  - name: [std::vector::vector, thrust::host_vector::host_vector, thrust::device_vector::device_vector,
           std::vector::operator=, thrust::host_vector::operator=, thrust::device_vector::operator=]
    shapes: "?l"
    params: [this, other]
    effects: [{let: size(other + 8), as: n}, create, elements-of-other]
  - name: [std::vector::vector, thrust::host_vector::host_vector, thrust::device_vector::device_vector,
           std::vector::assign, thrust::detail::vector_base::assign]
    shapes: "?ie"
    params: [this, n, value]
    effects: [create, {let: 0, as: first}, copies]
  - name: [std::vector::vector, thrust::host_vector::host_vector, thrust::device_vector::device_vector]
    shapes: "?i"
    params: [this, n]
    effects: [create, {let: 0, as: first}, defaults]
  - name: [std::vector::vector, thrust::host_vector::host_vector, thrust::device_vector::device_vector]
    arity: 1
    params: [this]
    effects: [{let: 0, as: n}, create]
  # From a range, or from anything else.
  - name: [std::vector::vector, thrust::host_vector::host_vector, thrust::device_vector::device_vector,
           std::vector::operator=, thrust::host_vector::operator=, thrust::device_vector::operator=]
    params: [this, first]
    effects:
      - {touch: first}
      - {read: pointer(first)}
      - {value: unknown, bytes: 8, as: n}
      - create
      - {write: data, by: container}
      - {return: this}

  - name: [std::vector::push_back, thrust::detail::vector_base::push_back, std::vector::emplace_back,
           thrust::detail::vector_base::emplace_back]
    arity: 2
    shapes: "?e"
    params: [this, value]
    effects:
      - change
      - {let: n + 1, as: count}
      - relocate
      - {store: this + 8, value: n + 1}
      - {let: data + n * element, as: place}
      - {emplace: place, if: can_emplace}
      - {read: value, bytes: element, if: can_emplace == 0}
      - {copy: place, from: value, bytes: element, by: container, if: can_emplace == 0}
      - {return: place}
  - name: [std::vector::emplace_back]
    params: [this]
    effects:
      - change
      - {store: this + 8, value: n + 1}
      - {let: data + n * element, as: place}
      - {emplace: place, if: can_emplace}
      - {havoc: rest, if: can_emplace == 0}
      - {write: place, bytes: element, by: container, if: can_emplace == 0}
      - {return: place}
  - name: [std::vector::resize, thrust::detail::vector_base::resize]
    shapes: "?ie"
    params: [this, count, value]
    effects:
      - change
      - relocate
      - {let: n, as: first}
      - {store: this + 8, value: count}
      - {own: data, space: container, bytes: count * element}
      - copies
  - name: [std::vector::resize, thrust::detail::vector_base::resize]
    params: [this, count]
    effects:
      - change
      - relocate
      - {let: n, as: first}
      - {let: "max(n, count)", as: n}
      - {store: this + 8, value: count}
      - {own: data, space: container, bytes: count * element}
      - defaults
  - name: [std::vector::reserve, thrust::detail::vector_base::reserve]
    params: [this, count]
    effects: [change, relocate, {reserve: data}]
  # What is past the end stays allocated.
  - name: [std::vector::clear, thrust::detail::vector_base::clear]
    params: [this]
    effects: [change, {reserve: data}, {store: this + 8, value: 0}]
  - name: [std::vector::pop_back, thrust::detail::vector_base::pop_back]
    params: [this]
    effects: [change, {reserve: data}, {store: this + 8, value: n - 1}]
  - name: [std::vector::swap, thrust::detail::vector_base::swap]
    params: [this, other]
    effects:
      - {let: load(this), as: data}
      - {let: size(this + 8), as: n}
      - {store: this, value: load(other)}
      - {store: this + 8, value: size(other + 8)}
      - {store: other, value: data}
      - {store: other + 8, value: n}
      - {write: this + 16, bytes: 8, by: container, if: on_device}
      - {write: other + 16, bytes: 8, by: container, if: on_device}

  - name: ["std::vector::operator[]", "thrust::detail::vector_base::operator[]", std::vector::at,
           thrust::detail::vector_base::at]
    params: [this, index]
    effects: [open, {return: data + index * element}]
  - name: [std::vector::data, thrust::detail::vector_base::data, std::vector::begin,
           thrust::detail::vector_base::begin, std::vector::cbegin, thrust::detail::vector_base::cbegin,
           std::vector::front, thrust::detail::vector_base::front]
    params: [this]
    effects: [open, {return: data}]
  - name: [std::vector::end, thrust::detail::vector_base::end, std::vector::cend, thrust::detail::vector_base::cend]
    params: [this]
    effects: [open, {return: data + n * element}]
  - name: [std::vector::back, thrust::detail::vector_base::back]
    params: [this]
    effects: [open, {return: data + (n - 1) * element}]
  - name: [std::vector::size, thrust::detail::vector_base::size]
    params: [this]
    effects: [{count: size(this + 8), as: n}, {return: n}]
  - name: [std::vector::empty, thrust::detail::vector_base::empty]
    params: [this]
    effects: [{return: size(this + 8) == 0}]
  - name: [std::vector::capacity, thrust::detail::vector_base::capacity, std::vector::max_size,
           thrust::detail::vector_base::max_size, std::vector::shrink_to_fit,
           thrust::detail::vector_base::shrink_to_fit]
    effects: [{wait: all, if: runs_code}]
  - name: [std::vector::~, thrust::detail::vector_base::~]
    effects: [{wait: all, if: runs_code}]
  - name: thrust::device_vector::~
    params: [this]
    effects: [{wait: all}, {free: load(this), space: container, if: on_device}]
  # Any other member may hand out a pointer to the elements, and add some.
  - name: [std::vector::*, thrust::detail::vector_base::*]
    params: [this]
    effects:
      - {wait: all, if: runs_code}
      - {havoc: load(this)}
      - {escape: load(this)}
      - {havoc: rest}
      - {write: this + 8, bytes: 16, by: container}
      - {write: result, by: container}

  # Keys are not told apart: a lookup gives any of the entries.
  - name: [std::map::map, std::unordered_map::unordered_map, std::map::operator=, std::unordered_map::operator=]
    shapes: "?m"
    params: [this, other]
    effects: [{store: this, value: load(other)}, {write: other, by: container}, {return: this}]
  - name: [std::map::map, std::unordered_map::unordered_map, std::map::operator=, std::unordered_map::operator=]
    shapes: "?l"
    params: [this, other]
    effects: [{let: size(other + 8), as: n}, create, {reserve: data}, elements-of-other]
  - name: [std::map::map, std::unordered_map::unordered_map]
    arity: 1
    params: [this]
    effects: [{let: 0, as: n}, create, {reserve: data}]
  - name: [std::map::map, std::unordered_map::unordered_map, std::map::operator=, std::unordered_map::operator=]
    params: [this]
    effects: [{havoc: rest}, {write: this, by: container}, {return: this}]
  - name: ["std::map::operator[]", "std::unordered_map::operator[]"]
    params: [this]
    effects:
      - any-entry
      - {write: entry, bytes: mapped, by: container}
      - {fill: entry + mapped, value: 0, bytes: element - mapped, by: container}
      - {construct: entry + mapped, if: can_construct}
      - {write: entry + mapped, bytes: element - mapped, by: container, if: has_defaults and can_construct == 0}
      - any-entry
      - {return: entry + mapped}
  - name: [std::map::at, std::unordered_map::at]
    params: [this]
    effects: [any-entry, {return: entry + mapped}]
  - name: [std::map::find, std::unordered_map::find, std::map::begin, std::unordered_map::begin, std::map::cbegin,
           std::unordered_map::cbegin, std::map::end, std::unordered_map::end, std::map::cend,
           std::unordered_map::cend, std::map::lower_bound, std::unordered_map::lower_bound, std::map::upper_bound,
           std::unordered_map::upper_bound]
    params: [this]
    effects: [any-entry, {return: entry}]
  - name: [std::map::emplace, std::unordered_map::emplace, std::map::try_emplace, std::unordered_map::try_emplace,
           std::map::insert_or_assign, std::unordered_map::insert_or_assign]
    arity: 3
    shapes: "??f"
    params: [this, key, function]
    effects:
      - any-entry
      - {write: entry, bytes: mapped, by: container}
      - {store: entry + mapped, value: function}
      - {write: result, by: container}
      - {return: entry}
  - name: [std::map::emplace, std::unordered_map::emplace, std::map::try_emplace, std::unordered_map::try_emplace,
           std::map::insert_or_assign, std::unordered_map::insert_or_assign]
    arity: 3
    shapes: "??e"
    params: [this, key, value]
    effects:
      - any-entry
      - {write: entry, bytes: mapped, by: container}
      - {copy: entry + mapped, from: value, bytes: element - mapped, by: container, if: copies_bytes}
      - {write: entry + mapped, bytes: element - mapped, by: container, if: copies_bytes == 0}
      - {write: result, by: container}
      - {return: entry}
  - name: [std::map::size, std::unordered_map::size, std::map::empty, std::unordered_map::empty, std::map::count,
           std::unordered_map::count, std::map::contains, std::unordered_map::contains, std::map::erase,
           std::unordered_map::erase, std::map::clear, std::unordered_map::clear, std::map::reserve,
           std::unordered_map::reserve, std::map::~, std::unordered_map::~]
    effects: [{wait: all, if: runs_code}, {write: result, by: container}]
  - name: [std::map::*, std::unordered_map::*]
    params: [this]
    effects:
      - {wait: all, if: runs_code}
      - {havoc: load(this)}
      - {escape: load(this)}
      - {havoc: rest}
      - {write: result, by: container}
  - name: [std::_Rb_tree_iterator::operator->, std::_Rb_tree_const_iterator::operator->,
           std::__detail::_Node_iterator::operator->, std::__detail::_Node_const_iterator::operator->,
           "std::_Rb_tree_iterator::operator*", "std::_Rb_tree_const_iterator::operator*",
           "std::__detail::_Node_iterator::operator*", "std::__detail::_Node_const_iterator::operator*"]
    arity: 1
    params: [this]
    effects: [{return: load(this)}]
  - name: [std::_Rb_tree_iterator::operator++, std::_Rb_tree_const_iterator::operator++,
           std::__detail::_Node_iterator::operator++, std::__detail::_Node_const_iterator::operator++]
    params: [this]
    effects:
      - {value: unknown, bytes: 8, as: any}
      - {store: this, value: load(this) + any * element}
      - {store: result, value: load(this)}

  # A comparison changes nothing that its operands lead to.
  - {name: [std::operator==, std::operator!=], shapes: rr}
  - {name: [std::__detail::operator==, std::__detail::operator!=]}

  # A string is followed for as long as it is a literal or one of the program's
  # arguments.
  - name: [std::basic_string::basic_string, std::basic_string::operator=]
    shapes: "?pi"
    partial: true
  - name: [std::basic_string::basic_string, std::basic_string::operator=]
    shapes: "?p"
    params: [this, text]
    effects: [{write: this, by: container}, {text: text, as: known}, {store: this, value: known}, {return: this}]
  - name: [std::basic_string::basic_string, std::basic_string::operator=]
    arity: 2
    shapes: "?s"
    params: [this, other]
    effects: [{let: load(other), as: known}, {write: this, by: container}, {store: this, value: known}, {return: this}]
  - name: std::basic_string::c_str
    params: [this]
    effects: [{return: load(this)}]
  - {name: std::operator==, shapes: sp, params: [a, b], effects: [{compare-text: load(a), with: b, as: order}, {return: order == 0}]}
  - {name: std::operator!=, shapes: sp, params: [a, b], effects: [{compare-text: load(a), with: b, as: order}, {return: order != 0}]}
  - {name: std::operator==, shapes: ss, params: [a, b], effects: [{compare-text: load(a), with: load(b), as: order}, {return: order == 0}]}
  - {name: std::operator!=, shapes: ss, params: [a, b], effects: [{compare-text: load(a), with: load(b), as: order}, {return: order != 0}]}

  # Thrust's pointers, references and plain iterators each hold just an address.
  - name: [thrust::device_pointer_cast, thrust::raw_pointer_cast]
    params: [ptr]
    effects: [{return: pointer(ptr)}]
  - name: [thrust::device_ptr::device_ptr]
    shapes: "?p"
    params: [this, ptr]
    effects: [{store: this, value: ptr}]
  - name: [thrust::pointer::get, thrust::device_ptr::get, thrust::reference::operator&,
           thrust::device_reference::operator&]
    params: [this]
    effects: [{return: load(this)}]
  - name: [thrust::pointer::*, thrust::device_ptr::*]
    partial: true
  - name: [thrust::copy*, thrust::count*, thrust::exclusive_scan*, thrust::fill*, thrust::inclusive_scan*,
           thrust::max_element, thrust::min_element, thrust::reduce*, thrust::sequence, thrust::sort*,
           thrust::transform]
    partial: true
    effects: [{wait: all}, {touch: rest, if: may_use_device == 0}]
