"""Runs a script under pdb with its stdin from a file, while pdb reads the terminal.

Usage: python3 debug_python.py INPUT SCRIPT
"""

import os
import pdb  # noqa: T100
import sys
import traceback
import types


def run_once(debugger: pdb.Pdb, input_path: str, script: str) -> None:
    """Runs the script from its first line, and stops where it raises an exception."""
    with open(input_path, "rb") as recorded:
        os.dup2(recorded.fileno(), 0)
    sys.stdin = os.fdopen(0, closefd=False)
    with open(script, "rb") as source:
        code = compile(source.read(), script, "exec")
    module = types.ModuleType("__main__")
    module.__file__ = script
    sys.modules["__main__"] = module
    debugger.mainpyfile = debugger.canonic(script)
    try:
        debugger.run(code, module.__dict__)
    except pdb.Restart:
        raise
    except SystemExit as leaving:
        print(f"The program exited with {leaving.code!r}.")
    except Exception as error:  # noqa: BLE001
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code is not code:
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        debugger.reset()
        debugger.interaction(None, frames)


def main() -> None:
    """Runs it again for as long as the user types `run`."""
    input_path, script = sys.argv[1:]
    debugger = pdb.Pdb(stdin=os.fdopen(os.dup(0)), stdout=sys.stdout)
    sys.argv = [script]
    sys.path[0] = os.path.dirname(script)
    sys.breakpointhook = debugger.set_trace
    while True:
        try:
            run_once(debugger, input_path, script)
        except pdb.Restart:
            continue
        return


main()
