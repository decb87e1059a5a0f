# CUB's device-wide algorithms. A model's shapes end at the stream, which older versions follow with a flag.
#
# An algorithm that is given plain pointers is all in its model. One that is given an operator is `partial`: that code
# is then checked as a kernel's, and the call may change its arguments and wait. The overloads with neither model, such
# as a sum over an iterator, do only the latter.
version: 1

steps:
  # Without storage, a call only says how much it needs.
  cub-storage:
    - {write: temp_storage_bytes, bytes: 8, min: 1, if: d_temp_storage == 0}
    - {return: 0, if: d_temp_storage == 0}
    - {output: d_temp_storage, bytes: size(temp_storage_bytes)}
  cub-submit: [{submit: stream}]
  cub-read: [cub-storage, {input: d_in, elements: num_items}]
  cub-reduce: [cub-read, {output: d_out, elements: 1}, cub-submit]
  cub-scan: [cub-read, {output: d_out, elements: num_items}, cub-submit]
  cub-select: [{output: d_out}, {output: d_num_selected_out, elements: 1}, cub-submit]
  cub-segments: [{input: d_begin_offsets, elements: num_segments}, {input: d_end_offsets, elements: num_segments}]
  cub-reduce-segments: [cub-storage, cub-segments, {input: d_in}, {output: d_out, elements: num_segments}, cub-submit]
  cub-keys: [{input: d_keys_in, elements: num_items}, {output: d_keys_out, elements: num_items}]
  # A sort touches nothing outside its segments.
  cub-segment-keys: [cub-storage, cub-segments, {input: d_keys_in}, {output: d_keys_out}, cub-submit]
  cub-segment-pairs: [cub-storage, cub-segments, {input: d_keys_in}, {input: d_values_in}, {output: d_keys_out},
                      {output: d_values_out}, cub-submit]
  # A DoubleBuffer holds two pointers and the index of the current one. A sort leaves its result in either.
  cub-double-keys:
    - {output: load(d_keys), bytes: num_items * type_size}
    - {output: load(d_keys + 8), bytes: num_items * type_size}
    - {write: d_keys + 16, bytes: 4, min: 0, max: 1}
  cub-double-values:
    - {output: load(d_values)}
    - {output: load(d_values + 8)}
    - {write: d_values + 16, bytes: 4, min: 0, max: 1}

