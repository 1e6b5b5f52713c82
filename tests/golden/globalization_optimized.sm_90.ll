@__omp_offloading_globalization_optimized_share_l6_local_shared = internal addrspace(3) global [1024 x i8] undef, align 4
@__omp_offloading_globalization_optimized_share_l6_ident = internal addrspace(1) constant <{ [36 x i8], [1 x i8] }> <{ [36 x i8] c";globalization_optimized.c;share;6;;", [1 x i8] zeroinitializer }>, align 1
@__omp_offloading_globalization_optimized_share_l6_kernel_environment = addrspace(1) constant { { i8, i8, i8, i8, i8, i8, i8, i32 }, ptr, ptr } { { i8, i8, i8, i8, i8, i8, i8, i32 } { i8 0, i8 0, i8 3, i8 0, i8 0, i8 0, i8 0, i32 1 }, ptr addrspacecast (ptr addrspace(1) @__omp_offloading_globalization_optimized_share_l6_ident to ptr), ptr null }, align 8

define ptx_kernel void @__omp_offloading_globalization_optimized_share_l6(ptr readnone captures(none) %scratch, i32 %team_count, i32 %thread_limit, ptr writeonly captures(none) %out) convergent norecurse nounwind "no-builtins" "nvvm.maxntid"="256" "target-cpu"="sm_90" {
entry:
  %0 = addrspacecast ptr %out to ptr addrspace(1)
  %1 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %.not = icmp eq i32 %1, 0
  br i1 %.not, label %block4, label %common.ret

block4:
  %2 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %3 = zext nneg i32 %2 to i64
  %4 = getelementptr [4 x i8], ptr addrspace(3) @__omp_offloading_globalization_optimized_share_l6_local_shared, i64 %3
  store i32 1, ptr addrspace(3) %4, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %5 = icmp eq i32 %2, 0
  br i1 %5, label %block8, label %common.ret

block8:
  %6 = load i32, ptr addrspace(3) @__omp_offloading_globalization_optimized_share_l6_local_shared, align 4
  store i32 %6, ptr addrspace(1) %0, align 4
  br label %common.ret

common.ret:
  ret void
}
