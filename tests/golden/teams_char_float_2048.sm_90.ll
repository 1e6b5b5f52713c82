@__openmp_nvptx_data_transfer_temporary_storage = internal addrspace(3) global [256 x i8] undef, align 16
@_openmp_teams_reductions_buffer = internal addrspace(1) global { i32, [2048 x i8], [2048 x float] } zeroinitializer, align 16
@__omp_offloading_teams_char_float_2048_mix_l3_ident = internal addrspace(1) constant <{ [32 x i8], [1 x i8] }> <{ [32 x i8] c";teams_char_float_2048.c;mix;3;;", [1 x i8] zeroinitializer }>, align 1
@__omp_offloading_teams_char_float_2048_mix_l3_kernel_environment = addrspace(1) constant { { i8, i8, i8, i8, i8, i8, i8, i32 }, ptr, ptr } { { i8, i8, i8, i8, i8, i8, i8, i32 } { i8 0, i8 0, i8 3, i8 2, i8 0, i8 0, i8 0, i32 2048 }, ptr addrspacecast (ptr addrspace(1) @__omp_offloading_teams_char_float_2048_mix_l3_ident to ptr), ptr null }, align 8

define ptx_kernel void @__omp_offloading_teams_char_float_2048_mix_l3(ptr %scratch, i32 %team_count, i32 %thread_limit, ptr %c, ptr %d) convergent nounwind "no-builtins" "nvvm.maxntid"="256" "target-cpu"="sm_90" {
entry:
  %thread_state = alloca [96 x i8], align 8
  %c1 = alloca i8, align 1
  %d2 = alloca float, align 4
  %reduce_list = alloca [16 x i8], align 8
  %0 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %1 = zext i32 %0 to i64
  %2 = getelementptr [8 x i8], ptr addrspacecast (ptr addrspace(3) @__omp_thread_states to ptr), i64 %1
  store ptr %thread_state, ptr %2, align 8
  store ptr addrspacecast (ptr addrspace(1) @__omp_offloading_teams_char_float_2048_mix_l3_kernel_environment to ptr), ptr %thread_state, align 8
  call void @__kmpc_target_launch(ptr %scratch, i32 %team_count, i32 %thread_limit)
  %3 = call i32 @__kmpc_target_init(ptr addrspacecast (ptr addrspace(1) @__omp_offloading_teams_char_float_2048_mix_l3_kernel_environment to ptr))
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
  call void @_omp_initializer_bit_xor_char(ptr %c1, ptr null)
  call void @_omp_initializer_multiply_float(ptr %d2, ptr null)
  %9 = load i8, ptr %c1, align 1
  %10 = sext i8 %9 to i32
  %11 = xor i32 %10, 2
  %12 = trunc i32 %11 to i8
  store i8 %12, ptr %c1, align 1
  %13 = load float, ptr %d2, align 4
  %14 = fmul contract float %13, 3.300000e+01
  store float %14, ptr %d2, align 4
  br label %block4

block4:
  store ptr %c1, ptr %reduce_list, align 8
  %15 = getelementptr [8 x i8], ptr %reduce_list, i64 1
  store ptr %d2, ptr %15, align 8
  %16 = call ptr @__kmpc_reduction_buffer(ptr addrspacecast (ptr addrspace(1) @_openmp_teams_reductions_buffer to ptr))
  %17 = call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr %16, i32 2048, ptr %reduce_list, ptr @_omp_reduction_shuffle_and_reduce_func, ptr @_omp_reduction_inter_warp_copy_func, ptr @_omp_reduction_list_to_global_copy_func, ptr @_omp_reduction_list_to_global_reduce_func, ptr @_omp_reduction_global_to_list_copy_func, ptr @_omp_reduction_global_to_list_reduce_func)
  %18 = icmp ne i32 %17, 0
  br i1 %18, label %block5, label %block6

block5:
  call void @_omp_combiner_bit_xor_char(ptr %c, ptr %c1)
  call void @_omp_combiner_multiply_float(ptr %d, ptr %d2)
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

