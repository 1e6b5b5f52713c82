//! Source lines as LLVM metadata that becomes `.loc` directives and nothing more.
//!
//! Even line tables would mark the PTX `debug`, and ptxas would then stop optimising. The kind of
//! compile unit that avoids this is in neither inkwell's enum nor llvm-sys's.

use super::Emitter;
use inkwell::llvm_sys::{core::LLVMSetCurrentDebugLocation2, debuginfo::*, prelude::*};
use inkwell::{
    debug_info::debug_metadata_version,
    module::FlagBehavior,
    values::{AsValueRef, FunctionValue},
};
use ompcc_source::{Span, Symbol};
use rustc_hash::FxHashMap;
use std::{ffi::c_char, ptr};

const DIRECTIVES_ONLY: u32 = 3;

unsafe extern "C" {
    fn LLVMDIBuilderCreateCompileUnit(
        builder: LLVMDIBuilderRef,
        language: LLVMDWARFSourceLanguage,
        file: LLVMMetadataRef,
        producer: *const c_char,
        producer_length: usize,
        is_optimized: LLVMBool,
        flags: *const c_char,
        flags_length: usize,
        runtime_version: u32,
        split_name: *const c_char,
        split_name_length: usize,
        kind: u32,
        split_id: u32,
        split_inlining: LLVMBool,
        for_profiling: LLVMBool,
        system_root: *const c_char,
        system_root_length: usize,
        sdk: *const c_char,
        sdk_length: usize,
    ) -> LLVMMetadataRef;
}

pub struct Lines<'a, 'ctx> {
    emitter: &'a Emitter<'ctx>,
    builder: LLVMDIBuilderRef,
    function: LLVMMetadataRef,
    /// The current function's scope for each file that its operations come from.
    scopes: FxHashMap<Symbol, LLVMMetadataRef>,
}

impl<'a, 'ctx> Lines<'a, 'ctx> {
    #[rustfmt::skip]
    pub fn new(emitter: &'a Emitter<'ctx>, main_file: Symbol) -> Self {
        let version = emitter.context.i32_type().const_int(debug_metadata_version().into(), false);
        emitter.module.add_basic_value_flag("Debug Info Version", FlagBehavior::Warning, version);
        // SAFETY: the module outlives the builder, and each string comes with its length.
        unsafe {
            let builder = LLVMCreateDIBuilder(emitter.module.as_mut_ptr());
            let (language, none) = (LLVMDWARFSourceLanguage::LLVMDWARFSourceLanguageC11, c"".as_ptr());
            LLVMDIBuilderCreateCompileUnit(
                builder, language, file(builder, main_file), none, 0, 1, none, 0, 0, none, 0,
                DIRECTIVES_ONLY, 0, 0, 0, none, 0, none, 0,
            );
            Lines { emitter, builder, function: ptr::null_mut(), scopes: FxHashMap::default() }
        }
    }

    #[rustfmt::skip]
    pub fn start_function(&mut self, function: FunctionValue<'ctx>, name: Symbol, span: Span) {
        let ((name, length), line) = (text(name), span.start.line);
        // SAFETY: every handle is alive, and each string comes with its length.
        unsafe {
            let file = file(self.builder, span.file);
            let ty = LLVMDIBuilderCreateSubroutineType(self.builder, file, ptr::null_mut(), 0, 0);
            self.function = LLVMDIBuilderCreateFunction(
                self.builder, file, name, length, name, 0, file, line, ty, 0, 1, line, 0, 1,
            );
            LLVMSetSubprogram(function.as_value_ref(), self.function);
        }
        self.scopes = FxHashMap::from_iter([(span.file, self.function)]);
        self.move_to(span);
    }

    /// Gives `span` to the instructions built from now on.
    pub fn move_to(&mut self, span: Span) {
        let (context, at) = (self.emitter.context.raw(), span.start);
        // SAFETY: every handle is alive, and a function has been started.
        unsafe {
            let scope = *self.scopes.entry(span.file).or_insert_with(|| {
                let file = file(self.builder, span.file);
                LLVMDIBuilderCreateLexicalBlock(self.builder, self.function, file, 0, 0)
            });
            let location = LLVMDIBuilderCreateDebugLocation(
                context,
                at.line,
                at.column,
                scope,
                ptr::null_mut(),
            );
            LLVMSetCurrentDebugLocation2(self.emitter.builder.as_mut_ptr(), location);
        }
    }
}

impl Drop for Lines<'_, '_> {
    fn drop(&mut self) {
        // SAFETY: the builder is alive until here.
        unsafe {
            LLVMDIBuilderFinalize(self.builder);
            LLVMDisposeDIBuilder(self.builder);
        }
    }
}

/// `builder` must be alive. There is no folder, so that the output is the same from anywhere.
unsafe fn file(builder: LLVMDIBuilderRef, path: Symbol) -> LLVMMetadataRef {
    // ptxas ends a file's name at any quotation mark, even an escaped one.
    let (path, length) = text(path.as_str().replace('"', "'").into());
    // SAFETY: the caller's promise, and each string comes with its length.
    unsafe { LLVMDIBuilderCreateFile(builder, path, length, path, 0) }
}

fn text(symbol: Symbol) -> (*const c_char, usize) {
    (symbol.as_str().as_ptr().cast(), symbol.as_str().len())
}
