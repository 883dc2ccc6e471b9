"""Runs the command on a real pseudo-terminal, as a person at a keyboard would."""
import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios

from support import PATIENCE, SKIRMISH, CommandTest

TAB, ENTER, UP, LEFT, CONTROL_C, CONTROL_D, CONTROL_U = "\t", "\r", "\x1b[A", "\x1b[D", "\x03", "\x04", "\x15"
STYLING = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\r\a]")


class Keyboard:
    def __init__(self, arguments, folder, program):
        self.descriptor, far_end = pty.openpty()
        fcntl.ioctl(far_end, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 120, 0, 0))
        environment = {**os.environ, "TERM": "xterm", "LC_ALL": "C", "HOME": str(folder), "XDG_STATE_HOME": ""}
        environment.pop("EDITRC", None)
        self.process = subprocess.Popen([*program, *map(str, arguments)], cwd=folder, env=environment, stdin=far_end,
                                        stdout=far_end, stderr=far_end, start_new_session=True,
                                        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))
        os.close(far_end)
        self.raw = b""
        self.seen = 0

    def read(self):
        """False once the command has closed the terminal."""
        if not select.select([self.descriptor], [], [], PATIENCE)[0]:
            raise AssertionError(f"the command went quiet after {self.raw[-2000:]}")
        try:
            chunk = os.read(self.descriptor, 65536)
        except OSError:
            chunk = b""
        self.raw += chunk
        return bool(chunk)

    def expect(self, text):
        """Waits for some text, and returns what was shown between the last text waited for and its end."""
        while True:
            shown = STYLING.sub("", self.raw.decode(errors="ignore"))
            start, found = self.seen, shown.find(text, self.seen)
            if found >= 0:
                self.seen = found + len(text)
                return shown[start:self.seen]
            if not self.read():
                raise AssertionError(f"the command ended without {text!r}, after {shown[start:]!r}")

    def press(self, keys):
        """Waits until the editor has the terminal, or else the kernel would take keys such as Ctrl-D for its own."""
        while termios.tcgetattr(self.descriptor)[3] & termios.ICANON and self.process.poll() is None:
            select.select([], [], [], 0.005)
        os.write(self.descriptor, keys.encode())

    def enter(self, keys, prompt):
        """Types a line, and returns all that is shown up to the next prompt."""
        self.press(keys + ENTER)
        return self.expect("\n" + prompt)

    def interrupt(self, prompt):
        self.press(CONTROL_C)
        return self.expect("\n" + prompt)

    def wait(self):
        while self.read():
            pass
        return self.process.wait(PATIENCE)

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.descriptor)


class TerminalTest(CommandTest):
    def keyboard(self, *arguments, program=(SKIRMISH,)):
        keyboard = Keyboard(arguments, self.folder, program)
        self.addCleanup(keyboard.close)
        return keyboard
