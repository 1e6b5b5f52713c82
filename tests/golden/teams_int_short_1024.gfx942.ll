@__openmp_nvptx_data_transfer_temporary_storage = internal addrspace(3) global [128 x i8] undef, align 16
@__omp_shared_captures = internal addrspace(3) global [16 x i8] undef, align 16
@_openmp_teams_reductions_buffer = internal addrspace(1) global { i32, [1024 x i32], [1024 x i16] } zeroinitializer, align 16
@__omp_offloading_teams_int_short_1024_mix_l3_ident = internal addrspace(1) constant <{ [31 x i8], [1 x i8] }> <{ [31 x i8] c";teams_int_short_1024.c;mix;3;;", [1 x i8] zeroinitializer }>, align 1
@__omp_offloading_teams_int_short_1024_mix_l3_kernel_environment = protected addrspace(1) constant { { i8, i8, i8, i8, i8, i8, i8, i32 }, ptr, ptr } { { i8, i8, i8, i8, i8, i8, i8, i32 } { i8 0, i8 0, i8 2, i8 0, i8 0, i8 0, i8 0, i32 1024 }, ptr addrspacecast (ptr addrspace(1) @__omp_offloading_teams_int_short_1024_mix_l3_ident to ptr), ptr null }, align 8

define protected amdgpu_kernel void @__omp_offloading_teams_int_short_1024_mix_l3(ptr %scratch, i32 %team_count, i32 %thread_limit, ptr %a, ptr %b) convergent nounwind "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" "uniform-work-group-size"="true" {
entry:
  %thread_state = alloca [96 x i8], align 8, addrspace(5)
  %a1 = alloca [4 x i8], align 4, addrspace(5)
  %b2 = alloca [2 x i8], align 2, addrspace(5)
  %captures = alloca [16 x i8], align 16, addrspace(5)
  %reduce_list = alloca [16 x i8], align 8, addrspace(5)
  %0 = addrspacecast ptr addrspace(5) %thread_state to ptr
  %1 = addrspacecast ptr addrspace(5) %a1 to ptr
  %2 = addrspacecast ptr addrspace(5) %b2 to ptr
  %3 = addrspacecast ptr addrspace(5) %captures to ptr
  %4 = addrspacecast ptr addrspace(5) %reduce_list to ptr
  %5 = call i32 @llvm.amdgcn.workitem.id.x()
  %6 = zext i32 %5 to i64
  %7 = getelementptr [8 x i8], ptr addrspacecast (ptr addrspace(3) @__omp_thread_states to ptr), i64 %6
  store ptr %0, ptr %7, align 8
  store ptr addrspacecast (ptr addrspace(1) @__omp_offloading_teams_int_short_1024_mix_l3_kernel_environment to ptr), ptr %0, align 8
  call void @__kmpc_target_launch(ptr %scratch, i32 %team_count, i32 %thread_limit)
  %8 = call i32 @__kmpc_target_init(ptr addrspacecast (ptr addrspace(1) @__omp_offloading_teams_int_short_1024_mix_l3_kernel_environment to ptr))
  %9 = icmp eq i32 %8, -1
  br i1 %9, label %block1, label %block8

block1:
  %10 = call i32 @__kmpc_teams_begin()
  %11 = icmp ne i32 %10, 0
  br i1 %11, label %block2, label %block7

block2:
  %12 = call i32 @__kmpc_has_team()
  %13 = icmp ne i32 %12, 0
  br i1 %13, label %block3, label %block4

block3:
  call void @_omp_initializer_bit_or_int(ptr %1, ptr null)
  call void @_omp_initializer_max_short(ptr %2, ptr null)
  call void @__kmpc_barrier_simple_spmd()
  store ptr %1, ptr %3, align 8
  %14 = getelementptr i8, ptr %3, i64 8
  store ptr %2, ptr %14, align 8
  call void @__kmpc_parallel_51(i32 1, i32 0, ptr @__omp_offloading_teams_int_short_1024_mix_l3_omp_outlined, ptr %3, ptr addrspacecast (ptr addrspace(3) @__omp_shared_captures to ptr), i32 2, i32 0)
  call void @__kmpc_barrier_simple_spmd()
  br label %block4

block4:
  store ptr %1, ptr %4, align 8
  %15 = getelementptr [8 x i8], ptr %4, i64 1
  store ptr %2, ptr %15, align 8
  %16 = call ptr @__kmpc_reduction_buffer(ptr addrspacecast (ptr addrspace(1) @_openmp_teams_reductions_buffer to ptr))
  %17 = call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr %16, i32 1024, ptr %4, ptr @_omp_reduction_shuffle_and_reduce_func_1, ptr @_omp_reduction_inter_warp_copy_func_1, ptr @_omp_reduction_list_to_global_copy_func, ptr @_omp_reduction_list_to_global_reduce_func, ptr @_omp_reduction_global_to_list_copy_func, ptr @_omp_reduction_global_to_list_reduce_func)
  %18 = icmp ne i32 %17, 0
  br i1 %18, label %block5, label %block6

