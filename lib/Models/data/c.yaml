# The C library, and the parts of C++'s that are no containers.
version: 1

models:
  # The size of a file.
  - {name: [ftell, ftello, ftello64, lseek, lseek64], effects: [{value: input, min: 0, as: size}, {return: size}]}
  - name: [malloc, operator new, "operator new[]"]
    params: [size]
    effects: [{allocate: host, bytes: size, as: new}, {return: new}]
  - name: calloc
    params: [count, size]
    effects: [{allocate: host, bytes: count * size, zeroed: true, as: new}, {return: new}]
  - name: [aligned_alloc, memalign]
    params: [alignment, size]
    effects: [{allocate: host, bytes: size, as: new}, {return: new}]
  - name: posix_memalign
    params: [ptr, alignment, size]
    effects: [{allocate: host, bytes: size, as: new}, {store: ptr, value: new}, {return: 0}]
  - name: realloc
    params: [ptr, size]
    effects:
      - {allocate: host, bytes: size, as: new}
      - {copy: new, from: ptr, by: container, if: ptr != 0}
      - {return: new}
  - name: [free, operator delete, "operator delete[]"]
    params: [ptr]
    effects: [{free: ptr, space: host}]

  - name: [memcpy, memmove]
    params: [dst, src, count]
    effects: [{copy: dst, from: src, bytes: count, by: caller}, {return: dst}]
  - name: memset
    params: [dst, value, count]
    effects: [{fill: dst, value: value, bytes: count, by: caller}, {return: dst}]
  - name: memcmp
    params: [a, b, count]
    effects: [{touch: a}, {touch: b}, {read: a, bytes: count}, {read: b, bytes: count}]
  - name: fwrite
    params: [ptr, size, count]
    effects: [{touch: ptr}, {read: ptr, bytes: size * count}, {return: count}]
  - name: [puts, fputs]
    params: [text]
    effects: [{read: text}]
  - name: strlen
    params: [text]
    effects: [{touch: text}, {read: text}]
  - name: strcpy
    params: [dst, src]
    partial: true
    effects: [{touch: dst}, {touch: src}, {read: src}]
  - name: strcmp
    params: [a, b]
    effects: [{read: a}, {read: b}, {compare-text: a, with: b, as: order}, {return: order}]
  - name: strncmp
    params: [a, b]
    effects: [{read: a}, {read: b}]
  - name: qsort
    partial: true
    effects: [{touch: rest}]
  - name: [printf, fprintf, fflush, fclose, perror, putchar, putc, fputc]
  - {name: gettimeofday, params: [time], effects: [{write: time}, {return: 0}]}
  - {name: clock_gettime, params: [clock, time], effects: [{write: time}, {return: 0}]}
  # The result is in a buffer of the library's own.
  - name: [localtime, gmtime, ctime, asctime]
    params: [time]
    effects: [{read: time}, {allocate: host, as: own}, {write: own, by: container}, {return: own}]

  # What the program is given. Files open, and have all that is asked of them.
  - name: [atoi, atol, atoll, atof]
    params: [text]
    effects: [{value: input, of: text, as: number}, {return: number}]
  - name: [strtol, strtoll, strtoul, strtoull, strtod, strtof]
    params: [text, end]
    effects: [{write: end}, {value: input, of: text, as: number}, {return: number}]
  - name: [std::stoi, std::stol, std::stoll, std::stoul, std::stoull, std::stod, std::stof]
    params: [text, end]
    effects: [{write: end}, {value: input, of: load(text), as: number}, {return: number}]
  - name: getenv
    params: [name]
    effects: [{value: input, of: name, usual: 0, as: text}, {return: text}]
  - name: [getopt, getopt_long, getopt_long_only]
    effects: [{havoc: rest}, {value: input, min: -1, max: 255, usual: -1, as: option}, {return: option}]
  - {name: scanf, params: [format], effects: [{write: rest, holds: input}]}
  - {name: [fscanf, sscanf], params: [source, format], effects: [{write: rest, holds: input}]}
  - name: fread
    params: [ptr, size, count]
    effects: [{write: ptr, bytes: size * count, holds: input}, {return: count}]
  - name: fopen
    effects: [{value: unknown, min: 1, as: file}, {return: file}]
  - name: std::basic_istream::operator>>
    shapes: "?r"
    params: [this, number]
    effects: [{write: number, holds: input}, {return: this}]
  - name: std::basic_istream::read
    params: [this, ptr, count]
    effects: [{write: ptr, bytes: count, holds: input}, {return: this}]
  - name: std::basic_ostream::write
    params: [this, ptr, count]
    effects: [{read: ptr, bytes: count}, {return: this}]
  - {name: [rand, random, lrand48], effects: [{value: data, min: 0, max: 2147483647, as: draw}, {return: draw}]}

  - name: [min, umin, llmin, ullmin, fmin, fminf, std::fmin]
    params: [a, b]
    effects: [{return: "min(a, b)"}]
  - name: [max, umax, llmax, ullmax, fmax, fmaxf, std::fmax]
    params: [a, b]
    effects: [{return: "max(a, b)"}]
  - name: [abs, labs, llabs, std::abs]
    shapes: i
    params: [x]
    effects: [{return: "max(x, 0 - x)"}]
  - {name: [ceil, ceilf], params: [x], effects: [{return: ceil(x)}]}
  - {name: [floor, floorf], params: [x], effects: [{return: floor(x)}]}
  - {name: [round, roundf, lround, lroundf], params: [x], effects: [{return: round(x)}]}
  - {name: [sqrt, sqrtf], params: [x], effects: [{return: sqrt(x)}]}
  - {name: [log2, log2f], params: [x], effects: [{return: log2(x)}]}
  - {name: [pow, powf], params: [x, y], effects: [{return: "pow(x, y)"}]}

  # With three arguments, std::move is an algorithm.
  - name: [std::move, std::forward, std::addressof, std::__addressof, std::as_const, std::launder,
           __builtin_addressof, __builtin_launder]
    arity: 1
    params: [x]
    effects: [{return: x}]
  - name: [__builtin_expect, __builtin_assume_aligned]
    params: [x]
    effects: [{return: x}]

  - name: [std::equal, std::inner_product, std::mismatch]
    params: [first, last, other]
    partial: true
    effects: [{touch: first}, {touch: other}, {read: pointer(first)}, {read: pointer(other)}]
  - name: [std::accumulate, std::copy*, std::count*, std::find*, std::max_element, std::min_element,
           std::minmax_element, std::partial_sum, std::reduce, std::reverse, std::sort, std::stable_sort,
           std::is_sorted, std::nth_element, std::transform]
    params: [first]
    partial: true
    effects:
      - {touch: first, if: may_use_device == 0}
      - {touch: rest, if: may_use_device == 0}
      - {read: pointer(first)}
  - name: [std::fill*, std::generate*, std::iota]
    partial: true
    effects: [{touch: rest, if: may_use_device == 0}]

  # Small wrappers, whose code says it better than a model would.
  - name: [std::unique_ptr::*, std::__uniq_ptr_*, std::make_unique, std::default_delete::*, std::shared_ptr::*,
           std::__shared_ptr*, std::make_shared, std::allocate_shared, std::__allocate_guarded,
           std::__allocated_ptr::*, std::allocator_traits::allocate, std::allocator::allocate,
           std::__new_allocator::allocate, __gnu_cxx::new_allocator::allocate, __gnu_cxx::__aligned_buffer::*,
           std::swap, std::exchange, std::array::*, __gnu_cxx::__normal_iterator::*, __gnu_cxx::operator*]
    transparent: true
  # A shared pointer may free, and so wait.
  - name: [std::shared_ptr::operator=, std::__shared_ptr::operator=, std::__shared_ptr::reset,
           std::__shared_count::*, std::_Sp_*]
    transparent: true
    effects: [{wait: all}]

  # The count of its owners is after the virtual table. These have no code here.
  - name: std::_Sp_counted_base::_M_add_ref_copy
    params: [this]
    effects: [{store: this + 8, value: int(this + 8) + 1, bytes: 4}]
  - name: std::_Sp_counted_base::_M_release
    params: [this]
    effects:
      - {wait: all}
      - {let: int(this + 8), as: owners}
      - {store: this + 8, value: owners - 1, bytes: 4}
      - {call-virtual: this, if: owners == 1,
         method: _ZNSt16_Sp_counted_baseILN9__gnu_cxx12_Lock_policyE2EE10_M_disposeEv}

  # The parts of std::function that are no templates, and so have no code here.
  - name: std::_Any_data::_M_access
    params: [this]
    effects: [{return: this}]
  - name: std::_Function_base::_M_empty
    params: [this]
    effects: [{return: load(this + 16) == 0}]
  - name: std::_Function_base::~

  # Another thread may do the waiting, and may use what it is given at any time.
  - name: [std::atomic*, std::__atomic*, std::this_thread*, std::future*, std::shared_future*,
           std::__basic_future*, std::__future_base*, std::promise*, std::packaged_task*, std::call_once,
           std::mutex*, std::recursive_*, std::timed_mutex*, std::shared_mutex*, std::shared_timed_mutex*,
           std::lock*, std::try_lock, std::unique_lock*, std::scoped_lock*, std::shared_lock*,
           std::condition_variable*, std::barrier*, std::latch*, std::counting_semaphore*, std::any*,
           std::thread*, std::jthread*, std::async]
    partial: true
    effects: [{wait: all}]
  - name: pthread_create
    partial: true
    effects: [{wait: all}, {escape: rest}]

  # These wait for nothing.
  - name: [std::*, __gnu_cxx::*, __builtin_*, strto*, strchr, strrchr, strstr, strcat, strncpy, strcasecmp,
           strncasecmp, sprintf, snprintf, vprintf, vfprintf, vsnprintf, fgets, fseek, rand*, srand*,
           drand48, time, clock, omp_get_*, __errno_location, fabs*, fmin*, fmax*, sqrt*, cbrt*, rsqrt*, pow*,
           exp*, log, log2*, log10*, log1p*, logf, sin*, cos*, tan*, asin*, acos*, atan*, erf*, floor*, ceil*,
           round*, trunc, truncf, fmod*, fma, fmaf, hypot*, isnan*, isinf*, isfinite*]
    partial: true
