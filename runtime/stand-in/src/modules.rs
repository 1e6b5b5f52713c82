//! Modules, their functions and variables, and launches.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::io::Write;

use ompcc_sim::{Kernel, Launch, Module};

use crate::gpu::{self, Handle};
use crate::status::{self, Result};
use crate::{Out, log};

driver_calls! {
    fn cuModuleLoadData(module: Out<Handle>, image: *const c_char) {
        // SAFETY: PTX ends in a zero byte, and an ELF header has one in it.
        module.set(load(unsafe { CStr::from_ptr(image) })?)
    }

    fn cuModuleLoadDataEx(module: Out<Handle>, image: *const c_char, _: c_uint, _: *mut c_void, _: *mut c_void) {
        // SAFETY: as above.
        module.set(load(unsafe { CStr::from_ptr(image) })?)
    }

    fn cuModuleUnload(module: Handle) {
        let gpu = gpu::current()?;
        gpu.finish()?;
        let unloaded = gpu.objects().modules.get_mut(module.wrapping_sub(1)).and_then(Option::take);
        unloaded.map(drop).ok_or(status::INVALID_HANDLE)
    }

    fn cuModuleGetFunction(function: Out<Handle>, module: Handle, name: *const c_char) {
        // SAFETY: the name is a C string.
        let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
        let kernel = loaded(module)?.kernel(&name).ok_or(status::NOT_FOUND)?;
        let kernels = &mut gpu::current()?.objects().kernels;
        kernels.push(kernel);
        function.set(kernels.len())
    }

    fn cuModuleGetGlobal_v2(address: Out<u64>, bytes: Out<u64>, module: Handle, name: *const c_char) {
        // SAFETY: the name is a C string.
        let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
        let global = loaded(module)?.global(&name).ok_or(status::NOT_FOUND)?;
        address.set(global.address).and(bytes.set(global.bytes))
    }

    fn cuFuncGetAttribute(value: Out<u32>, which: c_int, function: Handle) {
        const MAX_THREADS_PER_BLOCK: c_int = 0;
        const SHARED_SIZE_BYTES: c_int = 1;
        match which {
            MAX_THREADS_PER_BLOCK => value.set(kernel(function)?.max_threads()),
            SHARED_SIZE_BYTES => value.set(kernel(function)?.shared_bytes()),
            _ => Err(status::NOT_SUPPORTED),
        }
    }

    fn cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks: Out<u32>, function: Handle, threads: u32, shared: usize) {
        blocks.set(kernel(function)?.resident_blocks(threads, shared.try_into().unwrap_or(u32::MAX)))
    }

    fn cuLaunchKernel(
        function: Handle,
        grid_x: u32, grid_y: u32, grid_z: u32,
        block_x: u32, block_y: u32, block_z: u32,
        dynamic_shared_bytes: u32,
        _: Handle,
        values: *const *const u8,
        extra: *const usize,
    ) {
        let kernel = kernel(function)?;
        // SAFETY: the caller passes the arguments in one of these two forms.
        let arguments = unsafe { if extra.is_null() { pack(&kernel, values) } else { packed(extra)? } };
        let (grid, block) = ([grid_x, grid_y, grid_z], [block_x, block_y, block_z]);
        gpu::current()?.enqueue(move |device| {
            let launch = Launch { grid, block, dynamic_shared_bytes, arguments: &arguments };
            log::kernel(&kernel, &launch, &device.launch(&kernel, &launch, &print)?);
            Ok(())
        })
    }
}

/// Machine code cannot run here, so `OMPCC_STAND_IN_PTX` must name the PTX that it was made from.
fn load(image: &CStr) -> Result<Handle> {
    let (gpu, image) = (gpu::current()?, image.to_string_lossy());
    let module = if image.starts_with("\x7fELF") {
        let path = std::env::var_os("OMPCC_STAND_IN_PTX").unwrap_or_default();
        let ptx = std::fs::read_to_string(path).map_err(|error| {
            log::complain(&format!(
                "a cubin needs its PTX in the file named by OMPCC_STAND_IN_PTX: {error}"
            ));
            status::NO_BINARY
        });
        gpu.device.load_module(&ptx?)?
    } else {
        gpu.device.load_module(&image)?
    };
    let modules = &mut gpu.objects().modules;
    modules.push(Some(module));
    Ok(modules.len())
}

fn loaded(module: Handle) -> Result<Module> {
    gpu::current()?
        .objects()
        .modules
        .get(module.wrapping_sub(1))
        .cloned()
        .flatten()
        .ok_or(status::INVALID_HANDLE)
}

fn kernel(function: Handle) -> Result<Kernel> {
    gpu::current()?
        .objects()
        .kernels
        .get(function.wrapping_sub(1))
        .cloned()
        .ok_or(status::INVALID_HANDLE)
}

/// # Safety
/// `values` must point to one pointer for each parameter, each to a value of that parameter's size.
unsafe fn pack(kernel: &Kernel, values: *const *const u8) -> Vec<u8> {
    let mut arguments = Vec::with_capacity(kernel.argument_bytes());
    for (index, parameter) in kernel.parameters().iter().enumerate() {
        arguments.resize(parameter.offset, 0);
        // SAFETY: by the function's contract.
        arguments
            .extend(unsafe { std::slice::from_raw_parts(*values.add(index), parameter.bytes) });
    }
    arguments
}

/// # Safety
/// `extra` must be a list of keys and values that ends in a zero key, as `cuLaunchKernel` takes it.
unsafe fn packed(mut extra: *const usize) -> Result<Vec<u8>> {
    const BUFFER_POINTER: usize = 1;
    const BUFFER_SIZE: usize = 2;
    let (mut buffer, mut bytes) = (std::ptr::null::<u8>(), 0);
    // SAFETY: by the function's contract.
    unsafe {
        loop {
            match *extra {
                0 => {
                    return Ok(if bytes == 0 {
                        Vec::new()
                    } else {
                        std::slice::from_raw_parts(buffer, bytes).to_vec()
                    });
                }
                BUFFER_POINTER => buffer = *extra.add(1) as *const u8,
                BUFFER_SIZE => bytes = *(*extra.add(1) as *const usize),
                _ => return Err(status::INVALID_VALUE),
            }
            extra = extra.add(2);
        }
    }
}

fn print(text: &[u8]) {
    let mut output = std::io::stdout().lock();
    output.write_all(text).and_then(|()| output.flush()).ok();
}
