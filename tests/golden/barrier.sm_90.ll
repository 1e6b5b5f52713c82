@__omp_shared_captures = internal addrspace(3) global [8 x i8] undef, align 16
@__omp_offloading_barrier_meet_l8_ident = internal addrspace(1) constant <{ [19 x i8], [1 x i8] }> <{ [19 x i8] c";barrier.c;meet;8;;", [1 x i8] zeroinitializer }>, align 1
@__omp_offloading_barrier_meet_l8_kernel_environment = addrspace(1) constant { { i8, i8, i8, i8, i8, i8, i8, i32 }, ptr, ptr } { { i8, i8, i8, i8, i8, i8, i8, i32 } { i8 0, i8 0, i8 2, i8 0, i8 0, i8 0, i8 0, i32 1 }, ptr addrspacecast (ptr addrspace(1) @__omp_offloading_barrier_meet_l8_ident to ptr), ptr null }, align 8

define ptx_kernel void @__omp_offloading_barrier_meet_l8(ptr %scratch, i32 %team_count, i32 %thread_limit) convergent nounwind "no-builtins" "nvvm.maxntid"="256" "target-cpu"="sm_90" {
entry:
  %thread_state = alloca [96 x i8], align 8
  %captures = alloca [8 x i8], align 16
  %0 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %1 = zext i32 %0 to i64
  %2 = getelementptr [8 x i8], ptr addrspacecast (ptr addrspace(3) @__omp_thread_states to ptr), i64 %1
  store ptr %thread_state, ptr %2, align 8
  store ptr addrspacecast (ptr addrspace(1) @__omp_offloading_barrier_meet_l8_kernel_environment to ptr), ptr %thread_state, align 8
  call void @__kmpc_target_launch(ptr %scratch, i32 %team_count, i32 %thread_limit)
  %3 = call i32 @__kmpc_target_init(ptr addrspacecast (ptr addrspace(1) @__omp_offloading_barrier_meet_l8_kernel_environment to ptr))
  %4 = icmp eq i32 %3, -1
  br i1 %4, label %block1, label %block2

block1:
  call void @__kmpc_barrier_simple_spmd()
  call void @__kmpc_parallel_51(i32 1, i32 0, ptr @__omp_offloading_barrier_meet_l8_omp_outlined, ptr %captures, ptr addrspacecast (ptr addrspace(3) @__omp_shared_captures to ptr), i32 1, i32 0)
  call void @__kmpc_barrier_simple_spmd()
  call void @__kmpc_target_deinit()
  ret void

block2:
  ret void
}

define internal void @wait() convergent nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  call void @__kmpc_barrier()
  ret void
}

define internal void @__omp_offloading_barrier_meet_l8_omp_outlined(ptr %captures) alwaysinline convergent nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  call void @wait()
  ret void
}
