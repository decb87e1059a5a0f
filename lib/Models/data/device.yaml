# The functions of device code.
version: 1

steps:
  # A number may be a class, as `half` is.
  result:
    - {write: result, holds: data, if: returns_object}
    - {return: old, if: returns_object == 0}
  # Coordinates 0 to 11 are the axes of threadIdx, blockIdx, blockDim and gridDim.
  thread:
    - {coordinate: 0, as: x}
    - {coordinate: 1, as: y}
    - {coordinate: 2, as: z}
    - {coordinate: 6, as: width}
    - {coordinate: 7, as: height}
    - {coordinate: 8, as: depth}
    - {let: x + width * (y + height * z), as: rank}
    - {let: width * height * depth, as: threads}
  grid:
    - {coordinate: 3, as: column}
    - {coordinate: 4, as: row}
    - {coordinate: 5, as: layer}
    - {coordinate: 9, as: columns}
    - {coordinate: 10, as: rows}
    - {coordinate: 11, as: layers}

models:
  - name: [atomic*]
    params: [address]
    effects: [{update: address}, {escape: rest}, {value: unknown, as: old}, result]
  - name: [__ldg, __ldca, __ldcg, __ldcs, __ldlu, __ldcv]
    params: [ptr]
    effects: [{read: ptr}, {value: data, as: old}, result]
  - name: [__stwb, __stcg, __stcs, __stwt]
    params: [ptr]
    effects: [{write: ptr, holds: data}, {escape: rest}]
  # A member of a number that is a class reads and writes its references.
  - name: [__half*, __nv_bfloat16*, __nv_fp8*]
    partial: true
    effects: [{touch: rest, by: caller}]

  - name: [__cvta_generic_to_shared, __nvvm_get_smem_pointer]
    params: [ptr]
    effects: [{convert-address: ptr, space: shared, as: offset}, {return: offset}]
  - name: __cvta_generic_to_local
    params: [ptr]
    effects: [{convert-address: ptr, space: local, as: offset}, {return: offset}]
  - name: [__cvta_generic_to_global, __cvta_shared_to_generic, __cvta_local_to_generic, __cvta_global_to_generic]
    params: [ptr]
    effects: [{convert-address: ptr, as: generic}, {return: generic}]
  - {name: __isShared, params: [ptr], effects: [{test-address: ptr, space: shared, as: is}, {return: is}]}
  - {name: __isLocal, params: [ptr], effects: [{test-address: ptr, space: local, as: is}, {return: is}]}
  - {name: __isGlobal, params: [ptr], effects: [{test-address: ptr, space: device, as: is}, {return: is}]}

  - {name: [__mul24, __umul24], params: [x, y], effects: [{return: x * y}]}
  - {name: [__popc, __clz, __ffs], effects: [{value: unknown, min: 0, max: 32, as: bits}, {return: bits}]}
  - {name: [__popcll, __clzll, __ffsll], effects: [{value: unknown, min: 0, max: 64, as: bits}, {return: bits}]}

  - name: cooperative_groups::grid_group::sync
    effects: [{synchronise-grid: this}]
  - name: cooperative_groups::grid_group::is_valid
    effects: [{test-grid: this}, {value: unknown, as: valid}, {return: valid}]
  - {name: cooperative_groups::sync, transparent: true}
  - {name: cooperative_groups::thread_block::thread_rank, effects: [thread, {return: rank}]}
  - name: [cooperative_groups::thread_block::size, cooperative_groups::thread_block::num_threads]
    effects: [thread, {return: threads}]
  - name: cooperative_groups::grid_group::thread_rank
    effects: [thread, grid, {return: rank + threads * (column + columns * (row + rows * layer))}]
  - name: [cooperative_groups::grid_group::size, cooperative_groups::grid_group::num_threads]
    effects: [thread, grid, {return: threads * columns * rows * layers}]
  - name: cooperative_groups::thread_block::thread_index
    effects:
      - thread
      - {store: result, value: x, bytes: 4}
      - {store: result + 4, value: y, bytes: 4}
      - {store: result + 8, value: z, bytes: 4}
  - name: cooperative_groups::thread_block::group_index
    effects:
      - grid
      - {store: result, value: column, bytes: 4}
      - {store: result + 4, value: row, bytes: 4}
      - {store: result + 8, value: layer, bytes: 4}
  - name: [cooperative_groups::thread_block::group_dim, cooperative_groups::thread_block::dim_threads]
    effects:
      - thread
      - {store: result, value: width, bytes: 4}
      - {store: result + 4, value: height, bytes: 4}
      - {store: result + 8, value: depth, bytes: 4}

  - name: [__nv_*, __float*, __bfloat*, make_*, operator*]
    partial: true
