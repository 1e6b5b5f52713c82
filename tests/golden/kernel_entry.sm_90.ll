@__omp_offloading_kernel_entry_set_l4_ident = internal addrspace(1) constant <{ [23 x i8], [1 x i8] }> <{ [23 x i8] c";kernel_entry.c;set;4;;", [1 x i8] zeroinitializer }>, align 1
@__omp_offloading_kernel_entry_set_l4_kernel_environment = addrspace(1) constant { { i8, i8, i8, i8, i8, i8, i8, i32 }, ptr, ptr } { { i8, i8, i8, i8, i8, i8, i8, i32 } { i8 0, i8 0, i8 3, i8 0, i8 0, i8 0, i8 0, i32 1 }, ptr addrspacecast (ptr addrspace(1) @__omp_offloading_kernel_entry_set_l4_ident to ptr), ptr null }, align 8

define ptx_kernel void @__omp_offloading_kernel_entry_set_l4(ptr %scratch, i32 %team_count, i32 %thread_limit, ptr %out) convergent nounwind "no-builtins" "nvvm.maxntid"="1" "target-cpu"="sm_90" {
entry:
  %thread_state = alloca [96 x i8], align 8
  %0 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %1 = zext i32 %0 to i64
  %2 = getelementptr [8 x i8], ptr addrspacecast (ptr addrspace(3) @__omp_thread_states to ptr), i64 %1
  store ptr %thread_state, ptr %2, align 8
  store ptr addrspacecast (ptr addrspace(1) @__omp_offloading_kernel_entry_set_l4_kernel_environment to ptr), ptr %thread_state, align 8
  call void @__kmpc_target_launch(ptr %scratch, i32 %team_count, i32 %thread_limit)
  %3 = call i32 @__kmpc_target_init(ptr addrspacecast (ptr addrspace(1) @__omp_offloading_kernel_entry_set_l4_kernel_environment to ptr))
  %4 = icmp eq i32 %3, -1
  br i1 %4, label %block1, label %block2

block1:
  store i32 7, ptr %out, align 4
  call void @__kmpc_target_deinit()
  ret void

block2:
  ret void
}
