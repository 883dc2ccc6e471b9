"""Installs what the build has packed, in a folder outside the checkout, as a user would."""
import os
import shlex
import shutil
import tempfile
from pathlib import Path

from support import BUILD, ROOT, run

HERE = Path(__file__).resolve().parent
BINDINGS = ROOT / "src" / "bindings"
PORTS = BUILD / "ports"
WINDOWS = PORTS / "windows"
DOTNET = shlex.split(os.environ.get("DOTNET", "dotnet"))
MINGW = "x86_64-w64-mingw32-gcc"


def must(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, f"{' '.join(done.args)}: status {done.returncode}\n{done.stdout[-4000:]}{done.stderr[-4000:]}"
    return done.stdout


def scratch(case):
    """A folder that lasts for all the tests of a class."""
    folder = tempfile.TemporaryDirectory(prefix="skirmish-")
    case.addClassCleanup(folder.cleanup)
    return Path(folder.name)


def install_npm_package(folder):
    (package,) = PORTS.glob("skirmish-*.tgz")
    must("npm", "install", "--offline", "--no-audit", "--no-fund", "--prefix", folder, package)


def build_dotnet_program(folder, source):
    """Builds one source file against the package, in the example's project, and gives the command that runs it.

    The analysers are its linter.
    """
    folder.mkdir()
    for path in source, BINDINGS / "dotnet" / "example" / "Example.csproj", BINDINGS / "dotnet" / "nuget.config":
        shutil.copy(path, folder)
    must(*DOTNET, "build", "--disable-build-servers", "--source", PORTS, "--output", "out", "-p:AnalysisMode=Recommended",
         cwd=folder, env={"NUGET_PACKAGES": str(folder.parent / "packages")})
    return [*DOTNET, folder / "out" / "Example.dll"]
