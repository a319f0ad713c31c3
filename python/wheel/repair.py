"""Usage: repair.py WHEEL FOLDER

Copies the libraries that a wheel needs into it with auditwheel, and adds their licences.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from auditwheel import main, policy
from auditwheel.libc import Libc
from auditwheel.wheeltools import InWheelCtx

# The manylinux policy counts on these, which a server or a container often lacks.
NOT_EVERYWHERE = {"libX11.so.6", "libXext.so.6", "libXrender.so.1", "libexpat.so.1"}


def repair(wheel: Path, scratch: Path) -> Path:
    policies = json.loads(policy._POLICY_JSON_MAP[Libc.GLIBC].read_text())
    for each in policies:
        each["lib_whitelist"] = sorted(set(each["lib_whitelist"]) - NOT_EVERYWHERE)
    policy._POLICY_JSON_MAP[Libc.GLIBC] = path = scratch / "policy.json"
    path.write_text(json.dumps(policies))
    sys.argv = ["auditwheel", "repair", "--wheel-dir", str(scratch), str(wheel)]
    if status := main.main():
        sys.exit(status)
    return next(scratch.glob("*.whl"))


def packages_in(wheel: Path) -> set[str]:
    """The Debian packages that the libraries and the data come from."""
    files = [*wheel.glob("clabi.libs/*"), *wheel.glob("clabi/bundle/*")]
    # auditwheel puts a hash into each library's name.
    patterns = ["*/" + re.sub(r"-[0-9a-f]{8}\.", ".", file.name) for file in files]
    found = subprocess.check_output(["dpkg-query", "--search", *patterns], text=True)
    return {line.split(":")[0] for line in found.splitlines()}


def add_licences(wheel: Path, folder: Path) -> None:
    with InWheelCtx(wheel, folder / wheel.name) as context:
        licences = next(context.path.glob("*.dist-info")) / "licenses" / "bundled"
        shutil.copytree("/usr/share/common-licenses", licences / "common-licenses")
        for package in packages_in(context.path):
            shutil.copy(f"/usr/share/doc/{package}/copyright", licences / package)


if __name__ == "__main__":
    given, folder = (Path(each).resolve() for each in sys.argv[1:])
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        repaired = repair(given, Path(scratch))
        add_licences(repaired, folder)
    print(folder / repaired.name)
