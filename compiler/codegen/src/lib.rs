//! IR to LLVM IR, PTX and AMDGCN.