define internal void @_omp_initializer_bit_xor_char(ptr %omp_priv, ptr %omp_orig) nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  store i8 0, ptr %omp_priv, align 1
  ret void
}

define internal void @_omp_combiner_bit_xor_char(ptr %omp_out, ptr %omp_in) nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %0 = load i8, ptr %omp_out, align 1
  %1 = sext i8 %0 to i32
  %2 = load i8, ptr %omp_in, align 1
  %3 = sext i8 %2 to i32
  %4 = xor i32 %1, %3
  %5 = trunc i32 %4 to i8
  store i8 %5, ptr %omp_out, align 1
  ret void
}

define internal void @_omp_initializer_multiply_float(ptr %omp_priv, ptr %omp_orig) nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  store float 1.000000e+00, ptr %omp_priv, align 4
  ret void
}

define internal void @_omp_combiner_multiply_float(ptr %omp_out, ptr %omp_in) nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %0 = load float, ptr %omp_out, align 4
  %1 = load float, ptr %omp_in, align 4
  %2 = fmul contract float %0, %1
  store float %2, ptr %omp_out, align 4
  ret void
}

define internal void @_omp_reduction_reduce_func(ptr %left, ptr %right) alwaysinline nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %0 = load ptr, ptr %left, align 8
  %1 = getelementptr [8 x i8], ptr %left, i64 1
  %2 = load ptr, ptr %1, align 8
  %3 = load ptr, ptr %right, align 8
  %4 = getelementptr [8 x i8], ptr %right, i64 1
  %5 = load ptr, ptr %4, align 8
  call void @_omp_combiner_bit_xor_char(ptr %0, ptr %3)
  call void @_omp_combiner_multiply_float(ptr %2, ptr %5)
  ret void
}

define internal void @_omp_reduction_shuffle_and_reduce_func(ptr %list, i32 %lane, i32 %offset, i32 %version) alwaysinline convergent nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %remote = alloca i8, align 1
  %remote1 = alloca i32, align 4
  %reduce_list = alloca [16 x i8], align 8
  %0 = load ptr, ptr %list, align 8
  %1 = getelementptr [8 x i8], ptr %list, i64 1
  %2 = load ptr, ptr %1, align 8
  %3 = load i8, ptr %0, align 1
  %4 = zext i8 %3 to i32
  %5 = call i32 @__kmpc_shuffle_int32(i32 %4, i32 %offset)
  %6 = trunc i32 %5 to i8
  store i8 %6, ptr %remote, align 1
  %7 = load i32, ptr %2, align 4
  %8 = call i32 @__kmpc_shuffle_int32(i32 %7, i32 %offset)
  store i32 %8, ptr %remote1, align 4
  store ptr %remote, ptr %reduce_list, align 8
  %9 = getelementptr [8 x i8], ptr %reduce_list, i64 1
  store ptr %remote1, ptr %9, align 8
  %10 = icmp eq i32 %version, 0
  %11 = icmp eq i32 %version, 1
  %12 = icmp eq i32 %version, 2
  %13 = icmp ult i32 %lane, %offset
  %14 = icmp ule i32 %offset, %lane
  %15 = and i32 %lane, 1
  %16 = icmp eq i32 %15, 0
  %17 = icmp ne i32 %offset, 0
  %18 = and i1 %16, %17
  %19 = select i1 %12, i1 %18, i1 %13
  %20 = select i1 %10, i1 true, i1 %19
  %21 = and i1 %11, %14
  br i1 %20, label %block1, label %block2

block1:
  call void @_omp_reduction_reduce_func(ptr %list, ptr %reduce_list)
  br label %block2

block2:
  br i1 %21, label %block3, label %block4

block3:
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %0, ptr align 1 %remote, i64 1, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %2, ptr align 4 %remote1, i64 4, i1 false)
  br label %block4

block4:
  ret void
}