block5:
  call void @_omp_combiner_bit_or_int(ptr %a, ptr %1)
  call void @_omp_combiner_max_short(ptr %b, ptr %2)
  call void @__kmpc_nvptx_end_reduce_nowait()
  br label %block6

block6:
  %19 = call i32 @__kmpc_teams_next()
  %20 = icmp ne i32 %19, 0
  br i1 %20, label %block2, label %block7

block7:
  call void @__kmpc_target_deinit()
  ret void

block8:
  ret void
}

define internal void @_omp_initializer_bit_or_int(ptr %omp_priv, ptr %omp_orig) nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  store i32 0, ptr %omp_priv, align 4
  ret void
}

define internal void @_omp_combiner_bit_or_int(ptr %omp_out, ptr %omp_in) nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %0 = load i32, ptr %omp_out, align 4
  %1 = load i32, ptr %omp_in, align 4
  %2 = or i32 %0, %1
  store i32 %2, ptr %omp_out, align 4
  ret void
}

define internal void @_omp_initializer_max_short(ptr %omp_priv, ptr %omp_orig) nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  store i16 -32768, ptr %omp_priv, align 2
  ret void
}

define internal void @_omp_combiner_max_short(ptr %omp_out, ptr %omp_in) nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %0 = load i16, ptr %omp_in, align 2
  %1 = load i16, ptr %omp_out, align 2
  %2 = icmp slt i16 %1, %0
  %3 = load i16, ptr %omp_in, align 2
  %4 = load i16, ptr %omp_out, align 2
  %5 = select i1 %2, i16 %3, i16 %4
  store i16 %5, ptr %omp_out, align 2
  ret void
}

define internal void @_omp_reduction_reduce_func(ptr %left, ptr %right) alwaysinline nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %0 = load ptr, ptr %left, align 8
  %1 = getelementptr [8 x i8], ptr %left, i64 1
  %2 = load ptr, ptr %1, align 8
  %3 = load ptr, ptr %right, align 8
  %4 = getelementptr [8 x i8], ptr %right, i64 1
  %5 = load ptr, ptr %4, align 8
  call void @_omp_combiner_bit_or_int(ptr %0, ptr %3)
  call void @_omp_combiner_max_short(ptr %2, ptr %5)
  ret void
}

define internal void @_omp_reduction_shuffle_and_reduce_func(ptr %list, i32 %lane, i32 %offset, i32 %version) alwaysinline convergent nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %remote = alloca i32, align 4, addrspace(5)
  %remote1 = alloca i16, align 2, addrspace(5)
  %reduce_list = alloca [16 x i8], align 8, addrspace(5)
  %0 = addrspacecast ptr addrspace(5) %remote to ptr
  %1 = addrspacecast ptr addrspace(5) %remote1 to ptr
  %2 = addrspacecast ptr addrspace(5) %reduce_list to ptr
  %3 = load ptr, ptr %list, align 8
  %4 = getelementptr [8 x i8], ptr %list, i64 1
  %5 = load ptr, ptr %4, align 8
  %6 = load i32, ptr %3, align 4
  %7 = call i32 @__kmpc_shuffle_int32(i32 %6, i32 %offset)
  store i32 %7, ptr %0, align 4
  %8 = load i16, ptr %5, align 2
  %9 = zext i16 %8 to i32
  %10 = call i32 @__kmpc_shuffle_int32(i32 %9, i32 %offset)
  %11 = trunc i32 %10 to i16
  store i16 %11, ptr %1, align 2
  store ptr %0, ptr %2, align 8
  %12 = getelementptr [8 x i8], ptr %2, i64 1
  store ptr %1, ptr %12, align 8
  %13 = icmp eq i32 %version, 0
  %14 = icmp eq i32 %version, 1
  %15 = icmp eq i32 %version, 2
  %16 = icmp ult i32 %lane, %offset
  %17 = icmp ule i32 %offset, %lane
  %18 = and i32 %lane, 1
  %19 = icmp eq i32 %18, 0
  %20 = icmp ne i32 %offset, 0
  %21 = and i1 %19, %20
  %22 = select i1 %15, i1 %21, i1 %16
  %23 = select i1 %13, i1 true, i1 %22
  %24 = and i1 %14, %17
  br i1 %23, label %block1, label %block2

