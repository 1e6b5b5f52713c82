@__omp_offloading_combined_loop_scatter_l4_ident = internal addrspace(1) constant <{ [28 x i8], [1 x i8] }> <{ [28 x i8] c";combined_loop.c;scatter;4;;", [1 x i8] zeroinitializer }>, align 1
@__omp_offloading_combined_loop_scatter_l4_kernel_environment = addrspace(1) constant { { i8, i8, i8, i8, i8, i8, i8, i32 }, ptr, ptr } { { i8, i8, i8, i8, i8, i8, i8, i32 } { i8 0, i8 0, i8 2, i8 0, i8 0, i8 1, i8 2, i32 2097151 }, ptr addrspacecast (ptr addrspace(1) @__omp_offloading_combined_loop_scatter_l4_ident to ptr), ptr null }, align 8

define ptx_kernel void @__omp_offloading_combined_loop_scatter_l4(ptr readnone captures(none) %scratch, i32 %team_count, i32 %thread_limit, i32 %n, ptr writeonly captures(none) %out) nofree norecurse nosync nounwind memory(argmem: write) "no-builtins" "nvvm.maxntid"="256" "target-cpu"="sm_90" {
entry:
  %0 = addrspacecast ptr %out to ptr addrspace(1)
  %1 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %2 = icmp samesign ult i32 %1, 2097151
  br i1 %2, label %block4, label %common.ret

block4:
  %3 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %4 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %5 = call i32 @llvm.smax.i32(i32 %n, i32 0)
  %6 = mul nuw i32 %1, %4
  %7 = add i32 %6, %3
  %8 = icmp ult i32 %7, %5
  br i1 %8, label %block5, label %common.ret

block5:
  %9 = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %10 = call i32 @llvm.umin.i32(i32 %9, i32 2097151)
  %11 = mul nuw i32 %10, %4
  %12 = call i32 @llvm.umin.i32(i32 %11, i32 %5)
  %13 = sub nsw i32 %5, %12
  br label %block6

block6:
  %iteration.0 = phi i32 [ %7, %block5 ], [ %17, %block6 ]
  %14 = sext i32 %iteration.0 to i64
  %.idx = mul nsw i64 %14, 400
  %15 = getelementptr i8, ptr addrspace(1) %0, i64 %.idx
  store float 1.000000e+00, ptr addrspace(1) %15, align 4
  %16 = icmp ult i32 %iteration.0, %13
  %17 = add i32 %iteration.0, %12
  br i1 %16, label %block6, label %common.ret

common.ret:
  ret void
}
