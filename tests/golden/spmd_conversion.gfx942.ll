@__omp_offloading_spmd_conversion_take_ticket_l4_guard_results = internal addrspace(3) global [16 x i8] undef, align 16
@__omp_shared_captures = internal addrspace(3) global [8 x i8] undef, align 16
@__omp_offloading_spmd_conversion_take_ticket_l4_ident = internal addrspace(1) constant <{ [34 x i8], [1 x i8] }> <{ [34 x i8] c";spmd_conversion.c;take_ticket;4;;", [1 x i8] zeroinitializer }>, align 1
@__omp_offloading_spmd_conversion_take_ticket_l4_kernel_environment = protected addrspace(1) constant { { i8, i8, i8, i8, i8, i8, i8, i32 }, ptr, ptr } { { i8, i8, i8, i8, i8, i8, i8, i32 } { i8 0, i8 0, i8 3, i8 0, i8 1, i8 0, i8 0, i32 1 }, ptr addrspacecast (ptr addrspace(1) @__omp_offloading_spmd_conversion_take_ticket_l4_ident to ptr), ptr null }, align 8

define protected amdgpu_kernel void @__omp_offloading_spmd_conversion_take_ticket_l4(ptr %scratch, i32 %team_count, i32 %thread_limit, ptr %next, ptr %out) convergent nounwind "amdgpu-flat-work-group-size"="1,1" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" "uniform-work-group-size"="true" {
entry:
  %thread_state = alloca [96 x i8], align 8, addrspace(5)
  %captures = alloca ptr, align 16, addrspace(5)
  %0 = addrspacecast ptr addrspace(5) %thread_state to ptr
  %1 = addrspacecast ptr addrspace(5) %captures to ptr
  %2 = call i32 @llvm.amdgcn.workitem.id.x()
  %3 = zext i32 %2 to i64
  %4 = getelementptr [8 x i8], ptr addrspacecast (ptr addrspace(3) @__omp_thread_states to ptr), i64 %3
  store ptr %0, ptr %4, align 8
  store ptr addrspacecast (ptr addrspace(1) @__omp_offloading_spmd_conversion_take_ticket_l4_kernel_environment to ptr), ptr %0, align 8
  call void @__kmpc_target_launch(ptr %scratch, i32 %team_count, i32 %thread_limit)
  %5 = call i32 @__kmpc_target_init(ptr addrspacecast (ptr addrspace(1) @__omp_offloading_spmd_conversion_take_ticket_l4_kernel_environment to ptr))
  %6 = icmp eq i32 %5, -1
  br i1 %6, label %block1, label %block6

block1:
  %7 = call i64 @__kmpc_team_storage_index()
  %8 = getelementptr [16 x i8], ptr addrspacecast (ptr addrspace(3) @__omp_offloading_spmd_conversion_take_ticket_l4_guard_results to ptr), i64 %7
  call void @__kmpc_barrier_simple_spmd()
  %9 = call i32 @__kmpc_is_main_thread()
  %10 = icmp ne i32 %9, 0
  br i1 %10, label %block2, label %block3

block2:
  %11 = call i1 @llvm.amdgcn.is.private(ptr %next)
  br i1 %11, label %private, label %atomic

private:
  %12 = load i32, ptr %next, align 4
  %13 = add i32 %12, 1
  store i32 %13, ptr %next, align 4
  br label %join

atomic:
  %14 = atomicrmw add ptr %next, i32 1 monotonic, align 4
  br label %join

join:
  %15 = phi i32 [ %12, %private ], [ %14, %atomic ]
  store i32 %15, ptr %8, align 4
  br label %block3

block3:
  call void @__kmpc_barrier_simple_spmd()
  %16 = load i32, ptr %8, align 4
  %17 = icmp eq i32 %16, 0
  br i1 %17, label %block4, label %block5

block4:
  call void @__kmpc_barrier_simple_spmd()
  store ptr %out, ptr %1, align 8
  call void @__kmpc_parallel_51(i32 1, i32 1, ptr @__omp_offloading_spmd_conversion_take_ticket_l4_omp_outlined, ptr %1, ptr addrspacecast (ptr addrspace(3) @__omp_shared_captures to ptr), i32 1, i32 0)
  call void @__kmpc_barrier_simple_spmd()
  br label %block5

block5:
  call void @__kmpc_target_deinit()
  ret void

block6:
  ret void
}

define internal void @__omp_offloading_spmd_conversion_take_ticket_l4_omp_outlined(ptr %captures) alwaysinline nounwind "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" {
entry:
  %0 = load ptr, ptr %captures, align 8
  store i32 1, ptr %0, align 4
  ret void
}