block1:
  call void @_omp_reduction_reduce_func(ptr %list, ptr %2)
  br label %block2

block2:
  br i1 %24, label %block3, label %block4

block3:
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %3, ptr align 4 %0, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 2 %5, ptr align 2 %1, i64 2, i1 false)
  br label %block4

block4:
  ret void
}

define internal void @_omp_reduction_inter_warp_copy_func(ptr %list, i32 %warps) alwaysinline convergent nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %0 = load ptr, ptr %list, align 8
  %1 = getelementptr [8 x i8], ptr %list, i64 1
  %2 = load ptr, ptr %1, align 8
  %3 = call i32 @llvm.amdgcn.workitem.id.x()
  %4 = udiv i32 %3, 64
  %5 = urem i32 %3, 64
  %6 = zext i32 %4 to i64
  %7 = icmp ult i32 %4, %warps
  %8 = getelementptr [8 x i8], ptr addrspacecast (ptr addrspace(3) @__openmp_nvptx_data_transfer_temporary_storage to ptr), i64 %6
  %9 = zext i32 %3 to i64
  %10 = icmp ult i32 %3, %warps
  %11 = getelementptr [8 x i8], ptr addrspacecast (ptr addrspace(3) @__openmp_nvptx_data_transfer_temporary_storage to ptr), i64 %9
  %12 = icmp eq i32 %5, 0
  %13 = and i1 %12, %7
  br i1 %13, label %block1, label %block2

block1:
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %8, ptr align 4 %0, i64 4, i1 false)
  %14 = getelementptr i8, ptr %8, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 2 %14, ptr align 2 %2, i64 2, i1 false)
  br label %block2

block2:
  call void @__kmpc_reduction_barrier()
  br i1 %10, label %block3, label %block4

block3:
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %0, ptr align 4 %11, i64 4, i1 false)
  %15 = getelementptr i8, ptr %11, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 2 %2, ptr align 2 %15, i64 2, i1 false)
  br label %block4

block4:
  ret void
}

define internal void @__omp_offloading_teams_int_short_1024_mix_l3_omp_outlined(ptr %captures) alwaysinline convergent nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %a = alloca i32, align 4, addrspace(5)
  %b = alloca i16, align 2, addrspace(5)
  %reduce_list = alloca [16 x i8], align 8, addrspace(5)
  %0 = addrspacecast ptr addrspace(5) %a to ptr
  %1 = addrspacecast ptr addrspace(5) %b to ptr
  %2 = addrspacecast ptr addrspace(5) %reduce_list to ptr
  %3 = load ptr, ptr %captures, align 8
  %4 = getelementptr i8, ptr %captures, i64 8
  %5 = load ptr, ptr %4, align 8
  call void @_omp_initializer_bit_or_int(ptr %0, ptr null)
  call void @_omp_initializer_max_short(ptr %1, ptr null)
  %6 = load i32, ptr %0, align 4
  %7 = or i32 %6, 1
  store i32 %7, ptr %0, align 4
  %8 = load i16, ptr %1, align 2
  %9 = sext i16 %8 to i32
  %10 = icmp slt i32 %9, 99
  %11 = load i16, ptr %1, align 2
  %12 = sext i16 %11 to i32
  %13 = select i1 %10, i32 99, i32 %12
  %14 = trunc i32 %13 to i16
  store i16 %14, ptr %1, align 2
  store ptr %0, ptr %2, align 8
  %15 = getelementptr [8 x i8], ptr %2, i64 1
  store ptr %1, ptr %15, align 8
  %16 = call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr %2, ptr @_omp_reduction_shuffle_and_reduce_func, ptr @_omp_reduction_inter_warp_copy_func)
  %17 = icmp ne i32 %16, 0
  br i1 %17, label %block1, label %block2

