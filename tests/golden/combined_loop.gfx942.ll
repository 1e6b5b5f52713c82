@__omp_offloading_combined_loop_scatter_l4_ident = internal addrspace(1) constant <{ [28 x i8], [1 x i8] }> <{ [28 x i8] c";combined_loop.c;scatter;4;;", [1 x i8] zeroinitializer }>, align 1
@__omp_offloading_combined_loop_scatter_l4_kernel_environment = protected addrspace(1) constant { { i8, i8, i8, i8, i8, i8, i8, i32 }, ptr, ptr } { { i8, i8, i8, i8, i8, i8, i8, i32 } { i8 0, i8 0, i8 2, i8 0, i8 0, i8 1, i8 2, i32 2097151 }, ptr addrspacecast (ptr addrspace(1) @__omp_offloading_combined_loop_scatter_l4_ident to ptr), ptr null }, align 8

define protected amdgpu_kernel void @__omp_offloading_combined_loop_scatter_l4(ptr readnone captures(none) %scratch, i32 %team_count, i32 %thread_limit, i32 %n, ptr writeonly captures(none) %out) nofree norecurse nosync nounwind memory(argmem: write) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-builtins" "target-cpu"="gfx942" "uniform-work-group-size"="true" {
entry:
  %0 = addrspacecast ptr %out to ptr addrspace(1)
  %1 = call i32 @llvm.amdgcn.workgroup.id.x()
  %2 = icmp ult i32 %1, 2097151
  br i1 %2, label %block4, label %common.ret

block4:
  %3 = call i32 @llvm.amdgcn.workitem.id.x()
  %4 = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %5 = getelementptr i8, ptr addrspace(4) %4, i64 12
  %6 = load i16, ptr addrspace(4) %5, align 2, !invariant.load !1
  %7 = zext i16 %6 to i32
  %8 = call i32 @llvm.smax.i32(i32 %n, i32 0)
  %9 = mul i32 %1, %7
  %10 = add i32 %9, %3
  %11 = icmp ult i32 %10, %8
  br i1 %11, label %block5, label %common.ret

block5:
  %12 = load i32, ptr addrspace(4) %4, align 4, !invariant.load !1
  %13 = call i32 @llvm.umin.i32(i32 %12, i32 2097151)
  %14 = mul i32 %13, %7
  %15 = call i32 @llvm.umin.i32(i32 %14, i32 %8)
  %16 = sub nsw i32 %8, %15
  br label %block6

block6:
  %iteration.0 = phi i32 [ %10, %block5 ], [ %20, %block6 ]
  %17 = sext i32 %iteration.0 to i64
  %.idx = mul nsw i64 %17, 400
  %18 = getelementptr i8, ptr addrspace(1) %0, i64 %.idx
  store float 1.000000e+00, ptr addrspace(1) %18, align 4
  %19 = icmp ult i32 %iteration.0, %16
  %20 = add i32 %iteration.0, %15
  br i1 %19, label %block6, label %common.ret

common.ret:
  ret void
}
