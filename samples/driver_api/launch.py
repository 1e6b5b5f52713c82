"""Launches kernel.ptx through the CUDA driver API, knowing nothing but its manifest.

ompcc kernel.c -o kernel.ptx
ompcc kernel.c --emit=manifest -o kernel.json
python3 launch.py [BLOCKS [THREADS]]
"""

import ctypes
import json
import struct
import sys
from ctypes import byref, c_char_p, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

COUNT = 100_000
STACK_SIZE_LIMIT = 0
FORMATS = {
    "i8": "b",
    "i16": "h",
    "i32": "i",
    "i64": "q",
    "f32": "f",
    "f64": "d",
    "pointer": "Q",
}

driver = ctypes.CDLL("libcuda.so.1")


def main() -> None:
    kernel = json.loads(Path("kernel.json").read_text())["kernels"][0]
    # Any grid will do, and any block size within the manifest's limits.
    blocks = int(sys.argv[1]) if sys.argv[1:] else 64
    threads = int(sys.argv[2]) if sys.argv[2:] else kernel["preferred_threads"]
    least, most = kernel["min_threads"], kernel["max_threads"]
    step = kernel["threads_multiple"]
    if not least <= threads <= most or threads % step:
        sys.exit(f"a block must have {least} to {most} threads, in steps of {step}")
    function = load(kernel)

    total = upload(bytes(8))
    arguments = {
        # Zeroed once; each launch leaves it ready for the next.
        "scratch": upload(bytes(kernel["scratch_bytes"])),
        # Zeros ask for as many teams and threads as the grid holds.
        "team_count": 0,
        "thread_limit": 0,
        # What the region captures, under the names that it has in kernel.c.
        "n": COUNT,
        "a": upload(struct.pack(f"{COUNT}d", *range(COUNT))),
        "b": upload(struct.pack("d", 2) * COUNT),
        "sum": total,
    }
    launch(function, blocks, threads, pack(kernel, arguments))

    result = ctypes.c_double()
    call("cuMemcpyDtoH_v2", byref(result), c_uint64(total), c_size_t(8))
    if result.value != COUNT * (COUNT - 1):
        sys.exit(f"the dot product is {result.value}, which is wrong")
    print("ok")


def load(kernel: dict[str, Any]) -> c_void_p:
    context, module, function = c_void_p(), c_void_p(), c_void_p()
    call("cuInit", 0)
    call("cuDevicePrimaryCtxRetain", byref(context), 0)
    call("cuCtxSetCurrent", context)
    call("cuModuleLoadData", byref(module), Path("kernel.ptx").read_bytes())
    call("cuModuleGetFunction", byref(function), module, kernel["name"].encode())
    if kernel["stack_bytes"]:
        call("cuCtxSetLimit", STACK_SIZE_LIMIT, c_size_t(kernel["stack_bytes"]))
    return function


def upload(data: bytes) -> int:
    address = c_uint64()
    call("cuMemAlloc_v2", byref(address), c_size_t(max(len(data), 1)))
    call("cuMemcpyHtoD_v2", address, data, c_size_t(len(data)))
    return address.value


def pack(kernel: dict[str, Any], arguments: dict[str, int]) -> list[bytes]:
    return [
        struct.pack(FORMATS[parameter["type"]], arguments[parameter["name"]])
        for parameter in kernel["parameters"]
    ]


def launch(function: c_void_p, blocks: int, threads: int, values: list[bytes]) -> None:
    pointers = (c_char_p * len(values))(*values)
    call(
        "cuLaunchKernel", function, blocks, 1, 1, threads, 1, 1, 0, None, pointers, None
    )
    call("cuCtxSynchronize")


def call(name: str, *arguments: object) -> None:
    status = getattr(driver, name)(*arguments)
    if status != 0:
        text = c_char_p()
        driver.cuGetErrorString(status, byref(text))
        sys.exit(f"{name}: {(text.value or b'unknown error').decode()}")


if __name__ == "__main__":
    main()
