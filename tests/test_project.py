import json
import os
import runpy
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_generated_files_are_current():
    generated = runpy.run_path(str(ROOT / "scripts" / "generate.py"))["generated"]()
    stale = [path.name for path, text in generated.items() if path.read_text() != text]
    assert stale == [], "run `make generate`"


def test_the_wheel_does_the_main_job_outside_the_checkout(tmp_path, project, environment):
    def run(*command):
        result = subprocess.run(
            command, cwd=project, env=environment, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    # By way of the source distribution, so that both are known to be whole.
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT)
    [wheel] = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env")
    python = tmp_path / "env" / "bin" / "python"
    run(
        sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", wheel
    )
    # The dependencies are borrowed. A folder added this way brings none of its own .pth files.
    packages = Path(run(python, "-c", "import site; print(site.getsitepackages()[0])").strip())
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib") + os.linesep)
    assert str(tmp_path) in run(python, "-c", "import handrail; print(handrail.__file__)")

    handrail = python.with_name("handrail")
    run(handrail, "init")
    assert json.loads(run(handrail, "build", "--json"))["rules"] > 0
    assert run(handrail, "test").endswith(" 0 failed\n")