models:
  - name: "cub::DeviceReduce::{Sum,Min,Max,ArgMin,ArgMax}"
    shapes: prppip
    params: [d_temp_storage, temp_storage_bytes, d_in, d_out, num_items, stream]
    effects: [cub-reduce]
  - name: "cub::DeviceReduce::{ArgMin,ArgMax}"
    shapes: prpppip
    params: [d_temp_storage, temp_storage_bytes, d_in, d_min_out, d_index_out, num_items, stream]
    effects: [cub-read, {output: d_min_out, elements: 1}, {output: d_index_out, elements: 1}, cub-submit]
  - name: cub::DeviceReduce::Reduce
    shapes: pr??i??p
    params: [d_temp_storage, temp_storage_bytes, d_in, d_out, num_items, reduction_op, init, stream]
    partial: true
    effects: [cub-reduce]
  - name: cub::DeviceReduce::TransformReduce
    shapes: pr??i???p
    params: [d_temp_storage, temp_storage_bytes, d_in, d_out, num_items, reduction_op, transform_op, init, stream]
    partial: true
    effects: [cub-reduce]
  - name: "cub::DeviceSegmentedReduce::{Sum,Min,Max,ArgMin,ArgMax}"
    shapes: prppippp
    params: [d_temp_storage, temp_storage_bytes, d_in, d_out, num_segments, d_begin_offsets, d_end_offsets, stream]
    effects: [cub-reduce-segments]
  - name: cub::DeviceSegmentedReduce::Reduce
    shapes: pr??i????p
    params: [d_temp_storage, temp_storage_bytes, d_in, d_out, num_segments, d_begin_offsets, d_end_offsets,
             reduction_op, initial_value, stream]
    partial: true
    effects: [cub-reduce-segments]

  - name: "cub::DeviceScan::{Exclusive,Inclusive}Sum"
    shapes: prppip
    params: [d_temp_storage, temp_storage_bytes, d_in, d_out, num_items, stream]
    effects: [cub-scan]
  - name: "cub::DeviceScan::{Exclusive,Inclusive}Sum"
    shapes: prpip
    params: [d_temp_storage, temp_storage_bytes, d_data, num_items, stream]
    effects: [cub-storage, {in-out: d_data, elements: num_items}, cub-submit]
  - name: "cub::DeviceScan::{ExclusiveScan,InclusiveScanInit}"
    shapes: pr????ip
    params: [d_temp_storage, temp_storage_bytes, d_in, d_out, scan_op, init_value, num_items, stream]
    partial: true
    effects: [cub-scan]
  - name: cub::DeviceScan::InclusiveScan
    shapes: pr???ip
    params: [d_temp_storage, temp_storage_bytes, d_in, d_out, scan_op, num_items, stream]
    partial: true
    effects: [cub-scan]

  - name: "cub::Device{Select,Partition}::Flagged"
    shapes: prppppip
    params: [d_temp_storage, temp_storage_bytes, d_in, d_flags, d_out, d_num_selected_out, num_items, stream]
    effects: [cub-read, {input: d_flags, elements: num_items}, cub-select]
  - name: cub::DeviceSelect::Flagged
    shapes: prpppip
    params: [d_temp_storage, temp_storage_bytes, d_data, d_flags, d_num_selected_out, num_items, stream]
    effects:
      - cub-storage
      - {input: d_flags, elements: num_items}
      - {in-out: d_data, elements: num_items}
      - {output: d_num_selected_out, elements: 1}
      - cub-submit
  - name: cub::DeviceSelect::Unique
    shapes: prpppip
    params: [d_temp_storage, temp_storage_bytes, d_in, d_out, d_num_selected_out, num_items, stream]
    effects: [cub-read, cub-select]
  - name: "cub::Device{Select,Partition}::If"
    shapes: pr???i?p
    params: [d_temp_storage, temp_storage_bytes, d_in, d_out, d_num_selected_out, num_items, select_op, stream]
    partial: true
    effects: [cub-read, cub-select]
  - name: "cub::DeviceRunLengthEncode::{Encode,NonTrivialRuns}"
    shapes: prppppip
    params: [d_temp_storage, temp_storage_bytes, d_in, d_unique_out, d_counts_out, d_num_runs_out, num_items, stream]
    effects:
      [cub-read, {output: d_unique_out}, {output: d_counts_out}, {output: d_num_runs_out, elements: 1}, cub-submit]
  - name: cub::DeviceHistogram::HistogramEven
    shapes: prppi??ip
    params: [d_temp_storage, temp_storage_bytes, d_samples, d_histogram, num_levels, lower_level, upper_level,
             num_samples, stream]
    effects:
      - cub-storage
      - {input: d_samples, elements: num_samples}
      - {output: d_histogram, elements: num_levels - 1}
      - cub-submit
  - name: cub::DeviceHistogram::HistogramRange
    shapes: prppipip
    params: [d_temp_storage, temp_storage_bytes, d_samples, d_histogram, num_levels, d_levels, num_samples, stream]
    effects:
      - cub-storage
      - {input: d_samples, elements: num_samples}
      - {input: d_levels, elements: num_levels}
      - {output: d_histogram, elements: num_levels - 1}
      - cub-submit

  - name: "cub::DeviceRadixSort::SortKeys{,Descending}"
    shapes: prppiiip
    params: [d_temp_storage, temp_storage_bytes, d_keys_in, d_keys_out, num_items, begin_bit, end_bit, stream]
    effects: [cub-storage, cub-keys, cub-submit]
  - name: "cub::DeviceRadixSort::SortPairs{,Descending}"
    shapes: prppppiiip
    params: [d_temp_storage, temp_storage_bytes, d_keys_in, d_keys_out, d_values_in, d_values_out, num_items, begin_bit,
             end_bit, stream]
    effects:
      - cub-storage
      - {input: d_values_in, elements: num_items}
      - cub-keys
      - {output: d_values_out, elements: num_items}
      - cub-submit
  - name: "cub::DeviceRadixSort::SortKeys{,Descending}"
    shapes: prriiip
    params: [d_temp_storage, temp_storage_bytes, d_keys, num_items, begin_bit, end_bit, stream]
    effects: [cub-storage, cub-double-keys, cub-submit]
  - name: "cub::DeviceRadixSort::SortPairs{,Descending}"
    shapes: prrriiip
    params: [d_temp_storage, temp_storage_bytes, d_keys, d_values, num_items, begin_bit, end_bit, stream]
    effects: [cub-storage, cub-double-keys, cub-double-values, cub-submit]
  - name: "cub::DeviceSegmentedRadixSort::SortKeys{,Descending}"
    shapes: prppiippiip
    params: [d_temp_storage, temp_storage_bytes, d_keys_in, d_keys_out, num_items, num_segments, d_begin_offsets,
             d_end_offsets, begin_bit, end_bit, stream]
    effects: [cub-segment-keys]
  - name: "cub::DeviceSegmentedRadixSort::SortPairs{,Descending}"
    shapes: prppppiippiip
    params: [d_temp_storage, temp_storage_bytes, d_keys_in, d_keys_out, d_values_in, d_values_out, num_items,
             num_segments, d_begin_offsets, d_end_offsets, begin_bit, end_bit, stream]
    effects: [cub-segment-pairs]
  - name: "cub::DeviceSegmentedSort::{,Stable}SortKeys{,Descending}"
    shapes: prppiippp
    params: [d_temp_storage, temp_storage_bytes, d_keys_in, d_keys_out, num_items, num_segments, d_begin_offsets,
             d_end_offsets, stream]
    effects: [cub-segment-keys]
  - name: "cub::DeviceSegmentedSort::{,Stable}SortPairs{,Descending}"
    shapes: prppppiippp
    params: [d_temp_storage, temp_storage_bytes, d_keys_in, d_keys_out, d_values_in, d_values_out, num_items,
             num_segments, d_begin_offsets, d_end_offsets, stream]
    effects: [cub-segment-pairs]
  - name: "cub::DeviceMergeSort::{,Stable}SortKeys"
    shapes: pr?i?p
    params: [d_temp_storage, temp_storage_bytes, d_keys, num_items, compare_op, stream]
    partial: true
    effects: [cub-storage, {in-out: d_keys, elements: num_items}, cub-submit]
  - name: "cub::DeviceMergeSort::{,Stable}SortPairs"
    shapes: pr??i?p
    params: [d_temp_storage, temp_storage_bytes, d_keys, d_items, num_items, compare_op, stream]
    partial: true
    effects: [cub-storage, {in-out: d_keys, elements: num_items}, {in-out: d_items, elements: num_items}, cub-submit]
