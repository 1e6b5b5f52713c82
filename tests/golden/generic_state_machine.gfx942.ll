@__omp_shared_captures = internal addrspace(3) global [8 x i8] undef, align 16
@__omp_offloading_generic_state_machine_one_region_l4_ident = internal addrspace(1) constant <{ [39 x i8], [1 x i8] }> <{ [39 x i8] c";generic_state_machine.c;one_region;4;;", [1 x i8] zeroinitializer }>, align 1
@__omp_offloading_generic_state_machine_one_region_l4_kernel_environment = protected addrspace(1) constant { { i8, i8, i8, i8, i8, i8, i8, i32 }, ptr, ptr } { { i8, i8, i8, i8, i8, i8, i8, i32 } { i8 1, i8 0, i8 1, i8 0, i8 1, i8 0, i8 0, i32 1 }, ptr addrspacecast (ptr addrspace(1) @__omp_offloading_generic_state_machine_one_region_l4_ident to ptr), ptr null }, align 8

define protected amdgpu_kernel void @__omp_offloading_generic_state_machine_one_region_l4(ptr %scratch, i32 %team_count, i32 %thread_limit, ptr %out) convergent nounwind "amdgpu-flat-work-group-size"="1,128" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" "uniform-work-group-size"="true" {
entry:
  %thread_state = alloca [96 x i8], align 8, addrspace(5)
  %captures = alloca ptr, align 16, addrspace(5)
  %0 = addrspacecast ptr addrspace(5) %thread_state to ptr
  %1 = addrspacecast ptr addrspace(5) %captures to ptr
  %2 = call i32 @llvm.amdgcn.workitem.id.x()
  %3 = zext i32 %2 to i64
  %4 = getelementptr [8 x i8], ptr addrspacecast (ptr addrspace(3) @__omp_thread_states to ptr), i64 %3
  store ptr %0, ptr %4, align 8
  store ptr addrspacecast (ptr addrspace(1) @__omp_offloading_generic_state_machine_one_region_l4_kernel_environment to ptr), ptr %0, align 8
  call void @__kmpc_target_launch(ptr %scratch, i32 %team_count, i32 %thread_limit)
  %5 = call i32 @__kmpc_target_init(ptr addrspacecast (ptr addrspace(1) @__omp_offloading_generic_state_machine_one_region_l4_kernel_environment to ptr))
  %6 = icmp eq i32 %5, -1
  br i1 %6, label %block1, label %block2

block1:
  store ptr %out, ptr %1, align 8
  call void @__kmpc_parallel_51(i32 1, i32 1, ptr @__omp_offloading_generic_state_machine_one_region_l4_omp_outlined, ptr %1, ptr addrspacecast (ptr addrspace(3) @__omp_shared_captures to ptr), i32 1, i32 0)
  call void @__kmpc_target_deinit()
  ret void

block2:
  ret void
}

define internal void @__omp_offloading_generic_state_machine_one_region_l4_omp_outlined(ptr %captures) alwaysinline nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %0 = load ptr, ptr %captures, align 8
  store i32 1, ptr %0, align 4
  ret void
}
