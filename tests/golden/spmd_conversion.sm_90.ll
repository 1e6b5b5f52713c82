@__omp_offloading_spmd_conversion_take_ticket_l4_guard_results = internal addrspace(3) global [16 x i8] undef, align 16
@__omp_shared_captures = internal addrspace(3) global [8 x i8] undef, align 16
@__omp_offloading_spmd_conversion_take_ticket_l4_ident = internal addrspace(1) constant <{ [34 x i8], [1 x i8] }> <{ [34 x i8] c";spmd_conversion.c;take_ticket;4;;", [1 x i8] zeroinitializer }>, align 1
@__omp_offloading_spmd_conversion_take_ticket_l4_kernel_environment = addrspace(1) constant { { i8, i8, i8, i8, i8, i8, i8, i32 }, ptr, ptr } { { i8, i8, i8, i8, i8, i8, i8, i32 } { i8 0, i8 0, i8 3, i8 0, i8 1, i8 0, i8 0, i32 1 }, ptr addrspacecast (ptr addrspace(1) @__omp_offloading_spmd_conversion_take_ticket_l4_ident to ptr), ptr null }, align 8

define ptx_kernel void @__omp_offloading_spmd_conversion_take_ticket_l4(ptr %scratch, i32 %team_count, i32 %thread_limit, ptr %next, ptr %out) convergent nounwind "no-builtins" "nvvm.maxntid"="1" "target-cpu"="sm_90" {
entry:
  %thread_state = alloca [96 x i8], align 8
  %captures = alloca ptr, align 16
  %0 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %1 = zext i32 %0 to i64
  %2 = getelementptr [8 x i8], ptr addrspacecast (ptr addrspace(3) @__omp_thread_states to ptr), i64 %1
  store ptr %thread_state, ptr %2, align 8
  store ptr addrspacecast (ptr addrspace(1) @__omp_offloading_spmd_conversion_take_ticket_l4_kernel_environment to ptr), ptr %thread_state, align 8
  call void @__kmpc_target_launch(ptr %scratch, i32 %team_count, i32 %thread_limit)
  %3 = call i32 @__kmpc_target_init(ptr addrspacecast (ptr addrspace(1) @__omp_offloading_spmd_conversion_take_ticket_l4_kernel_environment to ptr))
  %4 = icmp eq i32 %3, -1
  br i1 %4, label %block1, label %block6

block1:
  %5 = call i64 @__kmpc_team_storage_index()
  %6 = getelementptr [16 x i8], ptr addrspacecast (ptr addrspace(3) @__omp_offloading_spmd_conversion_take_ticket_l4_guard_results to ptr), i64 %5
  call void @__kmpc_barrier_simple_spmd()
  %7 = call i32 @__kmpc_is_main_thread()
  %8 = icmp ne i32 %7, 0
  br i1 %8, label %block2, label %block3

block2:
  %9 = call i1 @llvm.nvvm.isspacep.local(ptr %next)
  br i1 %9, label %private, label %atomic

private:
  %10 = load i32, ptr %next, align 4
  %11 = add i32 %10, 1
  store i32 %11, ptr %next, align 4
  br label %join

atomic:
  %12 = call i32 asm sideeffect "atom.sys.add.u32 $0, [$1], $2;", "=r,l,r,~{memory}"(ptr %next, i32 1) nounwind willreturn
  br label %join

join:
  %13 = phi i32 [ %10, %private ], [ %12, %atomic ]
  store i32 %13, ptr %6, align 4
  br label %block3

block3:
  call void @__kmpc_barrier_simple_spmd()
  %14 = load i32, ptr %6, align 4
  %15 = icmp eq i32 %14, 0
  br i1 %15, label %block4, label %block5

block4:
  call void @__kmpc_barrier_simple_spmd()
  store ptr %out, ptr %captures, align 8
  call void @__kmpc_parallel_51(i32 1, i32 1, ptr @__omp_offloading_spmd_conversion_take_ticket_l4_omp_outlined, ptr %captures, ptr addrspacecast (ptr addrspace(3) @__omp_shared_captures to ptr), i32 1, i32 0)
  call void @__kmpc_barrier_simple_spmd()
  br label %block5

block5:
  call void @__kmpc_target_deinit()
  ret void

block6:
  ret void
}

define internal void @__omp_offloading_spmd_conversion_take_ticket_l4_omp_outlined(ptr %captures) alwaysinline nounwind "no-builtins" "target-cpu"="sm_90" {
entry:
  %0 = load ptr, ptr %captures, align 8
  store i32 1, ptr %0, align 4
  ret void
}
