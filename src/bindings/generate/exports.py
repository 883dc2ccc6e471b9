"""exports.py HEADER...: prints the headers' functions, one a line, as Emscripten names them."""
import sys
from pathlib import Path

from header import read

if __name__ == "__main__":
    print("\n".join(f"_{name}" for name in ["malloc", "free", *read(map(Path, sys.argv[1:])).functions]))
