@__openmp_nvptx_data_transfer_temporary_storage = internal addrspace(3) global [128 x i8] undef, align 16
@__omp_shared_captures = internal addrspace(3) global [8 x i8] undef, align 16
@__omp_offloading_parallel_reduction_count_l5_ident = internal addrspace(1) constant <{ [31 x i8], [1 x i8] }> <{ [31 x i8] c";parallel_reduction.c;count;5;;", [1 x i8] zeroinitializer }>, align 1
@__omp_offloading_parallel_reduction_count_l5_kernel_environment = addrspace(1) constant { { i8, i8, i8, i8, i8, i8, i8, i32 }, ptr, ptr } { { i8, i8, i8, i8, i8, i8, i8, i32 } { i8 0, i8 0, i8 2, i8 0, i8 0, i8 0, i8 0, i32 1 }, ptr addrspacecast (ptr addrspace(1) @__omp_offloading_parallel_reduction_count_l5_ident to ptr), ptr null }, align 8

define ptx_kernel void @__omp_offloading_parallel_reduction_count_l5(ptr %scratch, i32 %team_count, i32 %thread_limit, ptr %threads) convergent nounwind "no-builtins" "nvvm.maxntid"="256" "target-cpu"="sm_90" {
entry:
  %thread_state = alloca [96 x i8], align 8
  %captures = alloca ptr, align 16
  %0 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %1 = zext i32 %0 to i64
  %2 = getelementptr [8 x i8], ptr addrspacecast (ptr addrspace(3) @__omp_thread_states to ptr), i64 %1
  store ptr %thread_state, ptr %2, align 8
  store ptr addrspacecast (ptr addrspace(1) @__omp_offloading_parallel_reduction_count_l5_kernel_environment to ptr), ptr %thread_state, align 8
  call void @__kmpc_target_launch(ptr %scratch, i32 %team_count, i32 %thread_limit)
  %3 = call i32 @__kmpc_target_init(ptr addrspacecast (ptr addrspace(1) @__omp_offloading_parallel_reduction_count_l5_kernel_environment to ptr))
  %4 = icmp eq i32 %3, -1
  br i1 %4, label %block1, label %block2

block1:
  call void @__kmpc_barrier_simple_spmd()
  store ptr %threads, ptr %captures, align 8
  call void @__kmpc_parallel_51(i32 1, i32 0, ptr @__omp_offloading_parallel_reduction_count_l5_omp_outlined, ptr %captures, ptr addrspacecast (ptr addrspace(3) @__omp_shared_captures to ptr), i32 1, i32 0)
  call void @__kmpc_barrier_simple_spmd()
  call void @__kmpc_target_deinit()
  ret void

block2:
  ret void
}

define internal void @_omp_initializer_add_int(ptr %omp_priv, ptr %omp_orig) nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  store i32 0, ptr %omp_priv, align 4
  ret void
}

define internal void @_omp_combiner_add_int(ptr %omp_out, ptr %omp_in) nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %0 = load i32, ptr %omp_out, align 4
  %1 = load i32, ptr %omp_in, align 4
  %2 = add nsw i32 %0, %1
  store i32 %2, ptr %omp_out, align 4
  ret void
}

define internal void @_omp_reduction_reduce_func(ptr %left, ptr %right) alwaysinline nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %0 = load ptr, ptr %left, align 8
  %1 = load ptr, ptr %right, align 8
  call void @_omp_combiner_add_int(ptr %0, ptr %1)
  ret void
}

define internal void @_omp_reduction_shuffle_and_reduce_func(ptr %list, i32 %lane, i32 %offset, i32 %version) alwaysinline convergent nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %remote = alloca i32, align 4
  %reduce_list = alloca ptr, align 8
  %0 = load ptr, ptr %list, align 8
  %1 = load i32, ptr %0, align 4
  %2 = call i32 @__kmpc_shuffle_int32(i32 %1, i32 %offset)
  store i32 %2, ptr %remote, align 4
  store ptr %remote, ptr %reduce_list, align 8
  %3 = icmp eq i32 %version, 0
  %4 = icmp eq i32 %version, 1
  %5 = icmp eq i32 %version, 2
  %6 = icmp ult i32 %lane, %offset
  %7 = icmp ule i32 %offset, %lane
  %8 = and i32 %lane, 1
  %9 = icmp eq i32 %8, 0
  %10 = icmp ne i32 %offset, 0
  %11 = and i1 %9, %10
  %12 = select i1 %5, i1 %11, i1 %6
  %13 = select i1 %3, i1 true, i1 %12
  %14 = and i1 %4, %7
  br i1 %13, label %block1, label %block2

block1:
  call void @_omp_reduction_reduce_func(ptr %list, ptr %reduce_list)
  br label %block2

block2:
  br i1 %14, label %block3, label %block4

block3:
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %0, ptr align 4 %remote, i64 4, i1 false)
  br label %block4

block4:
  ret void
}

define internal void @_omp_reduction_inter_warp_copy_func(ptr %list, i32 %warps) alwaysinline convergent nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %0 = load ptr, ptr %list, align 8
  %1 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %2 = udiv i32 %1, 32
  %3 = urem i32 %1, 32
  %4 = zext i32 %2 to i64
  %5 = icmp ult i32 %2, %warps
  %6 = getelementptr [4 x i8], ptr addrspacecast (ptr addrspace(3) @__openmp_nvptx_data_transfer_temporary_storage to ptr), i64 %4
  %7 = zext i32 %1 to i64
  %8 = icmp ult i32 %1, %warps
  %9 = getelementptr [4 x i8], ptr addrspacecast (ptr addrspace(3) @__openmp_nvptx_data_transfer_temporary_storage to ptr), i64 %7
  %10 = icmp eq i32 %3, 0
  %11 = and i1 %10, %5
  br i1 %11, label %block1, label %block2

block1:
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %6, ptr align 4 %0, i64 4, i1 false)
  br label %block2

block2:
  call void @__kmpc_reduction_barrier()
  br i1 %8, label %block3, label %block4

block3:
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %0, ptr align 4 %9, i64 4, i1 false)
  br label %block4

block4:
  ret void
}

define internal void @__omp_offloading_parallel_reduction_count_l5_omp_outlined(ptr %captures) alwaysinline convergent nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %threads = alloca i32, align 4
  %reduce_list = alloca ptr, align 8
  %0 = load ptr, ptr %captures, align 8
  call void @_omp_initializer_add_int(ptr %threads, ptr null)
  %1 = load i32, ptr %threads, align 4
  %2 = add nsw i32 %1, 1
  store i32 %2, ptr %threads, align 4
  store ptr %threads, ptr %reduce_list, align 8
  %3 = call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr %reduce_list, ptr @_omp_reduction_shuffle_and_reduce_func, ptr @_omp_reduction_inter_warp_copy_func)
  %4 = icmp ne i32 %3, 0
  br i1 %4, label %block1, label %block2

block1:
  call void @_omp_combiner_add_int(ptr %0, ptr %threads)
  call void @__kmpc_nvptx_end_reduce_nowait()
  br label %block2

block2:
  ret void
}
