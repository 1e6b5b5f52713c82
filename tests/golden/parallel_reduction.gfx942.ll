@__openmp_nvptx_data_transfer_temporary_storage = internal addrspace(3) global [64 x i8] undef, align 16
@__omp_shared_captures = internal addrspace(3) global [8 x i8] undef, align 16
@__omp_offloading_parallel_reduction_count_l5_ident = internal addrspace(1) constant <{ [31 x i8], [1 x i8] }> <{ [31 x i8] c";parallel_reduction.c;count;5;;", [1 x i8] zeroinitializer }>, align 1
@__omp_offloading_parallel_reduction_count_l5_kernel_environment = protected addrspace(1) constant { { i8, i8, i8, i8, i8, i8, i8, i32 }, ptr, ptr } { { i8, i8, i8, i8, i8, i8, i8, i32 } { i8 0, i8 0, i8 2, i8 0, i8 0, i8 0, i8 0, i32 1 }, ptr addrspacecast (ptr addrspace(1) @__omp_offloading_parallel_reduction_count_l5_ident to ptr), ptr null }, align 8

define protected amdgpu_kernel void @__omp_offloading_parallel_reduction_count_l5(ptr %scratch, i32 %team_count, i32 %thread_limit, ptr %threads) convergent nounwind "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" "uniform-work-group-size"="true" {
entry:
  %thread_state = alloca [96 x i8], align 8, addrspace(5)
  %captures = alloca ptr, align 16, addrspace(5)
  %0 = addrspacecast ptr addrspace(5) %thread_state to ptr
  %1 = addrspacecast ptr addrspace(5) %captures to ptr
  %2 = call i32 @llvm.amdgcn.workitem.id.x()
  %3 = zext i32 %2 to i64
  %4 = getelementptr [8 x i8], ptr addrspacecast (ptr addrspace(3) @__omp_thread_states to ptr), i64 %3
  store ptr %0, ptr %4, align 8
  store ptr addrspacecast (ptr addrspace(1) @__omp_offloading_parallel_reduction_count_l5_kernel_environment to ptr), ptr %0, align 8
  call void @__kmpc_target_launch(ptr %scratch, i32 %team_count, i32 %thread_limit)
  %5 = call i32 @__kmpc_target_init(ptr addrspacecast (ptr addrspace(1) @__omp_offloading_parallel_reduction_count_l5_kernel_environment to ptr))
  %6 = icmp eq i32 %5, -1
  br i1 %6, label %block1, label %block2

block1:
  call void @__kmpc_barrier_simple_spmd()
  store ptr %threads, ptr %1, align 8
  call void @__kmpc_parallel_51(i32 1, i32 0, ptr @__omp_offloading_parallel_reduction_count_l5_omp_outlined, ptr %1, ptr addrspacecast (ptr addrspace(3) @__omp_shared_captures to ptr), i32 1, i32 0)
  call void @__kmpc_barrier_simple_spmd()
  call void @__kmpc_target_deinit()
  ret void

block2:
  ret void
}

define internal void @_omp_initializer_add_int(ptr %omp_priv, ptr %omp_orig) nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  store i32 0, ptr %omp_priv, align 4
  ret void
}

define internal void @_omp_combiner_add_int(ptr %omp_out, ptr %omp_in) nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %0 = load i32, ptr %omp_out, align 4
  %1 = load i32, ptr %omp_in, align 4
  %2 = add nsw i32 %0, %1
  store i32 %2, ptr %omp_out, align 4
  ret void
}

define internal void @_omp_reduction_reduce_func(ptr %left, ptr %right) alwaysinline nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %0 = load ptr, ptr %left, align 8
  %1 = load ptr, ptr %right, align 8
  call void @_omp_combiner_add_int(ptr %0, ptr %1)
  ret void
}

define internal void @_omp_reduction_shuffle_and_reduce_func(ptr %list, i32 %lane, i32 %offset, i32 %version) alwaysinline convergent nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %remote = alloca i32, align 4, addrspace(5)
  %reduce_list = alloca ptr, align 8, addrspace(5)
  %0 = addrspacecast ptr addrspace(5) %remote to ptr
  %1 = addrspacecast ptr addrspace(5) %reduce_list to ptr
  %2 = load ptr, ptr %list, align 8
  %3 = load i32, ptr %2, align 4
  %4 = call i32 @__kmpc_shuffle_int32(i32 %3, i32 %offset)
  store i32 %4, ptr %0, align 4
  store ptr %0, ptr %1, align 8
  %5 = icmp eq i32 %version, 0
  %6 = icmp eq i32 %version, 1
  %7 = icmp eq i32 %version, 2
  %8 = icmp ult i32 %lane, %offset
  %9 = icmp ule i32 %offset, %lane
  %10 = and i32 %lane, 1
  %11 = icmp eq i32 %10, 0
  %12 = icmp ne i32 %offset, 0
  %13 = and i1 %11, %12
  %14 = select i1 %7, i1 %13, i1 %8
  %15 = select i1 %5, i1 true, i1 %14
  %16 = and i1 %6, %9
  br i1 %15, label %block1, label %block2

block1:
  call void @_omp_reduction_reduce_func(ptr %list, ptr %1)
  br label %block2

block2:
  br i1 %16, label %block3, label %block4

block3:
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %2, ptr align 4 %0, i64 4, i1 false)
  br label %block4

block4:
  ret void
}

define internal void @_omp_reduction_inter_warp_copy_func(ptr %list, i32 %warps) alwaysinline convergent nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %0 = load ptr, ptr %list, align 8
  %1 = call i32 @llvm.amdgcn.workitem.id.x()
  %2 = udiv i32 %1, 64
  %3 = urem i32 %1, 64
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

define internal void @__omp_offloading_parallel_reduction_count_l5_omp_outlined(ptr %captures) alwaysinline convergent nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %threads = alloca i32, align 4, addrspace(5)
  %reduce_list = alloca ptr, align 8, addrspace(5)
  %0 = addrspacecast ptr addrspace(5) %threads to ptr
  %1 = addrspacecast ptr addrspace(5) %reduce_list to ptr
  %2 = load ptr, ptr %captures, align 8
  call void @_omp_initializer_add_int(ptr %0, ptr null)
  %3 = load i32, ptr %0, align 4
  %4 = add nsw i32 %3, 1
  store i32 %4, ptr %0, align 4
  store ptr %0, ptr %1, align 8
  %5 = call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr %1, ptr @_omp_reduction_shuffle_and_reduce_func, ptr @_omp_reduction_inter_warp_copy_func)
  %6 = icmp ne i32 %5, 0
  br i1 %6, label %block1, label %block2

block1:
  call void @_omp_combiner_add_int(ptr %2, ptr %0)
  call void @__kmpc_nvptx_end_reduce_nowait()
  br label %block2

block2:
  ret void
}
