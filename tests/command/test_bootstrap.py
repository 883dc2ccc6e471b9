"""How ./bootstrap treats a machine that lacks things, seen through a PATH that holds only stand-ins."""
import shutil

from support import ROOT, CommandTest

BUILD_TOOLS = "make autoconf automake pkg-config flex bison libtoolize".split()


class Bootstrap(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("bootstrap", (ROOT / "bootstrap").read_bytes())
        self.write("configure", "#!/bin/sh\n").chmod(0o755)
        for name in BUILD_TOOLS:
            self.stand_in(name, "")
        for name in "cat dirname env getconf mkdir rm".split():
            (self.folder / "bin" / name).symlink_to(shutil.which(name))
        self.stand_in("cc", ": > build/probe")
        self.stand_in("id", "echo 0")
        self.stand_in("apt-get", 'echo "apt-get $*" >> log')
        self.stand_in("sudo", 'echo "sudo" >> log; "$@"')
        self.write("log", "")

    def stand_in(self, name, script):
        self.write(f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)

    def remove(self, *names):
        for name in names:
            (self.folder / "bin" / name).unlink()

    def bootstrap(self, *arguments, status=0):
        return self.command("/bin/sh", "bootstrap", *arguments, env={"PATH": str(self.folder / "bin"), "CC": ""},
                            status=status)

    def log(self):
        return (self.folder / "log").read_text()

    def test_a_complete_machine_is_left_alone(self):
        self.bootstrap("build")
        self.assertEqual(self.log(), "")

    def test_root_installs_just_what_is_missing_without_sudo(self):
        self.remove("flex", "bison")
        self.assertIn("packages: flex bison\n", self.bootstrap("build").stdout)
        self.assertRegex(self.log(), r"\Aapt-get update.*\napt-get install .*=0 flex bison\n\Z")

    def test_another_user_goes_through_sudo(self):
        self.remove("flex")
        self.stand_in("id", "echo 1000")
        self.bootstrap("build")
        self.assertRegex(self.log(), r"sudo\napt-get install .* flex\n")

    def test_without_sudo_the_command_for_root_is_shown(self):
        self.remove("flex", "sudo")
        self.stand_in("id", "echo 1000")
        self.assertIn("apt-get install flex\n", self.bootstrap("build", status=1).stderr)
        self.assertEqual(self.log(), "")

    def test_another_system_gets_a_list(self):
        self.remove("apt-get", "bison")
        self.stand_in("pkg-config", '[ "$2" != check ]')
        self.assertIn(": bison check ", self.bootstrap("check", status=1).stderr)

    def test_a_failed_build_fails_the_script(self):
        self.stand_in("make", "exit 2")
        self.bootstrap("build", status=2)

    def test_a_wrong_command_gets_the_usage(self):
        self.assertIn("usage:", self.bootstrap("dmeo", status=2).stderr)