define internal void @_omp_reduction_inter_warp_copy_func(ptr %list, i32 %warps) alwaysinline convergent nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %0 = load ptr, ptr %list, align 8
  %1 = getelementptr [8 x i8], ptr %list, i64 1
  %2 = load ptr, ptr %1, align 8
  %3 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %4 = udiv i32 %3, 32
  %5 = urem i32 %3, 32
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
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %8, ptr align 1 %0, i64 1, i1 false)
  %14 = getelementptr i8, ptr %8, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %14, ptr align 4 %2, i64 4, i1 false)
  br label %block2

block2:
  call void @__kmpc_reduction_barrier()
  br i1 %10, label %block3, label %block4

block3:
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %0, ptr align 1 %11, i64 1, i1 false)
  %15 = getelementptr i8, ptr %11, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %2, ptr align 4 %15, i64 4, i1 false)
  br label %block4

block4:
  ret void
}

define internal void @_omp_reduction_list_to_global_copy_func(ptr %buffer, i32 %index, ptr %list) alwaysinline nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %0 = zext i32 %index to i64
  %1 = getelementptr i8, ptr %buffer, i64 4
  %2 = getelementptr i8, ptr %1, i64 %0
  %3 = getelementptr i8, ptr %buffer, i64 2052
  %4 = getelementptr [4 x i8], ptr %3, i64 %0
  %5 = load ptr, ptr %list, align 8
  %6 = getelementptr [8 x i8], ptr %list, i64 1
  %7 = load ptr, ptr %6, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %2, ptr align 1 %5, i64 1, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %4, ptr align 4 %7, i64 4, i1 false)
  ret void
}

define internal void @_omp_reduction_list_to_global_reduce_func(ptr %buffer, i32 %index, ptr %list) alwaysinline nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %reduce_list = alloca [16 x i8], align 8
  %0 = zext i32 %index to i64
  %1 = getelementptr i8, ptr %buffer, i64 4
  %2 = getelementptr i8, ptr %1, i64 %0
  %3 = getelementptr i8, ptr %buffer, i64 2052
  %4 = getelementptr [4 x i8], ptr %3, i64 %0
  %5 = load ptr, ptr %list, align 8
  %6 = getelementptr [8 x i8], ptr %list, i64 1
  %7 = load ptr, ptr %6, align 8
  store ptr %2, ptr %reduce_list, align 8
  %8 = getelementptr [8 x i8], ptr %reduce_list, i64 1
  store ptr %4, ptr %8, align 8
  call void @_omp_reduction_reduce_func(ptr %reduce_list, ptr %list)
  ret void
}

define internal void @_omp_reduction_global_to_list_copy_func(ptr %buffer, i32 %index, ptr %list) alwaysinline nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %0 = zext i32 %index to i64
  %1 = getelementptr i8, ptr %buffer, i64 4
  %2 = getelementptr i8, ptr %1, i64 %0
  %3 = getelementptr i8, ptr %buffer, i64 2052
  %4 = getelementptr [4 x i8], ptr %3, i64 %0
  %5 = load ptr, ptr %list, align 8
  %6 = getelementptr [8 x i8], ptr %list, i64 1
  %7 = load ptr, ptr %6, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %5, ptr align 1 %2, i64 1, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %7, ptr align 4 %4, i64 4, i1 false)
  ret void
}

define internal void @_omp_reduction_global_to_list_reduce_func(ptr %buffer, i32 %index, ptr %list) alwaysinline nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %reduce_list = alloca [16 x i8], align 8
  %0 = zext i32 %index to i64
  %1 = getelementptr i8, ptr %buffer, i64 4
  %2 = getelementptr i8, ptr %1, i64 %0
  %3 = getelementptr i8, ptr %buffer, i64 2052
  %4 = getelementptr [4 x i8], ptr %3, i64 %0
  %5 = load ptr, ptr %list, align 8
  %6 = getelementptr [8 x i8], ptr %list, i64 1
  %7 = load ptr, ptr %6, align 8
  store ptr %2, ptr %reduce_list, align 8
  %8 = getelementptr [8 x i8], ptr %reduce_list, i64 1
  store ptr %4, ptr %8, align 8
  call void @_omp_reduction_reduce_func(ptr %list, ptr %reduce_list)
  ret void
}
