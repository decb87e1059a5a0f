# PyTorch's tensors, and the steps for those that the settings describe.
#
# A tensor's first word points to its descriptor `d`. That has the address of the
# elements at 0, the rank at 8, the type at 16, the size of an element at 24, and
# eight sizes from 32 on. A tensor whose rank is not known has all eight. Tensors
# are taken to be dense, so their strides follow from their sizes.
version: 1

steps:
  tensor-open:
    - {tensor: load(this), as: d}
    - {settle: long(d + 8), value: 8, as: rank}
  # `axis`, counted from the first; 8 if it is not known.
  tensor-axis:
    - {settle: axis - long(d + 8), value: 8, as: from_end}
    - {settle: axis, value: from_end, as: k}
    - {let: k + rank, as: k, if: k < 0}
  # The product of the sizes from axis `first` on.
  tensor-span:
    - {let: 1, as: span}
    - {let: span * long(d + 32), as: span, if: first <= 0 and 0 < rank}
    - {let: span * long(d + 40), as: span, if: first <= 1 and 1 < rank}
    - {let: span * long(d + 48), as: span, if: first <= 2 and 2 < rank}
    - {let: span * long(d + 56), as: span, if: first <= 3 and 3 < rank}
    - {let: span * long(d + 64), as: span, if: first <= 4 and 4 < rank}
    - {let: span * long(d + 72), as: span, if: first <= 5 and 5 < rank}
    - {let: span * long(d + 80), as: span, if: first <= 6 and 6 < rank}
    - {let: span * long(d + 88), as: span, if: first <= 7 and 7 < rank}
  tensor-elements: [tensor-open, {let: 0, as: first}, tensor-span]
  tensor-count: [tensor-elements, {return: span}]
  tensor-size:
    - tensor-open
    - tensor-axis
    - {value: unknown, min: 0, as: any}
    - {return: any, if: k < 0 or rank <= k}
    - {let: long(d + 32 + 8 * k), as: found}
    - {measure: found}
    - {return: found}
  # The size of an element, by the number of the ScalarType if the path has settled that.
  tensor-width:
    - {settle: uint(d + 16) % 64, value: 64, as: type}
    - {let: long(d + 24), as: width}
    - {let: 1, as: width, if: type <= 1 or type == 11}
    - {let: 2, as: width, if: type == 2 or type == 5 or type == 15}
    - {let: 4, as: width, if: type == 3 or type == 6}
    - {let: 8, as: width, if: type == 4 or type == 7}
  tensor-share: [{store: this, value: load(other)}, {return: this}]
  # A descriptor `new`, whose sizes are yet to be set.
  tensor-new:
    - {allocate: unknown, bytes: 96, as: new}
    - {write: new + 16, bytes: 16, by: container}
    - {tensor: new}
    - {store: new + 32, value: 1}
    - {store: new + 40, value: 1}
    - {store: new + 48, value: 1}
    - {store: new + 56, value: 1}
    - {store: new + 64, value: 1}
    - {store: new + 72, value: 1}
    - {store: new + 80, value: 1}
    - {store: new + 88, value: 1}
  # The `count` sizes at `sizes`.
  tensor-shape:
    - tensor-new
    - {store: new + 8, value: count}
    - {settle: count, value: 8, as: known}
    - {store: new + 32, value: long(sizes + 0), if: 0 < known}
    - {store: new + 40, value: long(sizes + 8), if: 1 < known}
    - {store: new + 48, value: long(sizes + 16), if: 2 < known}
    - {store: new + 56, value: long(sizes + 24), if: 3 < known}
    - {store: new + 64, value: long(sizes + 32), if: 4 < known}
    - {store: new + 72, value: long(sizes + 40), if: 5 < known}
    - {store: new + 80, value: long(sizes + 48), if: 6 < known}
    - {store: new + 88, value: long(sizes + 56), if: 7 < known}
  tensor-shape-of-list: [{let: load(list), as: sizes}, {let: long(list + 8), as: count}, tensor-shape]
  tensor-shape-of-this: [tensor-open, {let: d + 32, as: sizes}, {let: long(d + 8), as: count}, tensor-shape]
  tensor-give:
    - {write: elements, holds: data, by: container}
    - {store: new, value: elements}
    - {return: new}
  tensor-anywhere: [{allocate: unknown, as: elements}, tensor-give]
  # The first word of a TensorOptions is 1 if it names no device, and so means the host.
  tensor-by-options:
    - {settle: int(options), value: 0, as: on_host}
    - {allocate: host, as: elements, if: on_host == 1}
    - {allocate: unknown, as: elements, if: on_host != 1}
    - tensor-give
  # A PackedTensorAccessor has the address, and then its sizes and its strides.
  tensor-accessor:
    - {tensor: load(this), as: d}
    - {assume: long(d + 8) == function_number}
    - tensor-elements
    - {own: load(d), bytes: span * type_size, on-current-stream: true, as: data}
    - {store: result, value: data}
    - {let: 1, as: stride}
  tensor-sizes-32:
    - {let: long(d + 64), as: n, if: 4 < function_number}
    - {measure: n, if: 4 < function_number}
    - {store: result + 24, value: n, bytes: 4, if: 4 < function_number}
    - {store: result + 4 * function_number + 24, value: stride, bytes: 4, if: 4 < function_number}
    - {let: stride * n, as: stride, if: 4 < function_number}
    - {let: long(d + 56), as: n, if: 3 < function_number}
    - {measure: n, if: 3 < function_number}
    - {store: result + 20, value: n, bytes: 4, if: 3 < function_number}
    - {store: result + 4 * function_number + 20, value: stride, bytes: 4, if: 3 < function_number}
    - {let: stride * n, as: stride, if: 3 < function_number}
    - {let: long(d + 48), as: n, if: 2 < function_number}
    - {measure: n, if: 2 < function_number}
    - {store: result + 16, value: n, bytes: 4, if: 2 < function_number}
    - {store: result + 4 * function_number + 16, value: stride, bytes: 4, if: 2 < function_number}
    - {let: stride * n, as: stride, if: 2 < function_number}
    - {let: long(d + 40), as: n, if: 1 < function_number}
    - {measure: n, if: 1 < function_number}
    - {store: result + 12, value: n, bytes: 4, if: 1 < function_number}
    - {store: result + 4 * function_number + 12, value: stride, bytes: 4, if: 1 < function_number}
    - {let: stride * n, as: stride, if: 1 < function_number}
    - {let: long(d + 32), as: n, if: 0 < function_number}
    - {measure: n, if: 0 < function_number}
    - {store: result + 8, value: n, bytes: 4, if: 0 < function_number}
    - {store: result + 4 * function_number + 8, value: stride, bytes: 4, if: 0 < function_number}
    - {let: stride * n, as: stride, if: 0 < function_number}
  tensor-sizes-64:
    - {let: long(d + 64), as: n, if: 4 < function_number}
    - {measure: n, if: 4 < function_number}
    - {store: result + 40, value: n, if: 4 < function_number}
    - {store: result + 8 * function_number + 40, value: stride, if: 4 < function_number}
    - {let: stride * n, as: stride, if: 4 < function_number}
    - {let: long(d + 56), as: n, if: 3 < function_number}
    - {measure: n, if: 3 < function_number}
    - {store: result + 32, value: n, if: 3 < function_number}
    - {store: result + 8 * function_number + 32, value: stride, if: 3 < function_number}
    - {let: stride * n, as: stride, if: 3 < function_number}
    - {let: long(d + 48), as: n, if: 2 < function_number}
    - {measure: n, if: 2 < function_number}
    - {store: result + 24, value: n, if: 2 < function_number}
    - {store: result + 8 * function_number + 24, value: stride, if: 2 < function_number}
    - {let: stride * n, as: stride, if: 2 < function_number}
    - {let: long(d + 40), as: n, if: 1 < function_number}
    - {measure: n, if: 1 < function_number}
    - {store: result + 16, value: n, if: 1 < function_number}
    - {store: result + 8 * function_number + 16, value: stride, if: 1 < function_number}
    - {let: stride * n, as: stride, if: 1 < function_number}
    - {let: long(d + 32), as: n, if: 0 < function_number}
    - {measure: n, if: 0 < function_number}
    - {store: result + 8, value: n, if: 0 < function_number}
    - {store: result + 8 * function_number + 8, value: stride, if: 0 < function_number}
    - {let: stride * n, as: stride, if: 0 < function_number}
  tensor-unless-deep: [{write: result, by: container, if: function_number > 5}]

  # For the member functions of a class that the settings describe.
  class-open:
    - tensor-elements
    - {let: load(d), as: data}
    - {own: data, bytes: span * type_size, if: type_size != 0}
  class-data: [class-open, {return: data}]
  class-element:
    - {tensor: load(this), as: d}
    - {given: d, as: is_given}
    - {assume: long(d + 8) == arity - 1, if: is_given and type_size != 0}
    - class-open
    - {value: unknown, bytes: 8, as: any}
    - {return: data + any, if: rank != arity - 1 or type_size == 0 or arity > 5}
    - {let: 0, as: index}
    - {let: index * long(d + 32) + i0, as: index, if: 1 < arity}
    - {let: index * long(d + 40) + i1, as: index, if: 2 < arity}
    - {let: index * long(d + 48) + i2, as: index, if: 3 < arity}
    - {let: index * long(d + 56) + i3, as: index, if: 4 < arity}
    - {return: data + index * type_size}
  # A size that is left out has a default, which is no positive number.
  class-create:
    - tensor-new
    - {let: 0, as: count}
    - {settle: n0, value: 1, as: n, if: first_size + 0 < arity}
    - {let: 1, as: count, if: first_size + 0 < arity and 0 < n and count == 0}
    - {store: new + 32, value: n0 + 0, if: count == 1}
    - {settle: n1, value: 1, as: n, if: first_size + 1 < arity}
    - {let: 2, as: count, if: first_size + 1 < arity and 0 < n and count == 1}
    - {store: new + 40, value: n1 + 0, if: count == 2}
    - {settle: n2, value: 1, as: n, if: first_size + 2 < arity}
    - {let: 3, as: count, if: first_size + 2 < arity and 0 < n and count == 2}
    - {store: new + 48, value: n2 + 0, if: count == 3}
    - {settle: n3, value: 1, as: n, if: first_size + 3 < arity}
    - {let: 4, as: count, if: first_size + 3 < arity and 0 < n and count == 3}
    - {store: new + 56, value: n3 + 0, if: count == 4}
    - {settle: n4, value: 1, as: n, if: first_size + 4 < arity}
    - {let: 5, as: count, if: first_size + 4 < arity and 0 < n and count == 4}
    - {store: new + 64, value: n4 + 0, if: count == 5}
    - {store: new + 8, value: count}
    - {write: new + 8, bytes: 88, by: container, if: count == 5}
    - {allocate: unknown, as: elements}
    - {write: elements, holds: data, by: container}
    - {store: new, value: elements}
    - {store: this, value: new}
  class-replace: [{wait: all}, {havoc: rest}, {write: this, by: container}, {return: this}]
  class-other: [{wait: all}, {havoc: rest}, {havoc: load(this)}, {write: result, by: container}]