block1:
  call void @_omp_combiner_bit_or_int(ptr %3, ptr %0)
  call void @_omp_combiner_max_short(ptr %5, ptr %1)
  call void @__kmpc_nvptx_end_reduce_nowait()
  br label %block2

block2:
  ret void
}

define internal void @_omp_reduction_reduce_func_1(ptr %left, ptr %right) alwaysinline nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %0 = load ptr, ptr %left, align 8
  %1 = getelementptr [8 x i8], ptr %left, i64 1
  %2 = load ptr, ptr %1, align 8
  %3 = load ptr, ptr %right, align 8
  %4 = getelementptr [8 x i8], ptr %right, i64 1
  %5 = load ptr, ptr %4, align 8
  call void @_omp_combiner_bit_or_int(ptr %0, ptr %3)
  call void @_omp_combiner_max_short(ptr %2, ptr %5)
  ret void
}

define internal void @_omp_reduction_shuffle_and_reduce_func_1(ptr %list, i32 %lane, i32 %offset, i32 %version) alwaysinline convergent nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %remote = alloca i32, align 4, addrspace(5)
  %remote1 = alloca i16, align 2, addrspace(5)
  %reduce_list = alloca [16 x i8], align 8, addrspace(5)
  %0 = addrspacecast ptr addrspace(5) %remote to ptr
  %1 = addrspacecast ptr addrspace(5) %remote1 to ptr
  %2 = addrspacecast ptr addrspace(5) %reduce_list to ptr
  %3 = load ptr, ptr %list, align 8
  %4 = getelementptr [8 x i8], ptr %list, i64 1
  %5 = load ptr, ptr %4, align 8
  %6 = load i32, ptr %3, align 4
  %7 = call i32 @__kmpc_shuffle_int32(i32 %6, i32 %offset)
  store i32 %7, ptr %0, align 4
  %8 = load i16, ptr %5, align 2
  %9 = zext i16 %8 to i32
  %10 = call i32 @__kmpc_shuffle_int32(i32 %9, i32 %offset)
  %11 = trunc i32 %10 to i16
  store i16 %11, ptr %1, align 2
  store ptr %0, ptr %2, align 8
  %12 = getelementptr [8 x i8], ptr %2, i64 1
  store ptr %1, ptr %12, align 8
  %13 = icmp eq i32 %version, 0
  %14 = icmp eq i32 %version, 1
  %15 = icmp eq i32 %version, 2
  %16 = icmp ult i32 %lane, %offset
  %17 = icmp ule i32 %offset, %lane
  %18 = and i32 %lane, 1
  %19 = icmp eq i32 %18, 0
  %20 = icmp ne i32 %offset, 0
  %21 = and i1 %19, %20
  %22 = select i1 %15, i1 %21, i1 %16
  %23 = select i1 %13, i1 true, i1 %22
  %24 = and i1 %14, %17
  br i1 %23, label %block1, label %block2

block1:
  call void @_omp_reduction_reduce_func_1(ptr %list, ptr %2)
  br label %block2

block2:
  br i1 %24, label %block3, label %block4

block3:
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %3, ptr align 4 %0, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 2 %5, ptr align 2 %1, i64 2, i1 false)
  br label %block4

block4:
  ret void
}

define internal void @_omp_reduction_inter_warp_copy_func_1(ptr %list, i32 %warps) alwaysinline convergent nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %0 = load ptr, ptr %list, align 8
  %1 = getelementptr [8 x i8], ptr %list, i64 1
  %2 = load ptr, ptr %1, align 8
  %3 = call i32 @llvm.amdgcn.workitem.id.x()
  %4 = udiv i32 %3, 64
  %5 = urem i32 %3, 64
  %6 = zext i32 %4 to i64
  %7 = icmp ult i32 %4, %warps
  %8 = getelementptr [8 x i8], ptr addrspacecast (ptr addrspace(3) @__openmp_nvptx_data_transfer_temporary_storage to ptr), i64 %6
  %9 = zext i32 %3 to i64
  %10 = icmp ult i32 %3, %warps
  %11 = getelementptr [8 x i8], ptr addrspacecast (ptr addrspace(3) @__openmp_nvptx_data_transfer_temporary_storage to ptr), i64 %9
  %12 = icmp eq i32 %5, 0
  %13 = and i1 %12, %7
  br i1 %13, label %block1, label %block2

