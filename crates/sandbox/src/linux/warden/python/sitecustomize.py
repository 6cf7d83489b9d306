"""Turns a starting CPython or PyPy into a fork server. `mod.rs` describes the design.

The interpreter imports this file just before it would open the user's script. The server never
gets past that point. Each child does, so the interpreter itself runs the script, as always.
Only modules that are built in or already loaded are used, to keep the child like a fresh start.
"""

import _signal  # type: ignore[import-not-found]
import atexit
import gc
import os
import site
import sys
import time
from _weakref import ReferenceType

# Importing `typing` for this would take longer than the interpreter's start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from socket import socket

IS_PYPY = sys.implementation.name == "pypy"
WARDEN_DESCRIPTOR = 3
LARGEST_REQUEST = 1 << 16
ROOM_FOR_DESCRIPTORS = 2048
SYS_LANDLOCK_RESTRICT_SELF = 446
PR_SET_SECCOMP, SECCOMP_MODE_FILTER, BYTES_IN_FILTER_STEP = 22, 2, 8
# After this much CPU time the usual exit costs little by comparison, and the heap may be large.
SHORT_RUN_SECONDS = 0.05


class CLibrary:
    """Calls C functions without `ctypes`, whose import costs as much as several cases."""

    def __init__(self) -> None:
        names = ("syscall", "prctl", "exit")
        if IS_PYPY:
            self.backend = __import__("_cffi_backend")
            self.ffi = self.backend.FFI()
            kind = self.ffi.typeof("int(*)(long, long, long, long, long)")
            self.library = self.backend.load_library(None)
            self.functions = {name: self.library.load_function(kind, name) for name in names}
        else:
            self.backend = __import__("_ctypes")
            base = self.backend._SimpleCData
            self.byte = type(base)("Byte", (base,), {"_type_": "B"})
            self.functions = {name: self.backend.dlsym(self.backend.dlopen(None), name) for name in names}
        self.buffers: list[object] = []

    def address_of(self, data: bytes) -> int:
        """Copies `data` to where it will not move."""
        if IS_PYPY:
            self.buffers.append(self.ffi.new("char[]", data))
            return int(self.ffi.cast("long", self.buffers[-1]))
        self.buffers.append((self.byte * len(data)).from_buffer_copy(data))
        return int(self.backend.addressof(self.buffers[-1]))

    def call(self, name: str, *arguments: "int | bytes") -> None:
        """Calls a function that returns 0 on success. Bytes are passed as a pointer."""
        arguments += (0,) * (5 - len(arguments))
        if IS_PYPY:
            numbers = [self.address_of(value) if isinstance(value, bytes) else value for value in arguments]
            result = self.functions[name](*numbers)
        else:
            result = self.backend.call_function(self.functions[name], arguments)
        if result != 0:
            raise OSError(name + " failed")


class QuickExit:
    """Skips CPython's tearing down of its objects, when the script cannot tell the difference.

    The teardown writes to nearly every page that a child shares with the server. Copying those
    pages takes twice as long as the rest of a small case.
    """

    def __init__(self, libc: CLibrary) -> None:
        self.libc = libc
        self.main = vars(sys.modules["__main__"])
        self.streams = (sys.stdout, sys.stderr)
        # This hides the server's objects from the collector, which then lists only the script's.
        gc.freeze()
        self.marker: list[object] = []

    def __del__(self) -> None:
        """Exits at once, or returns to let the interpreter exit."""
        script_is_running = sys._getframe().f_back is not None
        if script_is_running or time.process_time() > SHORT_RUN_SECONDS or self.teardown_may_run_code():
            gc.unfreeze()
        elif self.script_ran_to_its_end() and (sys.stdout, sys.stderr) == self.streams:
            try:
                for stream in self.streams:
                    stream.flush()
            except (OSError, ValueError):
                return
            self.libc.call("exit", 0)

    def teardown_may_run_code(self) -> bool:
        """Whether an object is left that acts when it is freed, as a file does that flushes."""
        objects = gc.get_objects()
        # The marker is missing if the script has frozen its own objects too.
        if id(self.marker) not in map(id, objects):
            return True
        if any(hasattr(kind, "__del__") for kind in set(map(type, objects)) - {QuickExit}):
            return True
        callbacks = (each.__callback__ for each in objects if issubclass(type(each), ReferenceType))
        # `_destroy` keeps the books of abstract classes.
        return any(callback and getattr(callback, "__name__", "") != "_destroy" for callback in callbacks)

    def script_ran_to_its_end(self) -> bool:
        """Only then is the exit code known. CPython leaves `__file__` set if `sys.exit` is called."""
        was_opened = type(self.main.get("__loader__")).__name__ == "SourceFileLoader"
        has_returned = "__file__" not in self.main and "__cached__" not in self.main
        return was_opened and has_returned and not hasattr(sys, "last_value")


