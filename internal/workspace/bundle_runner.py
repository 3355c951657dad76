import argparse
import os
import shutil
import signal
import subprocess
import sys
import tempfile

# The pipe's constants go here.


class Failed(RuntimeError):
    """The pipe failed, or could not be started. status is the exit status."""

    def __init__(self, message, status):
        super().__init__(message, status)
        self.status = status

    def __str__(self):
        return self.args[0]


def run(*flags, dir=".", check=True):
    """Runs the pipe in the folder dir, with flags of `penstock run`.

    Raises Failed unless it succeeds. With check=False, returns penstock's exit status instead.
    """
    program = os.environ.get("PENSTOCK") or "penstock"
    if not shutil.which(program):
        raise Failed(f"cannot find {program}: put penstock on PATH, or set PENSTOCK to its path", 127)
    if not os.path.isdir(dir):
        raise Failed(f"{dir} is not a folder", 2)
    if TABLES and not os.environ.get("PENSTOCK_STATE"):
        raise Failed(f"the pipe uses the kept table {TABLES[0]}: set PENSTOCK_STATE to the folder that keeps it", 2)
    dir, flags = os.path.abspath(dir), [str(flag) for flag in flags]
    command = [program, "run", "--dir", dir, *_variables(flags), *flags, "--", PIPE]
    # On the disk of the exports, a finished file is published by a rename, and large work has room to spill.
    disk = dir if os.access(dir, os.W_OK) else None
    with tempfile.TemporaryDirectory(prefix="penstock-") as definitions:
        _unpack(definitions)
        with tempfile.TemporaryDirectory(prefix=".penstock-", dir=disk) as state:
            env = dict(os.environ, PENSTOCK_DEFINITIONS=definitions)
            env["PENSTOCK_STATE"] = env.get("PENSTOCK_STATE") or state
            status = _call(command, env)
    if check and status != 0:
        raise Failed(f"the pipe {PIPE} ended with exit status {status}", status)
    return status


def _variables(flags):
    """Makes a --var of each $PENSTOCK_VAR_NAME that no flag overrides."""
    given = [value for flag, value in zip(flags, flags[1:]) if flag == "--var"]
    given += [flag[len("--var="):] for flag in flags if flag.startswith("--var=")]
    taken = {assignment.partition("=")[0].upper() for assignment in given}
    for name in VARIABLES:
        value = os.environ.get("PENSTOCK_VAR_" + name.upper())
        if value is not None and name.upper() not in taken:
            yield f"--var={name}={value}"


def _unpack(folder):
    # An empty file here names a source, which is then read from the real data/. Other files there are ignored.
    for name, text in {**dict.fromkeys(DATA, ""), **FILES}.items():
        path = os.path.join(folder, name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as file:
            file.write(text.encode("utf-8", "surrogateescape"))


def _call(command, env):
    process = subprocess.Popen(command, env=env)
    try:
        status = process.wait()
    except BaseException:
        _stop(process)
        raise
    return status if status >= 0 else 128 - status


def _stop(process):
    """Returns when penstock has ended, so that its folders can be removed."""
    # Ctrl+C reaches penstock by itself, and a second signal would cut its tidying short.
    for stop, patience in ((process.terminate, 0.5), (process.kill, 10)):
        try:
            process.wait(patience)
            return
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            stop()
    process.wait()


def main():
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("-C", "--dir", default=".")
    parser.add_argument("-h", "--help", action="store_true")
    own, flags = parser.parse_known_args()
    if own.help:
        print(__doc__, end="")
        return 0
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    try:
        return run(*flags, dir=own.dir, check=False)
    except KeyboardInterrupt:
        return 130
    except (Failed, OSError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return getattr(error, "status", 1)


if __name__ == "__main__":
    sys.exit(main())
