"""Both launchers, from another folder, in a path with a space and Chinese characters."""

import os
import shutil
import subprocess
import sys
import unittest

from exercises._kata.tests.toy import RIGHT, ToyCourse, write

POWERSHELL = shutil.which("pwsh")


class LauncherTests:
    def setUp(self):
        super().setUp()
        self.install_runner()

    def launch(self, *arguments, **variables):
        environment = os.environ | {"PYTHON": sys.executable} | variables
        done = subprocess.run(
            [*self.launcher(), *arguments],
            cwd=self.scratch,
            env=environment,
            input=b"",
            capture_output=True,
        )
        return done.returncode, (done.stdout + done.stderr).decode("utf-8", "replace")

    def test_the_exit_status_is_passed_on(self):
        self.assertEqual(self.launch("check", "sums")[0], 1)
        self.assertEqual(self.launch("check", "nothing")[0], 2)
        write(self.sums.folder / "sums.py", RIGHT)
        self.assertEqual(self.launch("check", "toy 课程/exercises/01_sums")[0], 0)

    def test_relative_paths_and_arguments_stay_the_callers(self):
        write(self.scratch / "my file.py", "import scheduler, sys; print(sys.argv[1:])")
        status, printed = self.launch("run", "my file.py", "a b", "--flag")
        self.assertEqual((status, printed.strip()), (0, "['a b', '--flag']"))

    def test_a_wrong_python_setting_is_named(self):
        status, printed = self.launch("check", PYTHON="no-such-python")
        self.assertEqual(status, 2)
        self.assertIn("no-such-python", printed)

    @unittest.skipIf(os.name == "nt", "the fake Pythons are shell scripts")
    def test_a_fake_python_is_passed_over(self):
        folder = self.scratch / "bin"
        for name in ["python", "python3"]:
            write(folder / name, "#!/bin/sh\nexit 0\n")
            (folder / name).chmod(0o755)
        (folder / "dirname").symlink_to(shutil.which("dirname"))
        status, printed = self.launch("trace", PYTHON="", PATH=str(folder))
        self.assertEqual(status, 2)
        self.assertIn("no Python 3.11 or newer", printed)

        write(folder / "python3.12", f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
        (folder / "python3.12").chmod(0o755)
        self.assertEqual(self.launch("trace", PYTHON="", PATH=str(folder))[0], 0)


@unittest.skipIf(os.name == "nt", "needs sh")
class Shell(LauncherTests, ToyCourse):
    def launcher(self):
        return ["/bin/sh", self.root / "run_tests.sh"]


@unittest.skipUnless(POWERSHELL, "needs PowerShell")
class PowerShell(LauncherTests, ToyCourse):
    def launcher(self):
        policy = ["-ExecutionPolicy", "Bypass"]
        return [POWERSHELL, "-NoProfile", *policy, "-File", self.root / "run_tests.ps1"]

    def test_only_an_old_powershell_doubles_a_final_backslash(self):
        write(self.scratch / "show.py", "import sys; print('|'.join(sys.argv[1:]))")
        arguments = ["run", "show.py", "a b\\", "c\\", "d\\ e", "-x"]
        self.assertEqual(self.launch(*arguments)[1].strip(), "a b\\|c\\|d\\ e|-x")
        script = self.root / "run_tests.ps1"  # make it take this PowerShell for an old one
        write(script, script.read_bytes().replace(b"Major -lt 6", b"Major -lt 99"))
        self.assertEqual(self.launch(*arguments)[1].strip(), "a b\\\\|c\\|d\\ e|-x")