def step_aside() -> bool:
    """Undoes what led to this file, and imports the `sitecustomize` that it hid, if there is one."""
    folder = os.environ.pop("PYTHONPATH")
    sys.path.remove(folder)
    sys.path_importer_cache.pop(folder, None)
    del sys.modules["sitecustomize"]
    try:
        __import__("sitecustomize")
    except ImportError as error:
        if error.name != "sitecustomize":
            raise
        return False
    return True


def preload(modules: "list[str]") -> None:
    """Imports modules for the script. Fails if the script would have found other files by those names."""
    folder = os.path.dirname(os.path.realpath(sys.argv[0]))
    try:
        beside_script = {name.partition(".")[0] for name in os.listdir(folder)}
    except PermissionError:
        beside_script = set()
    before = set(sys.modules)
    for module in modules:
        if module in beside_script:
            sys.path.append(folder)
            __import__(module)
            sys.path.pop()
        else:
            __import__(module)
    sys.path_importer_cache.pop(folder, None)
    for module in (set(sys.modules) - before) & beside_script:
        if not getattr(sys.modules[module], "__file__", "").startswith(folder + os.sep):
            raise ImportError("a file beside the script hides a standard module")


def become_program(warden: "socket", libc: CLibrary) -> None:
    """Takes on one case's confinement, files and arguments. The server never sees them."""
    request, [(_, _, passed)], _, _ = warden.recvmsg(LARGEST_REQUEST, ROOM_FOR_DESCRIPTORS)
    *descriptors, ruleset = memoryview(passed).cast("i")
    directory, filters, *arguments = request.split(b"\0")
    _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)
    os.setpgid(0, 0)
    os.chdir(directory)
    libc.call("syscall", SYS_LANDLOCK_RESTRICT_SELF, ruleset)
    for text in filters.split():
        steps = bytes.fromhex(text.decode())
        fields = (len(steps) // BYTES_IN_FILTER_STEP, libc.address_of(steps))
        program = b"".join(field.to_bytes(8, sys.byteorder) for field in fields)
        libc.call("prctl", PR_SET_SECCOMP, SECCOMP_MODE_FILTER, program)
    warden.send(b"confined")
    warden.close()
    # They arrived in rising order above their targets, so none is overwritten before its turn.
    for target, descriptor in enumerate(descriptors):
        os.dup2(descriptor, target)
    for descriptor in range(len(descriptors), ruleset + 1):
        if descriptor != WARDEN_DESCRIPTOR:
            os.close(descriptor)
    words = [os.fsdecode(argument) for argument in arguments]
    sys.argv.extend(words)
    getattr(sys, "orig_argv", []).extend(words)


def serve() -> None:
    """Returns only in a child that is ready to run the script."""
    before = set(sys.modules)
    libc = CLibrary()
    warden = __import__("_socket").socket(fileno=WARDEN_DESCRIPTOR)
    for module in set(sys.modules) - before:
        del sys.modules[module]
    preload(warden.recv(LARGEST_REQUEST).decode().split())
    if IS_PYPY:
        # Otherwise each child might start with the collection that is due.
        gc.collect()
    else:
        # `atexit` lets go of a handler's arguments once every handler has run.
        atexit.register(id, QuickExit(libc))
    # The warden, as their tracer, collects the children.
    _signal.signal(_signal.SIGCHLD, _signal.SIG_IGN)
    # This tells the warden that we are ready. From now on it lets us run for one fork at a time.
    os.kill(os.getpid(), _signal.SIGSTOP)
    while os.fork():
        pass
    become_program(warden, libc)


def serve_after(last_step: "Callable[[], object]") -> None:
    """Whatever goes wrong, the script must not run: the warden then starts it afresh."""
    try:
        last_step()
        serve()
    except BaseException:  # noqa: BLE001
        os._exit(1)


def main() -> None:
    try:
        hid_another = step_aside()
    except BaseException:  # noqa: BLE001
        os._exit(1)
    if sys.version_info < (3, 8):  # noqa: UP036
        os._exit(1)
    if site.ENABLE_USER_SITE:
        # `site` has one more step to go, which every child would repeat.
        last_step = site.execusercustomize
        site.execusercustomize = lambda: serve_after(last_step)
    else:
        serve_after(lambda: None)
    if not hid_another:
        # `site` expects this, and no module is left behind.
        raise ModuleNotFoundError(name="sitecustomize")


if __name__ == "sitecustomize":
    main()
