#include "Facts/KnownFunctions.h"

#include "Facts/StreamFunctions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/GlobPattern.h"

namespace culint {
namespace {

using enum Effect;

/// The first match counts.
constexpr KnownFunction Functions[] = {
    {"malloc", ReturnsMemory, 0, 0, 0, Memory::HostHeap},
    {"calloc", ReturnsMemory, 0, 0, NoArgument, Memory::HostHeap},
    {"aligned_alloc", ReturnsMemory, 0, 0, 1, Memory::HostHeap},
    {"operator new*", ReturnsMemory, 0, 0, 0, Memory::HostHeap},
    {"posix_memalign", Allocates, 0, 0, 2, Memory::HostHeap},
    {"cudaMalloc", Allocates, 0, 0, 1, Memory::Device},
    {"cudaMallocAsync", Allocates, 0, 0, 1, Memory::Device},
    {"cudaMallocPitch", Allocates, 0, 1, 2, Memory::Device},
    {"cudaMalloc3D", Allocates, 0, 0, NoArgument, Memory::Device},
    {"cudaMallocManaged", Allocates, 0, 0, 1, Memory::Managed},
    {"cudaMallocHost", Allocates, 0, 0, 1, Memory::Pinned},
    {"cudaHostAlloc", Allocates, 0, 0, 1, Memory::Pinned},
    {"cuMemAlloc", Allocates, 0, 0, 1, Memory::Device},
    {"cuMemAllocAsync", Allocates, 0, 0, 1, Memory::Device},
    {"cuMemAllocPitch", Allocates, 0, 1, 2, Memory::Device},
    {"cuMemAllocManaged", Allocates, 0, 0, 1, Memory::Managed},
    {"cuMemAllocHost", Allocates, 0, 0, 1, Memory::Pinned},
    {"cuMemHostAlloc", Allocates, 0, 0, 1, Memory::Pinned},
    // A pool may be of the host's memory.
    {"cudaMallocFromPoolAsync", Allocates, 0, 0, 1, Memory::Unknown},

    {"free", Frees, 0, 0, 0, Memory::HostHeap},
    {"operator delete*", Frees, 0, 0, 0, Memory::HostHeap},
    {"cudaFree", Frees, 0, 0, 0, Memory::Device},
    {"cudaFreeAsync", Frees, 0, 0, 0, Memory::Device},
    {"cuMemFree", Frees, 0, 0, 0, Memory::Device},
    {"cuMemFreeAsync", Frees, 0, 0, 0, Memory::Device},
    {"cudaFreeHost", Frees, 0, 0, 0, Memory::Pinned},
    {"cuMemFreeHost", Frees, 0, 0, 0, Memory::Pinned},

    {"memcpy", Copies, 0, 1, 2},
    {"memmove", Copies, 0, 1, 2},
    {"cudaMemcpy", Copies, 0, 1, 2, {}, 3},
    {"cudaMemcpyAsync", Copies, 0, 1, 2, {}, 3},
    {"cudaMemcpy2D", Copies, 0, 2, 4, {}, 6, true},
    {"cudaMemcpy2DAsync", Copies, 0, 2, 4, {}, 6, true},
    {"cudaMemcpyPeer*", Copies, 0, 2, 4},
    {"cuMemcpy", Copies, 0, 1, 2},
    {"cuMemcpyAsync", Copies, 0, 1, 2},
    {"cuMemcpyHtoD*", Copies, 0, 1, 2, {}, 0, false, false, 1},
    {"cuMemcpyDtoH*", Copies, 0, 1, 2, {}, 0, false, false, 2},
    {"cuMemcpyDtoD*", Copies, 0, 1, 2, {}, 0, false, false, 3},
    {"cudaMemcpy3D", CopiesVolume},
    {"cudaMemcpy3DAsync", CopiesVolume},
    {"make_cudaPitchedPtr", Wraps},
    {"cudaMemcpyToSymbol*", CopiesToSymbol, 0, 1, 2, {}, 4},
    {"cudaMemcpyFromSymbol*", CopiesFromSymbol, 0, 1, 2, {}, 4},
    {"cudaGraphAddMemcpyNodeToSymbol", CopiesToSymbol, 4, 5, 6},
    {"cudaGraphMemcpyNodeSetParamsToSymbol", CopiesToSymbol, 1, 2, 3},
    {"cudaGraphExecMemcpyNodeSetParamsToSymbol", CopiesToSymbol, 2, 3, 4},
    {"memset", Fills, 0, 1, 2},
    // Timers keep these in objects of which the rest should stay known.
    {"gettimeofday", Fills, 0, NoArgument, NoArgument},
    {"clock_gettime", Fills, 1, NoArgument, NoArgument},
    {"cudaMemset", Fills, 0, 1, 2},
    {"cudaMemsetAsync", Fills, 0, 1, 2},
    {"cudaMemset2D*", Fills, 0, 2, 3, {}, 0, true},
    {"cudaGetSymbolAddress", MapsAddress, 0, 1},
    {"cudaHostGetDevicePointer", MapsAddress, 0, 1},
    {"cuMemHostGetDevicePointer", MapsAddress, 0, 1},
    {"atomic*", Atomic, 0},
    {"__cvta_generic_to_shared", ConvertsAddress, 0, 0, 0, Memory::Shared},
    {"__nvvm_get_smem_pointer", ConvertsAddress, 0, 0, 0, Memory::Shared},
    {"__cvta_generic_to_local", ConvertsAddress, 0, 0, 0, Memory::DeviceStack},
    {"__cvta_generic_to_global", ConvertsAddress},
    {"__cvta_shared_to_generic", ConvertsAddress},
    {"__cvta_local_to_generic", ConvertsAddress},
    {"__cvta_global_to_generic", ConvertsAddress},
    {"__isShared", TestsAddress, 0, 0, 0, Memory::Shared},
    {"__isLocal", TestsAddress, 0, 0, 0, Memory::DeviceStack},
    {"__isGlobal", TestsAddress, 0, 0, 0, Memory::Device},

    {"cudaLaunchKernel", LaunchesWithArray, 0, 3},
    {"cudaLaunchCooperativeKernel",
     LaunchesWithArray,
     0,
     3,
     0,
     {},
     0,
     false,
     true},
    // Their attributes may make them cooperative.
    {"cudaLaunchKernelExC", LaunchesWithArray, 1, 2, 0, {}, 0, false, true},
    {"cudaLaunchKernelEx", LaunchesWithArguments, 1, 0, 0, {}, 0, false, true},
    {"cudaFuncSetAttribute", ConfiguresKernel, 0},
    {"cuFuncSetAttribute", ConfiguresKernel, 0},
    {"cuKernelSetAttribute", ConfiguresKernel, 2},
    {"cudaKernelSetAttributeForDevice", ConfiguresKernel, 0},
    {"cooperative_groups::grid_group::sync", SynchronisesGrid},
    {"cooperative_groups::grid_group::is_valid", TestsGrid},

    {"cufftXtSetCallback", SetsCallback, 1},
    {"cudaHostRegister", Registers, 0},
    {"cuMemHostRegister", Registers, 0},
    {"cudaPointerGetAttributes", Classifies, 1},
    {"cuPointerGetAttribute", Classifies, 2},
    {"cuPointerGetAttributes", Classifies, 3},
    {"cudaHostUnregister", None},
    {"cudaMemPrefetchAsync*", None},
    {"cudaMemAdvise*", None},
    {"printf", None},
    {"fprintf", None},

    {"__half*", TouchesNumber},
    {"__nv_bfloat16*", TouchesNumber},
    {"__nv_fp8*", TouchesNumber},
    {"memcmp", Touches},
    {"fread", Touches},
    {"fwrite", Touches},
    {"qsort", Touches},
    {"strlen", Touches},
    {"strcpy", Touches},
    {"__ldg", Touches},
    {"std::accumulate", Touches},
    {"std::copy*", Touches},
    {"std::count*", Touches},
    {"std::equal", Touches},
    {"std::fill*", Touches},
    {"std::find*", Touches},
    {"std::generate*", Touches},
    {"std::inner_product", Touches},
    {"std::iota", Touches},
    {"std::max_element", Touches},
    {"std::min_element", Touches},
    {"std::partial_sum", Touches},
    {"std::reduce", Touches},
    {"std::reverse", Touches},
    {"std::sort", Touches},
    {"std::stable_sort", Touches},
    {"std::transform", Touches},
    {"thrust::copy*", Touches},
    {"thrust::count*", Touches},
    {"thrust::exclusive_scan*", Touches},
    {"thrust::fill*", Touches},
    {"thrust::inclusive_scan*", Touches},
    {"thrust::max_element", Touches},
    {"thrust::min_element", Touches},
    {"thrust::reduce*", Touches},
    {"thrust::sequence", Touches},
    {"thrust::sort*", Touches},
    {"thrust::transform", Touches},

    {"std::move", Identity},
    {"std::forward", Identity},
    {"std::addressof", Identity},
    {"std::__addressof", Identity},
    {"std::as_const", Identity},
    {"std::launder", Identity},
    {"__builtin_addressof", Identity},
    {"__builtin_launder", Identity},
    {"__builtin_expect", Identity},
    {"__builtin_assume_aligned", Identity},
    {"thrust::device_pointer_cast", Wraps},
    {"thrust::raw_pointer_cast", Unwraps},
    {"thrust::pointer::get", Unwraps},
    {"thrust::device_ptr::get", Unwraps},

    {"std::vector::vector", ContainerAssign, 0, 0, 0, Memory::HostHeap},
    {"std::vector::operator=", ContainerAssign, 0, 0, 0, Memory::HostHeap},
    {"std::vector::push_back", ContainerAppend},
    {"std::vector::emplace_back", ContainerAppend},
    {"std::vector::operator[]", ContainerElement, 0, 0, 0, Memory::HostHeap},
    {"std::vector::at", ContainerElement, 0, 0, 0, Memory::HostHeap},
    {"std::vector::back", ContainerAnyElement},
    {"std::vector::front", ContainerData},
    {"std::vector::data", ContainerData, 0, 0, 0, Memory::HostHeap},
    {"std::vector::begin", ContainerData, 0, 0, 0, Memory::HostHeap},
    {"std::vector::size", ContainerSize, 0, 0, 0, Memory::HostHeap},
    {"std::vector::~", None},
    {"std::vector::reserve", None},
    {"std::vector::resize", None},
    {"std::vector::end", None},
    {"std::vector::*", ContainerOther},
    {"std::map::map", ContainerAssign, 0, 0, 0, Memory::HostHeap},
    {"std::map::operator[]", ContainerAnyElement},
    {"std::map::at", ContainerAnyElement},
    {"std::map::*", ContainerOther},
    {"std::unordered_map::unordered_map", ContainerAssign, 0, 0, 0,
     Memory::HostHeap},
    {"std::unordered_map::operator[]", ContainerAnyElement},
    {"std::unordered_map::at", ContainerAnyElement},
    {"std::unordered_map::*", ContainerOther},
    {"thrust::host_vector::host_vector", ContainerAssign, 0, 0, 0,
     Memory::HostHeap},
    {"thrust::host_vector::operator=", ContainerAssign, 0, 0, 0,
     Memory::HostHeap},
    {"thrust::device_vector::device_vector", ContainerAssign, 0, 0, 0,
     Memory::Device},
    {"thrust::device_vector::operator=", ContainerAssign, 0, 0, 0,
     Memory::Device},
    {"thrust::detail::vector_base::push_back", ContainerAppend},
    {"thrust::detail::vector_base::operator[]", ContainerElement},
    {"thrust::detail::vector_base::data", ContainerData},
    {"thrust::detail::vector_base::size", ContainerSize},
    {"thrust::detail::vector_base::*", ContainerOther},

    // The stand-ins of OwnFunctions.h.
    {"culint.returns.device", ReturnsMemory, 0, 0, 0, Memory::Device},
    {"culint.returns.managed", ReturnsMemory, 0, 0, 0, Memory::Managed},
    {"culint.returns.pinned", ReturnsMemory, 0, 0, 0, Memory::Pinned},
    {"culint.returns.host", ReturnsMemory, 0, 0, 0, Memory::HostHeap},
    {"culint.allocates.device", Allocates, 0, 0, 1, Memory::Device},
    {"culint.allocates.managed", Allocates, 0, 0, 1, Memory::Managed},
    {"culint.allocates.pinned", Allocates, 0, 0, 1, Memory::Pinned},
    {"culint.allocates.host", Allocates, 0, 0, 1, Memory::HostHeap},
    {"culint.frees.device", Frees, 0, 0, 0, Memory::Device},
    {"culint.frees.managed", Frees, 0, 0, 0, Memory::Device},
    {"culint.frees.pinned", Frees, 0, 0, 0, Memory::Pinned},
    {"culint.frees.host", Frees, 0, 0, 0, Memory::HostHeap},
    {"culint.launches", LaunchesWithArray, 0, 3, 0, {}, 0, false, true},
    {"culint.checks", None},
};

/// Small wrappers, whose code says it better than a model would.
constexpr StringLiteral Transparent[] = {"std::unique_ptr::*",
                                         "std::__uniq_ptr_*",
                                         "std::make_unique",
                                         "std::default_delete::*",
                                         "std::shared_ptr::*",
                                         "std::__shared_ptr*",
                                         "std::__shared_count::*",
                                         "std::_Sp_*",
                                         "std::make_shared",
                                         "std::allocate_shared",
                                         "std::__allocate_guarded",
                                         "std::__allocated_ptr::*",
                                         "std::allocator_traits::allocate",
                                         "std::allocator::allocate",
                                         "std::__new_allocator::allocate",
                                         "__gnu_cxx::new_allocator::allocate",
                                         "__gnu_cxx::__aligned_buffer::*",
                                         "std::swap",
                                         "std::exchange",
                                         "std::array::*",
                                         "__gnu_cxx::__normal_iterator::*",
                                         "__gnu_cxx::operator*",
                                         "cooperative_groups::sync"};

constexpr StringLiteral DeviceBuiltins[] = {"threadIdx",
                                            "blockIdx",
                                            "blockDim",
                                            "gridDim",
                                            "warpSize",
                                            "__syncthreads*",
                                            "__syncwarp",
                                            "__threadfence*",
                                            "__shfl*",
                                            "__ballot*",
                                            "__any_sync",
                                            "__all_sync",
                                            "__match_any_sync",
                                            "__match_all_sync",
                                            "__activemask",
                                            "__reduce_*",
                                            "__ldg",
                                            "__ldcs",
                                            "__ldca",
                                            "__ldcg",
                                            "__stcs",
                                            "__stcg",
                                            "__popc*",
                                            "__clz*",
                                            "__ffs*",
                                            "__brev*",
                                            "__mul24",
                                            "__umul24",
                                            "__mulhi",
                                            "__umulhi",
                                            "__fdividef",
                                            "__saturatef",
                                            "__fmaf_r*",
                                            "__fadd_r*",
                                            "__fmul_r*",
                                            "__float_as_*",
                                            "__int_as_float",
                                            "__uint_as_float",
                                            "__float2int_*",
                                            "__byte_perm",
                                            "__dp4a",
                                            "__nanosleep",
                                            "__trap",
                                            "clock64",
                                            "tex1D*",
                                            "tex2D*",
                                            "tex3D*",
                                            "atomicAdd*",
                                            "atomicSub*",
                                            "atomicExch*",
                                            "atomicMin*",
                                            "atomicMax*",
                                            "atomicInc*",
                                            "atomicDec*",
                                            "atomicCAS*",
                                            "atomicAnd*",
                                            "atomicOr*",
                                            "atomicXor*"};

constexpr StringLiteral Qualifiers[] = {
    "__global__",        "__device__",      "__host__",
    "__shared__",        "__constant__",    "__managed__",
    "__launch_bounds__", "__forceinline__", "__grid_constant__"};

/// Each is declared in Frontend/Prelude.cpp.
constexpr StringLiteral RemovedApi[] = {"cudaThread*",
                                        "texture",
                                        "surface",
                                        "textureReference",
                                        "cudaBindTexture*",
                                        "cudaUnbindTexture",
                                        "cudaBindSurfaceToArray",
                                        "cudaConfigureCall",
                                        "cudaSetupArgument",
                                        "cudaLaunch",
                                        "__shfl",
                                        "__shfl_up",
                                        "__shfl_down",
                                        "__shfl_xor",
                                        "__any",
                                        "__all",
                                        "__ballot",
                                        "cudaDeviceSynchronize",
                                        "cudaMemAdvise",
                                        "cudaMemPrefetchAsync",
                                        "clockRate",
                                        "memoryClockRate",
                                        "deviceOverlap",
                                        "kernelExecTimeoutEnabled",
                                        "computeMode",
                                        "cooperativeMultiDeviceLaunch"};

struct ThreadFunctions {
  /// Stands before each of the names.
  StringLiteral Scope;
  StringLiteral Names;
  ThreadRole Role;
};

constexpr StringLiteral Groups = "cooperative_groups::";

/// The first match counts.
constexpr ThreadFunctions ThreadRoles[] = {
    {"", "__syncthreads*", ThreadRole::BlockBarrier},
    {"", "__barrier_* __mbarrier_* __pipeline_* __cluster_barrier_*",
     ThreadRole::MayWait},
    {"__shfl", "_sync", ThreadRole::ShuffleFrom},
    {"__shfl", "_up_sync", ThreadRole::ShuffleUp},
    {"__shfl", "_down_sync", ThreadRole::ShuffleDown},
    {"__shfl", "_xor_sync", ThreadRole::ShuffleXor},
    {"__",
     "syncwarp ballot_sync any_sync all_sync uni_sync match_any_sync "
     "match_all_sync reduce_*",
     ThreadRole::WarpMasked},
    {"", "__shfl* __ballot __any __all nvcuda::wmma::*", ThreadRole::WarpWide},
    {"", "__trap __assert_fail __assertfail __builtin_trap", ThreadRole::Traps},
    {"__ld", "g cg ca cs lu cv", ThreadRole::Loads},
    {"__st", "wb cg cs wt", ThreadRole::Stores},
    {"", "atomic* __nv_atomic_*", ThreadRole::Atomic},
    {"", "memcpy __builtin_memcpy", ThreadRole::Copies},
    {"", "min umin llmin ullmin", ThreadRole::Minimum},
    {"", "max umax llmax ullmax", ThreadRole::Maximum},
    {"", "__mul24 __umul24", ThreadRole::Multiplies},
    {"",
     "__cvta_* __nvvm_get_smem_pointer __builtin_expect __builtin_addressof "
     "__builtin_assume_aligned __builtin_launder std::move std::forward "
     "std::addressof std::__addressof std::as_const std::launder",
     ThreadRole::Identity},
    {"", "__half::* __half2::* __nv_bfloat16::* __nv_bfloat162::*",
     ThreadRole::Number},
    {"",
     "__activemask __nanosleep __threadfence* __builtin_* clock* printf memset "
     "malloc free curand* sincos* __sincosf frexp* modf* surf* tex* __nv_fp*",
     ThreadRole::Harmless},
    {"std::", "atomic* __atomic* barrier* __barrier* latch* *_semaphore*",
     ThreadRole::MayWait},
    {"", "std::* operator* dim3::*", ThreadRole::Pure},

    {Groups, "this_thread_block", ThreadRole::ThisBlock},
    {Groups, "tiled_partition", ThreadRole::Partitions},
    {Groups, "thread_block::sync grid_group::sync cluster_group::sync",
     ThreadRole::BlockBarrier},
    {Groups, "thread_block::thread_rank", ThreadRole::BlockRank},
    {Groups, "thread_block::size thread_block::num_threads",
     ThreadRole::BlockThreads},
    {Groups, "thread_block::thread_index", ThreadRole::BlockThreadIndex},
    {Groups, "thread_block::group_index", ThreadRole::BlockGroupIndex},
    {Groups, "thread_block::group_dim thread_block::dim_threads",
     ThreadRole::BlockDimensions},
    {Groups, "grid_group::thread_rank", ThreadRole::GridRank},
    {Groups, "*_tile*::thread_rank", ThreadRole::TileRank},
    {Groups, "*_tile*::size *_tile*::num_threads", ThreadRole::TileThreads},
    {Groups, "*_tile*::meta_group_rank", ThreadRole::TileNumber},
    {Groups, "*_tile*::meta_group_size", ThreadRole::TileCount},
    {Groups, "thread_group::thread_rank", ThreadRole::GroupRank},
    {Groups, "thread_group::size thread_group::num_threads",
     ThreadRole::GroupThreads},
    {Groups, "thread_group::sync", ThreadRole::GroupBarrier},
    {Groups, "__static_size_thread_block_tile_base::* coalesced_group::*",
     ThreadRole::WarpWide},
    {Groups,
     "this_* coalesced_threads *::thread_block_tile *::size *::num_* *::dim_* "
     "*_rank *_index *::is_valid",
     ThreadRole::Harmless},
    {"", "cub::* cuda::* cooperative_groups::*", ThreadRole::MayWait},
};

constexpr CopyParameters Runtime3D = {3, {8, 32, false}, {72, 96, false}, 152};
constexpr CopyParameters Driver2D = {2, {0, 24, true}, {56, 80, true}};
constexpr CopyParameters Driver3D = {3, {0, 40, true}, {88, 128, true}};
constexpr uint8_t No = NoArgument;

/// The first match counts.
constexpr StreamFunction StreamFunctions[] = {
    {"cudaStreamCreate", StreamRole::CreatesStream},
    {"cudaStreamCreateWith* cuStreamCreate cuStreamCreateWithPriority",
     StreamRole::CreatesStream, No, 1},
    {"cudaEventCreate* cuEventCreate", StreamRole::CreatesEvent},
    {"cudaEventRecord* cuEventRecord*", StreamRole::Records, 1, 0},
    {"cudaStreamWaitEvent cuStreamWaitEvent", StreamRole::MakesStreamWait, 0,
     1},
    {"cudaEventSynchronize cudaEventQuery cuEventSynchronize cuEventQuery",
     StreamRole::WaitsForEvent, No, 0},
    {"cudaStreamSynchronize cudaStreamQuery cuStreamSynchronize cuStreamQuery",
     StreamRole::WaitsForStream, 0},

    {"cudaMemcpy cudaMemcpy2D cudaMemcpyToSymbol cudaMemcpyFromSymbol cuMemcpy "
     "cuMemcpyHtoD cuMemcpyDtoH cuMemcpyDtoD",
     StreamRole::Copies},
    {"cuMemcpyAsync cuMemcpyHtoDAsync cuMemcpyDtoHAsync cuMemcpyDtoDAsync",
     StreamRole::Copies, 3},
    {"cudaMemcpyAsync", StreamRole::Copies, 4},
    {"cudaMemcpyPeerAsync cudaMemcpyToSymbolAsync cudaMemcpyFromSymbolAsync",
     StreamRole::Copies, 5},
    {"cudaMemcpy2DAsync", StreamRole::Copies, 7},
    {"cuMemcpyPeerAsync", StreamRole::Copies, 5, 0, 2, 4},
    {"cudaMemcpyToArray cudaMemcpy2DToArray", StreamRole::Copies, No, No, 3},
    {"cudaMemcpyToArrayAsync", StreamRole::Copies, 6, No, 3, 4},
    {"cudaMemcpy2DToArrayAsync", StreamRole::Copies, 8, No, 3, 5},
    {"cuMemcpyHtoAAsync", StreamRole::Copies, 4, No, 2, 3},
    {"cudaMemcpyFromArrayAsync", StreamRole::Copies, 6, 0, No, 4},
    {"cudaMemcpy2DFromArrayAsync", StreamRole::Copies, 8, 0, No, 5},
    {"cuMemcpyAtoHAsync", StreamRole::Copies, 4, 0, No, 3},
    {"cudaMemcpy3D", StreamRole::Copies, No, No, No, No, &Runtime3D},
    {"cudaMemcpy3DAsync", StreamRole::Copies, 1, No, No, No, &Runtime3D},
    {"cuMemcpy2D cuMemcpy2DUnaligned", StreamRole::Copies, No, No, No, No,
     &Driver2D},
    {"cuMemcpy2DAsync", StreamRole::Copies, 1, No, No, No, &Driver2D},
    {"cuMemcpy3D", StreamRole::Copies, No, No, No, No, &Driver3D},
    {"cuMemcpy3DAsync cuMemcpy3DPeerAsync", StreamRole::Copies, 1, No, No, No,
     &Driver3D},
    {"cudaMemset cuMemsetD8 cuMemsetD16 cuMemsetD32", StreamRole::Fills, No, 0,
     No, 2},
    {"cudaMemsetAsync cuMemsetD8Async cuMemsetD16Async cuMemsetD32Async",
     StreamRole::Fills, 3, 0, No, 2},
    {"cudaMemset2D cuMemsetD2D8 cuMemsetD2D16 cuMemsetD2D32", StreamRole::Fills,
     No, 0, No, 3},
    {"cudaMemset2DAsync cuMemsetD2D*", StreamRole::Fills, 5, 0, No, 3},
    {"cudaMemset3D", StreamRole::Fills, No, 0},
    {"cudaMemset3DAsync", StreamRole::Fills, 3, 0},
    {"cudaFreeAsync cuMemFreeAsync", StreamRole::Frees, 1, 0},

    {"cudaMallocAsync cuMemAllocAsync", StreamRole::Enqueues, 2},
    {"cudaMallocFromPoolAsync cuMemAllocFromPoolAsync", StreamRole::Enqueues,
     3},
    {"cudaLaunchHostFunc cudaStreamAddCallback cudaStreamAttachMemAsync "
     "cuLaunchHostFunc cuStreamAddCallback cuStreamAttachMemAsync",
     StreamRole::Enqueues, 0},
    {"cudaMemPrefetchAsync cuMemPrefetchAsync", StreamRole::Enqueues, 4},
    {"cuLaunchKernel cuLaunchCooperativeKernel", StreamRole::Enqueues, 8},
    {"cudaHostRegister cuMemHostRegister", StreamRole::Registers, No, 0},
    {"cudaHostUnregister cuMemHostUnregister", StreamRole::Unregisters, No, 0},

    {"cudaStreamBeginCapture* cuStreamBeginCapture*", StreamRole::BeginsCapture,
     0},
    {"cudaStreamEndCapture cuStreamEndCapture", StreamRole::EndsCapture, 0, 1},
    {"cudaGraphInstantiate* cuGraphInstantiate*", StreamRole::Instantiates, No,
     0, 1},
    {"cudaGraphLaunch cuGraphLaunch", StreamRole::LaunchesGraph, 1, 0},

    {"memcpy memmove __builtin_memcpy __builtin_memmove", StreamRole::Reads, No,
     1, No, 2},
    {"memcmp", StreamRole::Reads, No, 0, 1, 2},
    {"strcmp strncmp", StreamRole::Reads, No, 0, 1},
    {"std::equal std::inner_product std::mismatch", StreamRole::Reads, No, 0,
     2},
    {"fwrite strlen puts fputs __ldg __ldca __ldcg __ldcs std::accumulate "
     "std::copy std::copy_* std::count* std::find* std::max_element "
     "std::min_element std::minmax_element std::partial_sum std::reduce "
     "std::reverse std::sort std::stable_sort std::is_sorted std::nth_element "
     "std::transform",
     StreamRole::Reads, No, 0},
    {"strcpy std::vector::vector std::vector::assign std::vector::push_back "
     "std::vector::emplace_back std::basic_ostream::write",
     StreamRole::Reads, No, 1},

    // Another thread may do the waiting, and a shared pointer may free.
    {"std::atomic* std::__atomic* std::thread* std::jthread* std::this_thread* "
     "std::async std::future* std::shared_future* std::__basic_future* "
     "std::__future_base* std::promise* std::packaged_task* std::call_once "
     "std::mutex* std::recursive_* std::timed_mutex* std::shared_mutex* "
     "std::shared_timed_mutex* std::lock* std::try_lock std::unique_lock* "
     "std::scoped_lock* std::shared_lock* std::condition_variable* "
     "std::barrier* std::latch* "
     "std::counting_semaphore* std::function* std::_Function* std::any* "
     "std::shared_ptr::operator= std::__shared_ptr::operator= "
     "std::__shared_ptr::reset std::__shared_count* std::_Sp_*",
     StreamRole::MayWait},
    {"std::* __gnu_cxx::* __builtin_* operator* __half* __nv_* __float* "
     "__bfloat* make_* nvtx* thrust::raw_pointer_cast "
     "thrust::device_pointer_cast thrust::pointer::* thrust::device_ptr::* "
     "thrust::detail::vector_base::data thrust::detail::vector_base::size "
     "thrust::detail::vector_base::operator[]",
     StreamRole::Harmless},
    // The launches are seen as such.
    {"cudaLaunchKernel* cudaLaunchCooperativeKernel cudaGetLastError "
     "cudaPeekAtLastError cudaGetError* cudaGetDevice* cudaSetDevice "
     "cudaDeviceGet* cudaDeviceCanAccessPeer cudaOccupancy* cudaFuncGet* "
     "cudaFuncSetAttribute cudaStreamGet* cudaStreamIsCapturing "
     "cudaStreamDestroy cudaEventDestroy cudaEventElapsedTime cudaGraphDestroy "
     "cudaHostGet* cudaGetSymbol* cudaPointerGetAttributes cudaMemGetInfo "
     "cudaCreateChannelDesc* cudaRuntimeGetVersion cudaDriverGetVersion "
     "cuGetError* cuDeviceGet* cuCtxGet* cuCtxSetCurrent cuCtxPushCurrent "
     "cuCtxPopCurrent cuOccupancy* cuFuncGet* cuFuncSetAttribute "
     "cuStreamDestroy cuEventDestroy cuEventElapsedTime cuGraphDestroy "
     "cuMemHostGet* cuMemGetInfo cuPointerGet* __cudaOccupancy* cudaProfiler* "
     "cuProfiler* cudaMemAdvise cuMemAdvise",
     StreamRole::Harmless},
    // The function that one stands in for is called too, and may wait.
    {"culint.*", StreamRole::Harmless},
    // Unlike their frees, these return while the device works.
    {"cudaMalloc cudaMallocPitch cudaMalloc3D cudaMallocHost cudaHostAlloc "
     "cuMemAlloc cuMemAllocPitch cuMemAllocHost cuMemHostAlloc",
     StreamRole::Harmless},
    {"malloc calloc realloc aligned_alloc posix_memalign free memset strto* "
     "strchr strrchr strstr strcat strncpy printf fprintf sprintf snprintf "
     "vprintf vfprintf vsnprintf sscanf putc* fputc fflush fopen fclose fread "
     "fseek ftell perror getenv atoi atol atoll atof rand* srand* drand48 time "
     "clock clock_gettime gettimeofday omp_get_* __errno_location abs labs "
     "llabs fabs* min max fmin* fmax* sqrt* cbrt* rsqrt* pow* exp* log log2* "
     "log10* log1p* logf sin* cos* tan* asin* acos* atan* erf* floor* ceil* "
     "round* trunc truncf fmod* fma fmaf hypot* isnan* isinf* isfinite*",
     StreamRole::Harmless},
};

bool matches(StringRef Pattern, StringRef Text) {
  return Pattern.consume_back("*") ? Text.starts_with(Pattern)
                                   : Text == Pattern;
}

bool matchesAny(ArrayRef<StringLiteral> Patterns, StringRef Text) {
  return llvm::any_of(Patterns, [&](StringRef P) { return matches(P, Text); });
}

const KnownFunction *search(StringRef LibraryName) {
  LibraryName = plainName(LibraryName);
  if (LibraryName.starts_with("__builtin_mem"))
    LibraryName.consume_front("__builtin_");
  for (const KnownFunction &F : Functions)
    if (matches(F.Pattern, LibraryName))
      return &F;
  return nullptr;
}

} // namespace

StringRef plainName(StringRef LibraryName) {
  if (LibraryName.starts_with("cuda::std::"))
    LibraryName.consume_front("cuda::");
  // With per-thread default streams, the headers rename their functions.
  if (!LibraryName.consume_back("_ptds"))
    LibraryName.consume_back("_ptsz");
  LibraryName.consume_back("_v2");
  return LibraryName;
}

const KnownFunction *findKnownFunction(Name LibraryName) {
  static DenseMap<Name, const KnownFunction *> Found;
  if (!LibraryName)
    return nullptr;
  auto [It, IsNew] = Found.try_emplace(LibraryName);
  if (IsNew)
    It->second = search(LibraryName.str());
  return It->second;
}

const StreamFunction &findStreamFunction(Name LibraryName) {
  static constexpr StreamFunction Other = {"", StreamRole::MayWait};
  static DenseMap<Name, const StreamFunction *> Found;
  auto [It, IsNew] = Found.try_emplace(LibraryName, &Other);
  if (!IsNew)
    return *It->second;
  static const auto Patterns = [] {
    std::vector<std::pair<StringRef, const StreamFunction *>> All;
    for (const StreamFunction &F : StreamFunctions)
      for (StringRef Pattern : llvm::split(F.Names, ' '))
        All.emplace_back(Pattern, &F);
    return All;
  }();
  StringRef Plain = plainName(LibraryName.str());
  for (const auto &[Pattern, F] : Patterns)
    if (Plain.starts_with(Pattern.front()) && matches(Pattern, Plain))
      return *(It->second = F);
  return Other;
}

bool isElementAccess(StringRef LibraryName) {
  return matchesAny({"operator[]", "at", "front", "back", "data", "begin",
                     "end", "cbegin", "cend", "size", "empty"},
                    LibraryName.rsplit("::").second);
}

bool isPerThreadVariant(StringRef LibraryName) {
  return LibraryName.ends_with("_ptds") || LibraryName.ends_with("_ptsz");
}

bool selectsPerThreadStreams(StringRef Flag) {
  return Flag.split('=').first == "-DCUDA_API_PER_THREAD_DEFAULT_STREAM";
}

bool isTransparent(StringRef LibraryName) {
  return matchesAny(Transparent, LibraryName);
}

bool isDeviceBuiltin(StringRef Identifier) {
  return matchesAny(DeviceBuiltins, Identifier);
}

bool isCudaQualifier(StringRef Identifier) {
  return llvm::is_contained(Qualifiers, Identifier);
}

bool isRemovedApi(StringRef Identifier) {
  return matchesAny(RemovedApi, Identifier);
}

bool isDeviceAlgorithm(StringRef LibraryName) {
  return LibraryName.starts_with("cub::Device") ||
         (LibraryName.consume_front("thrust::") &&
          !LibraryName.contains("::") && !LibraryName.starts_with("make_") &&
          !LibraryName.ends_with("_cast") &&
          !LibraryName.starts_with("operator"));
}

bool mayLaunch(StringRef LibraryName) {
  const KnownFunction *Known = search(LibraryName);
  return isDeviceAlgorithm(LibraryName) ||
         (Known && (Known->Does == LaunchesWithArray ||
                    Known->Does == LaunchesWithArguments));
}

bool selectsDevice(StringRef LibraryName, StringRef ArgumentType) {
  return LibraryName.starts_with("cub::") ||
         ArgumentType.contains("device_ptr<") ||
         ArgumentType.contains("cuda_cub::");
}

bool isHostOnly(StringRef LibraryName) {
  static constexpr StringLiteral C[] = {
      "rand",    "rand_r",  "srand",   "random",   "drand48",     "lrand48",
      "calloc",  "realloc", "exit",    "abort",    "getenv",      "qsort",
      "bsearch", "atoi",    "atol",    "atof",     "strto*",      "strlen",
      "strcmp",  "strncmp", "strcpy",  "strncpy",  "strcat",      "strchr",
      "strstr",  "memcmp",  "memmove", "time",     "puts",        "putchar",
      "fputs",   "fprintf", "sprintf", "snprintf", "sscanf",      "fopen",
      "fclose",  "fread",   "fwrite",  "fflush",   "toupper",     "tolower",
      "isalpha", "isdigit", "isspace", "usleep",   "gettimeofday"};
  static constexpr StringLiteral Standard[] = {
      "min",           "max",         "minmax*",     "clamp",         "swap",
      "exchange",      "get",         "make_*",      "to_string",     "sort",
      "stable_sort",   "nth_element", "min_element", "max_element",   "find*",
      "count*",        "copy",        "copy_*",      "fill*",         "reverse",
      "rotate",        "transform",   "for_each",    "accumulate",    "iota",
      "inner_product", "lower_bound", "upper_bound", "binary_search", "gcd",
      "lcm",           "operator<<"};
  if (!LibraryName.consume_front("std::"))
    return matchesAny(C, LibraryName);
  if (LibraryName.contains("::"))
    return !LibraryName.starts_with("initializer_list::");
  return matchesAny(Standard, LibraryName);
}

bool setsDeviceLimit(StringRef LibraryName) {
  return LibraryName == "cudaDeviceSetLimit" ||
         LibraryName == "cudaThreadSetLimit" || LibraryName == "cuCtxSetLimit";
}

bool copiesWithDevice(StringRef LibraryName) {
  return matchesAny({"cudaMemcpy*", "cuMemcpy*"}, LibraryName);
}

bool isMinimum(StringRef LibraryName) {
  return matchesAny({"min", "umin", "llmin", "ullmin"}, LibraryName);
}

StatusRole statusRoleOf(StringRef LibraryName) {
  if (LibraryName == "cudaGetLastError")
    return StatusRole::Takes;
  if (LibraryName == "cudaPeekAtLastError")
    return StatusRole::Peeks;
  if (matchesAny({"cudaLaunchKernel*", "cudaLaunchCooperativeKernel*"},
                 LibraryName))
    return StatusRole::RuntimeLaunch;
  return matchesAny({"cuLaunchKernel*", "cuLaunchCooperativeKernel*"},
                    LibraryName)
             ? StatusRole::DriverLaunch
             : StatusRole::None;
}

Coordinate coordinateOf(StringRef Identifier) {
  return llvm::StringSwitch<Coordinate>(Identifier)
      .Case("threadIdx", Coordinate::ThreadIndex)
      .Case("blockIdx", Coordinate::BlockIndex)
      .Case("blockDim", Coordinate::BlockSize)
      .Case("gridDim", Coordinate::GridSize)
      .Case("warpSize", Coordinate::WarpSize)
      .Default(Coordinate::None);
}

static std::optional<ThreadRole> searchThreadRoles(StringRef LibraryName) {
  if (LibraryName.starts_with("cuda::std::"))
    LibraryName.consume_front("cuda::");
  if (isTransparent(LibraryName))
    return std::nullopt;
  for (const ThreadFunctions &Row : ThreadRoles)
    if (StringRef Rest = LibraryName; Rest.consume_front(Row.Scope))
      for (StringRef Each : llvm::split(Row.Names, ' '))
        if (cantFail(llvm::GlobPattern::create(Each)).match(Rest))
          return Row.Role;
  return std::nullopt;
}

std::optional<ThreadRole> threadRoleOf(Name LibraryName) {
  static DenseMap<Name, std::optional<ThreadRole>> Found;
  auto [It, IsNew] = Found.try_emplace(LibraryName);
  if (IsNew)
    It->second = searchThreadRoles(LibraryName.str());
  return It->second;
}

bool isThreadTile(StringRef Class) {
  return Class.starts_with(Groups) && Class.contains("_tile");
}

} // namespace culint
