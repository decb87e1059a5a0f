#include "Facts/StreamFunctions.h"

#include "Facts/NamePatterns.h"

#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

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

} // namespace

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

} // namespace culint
