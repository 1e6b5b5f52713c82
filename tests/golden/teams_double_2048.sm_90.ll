@__openmp_nvptx_data_transfer_temporary_storage = internal addrspace(3) global [256 x i8] undef, align 16
@_openmp_teams_reductions_buffer = internal addrspace(1) global { i32, [2048 x double] } zeroinitializer, align 16
@__omp_offloading_teams_double_2048_sum_l4_ident = internal addrspace(1) constant <{ [28 x i8], [1 x i8] }> <{ [28 x i8] c";teams_double_2048.c;sum;4;;", [1 x i8] zeroinitializer }>, align 1
@__omp_offloading_teams_double_2048_sum_l4_kernel_environment = addrspace(1) constant { { i8, i8, i8, i8, i8, i8, i8, i32 }, ptr, ptr } { { i8, i8, i8, i8, i8, i8, i8, i32 } { i8 0, i8 0, i8 3, i8 2, i8 0, i8 0, i8 0, i32 2048 }, ptr addrspacecast (ptr addrspace(1) @__omp_offloading_teams_double_2048_sum_l4_ident to ptr), ptr null }, align 8

define ptx_kernel void @__omp_offloading_teams_double_2048_sum_l4(ptr %scratch, i32 %team_count, i32 %thread_limit, ptr %e) convergent nounwind "no-builtins" "nvvm.maxntid"="256" "target-cpu"="sm_90" {
entry:
  %thread_state = alloca [96 x i8], align 8
  %e1 = alloca double, align 8
  %reduce_list = alloca ptr, align 8
  %0 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %1 = zext i32 %0 to i64
  %2 = getelementptr [8 x i8], ptr addrspacecast (ptr addrspace(3) @__omp_thread_states to ptr), i64 %1
  store ptr %thread_state, ptr %2, align 8
  store ptr addrspacecast (ptr addrspace(1) @__omp_offloading_teams_double_2048_sum_l4_kernel_environment to ptr), ptr %thread_state, align 8
  call void @__kmpc_target_launch(ptr %scratch, i32 %team_count, i32 %thread_limit)
  %3 = call i32 @__kmpc_target_init(ptr addrspacecast (ptr addrspace(1) @__omp_offloading_teams_double_2048_sum_l4_kernel_environment to ptr))
  %4 = icmp eq i32 %3, -1
  br i1 %4, label %block1, label %block8

block1:
  %5 = call i32 @__kmpc_teams_begin()
  %6 = icmp ne i32 %5, 0
  br i1 %6, label %block2, label %block7

block2:
  %7 = call i32 @__kmpc_has_team()
  %8 = icmp ne i32 %7, 0
  br i1 %8, label %block3, label %block4

block3:
  call void @_omp_initializer_add_double(ptr %e1, ptr null)
  %9 = load double, ptr %e1, align 8
  %10 = fadd contract double %9, 5.000000e+00
  store double %10, ptr %e1, align 8
  br label %block4

block4:
  store ptr %e1, ptr %reduce_list, align 8
  %11 = call ptr @__kmpc_reduction_buffer(ptr addrspacecast (ptr addrspace(1) @_openmp_teams_reductions_buffer to ptr))
  %12 = call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr %11, i32 2048, ptr %reduce_list, ptr @_omp_reduction_shuffle_and_reduce_func, ptr @_omp_reduction_inter_warp_copy_func, ptr @_omp_reduction_list_to_global_copy_func, ptr @_omp_reduction_list_to_global_reduce_func, ptr @_omp_reduction_global_to_list_copy_func, ptr @_omp_reduction_global_to_list_reduce_func)
  %13 = icmp ne i32 %12, 0
  br i1 %13, label %block5, label %block6

block5:
  call void @_omp_combiner_add_double(ptr %e, ptr %e1)
  call void @__kmpc_nvptx_end_reduce_nowait()
  br label %block6

block6:
  %14 = call i32 @__kmpc_teams_next()
  %15 = icmp ne i32 %14, 0
  br i1 %15, label %block2, label %block7

block7:
  call void @__kmpc_target_deinit()
  ret void

block8:
  ret void
}

define internal void @_omp_initializer_add_double(ptr %omp_priv, ptr %omp_orig) nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  store double 0.000000e+00, ptr %omp_priv, align 8
  ret void
}

define internal void @_omp_combiner_add_double(ptr %omp_out, ptr %omp_in) nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %0 = load double, ptr %omp_out, align 8
  %1 = load double, ptr %omp_in, align 8
  %2 = fadd contract double %0, %1
  store double %2, ptr %omp_out, align 8
  ret void
}

define internal void @_omp_reduction_reduce_func(ptr %left, ptr %right) alwaysinline nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %0 = load ptr, ptr %left, align 8
  %1 = load ptr, ptr %right, align 8
  call void @_omp_combiner_add_double(ptr %0, ptr %1)
  ret void
}

define internal void @_omp_reduction_shuffle_and_reduce_func(ptr %list, i32 %lane, i32 %offset, i32 %version) alwaysinline convergent nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %remote = alloca i64, align 8
  %reduce_list = alloca ptr, align 8
  %0 = load ptr, ptr %list, align 8
  %1 = load i64, ptr %0, align 8
  %2 = call i64 @__kmpc_shuffle_int64(i64 %1, i32 %offset)
  store i64 %2, ptr %remote, align 8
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
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %0, ptr align 8 %remote, i64 8, i1 false)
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

define internal void @_omp_reduction_list_to_global_copy_func(ptr %buffer, i32 %index, ptr %list) alwaysinline nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %0 = zext i32 %index to i64
  %1 = getelementptr i8, ptr %buffer, i64 8
  %2 = getelementptr [8 x i8], ptr %1, i64 %0
  %3 = load ptr, ptr %list, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %2, ptr align 8 %3, i64 8, i1 false)
  ret void
}

define internal void @_omp_reduction_list_to_global_reduce_func(ptr %buffer, i32 %index, ptr %list) alwaysinline nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %reduce_list = alloca ptr, align 8
  %0 = zext i32 %index to i64
  %1 = getelementptr i8, ptr %buffer, i64 8
  %2 = getelementptr [8 x i8], ptr %1, i64 %0
  %3 = load ptr, ptr %list, align 8
  store ptr %2, ptr %reduce_list, align 8
  call void @_omp_reduction_reduce_func(ptr %reduce_list, ptr %list)
  ret void
}

define internal void @_omp_reduction_global_to_list_copy_func(ptr %buffer, i32 %index, ptr %list) alwaysinline nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %0 = zext i32 %index to i64
  %1 = getelementptr i8, ptr %buffer, i64 8
  %2 = getelementptr [8 x i8], ptr %1, i64 %0
  %3 = load ptr, ptr %list, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %3, ptr align 8 %2, i64 8, i1 false)
  ret void
}

define internal void @_omp_reduction_global_to_list_reduce_func(ptr %buffer, i32 %index, ptr %list) alwaysinline nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %reduce_list = alloca ptr, align 8
  %0 = zext i32 %index to i64
  %1 = getelementptr i8, ptr %buffer, i64 8
  %2 = getelementptr [8 x i8], ptr %1, i64 %0
  %3 = load ptr, ptr %list, align 8
  store ptr %2, ptr %reduce_list, align 8
  call void @_omp_reduction_reduce_func(ptr %list, ptr %reduce_list)
  ret void
}
