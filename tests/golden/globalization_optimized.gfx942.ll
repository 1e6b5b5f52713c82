@__omp_offloading_globalization_optimized_share_l6_local_shared = internal addrspace(3) global [1024 x i8] undef, align 4
@__omp_offloading_globalization_optimized_share_l6_ident = internal addrspace(1) constant <{ [36 x i8], [1 x i8] }> <{ [36 x i8] c";globalization_optimized.c;share;6;;", [1 x i8] zeroinitializer }>, align 1
@__omp_offloading_globalization_optimized_share_l6_kernel_environment = protected addrspace(1) constant { { i8, i8, i8, i8, i8, i8, i8, i32 }, ptr, ptr } { { i8, i8, i8, i8, i8, i8, i8, i32 } { i8 0, i8 0, i8 3, i8 0, i8 0, i8 0, i8 0, i32 1 }, ptr addrspacecast (ptr addrspace(1) @__omp_offloading_globalization_optimized_share_l6_ident to ptr), ptr null }, align 8

define protected amdgpu_kernel void @__omp_offloading_globalization_optimized_share_l6(ptr readnone captures(none) %scratch, i32 %team_count, i32 %thread_limit, ptr writeonly captures(none) %out) convergent mustprogress nofree norecurse nounwind willreturn "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" "uniform-work-group-size"="true" {
entry:
  %0 = addrspacecast ptr %out to ptr addrspace(1)
  %1 = call i32 @llvm.amdgcn.workgroup.id.x()
  %.not = icmp eq i32 %1, 0
  br i1 %.not, label %block4, label %common.ret

block4:
  %2 = call i32 @llvm.amdgcn.workitem.id.x()
  %3 = getelementptr [4 x i8], ptr addrspace(3) @__omp_offloading_globalization_optimized_share_l6_local_shared, i32 %2
  store i32 1, ptr addrspace(3) %3, align 4
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %4 = icmp eq i32 %2, 0
  br i1 %4, label %block8, label %common.ret

block8:
  %5 = load i32, ptr addrspace(3) @__omp_offloading_globalization_optimized_share_l6_local_shared, align 4
  store i32 %5, ptr addrspace(1) %0, align 4
  br label %common.ret

common.ret:
  ret void
}
