@__omp_offloading_kernel_entry_set_l4_ident = internal addrspace(1) constant <{ [23 x i8], [1 x i8] }> <{ [23 x i8] c";kernel_entry.c;set;4;;", [1 x i8] zeroinitializer }>, align 1
@__omp_offloading_kernel_entry_set_l4_kernel_environment = protected addrspace(1) constant { { i8, i8, i8, i8, i8, i8, i8, i32 }, ptr, ptr } { { i8, i8, i8, i8, i8, i8, i8, i32 } { i8 0, i8 0, i8 3, i8 0, i8 0, i8 0, i8 0, i32 1 }, ptr addrspacecast (ptr addrspace(1) @__omp_offloading_kernel_entry_set_l4_ident to ptr), ptr null }, align 8

define protected amdgpu_kernel void @__omp_offloading_kernel_entry_set_l4(ptr %scratch, i32 %team_count, i32 %thread_limit, ptr %out) convergent nounwind "amdgpu-flat-work-group-size"="1,1" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" "uniform-work-group-size"="true" {
entry:
  %thread_state = alloca [96 x i8], align 8, addrspace(5)
  %0 = addrspacecast ptr addrspace(5) %thread_state to ptr
  %1 = call i32 @llvm.amdgcn.workitem.id.x()
  %2 = zext i32 %1 to i64
  %3 = getelementptr [8 x i8], ptr addrspacecast (ptr addrspace(3) @__omp_thread_states to ptr), i64 %2
  store ptr %0, ptr %3, align 8
  store ptr addrspacecast (ptr addrspace(1) @__omp_offloading_kernel_entry_set_l4_kernel_environment to ptr), ptr %0, align 8
  call void @__kmpc_target_launch(ptr %scratch, i32 %team_count, i32 %thread_limit)
  %4 = call i32 @__kmpc_target_init(ptr addrspacecast (ptr addrspace(1) @__omp_offloading_kernel_entry_set_l4_kernel_environment to ptr))
  %5 = icmp eq i32 %4, -1
  br i1 %5, label %block1, label %block2

block1:
  store i32 7, ptr %out, align 4
  call void @__kmpc_target_deinit()
  ret void

block2:
  ret void
}