models:
  - name: [at::TensorBase::TensorBase, at::Tensor::Tensor, at::TensorBase::operator=, at::Tensor::operator=]
    arity: 2
    shapes: "?t"
    params: [this, other]
    effects: tensor-share
  - {name: [at::TensorBase::TensorBase, at::Tensor::Tensor], arity: 1, params: [this], effects: [{store: this, value: 0}]}
  - {name: [at::TensorBase::~, at::Tensor::~]}
  - {name: at::TensorBase::defined, params: [this], effects: [{return: load(this) != 0}]}

  - {name: [at::TensorBase::numel, at::numel], params: [this], effects: tensor-count}
  - {name: [at::TensorBase::size, at::size], shapes: "?i", params: [this, axis], effects: tensor-size}
  - name: [at::TensorBase::stride, at::stride]
    shapes: "?i"
    params: [this, axis]
    effects:
      - tensor-open
      - tensor-axis
      - {value: unknown, min: 0, as: any}
      - {return: any, if: k < 0 or rank <= k}
      - {let: k + 1, as: first}
      - tensor-span
      - {return: span}
  - {name: [at::TensorBase::dim, at::TensorBase::ndimension], params: [this], effects: [tensor-open, {return: long(d + 8)}]}
  - name: at::TensorBase::sizes
    params: [this]
    effects: [tensor-open, {store: result + 8, value: long(d + 8)}, {return: d + 32}]
  # As in `x.sizes() == torch::IntArrayRef({batch, width})`.
  - name: c10::operator==
    arity: 2
    shapes: oo
    params: [a, b]
    effects:
      - {value: unknown, min: 0, max: 1, as: any}
      - {return: any, if: type_size != 8}
      - {settle: long(b + 8), value: 8, as: count}
      - {return: any, if: 6 < count}
      - {let: long(a + 8) == count, as: same}
      - {measure: long(load(a) + 0), if: 0 < count}
      - {let: same and long(load(a) + 0) == long(load(b) + 0), as: same, if: 0 < count}
      - {measure: long(load(a) + 8), if: 1 < count}
      - {let: same and long(load(a) + 8) == long(load(b) + 8), as: same, if: 1 < count}
      - {measure: long(load(a) + 16), if: 2 < count}
      - {let: same and long(load(a) + 16) == long(load(b) + 16), as: same, if: 2 < count}
      - {measure: long(load(a) + 24), if: 3 < count}
      - {let: same and long(load(a) + 24) == long(load(b) + 24), as: same, if: 3 < count}
      - {measure: long(load(a) + 32), if: 4 < count}
      - {let: same and long(load(a) + 32) == long(load(b) + 32), as: same, if: 4 < count}
      - {measure: long(load(a) + 40), if: 5 < count}
      - {let: same and long(load(a) + 40) == long(load(b) + 40), as: same, if: 5 < count}
      - {return: same}
  - {name: at::TensorBase::scalar_type, params: [this], effects: [tensor-open, {return: uint(d + 16) % 64}]}
  - {name: [at::TensorBase::element_size, at::TensorBase::itemsize], params: [this], effects: [tensor-open, tensor-width, {return: width}]}
  - {name: at::TensorBase::nbytes, params: [this], effects: [tensor-elements, tensor-width, {return: span * width}]}
  - name: [at::native::canUse32BitIndexMath, at::cuda::detail::canUse32BitIndexMath]
    params: [this, most]
    effects: [tensor-elements, {return: span < most}]
  # The dispatch macros switch on this.
  - {name: detail::scalar_type, shapes: "?", params: [type], effects: [{return: type}]}
  - {name: [at::should_include_kernel_dtype], effects: [{return: 1}]}

  - name: [at::TensorBase::data_ptr, at::TensorBase::const_data_ptr, at::TensorBase::mutable_data_ptr, at::Tensor::data]
    params: [this]
    effects:
      - tensor-elements
      - tensor-width
      - {let: type_size, as: width, if: type_size != 0}
      - {own: load(d), bytes: span * width, on-current-stream: true, as: data}
      - {return: data}
  # The first refuses a tensor that 32 bits cannot index.
  - name: at::TensorBase::packed_accessor32
    params: [this]
    effects: [tensor-accessor, {assume: span <= 2147483647}, tensor-sizes-32, tensor-unless-deep]
  - name: at::TensorBase::packed_accessor64
    params: [this]
    effects: [tensor-accessor, tensor-sizes-64, tensor-unless-deep]
  # A TensorAccessor has three pointers: to the elements, the sizes and the strides.
  - name: at::TensorBase::accessor
    params: [this]
    effects:
      - {tensor: load(this), as: d}
      - {assume: long(d + 8) == function_number}
      - tensor-elements
      - {own: load(d), bytes: span * type_size, as: data}
      - {store: result, value: data}
      - {store: result + 8, value: d + 32}
      - {allocate: host, bytes: 8 * function_number, as: strides}
      - {write: strides, by: container}
      - {store: result + 16, value: strides}
  - name: [at::TensorAccessor::*, at::TensorAccessorBase::*, at::GenericPackedTensorAccessor::*,
           at::GenericPackedTensorAccessorBase::*, torch::headeronly::detail::TensorAccessor*,
           torch::headeronly::detail::GenericPackedTensorAccessor*, c10::ArrayRef::*, c10::HeaderOnlyArrayRef::*,
           at::ceil_div, at::round_up]
    transparent: true

  - {name: [at::Tensor::contiguous, at::TensorBase::contiguous, at::Tensor::detach], params: [this], effects: [{return: load(this)}]}
  - name: [at::Tensor::clone, at::clone, at::Tensor::to, at::Tensor::toType, at::empty_like, at::zeros_like, at::ones_like,
           at::full_like, at::rand_like, at::randn_like, torch::empty_like, torch::zeros_like, torch::ones_like,
           torch::full_like, torch::rand_like, torch::randn_like]
    params: [this]
    effects: [{wait: all}, tensor-shape-of-this, tensor-anywhere]
  - name: at::Tensor::cuda
    params: [this]
    effects: [tensor-shape-of-this, {allocate: device, as: elements}, tensor-give]
  - name: at::Tensor::cpu
    params: [this]
    effects: [{wait: all}, tensor-shape-of-this, {allocate: host, as: elements}, tensor-give]
  - name: [at::Tensor::new_empty, at::Tensor::new_zeros, at::Tensor::new_ones, at::Tensor::new_full]
    params: [this, list]
    effects: [tensor-shape-of-list, tensor-anywhere]
  - name: [at::zeros, at::ones, at::rand, at::randn, torch::zeros, torch::ones, torch::rand, torch::randn]
    arity: 2
    shapes: oo
    params: [list, options]
    effects: [tensor-shape-of-list, tensor-by-options]
  - {name: [at::empty, torch::empty], arity: 3, shapes: oo, params: [list, options], effects: [tensor-shape-of-list, tensor-by-options]}
  - {name: [at::full, torch::full], arity: 3, shapes: oro, params: [list, value, options], effects: [tensor-shape-of-list, tensor-by-options]}
  - name: [at::empty, at::zeros, at::ones, at::full, torch::empty, torch::zeros, torch::ones, torch::full]
    shapes: o
    params: [list]
    effects: [tensor-shape-of-list, tensor-anywhere]
  # These give the tensor a shape that is not followed.
  - name: [at::Tensor::resize_, at::Tensor::resize_as_, at::Tensor::set_, at::Tensor::squeeze_, at::Tensor::unsqueeze_,
           at::Tensor::transpose_, at::Tensor::t_, at::Tensor::as_strided_, at::Tensor::swapaxes_, at::Tensor::swapdims_]
    params: [this]
    effects: [{havoc: load(this)}, {write: this, bytes: 8, by: container}, {return: this}]

  - {name: c10::TensorOptions::TensorOptions, arity: 1, params: [this], effects: [{store: this, value: 1, bytes: 4}]}
  - {name: c10::TensorOptions::TensorOptions, shapes: "?r", params: [this], effects: [{store: this, value: 0, bytes: 4}]}
  - {name: c10::TensorOptions::TensorOptions, arity: 2, params: [this], effects: [{store: this, value: 1, bytes: 4}]}
  - {name: c10::dtype, effects: [{store: result, value: 1, bytes: 4}]}
  - name: [c10::TensorOptions::dtype, c10::TensorOptions::requires_grad]
    arity: 2
    params: [this]
    effects: [{store: result, value: int(this), bytes: 4}]
  # Their own code would take that word for what a TensorOptions really has there.
  - {name: c10::TensorOptions::*, effects: [{write: result, by: container}]}

  - {name: c10::cuda::getCurrentCUDAStream, effects: [{current-stream: all, as: stream}, {return: stream}]}
  - {name: [c10::cuda::CUDAStream::stream, c10::cuda::CUDAStream::operator], params: [this], effects: [{return: load(this)}]}
  - name: [at::cuda::getCurrentDeviceProperties, at::cuda::getDeviceProperties]
    effects: [{allocate: host, bytes: 2048, as: all}, {write: all, bytes: 2048, holds: properties, by: container}, {return: all}]

  # For the fields of a struct that the settings describe.
  - {name: culint.tensor.extent, params: [tensor, data, bytes], effects: [{own: data, bytes: bytes}]}
  - name: culint.tensor.stride
    params: [tensor, own, dense]
    effects: [{given: tensor, as: is_given}, {return: dense, if: is_given}, {return: own}]
