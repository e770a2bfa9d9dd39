"""Installs WebKit, Firefox and their drivers, and runs the tests that use them."""

import os
import shutil
import subprocess

from buildsteps import tools
from buildsteps.workspace import BUILD, ROOT, BuildError, locked, run, say

TESTS = ROOT / "tests" / "other_browsers"
_DEBIAN_PACKAGES = {
    "WebKitWebDriver": "webkit2gtk-driver",
    "firefox-esr": "firefox-esr",
    "xvfb-run": "xvfb",
    "xauth": "xauth",
}
_GECKODRIVER = BUILD / "geckodriver"


def test(pytest_arguments: list[str]) -> int:
    with locked():
        tools.install_test_tools()
        tools.install_test_tools(TESTS / "requirements.txt")
        _install_browsers()
        _install_geckodriver()
    # WebKit's driver has no headless mode, so both browsers get a screen that nobody sees.
    on_a_screen = ("xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x1000x24")
    command = (*on_a_screen, str(tools.VENV_PYTHON), "-m", "pytest", str(TESTS), *pytest_arguments)
    path = os.pathsep.join([os.environ["PATH"], str(_GECKODRIVER / "bin")])
    return subprocess.run(
        command, cwd=ROOT, env=os.environ | {"PATH": path}, check=False
    ).returncode


def _install_browsers() -> None:
    missing = [name for program, name in _DEBIAN_PACKAGES.items() if not shutil.which(program)]
    if not missing:
        return
    remedy = f"These tests need Debian's {', '.join(missing)}. Install them, and try again."
    if not tools.can_use_apt():
        raise BuildError(remedy)
    say(f"Installing {', '.join(missing)}...")
    run("apt-get", "update", failure=remedy)
    tools.apt_install(*missing, failure=remedy)


def _install_geckodriver() -> None:
    """Debian does not package Firefox's driver."""
    if shutil.which("geckodriver") or (_GECKODRIVER / "bin/geckodriver").exists():
        return
    remedy = "These tests need Mozilla's geckodriver. Put it on PATH, and try again."
    if not shutil.which("micromamba"):
        raise BuildError(remedy)
    say("Installing geckodriver...")
    create = ("micromamba", "create", "--yes", "--channel", "conda-forge", "--prefix")
    run(*create, _GECKODRIVER, "geckodriver=0.37.1", failure=remedy)
