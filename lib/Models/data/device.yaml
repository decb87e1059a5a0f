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
  some-count:
    - {value: unknown, min: 0, as: count}
    - {return: count}
  grid:
    - {coordinate: 3, as: column}
    - {coordinate: 4, as: row}
    - {coordinate: 5, as: layer}
    - {coordinate: 9, as: columns}
    - {coordinate: 10, as: rows}
    - {coordinate: 11, as: layers}

models:
  - name: [atomicAdd_block, atomicSub_block, atomicExch_block, atomicMin_block, atomicMax_block, atomicInc_block,
           atomicDec_block, atomicCAS_block, atomicAnd_block, atomicOr_block, atomicXor_block]
    params: [address]
    effects: [{update: address, scope: block_wide}, {escape: rest}, {value: polled, as: old}, result]
  - name: [atomic*, __nv_atomic_fetch*, __nv_atomic_add, __nv_atomic_sub, __nv_atomic_store_n]
    params: [address]
    effects: [{update: address}, {escape: rest}, {value: polled, as: old}, result]
  - name: [__ldg, __ldca, __ldcg, __ldcs, __ldlu]
    params: [ptr]
    effects: [{read: ptr}, {value: data, of: ptr, as: old}, result]
  - name: __ldcv
    params: [ptr]
    effects: [{read: ptr}, {value: polled, as: old}, result]
  - name: [__stwb, __stcg, __stcs, __stwt]
    params: [ptr]
    effects: [{write: ptr, holds: data}, {escape: rest}]
  # A member of a number that is a class reads and writes its references.
  - name: [__half*, __nv_bfloat16*, __nv_fp8*, operator*]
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

  - {name: [__trap, __builtin_trap], effects: [{trap: all}]}
  - {name: __syncthreads, effects: [{barrier: block_wide}]}
  - name: __syncthreads_count
    effects: [{barrier: block_wide}, {value: uniform, min: 0, max: 1024, as: count}, {return: count}]
  - name: [__syncthreads_and, __syncthreads_or]
    effects: [{barrier: block_wide}, {value: uniform, min: 0, max: 1, as: vote}, {return: vote}]
  - name: [__barrier_*, __mbarrier_*, __pipeline_*, __cluster_barrier_*, __nv_atomic_*, nvshmem*, cuda::std::atomic*,
           cuda::std::__atomic*, cuda::std::barrier*, cuda::std::__barrier*, cuda::std::latch*,
           cuda::std::__latch*, cuda::std::counting_semaphore*, cuda::std::binary_semaphore*]
    partial: true
    effects: [{barrier: any_threads}, {wait: all}]
  - {name: __threadfence_block, effects: [{fence: block_wide}]}
  - {name: [__threadfence, __threadfence_system], effects: [{fence: grid_wide}]}
  - {name: cudaGridDependencySynchronize, effects: [{wait-for-dependency: all}]}

  - name: __shfl_sync
    params: [mask, value, lane, width]
    effects: [{warp-call: mask, shuffle: index, lane: lane, width: width, as: old}, result]
  - name: __shfl_up_sync
    params: [mask, value, lane, width]
    effects: [{warp-call: mask, shuffle: up, lane: lane, width: width, as: old}, result]
  - name: __shfl_down_sync
    params: [mask, value, lane, width]
    effects: [{warp-call: mask, shuffle: down, lane: lane, width: width, as: old}, result]
  - name: __shfl_xor_sync
    params: [mask, value, lane, width]
    effects: [{warp-call: mask, shuffle: xor, lane: lane, width: width, as: old}, result]
  - name: [__syncwarp, __ballot_sync, __any_sync, __all_sync, __uni_sync, __match_any_sync, __match_all_sync,
           __reduce_*]
    params: [mask]
    effects: [{warp-call: mask, as: old}, {havoc: rest}, result]
  - name: [__shfl*, __ballot, __any, __all, nvcuda::wmma::*, cub::Warp*, cooperative_groups::coalesced_group::*,
           cooperative_groups::__static_size_thread_block_tile_base::*]
    partial: true
    effects: [{barrier: warp_wide}]

  # CUB's block-wide classes keep their temporary storage as their first member.
  - name: [cub::BlockAdjacentDifference::BlockAdjacentDifference, cub::BlockDiscontinuity::BlockDiscontinuity,
           cub::BlockExchange::BlockExchange, cub::BlockHistogram::BlockHistogram, cub::BlockLoad::BlockLoad,
           cub::BlockRadixSort::BlockRadixSort, cub::BlockReduce::BlockReduce, cub::BlockScan::BlockScan,
           cub::BlockShuffle::BlockShuffle, cub::BlockStore::BlockStore]
    params: [this, storage]
    effects: [{scratch: storage, as: used}, {store: this, value: used}]
  - name: [cub::BlockAdjacentDifference::*, cub::BlockDiscontinuity::*, cub::BlockExchange::*,
           cub::BlockHistogram::*, cub::BlockLoad::*, cub::BlockRadixSort::*, cub::BlockReduce::*,
           cub::BlockScan::*, cub::BlockShuffle::*, cub::BlockStore::*]
    params: [this]
    effects:
      - {collective: load(this)}
      - {havoc: rest}
      - {write: result, holds: data, if: returns_object}

  # A cooperative group starts with its scope, if that is the block.
  - name: cooperative_groups::this_thread_block
    effects: [{write: result}, {store: result, value: block_wide, bytes: 4}]
  - name: cooperative_groups::tiled_partition
    params: [parent]
    effects: [{partition: uint(parent)}, {write: result}, {store: result, value: any_threads, bytes: 4}]
  - {name: cooperative_groups::thread_block::sync, effects: [{barrier: block_wide}]}
  - {name: cooperative_groups::cluster_group::sync, effects: [{barrier: grid_wide}]}
  - {name: cooperative_groups::thread_group::sync, params: [this], effects: [{barrier: uint(this)}]}
  - name: cooperative_groups::thread_group::thread_rank
    params: [this]
    effects: [thread, {return: rank, if: uint(this) == block_wide}, some-count]
  - name: [cooperative_groups::thread_group::size, cooperative_groups::thread_group::num_threads]
    params: [this]
    effects: [thread, {return: threads, if: uint(this) == block_wide}, some-count]
  - name: cooperative_groups::__static_size_tile_base::thread_rank
    effects: [thread, {return: rank % class_number}]
  - name: [cooperative_groups::__static_size_tile_base::size,
           cooperative_groups::__static_size_tile_base::num_threads]
    effects: [{return: class_number}]
  - name: [cooperative_groups::__static_parent_thread_block_tile_base::meta_group_rank,
           cooperative_groups::__single_warp_thread_block_tile::meta_group_rank,
           cooperative_groups::__multi_warp_thread_block_tile::meta_group_rank]
    effects: [thread, {partition: block_wide, as: nested}, {return: rank / class_number, if: nested == 0}, some-count]
  - name: [cooperative_groups::__static_parent_thread_block_tile_base::meta_group_size,
           cooperative_groups::__single_warp_thread_block_tile::meta_group_size,
           cooperative_groups::__multi_warp_thread_block_tile::meta_group_size]
    effects:
      - thread
      - {partition: block_wide, as: nested}
      - {return: (threads + class_number - 1) / class_number, if: nested == 0}
      - some-count
  - name: cooperative_groups::grid_group::sync
    effects: [{synchronise-grid: this}, {barrier: grid_wide}]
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

  # A draw advances the state. Only the Mersenne Twister's, of 4 KiB, is made for the threads of a block to share.
  - name: [curand, curand4, curand_uniform*, curand_normal*, curand_log_normal*, curand_poisson*, curand_discrete*]
    params: [state]
    effects:
      - {read: state, if: first_pointee_size < 4096}
      - {write: state, holds: data, if: first_pointee_size < 4096}
      - {barrier: any_threads, if: first_pointee_size >= 4096}
      - {value: data, as: old}
      - result
  # What they write is not there until a pipeline or a barrier says so.
  - {name: cuda::memcpy_async, shapes: ppi, params: [dst, src, size], partial: true, effects: [{read: src, bytes: size}]}
  - {name: cuda::memcpy_async, shapes: ppo, params: [dst, src, size], partial: true, effects: [{read: src, bytes: size(size)}]}
  - name: curand_init
    partial: true

  - name: [__nv_*, __float*, __bfloat*, make_*]
    partial: true
  # These make no thread wait.
  - name: [cuda::std::*, thrust::complex*, thrust::operator*, cooperative_groups::this_*,
           cooperative_groups::coalesced_threads, cooperative_groups::thread_block_tile::*,
           cooperative_groups::grid_group::block_*, cooperative_groups::grid_group::num_blocks,
           cooperative_groups::grid_group::dim_blocks, cooperative_groups::grid_group::group_dim]
    partial: true
