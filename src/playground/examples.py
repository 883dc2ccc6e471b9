"""Prints the playground's examples as JSON: each script in a folder that no other imports, with the files it needs."""
import json
import os
import re
import sys
from pathlib import Path


def gather(path: Path, texts: dict[Path, str]) -> dict[Path, str]:
    """A file is needed if a string names it, which covers imports and a table's `file:` alike."""
    if path not in texts:
        texts[path] = path.read_text(encoding="utf-8")
        for name in re.findall(r'"([^"\n]+\.(?:skill|csv|tsv))"', texts[path]):
            if (path.parent / name).is_file():
                gather((path.parent / name).resolve(), texts)
    return texts


def main(folder: Path) -> None:
    needs = {script: gather(script, {}) for script in sorted(folder.rglob("*.skill"))}
    imported = {path for script, texts in needs.items() for path in texts if path != script}
    examples = []
    for script, texts in needs.items():
        if script not in imported:
            home = os.path.commonpath([path.parent for path in texts])
            named = script.parent if script.stem == script.parent.name else script.with_suffix("")
            examples.append({"name": named.relative_to(folder).as_posix(),
                             "main": script.relative_to(home).as_posix(),
                             "files": {path.relative_to(home).as_posix(): text for path, text in texts.items()}})
    json.dump(examples, sys.stdout)


main(Path(sys.argv[1]).resolve())
