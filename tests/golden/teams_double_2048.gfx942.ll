@__openmp_nvptx_data_transfer_temporary_storage = internal addrspace(3) global [128 x i8] undef, align 16
@_openmp_teams_reductions_buffer = internal addrspace(1) global { i32, [2048 x double] } zeroinitializer, align 16
@__omp_offloading_teams_double_2048_sum_l4_ident = internal addrspace(1) constant <{ [28 x i8], [1 x i8] }> <{ [28 x i8] c";teams_double_2048.c;sum;4;;", [1 x i8] zeroinitializer }>, align 1
@__omp_offloading_teams_double_2048_sum_l4_kernel_environment = protected addrspace(1) constant { { i8, i8, i8, i8, i8, i8, i8, i32 }, ptr, ptr } { { i8, i8, i8, i8, i8, i8, i8, i32 } { i8 0, i8 0, i8 3, i8 2, i8 0, i8 0, i8 0, i32 2048 }, ptr addrspacecast (ptr addrspace(1) @__omp_offloading_teams_double_2048_sum_l4_ident to ptr), ptr null }, align 8

define protected amdgpu_kernel void @__omp_offloading_teams_double_2048_sum_l4(ptr %scratch, i32 %team_count, i32 %thread_limit, ptr %e) convergent nounwind "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" "uniform-work-group-size"="true" {
entry:
  %thread_state = alloca [96 x i8], align 8, addrspace(5)
  %e1 = alloca double, align 8, addrspace(5)
  %reduce_list = alloca ptr, align 8, addrspace(5)
  %0 = addrspacecast ptr addrspace(5) %thread_state to ptr
  %1 = addrspacecast ptr addrspace(5) %e1 to ptr
  %2 = addrspacecast ptr addrspace(5) %reduce_list to ptr
  %3 = call i32 @llvm.amdgcn.workitem.id.x()
  %4 = zext i32 %3 to i64
  %5 = getelementptr [8 x i8], ptr addrspacecast (ptr addrspace(3) @__omp_thread_states to ptr), i64 %4
  store ptr %0, ptr %5, align 8
  store ptr addrspacecast (ptr addrspace(1) @__omp_offloading_teams_double_2048_sum_l4_kernel_environment to ptr), ptr %0, align 8
  call void @__kmpc_target_launch(ptr %scratch, i32 %team_count, i32 %thread_limit)
  %6 = call i32 @__kmpc_target_init(ptr addrspacecast (ptr addrspace(1) @__omp_offloading_teams_double_2048_sum_l4_kernel_environment to ptr))
  %7 = icmp eq i32 %6, -1
  br i1 %7, label %block1, label %block8

block1:
  %8 = call i32 @__kmpc_teams_begin()
  %9 = icmp ne i32 %8, 0
  br i1 %9, label %block2, label %block7

block2:
  %10 = call i32 @__kmpc_has_team()
  %11 = icmp ne i32 %10, 0
  br i1 %11, label %block3, label %block4

block3:
  call void @_omp_initializer_add_double(ptr %1, ptr null)
  %12 = load double, ptr %1, align 8
  %13 = fadd contract double %12, 5.000000e+00
  store double %13, ptr %1, align 8
  br label %block4

block4:
  store ptr %1, ptr %2, align 8
  %14 = call ptr @__kmpc_reduction_buffer(ptr addrspacecast (ptr addrspace(1) @_openmp_teams_reductions_buffer to ptr))
  %15 = call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr %14, i32 2048, ptr %2, ptr @_omp_reduction_shuffle_and_reduce_func, ptr @_omp_reduction_inter_warp_copy_func, ptr @_omp_reduction_list_to_global_copy_func, ptr @_omp_reduction_list_to_global_reduce_func, ptr @_omp_reduction_global_to_list_copy_func, ptr @_omp_reduction_global_to_list_reduce_func)
  %16 = icmp ne i32 %15, 0
  br i1 %16, label %block5, label %block6

block5:
  call void @_omp_combiner_add_double(ptr %e, ptr %1)
  call void @__kmpc_nvptx_end_reduce_nowait()
  br label %block6

block6:
  %17 = call i32 @__kmpc_teams_next()
  %18 = icmp ne i32 %17, 0
  br i1 %18, label %block2, label %block7

block7:
  call void @__kmpc_target_deinit()
  ret void

block8:
  ret void
}

define internal void @_omp_initializer_add_double(ptr %omp_priv, ptr %omp_orig) nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  store double 0.000000e+00, ptr %omp_priv, align 8
  ret void
}

