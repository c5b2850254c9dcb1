"""The installer's pins. The installer itself is tried by packaging/check_under_wine.py."""

import re
import tomllib

from packaging.requirements import Requirement

WINDOWS = {"sys_platform": "win32", "platform_machine": "AMD64"}


def test_the_pinned_wheels_meet_every_requirement_on_windows(root):
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    pins = dict(line.split("==") for line in (root / "packaging" / "wheels.txt").read_text().splitlines())
    unmet = [
        str(need)
        for need in map(Requirement, project["dependencies"])
        if (not need.marker or need.marker.evaluate(WINDOWS))
        and not (need.name in pins and pins[need.name] in need.specifier)
    ]
    assert not unmet, "Run packaging/build-installer --renew-pins."


def test_the_runtime_is_pinned_to_builds_and_has_the_cpp_library(root):
    pins = (root / "packaging" / "runtime.txt").read_text().splitlines()
    assert all(re.fullmatch(r"[\w-]+=[\w.]+=\w+", pin) for pin in pins)
    assert {"python", "vc14_runtime"} <= {pin.partition("=")[0] for pin in pins}
