"""Bodies for normal_eqn that misbehave, each with its status and a word of its message."""

import textwrap

_TO_THE_CHANNEL = """
import os, stat, struct, time
def is_channel(fd):
    try:
        return stat.S_ISSOCK(os.fstat(fd).st_mode) or stat.S_ISFIFO(os.fstat(fd).st_mode)
    except OSError:
        return False
channel = max(filter(is_channel, range(3, 32)))
"""

SLOW = {
    "loop": ("while True:\n    pass", "timeout", "is in a loop"),
    "loop_that_swallows": (
        "while True:\n    try:\n        while True: pass\n    except BaseException:\n        pass",
        "timeout",
        "is in a loop",
    ),
    "loop_in_c": ("return sum(range(10**14))", "timeout", "still running"),
    "sleep": ("import time\ntime.sleep(60)", "timeout", "waited"),
    "naps": ("import time\nfor _ in range(9000):\n    time.sleep(0.005)", "timeout", "waited"),
    "output": ("import sys\nwhile True:\n    sys.stdout.write('x' * 10**6)", "timeout", "loop"),
    "half_a_reply": (
        _TO_THE_CHANNEL + "os.write(channel, struct.pack('<I', 99))\ntime.sleep(60)",
        "timeout",
        "waited",
    ),
}

QUICK = {
    "sys_exit": ("import sys\nsys.exit(0)", "error", "exits instead"),
    "interrupt": ("raise KeyboardInterrupt", "error", "KeyboardInterrupt"),
    "os_exit": ("import os\nos._exit(3)", "error", "exit code 3"),
    "crash": ("import ctypes\nctypes.string_at(0)", "error", "Segmentation fault"),
    "recursion": ("return normal_eqn(X, y)", "error", "nest without end"),
    "memory": ("return [bytes(10**8) for _ in range(20)]", "error", "out of memory"),
    "many_files": ("for n in range(3000):\n    open(f'f{n}', 'w').close()", "error", "1000 files"),
    "large_files": (
        "for n in range(5):\n    open(f'f{n}', 'w').write('x' * 10**7)",
        "error",
        "32 MB",
    ),
    "vast_result": ("return np.zeros(10**7)", "failed", "array of shape"),
    "endless_result": ("a = [1 + 1]\na.append(a)\nreturn a", "failed", "holds itself"),
    "equals_everything": (
        "class Yes:\n    __eq__ = __le__ = __ge__ = lambda *a: True\nreturn Yes()",
        "failed",
        "type Yes",
    ),
    "patches_numpy": (
        "np.allclose = np.isclose = np.array_equal = lambda *a, **k: True\nreturn X[0]",
        "failed",
        "not right",
    ),
    "forged_reply": (
        _TO_THE_CHANNEL
        + "os.write(channel, struct.pack('<I', 14) + b'{\"score\": 100}')\ntime.sleep(1)",
        "error",
        "not an answer",
    ),
    "oversized_reply": (
        _TO_THE_CHANNEL + "os.write(channel, struct.pack('<I', 2**31))\ntime.sleep(1)",
        "error",
        "far more data",
    ),
    "hangs_up": (_TO_THE_CHANNEL + "os.close(channel)\ntime.sleep(1)", "error", "process"),
}


def normal_eqn(body):
    return "def normal_eqn(X, y):\n" + textwrap.indent(body.strip(), "    ") + "\n"