define internal void @_omp_combiner_add_double(ptr %omp_out, ptr %omp_in) nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %0 = load double, ptr %omp_out, align 8
  %1 = load double, ptr %omp_in, align 8
  %2 = fadd contract double %0, %1
  store double %2, ptr %omp_out, align 8
  ret void
}

define internal void @_omp_reduction_reduce_func(ptr %left, ptr %right) alwaysinline nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %0 = load ptr, ptr %left, align 8
  %1 = load ptr, ptr %right, align 8
  call void @_omp_combiner_add_double(ptr %0, ptr %1)
  ret void
}

define internal void @_omp_reduction_shuffle_and_reduce_func(ptr %list, i32 %lane, i32 %offset, i32 %version) alwaysinline convergent nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %remote = alloca i64, align 8, addrspace(5)
  %reduce_list = alloca ptr, align 8, addrspace(5)
  %0 = addrspacecast ptr addrspace(5) %remote to ptr
  %1 = addrspacecast ptr addrspace(5) %reduce_list to ptr
  %2 = load ptr, ptr %list, align 8
  %3 = load i64, ptr %2, align 8
  %4 = call i64 @__kmpc_shuffle_int64(i64 %3, i32 %offset)
  store i64 %4, ptr %0, align 8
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
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %2, ptr align 8 %0, i64 8, i1 false)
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
  %6 = getelementptr [8 x i8], ptr addrspacecast (ptr addrspace(3) @__openmp_nvptx_data_transfer_temporary_storage to ptr), i64 %4
  %7 = zext i32 %1 to i64
  %8 = icmp ult i32 %1, %warps
  %9 = getelementptr [8 x i8], ptr addrspacecast (ptr addrspace(3) @__openmp_nvptx_data_transfer_temporary_storage to ptr), i64 %7
  %10 = icmp eq i32 %3, 0
  %11 = and i1 %10, %5
  br i1 %11, label %block1, label %block2

block1:
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %6, ptr align 8 %0, i64 8, i1 false)
  br label %block2

block2:
  call void @__kmpc_reduction_barrier()
  br i1 %8, label %block3, label %block4

block3:
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %0, ptr align 8 %9, i64 8, i1 false)
  br label %block4

block4:
  ret void
}

define internal void @_omp_reduction_list_to_global_copy_func(ptr %buffer, i32 %index, ptr %list) alwaysinline nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %0 = zext i32 %index to i64
  %1 = getelementptr i8, ptr %buffer, i64 8
  %2 = getelementptr [8 x i8], ptr %1, i64 %0
  %3 = load ptr, ptr %list, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %2, ptr align 8 %3, i64 8, i1 false)
  ret void
}

define internal void @_omp_reduction_list_to_global_reduce_func(ptr %buffer, i32 %index, ptr %list) alwaysinline nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %reduce_list = alloca ptr, align 8, addrspace(5)
  %0 = addrspacecast ptr addrspace(5) %reduce_list to ptr
  %1 = zext i32 %index to i64
  %2 = getelementptr i8, ptr %buffer, i64 8
  %3 = getelementptr [8 x i8], ptr %2, i64 %1
  %4 = load ptr, ptr %list, align 8
  store ptr %3, ptr %0, align 8
  call void @_omp_reduction_reduce_func(ptr %0, ptr %list)
  ret void
}

define internal void @_omp_reduction_global_to_list_copy_func(ptr %buffer, i32 %index, ptr %list) alwaysinline nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %0 = zext i32 %index to i64
  %1 = getelementptr i8, ptr %buffer, i64 8
  %2 = getelementptr [8 x i8], ptr %1, i64 %0
  %3 = load ptr, ptr %list, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %3, ptr align 8 %2, i64 8, i1 false)
  ret void
}

define internal void @_omp_reduction_global_to_list_reduce_func(ptr %buffer, i32 %index, ptr %list) alwaysinline nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %reduce_list = alloca ptr, align 8, addrspace(5)
  %0 = addrspacecast ptr addrspace(5) %reduce_list to ptr
  %1 = zext i32 %index to i64
  %2 = getelementptr i8, ptr %buffer, i64 8
  %3 = getelementptr [8 x i8], ptr %2, i64 %1
  %4 = load ptr, ptr %list, align 8
  store ptr %3, ptr %0, align 8
  call void @_omp_reduction_reduce_func(ptr %list, ptr %0)
  ret void
}