block1:
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %8, ptr align 4 %0, i64 4, i1 false)
  %14 = getelementptr i8, ptr %8, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 2 %14, ptr align 2 %2, i64 2, i1 false)
  br label %block2

block2:
  call void @__kmpc_reduction_barrier()
  br i1 %10, label %block3, label %block4

block3:
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %0, ptr align 4 %11, i64 4, i1 false)
  %15 = getelementptr i8, ptr %11, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 2 %2, ptr align 2 %15, i64 2, i1 false)
  br label %block4

block4:
  ret void
}

define internal void @_omp_reduction_list_to_global_copy_func(ptr %buffer, i32 %index, ptr %list) alwaysinline nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %0 = zext i32 %index to i64
  %1 = getelementptr i8, ptr %buffer, i64 4
  %2 = getelementptr [4 x i8], ptr %1, i64 %0
  %3 = getelementptr i8, ptr %buffer, i64 4100
  %4 = getelementptr [2 x i8], ptr %3, i64 %0
  %5 = load ptr, ptr %list, align 8
  %6 = getelementptr [8 x i8], ptr %list, i64 1
  %7 = load ptr, ptr %6, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %2, ptr align 4 %5, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 2 %4, ptr align 2 %7, i64 2, i1 false)
  ret void
}

define internal void @_omp_reduction_list_to_global_reduce_func(ptr %buffer, i32 %index, ptr %list) alwaysinline nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %reduce_list = alloca [16 x i8], align 8, addrspace(5)
  %0 = addrspacecast ptr addrspace(5) %reduce_list to ptr
  %1 = zext i32 %index to i64
  %2 = getelementptr i8, ptr %buffer, i64 4
  %3 = getelementptr [4 x i8], ptr %2, i64 %1
  %4 = getelementptr i8, ptr %buffer, i64 4100
  %5 = getelementptr [2 x i8], ptr %4, i64 %1
  %6 = load ptr, ptr %list, align 8
  %7 = getelementptr [8 x i8], ptr %list, i64 1
  %8 = load ptr, ptr %7, align 8
  store ptr %3, ptr %0, align 8
  %9 = getelementptr [8 x i8], ptr %0, i64 1
  store ptr %5, ptr %9, align 8
  call void @_omp_reduction_reduce_func_1(ptr %0, ptr %list)
  ret void
}

define internal void @_omp_reduction_global_to_list_copy_func(ptr %buffer, i32 %index, ptr %list) alwaysinline nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %0 = zext i32 %index to i64
  %1 = getelementptr i8, ptr %buffer, i64 4
  %2 = getelementptr [4 x i8], ptr %1, i64 %0
  %3 = getelementptr i8, ptr %buffer, i64 4100
  %4 = getelementptr [2 x i8], ptr %3, i64 %0
  %5 = load ptr, ptr %list, align 8
  %6 = getelementptr [8 x i8], ptr %list, i64 1
  %7 = load ptr, ptr %6, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %5, ptr align 4 %2, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 2 %7, ptr align 2 %4, i64 2, i1 false)
  ret void
}

define internal void @_omp_reduction_global_to_list_reduce_func(ptr %buffer, i32 %index, ptr %list) alwaysinline nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %reduce_list = alloca [16 x i8], align 8, addrspace(5)
  %0 = addrspacecast ptr addrspace(5) %reduce_list to ptr
  %1 = zext i32 %index to i64
  %2 = getelementptr i8, ptr %buffer, i64 4
  %3 = getelementptr [4 x i8], ptr %2, i64 %1
  %4 = getelementptr i8, ptr %buffer, i64 4100
  %5 = getelementptr [2 x i8], ptr %4, i64 %1
  %6 = load ptr, ptr %list, align 8
  %7 = getelementptr [8 x i8], ptr %list, i64 1
  %8 = load ptr, ptr %7, align 8
  store ptr %3, ptr %0, align 8
  %9 = getelementptr [8 x i8], ptr %0, i64 1
  store ptr %5, ptr %9, align 8
  call void @_omp_reduction_reduce_func_1(ptr %list, ptr %0)
  ret void
}
