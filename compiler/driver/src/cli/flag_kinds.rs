//! The flags of `cc`, by what happens to them. All but [`REFUSED`] are prefixes.

/// The value is joined to the flag, or is the next argument.
#[rustfmt::skip]
pub const WITH_VALUE: &[&str] = &[
    "-I", "-isystem", "-iquote", "-idirafter", "-isysroot", "-D", "-U", "-include", "-imacros",
    "-MF", "-MT", "-MQ", "-x",
    "-l", "-L", "-Xlinker", "-z", "-u", "-T",
    "-B", "-Xassembler", "-Xpreprocessor", "-Xclang", "-mllvm", "--param", "--sysroot",
    "-ccbin", "--offload-arch", "-target", "--target", "-tp",
    "-Xarch_host", "-Xarch_device", "-Xcuda-ptxas", "-Xoffload-linker",
];

#[rustfmt::skip]
pub const FOR_LINKER: &[&str] = &[
    "-Wl,", "-shared", "-static", "-rdynamic", "-pie", "-no-pie", "-fuse-ld=",
    "-nostdlib", "-nostartfiles", "-nodefaultlibs",
];

#[rustfmt::skip]
pub const FOR_HOST: &[&str] = &[
    "-f", "-m", "-W", "-g", "-O", "-Q", "-std=", "--std=", "-ansi", "-pedantic", "--pedantic",
    "-pthread", "-pipe", "-pg", "--coverage", "--gcc-", "-specs=", "-no-canonical-prefixes",
];

/// Questions about the host's tools, which they answer themselves.
pub const QUESTIONS: &[&str] = &["-dump", "-print-", "--print-", "-Wl,--version"];

/// With these, the host would not agree with the device on types or constants.
#[rustfmt::skip]
pub const REFUSED: &[&str] = &[
    "-m16", "-m32", "-mx32", "-mlong-double-64", "-mlong-double-128", "-mms-bitfields",
    "-fshort-enums", "-fshort-wchar", "-fpack-struct", "-fsso-struct", "-funsigned-bitfields",
    "-funsigned-char", "-fno-signed-char", "-fsingle-precision-constant",
];
