#include "Models/ThreadFunctions.h"

#include "Models/LibraryNames.h"
#include "Models/NamePatterns.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/GlobPattern.h"

namespace culint {
namespace {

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

} // namespace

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
  LibraryName = plainName(LibraryName);
  // Its code is followed, to the member of the group that it calls.
  if (LibraryName == "cooperative_groups::sync")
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
