@__omp_shared_captures = internal addrspace(3) global [8 x i8] undef, align 16
@__omp_offloading_globalization_share_l4_ident = internal addrspace(1) constant <{ [26 x i8], [1 x i8] }> <{ [26 x i8] c";globalization.c;share;4;;", [1 x i8] zeroinitializer }>, align 1
@__omp_offloading_globalization_share_l4_kernel_environment = addrspace(1) constant { { i8, i8, i8, i8, i8, i8, i8, i32 }, ptr, ptr } { { i8, i8, i8, i8, i8, i8, i8, i32 } { i8 0, i8 0, i8 1, i8 0, i8 1, i8 0, i8 0, i32 1 }, ptr addrspacecast (ptr addrspace(1) @__omp_offloading_globalization_share_l4_ident to ptr), ptr null }, align 8

define ptx_kernel void @__omp_offloading_globalization_share_l4(ptr %scratch, i32 %team_count, i32 %thread_limit, ptr %out) convergent nounwind "no-builtins" "nvvm.maxntid"="64" "target-cpu"="sm_90" {
entry:
  %thread_state = alloca [96 x i8], align 8
  %captures = alloca ptr, align 16
  %0 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %1 = zext i32 %0 to i64
  %2 = getelementptr [8 x i8], ptr addrspacecast (ptr addrspace(3) @__omp_thread_states to ptr), i64 %1
  store ptr %thread_state, ptr %2, align 8
  store ptr addrspacecast (ptr addrspace(1) @__omp_offloading_globalization_share_l4_kernel_environment to ptr), ptr %thread_state, align 8
  call void @__kmpc_target_launch(ptr %scratch, i32 %team_count, i32 %thread_limit)
  %3 = call i32 @__kmpc_target_init(ptr addrspacecast (ptr addrspace(1) @__omp_offloading_globalization_share_l4_kernel_environment to ptr))
  %4 = icmp eq i32 %3, -1
  br i1 %4, label %block1, label %block2

block1:
  %5 = call ptr @__kmpc_alloc_shared(i64 4)
  store ptr %5, ptr %captures, align 8
  call void @__kmpc_parallel_51(i32 1, i32 1, ptr @__omp_offloading_globalization_share_l4_omp_outlined, ptr %captures, ptr addrspacecast (ptr addrspace(3) @__omp_shared_captures to ptr), i32 1, i32 0)
  %6 = load i32, ptr %5, align 4
  store i32 %6, ptr %out, align 4
  call void @__kmpc_free_shared(ptr %5, i64 4)
  call void @__kmpc_target_deinit()
  ret void

block2:
  call void @__kmpc_worker_state_machine(ptr @__omp_offloading_globalization_share_l4_dispatch)
  ret void
}

define internal void @__omp_offloading_globalization_share_l4_omp_outlined(ptr %captures) alwaysinline nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %0 = load ptr, ptr %captures, align 8
  store i32 1, ptr %0, align 4
  ret void
}

define internal void @__omp_offloading_globalization_share_l4_dispatch(ptr %region, ptr %captures) alwaysinline nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  call void @__omp_offloading_globalization_share_l4_omp_outlined(ptr %captures)
  ret void
}
