"""Reads the public C headers, as far as a binding needs: constants, enums, structures, callbacks and functions.

It knows only the plain style that those headers keep to, and stops at a declaration that it cannot read.
"""
import os.path
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterable

# Names that would shadow one of the host language's own.
RENAMED = {"sk_event": "BattleEvent", "sk_error": "ErrorText", "sk_span": "SourceSpan", "sk_type": "ValueKind",
           "sk_value": "Fraction"}


@dataclass
class Variable:
    name: str
    type: str  # without const or stars
    pointers: int
    is_const: bool
    length: int  # of an array; otherwise 0
    comment: str = ""


@dataclass
class Member:
    name: str  # in lower case, without the prefix that its enum's members share
    value: int
    comment: str


@dataclass
class Function:
    result: Variable
    parameters: list[Variable]


@dataclass
class Header:
    constants: dict[str, int] = field(default_factory=dict)
    enums: dict[str, list[Member]] = field(default_factory=dict)
    structures: dict[str, list[Variable]] = field(default_factory=dict)
    callbacks: dict[str, Function] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)


def pascal(name: str) -> str:
    return RENAMED.get(name) or name.lower().removeprefix("sk_").title().replace("_", "")


def camel(name: str) -> str:
    return re.sub(r"_(.)", lambda found: found[1].upper(), name)


def without_comments(text: str) -> str:
    return re.sub(r"/\*.*?\*/", " ", text, flags=re.S)


def commented(body: str, separator: str) -> list[tuple[str, str]]:
    """The entries of an enum or a structure, each with the comment that ends its line."""
    body = re.sub(r"^ */\*.*?\*/", "", body, flags=re.S | re.M)
    entries = []
    for code, comment in re.findall(r"([^/\n]+)(?:/\*(.*?)\*/)?", body, re.S):
        words = " ".join(word for word in comment.split() if word != "*")
        listed = [entry.strip() for entry in code.split(separator) if entry.strip()]
        entries += [(entry, words if entry == listed[-1] else "") for entry in listed]
    return entries


def read_variables(header: Header, text: str, comment: str = "") -> list[Variable]:
    """Such as `const char *name` or `int32_t x, y`."""
    if "(*" in text:
        return [Variable(re.findall(r"\(\*(\w+)", text)[0], "void", 1, False, 0, comment)]
    kind, declarators = re.findall(r"(\w+)(.*)", re.sub(r"\b(const|struct)\b", "", text), re.S)[0]
    variables = []
    for declarator in declarators.split(","):
        name, size = re.findall(r"(\w+)(?:\[(\w+)\])?", declarator)[0]
        length = header.constants[size] if size.startswith("SK_") else int(size or 0)
        variables.append(Variable(name, kind, declarator.count("*"), text.startswith("const"), length, comment))
    return variables


def read_function(header: Header, result: str, parameters: str) -> Function:
    listed = [] if parameters == "void" else parameters.split(",")
    return Function(read_variables(header, result)[0], [read_variables(header, text.strip())[0] for text in listed])


def read_enum(body: str) -> list[Member]:
    members: list[Member] = []
    for entry, comment in commented(body, ","):
        name, _, given = (part.strip() for part in entry.partition("="))
        members.append(Member(name, int(given, 0) if given else members[-1].value + 1 if members else 0, comment))
    prefix = os.path.commonprefix([member.name for member in members]).rpartition("_")[0]
    return [Member(member.name[len(prefix) + 1:].lower(), member.value, member.comment) for member in members]


def read(paths: Iterable[Path]) -> Header:
    header = Header()
    text = "\n".join(path.read_text(encoding="utf-8") for path in paths)
    for name, value in re.findall(r"^#define (SK_\w+) \(?(-?\d+)\)?(?: +/\*.*)?$", text, re.M):
        header.constants[name] = int(value)
    for kind, name, body in re.findall(r"^typedef (enum|struct) (\w+) \{(.*?)\} \2;", text, re.M | re.S):
        if kind == "enum":
            header.enums[name] = read_enum(body)
        else:
            header.structures[name] = [variable for entry, comment in commented(body, ";")
                                       for variable in read_variables(header, entry, comment)]
    code = without_comments(text)
    for result, name, parameters in re.findall(r"^typedef ([^;{(]+)\(\*(\w+)\)\((.*?)\);", code, re.M | re.S):
        header.callbacks[name] = read_function(header, result + name, parameters)
    for result, name, parameters in re.findall(r"^SK_API ([^;(]+?)(\w+)\((.*?)\);", code, re.M | re.S):
        header.functions[name] = read_function(header, result + name, parameters)
    if len(header.functions) != len(re.findall(r"^SK_API\b", code, re.M)):
        raise ValueError("a function's declaration could not be read")
    return header
