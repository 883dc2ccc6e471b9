"""typescript.py HEADER...: prints the headers' types, and how 32-bit WebAssembly lays their structures out."""
import json
import sys
from pathlib import Path

from header import Header, Variable, camel, pascal, read

SIZES = {"bool": 1, "char": 1, "int64_t": 8, "uint64_t": 8, "double": 8}
# How Memory reads each C type, and what it gives.
SCALARS = {"bool": ("bool", "boolean"), "int32_t": ("int32", "number"), "uint32_t": ("uint32", "number"),
           "size_t": ("uint32", "number"), "int64_t": ("int64", "bigint"), "uint64_t": ("int64", "bigint"),
           "double": ("double", "number")}
# A game does sums with an event's figures, and a bigint would mix with none of its own.
ROUNDED = {"sk_event"}
# Their `text` points into the source, and ends with its line.
QUOTING = {"sk_place", "sk_span"}


def measure(header: Header, variable: Variable) -> tuple[int, int]:
    """The size and alignment of one element."""
    if variable.type in header.structures and not variable.pointers:
        return lay_out(header, variable.type)[1:]
    size = 4 if variable.pointers else SIZES.get(variable.type, 4)
    return size, size


def lay_out(header: Header, name: str) -> tuple[list[int], int, int]:
    """The offsets of a structure's fields, its size and its alignment."""
    offsets, end, strictest = [], 0, 1
    for variable in header.structures[name]:
        size, alignment = measure(header, variable)
        offsets.append(end + -end % alignment)
        end, strictest = offsets[-1] + size * (variable.length or 1), max(strictest, alignment)
    return offsets, end + -end % strictest, strictest


def describe(header: Header, owner: str, variable: Variable) -> tuple[str, str]:
    """The expression for a field's format, and the type of its value."""
    if variable.type == "char" and variable.pointers < 2:
        is_line = owner in QUOTING and variable.name == "text"
        return '"line"' if is_line else '"text"' if variable.pointers else '"characters"', "string"
    if variable.pointers or variable.type in header.callbacks:
        return '"uint32"', "number"
    if variable.type in header.enums or variable.type in header.structures:
        form, kind = pascal(variable.type), pascal(variable.type)
    elif variable.type == "int64_t" and owner in ROUNDED:
        form, kind = '"rounded"', "number"
    else:
        form, kind = json.dumps(SCALARS[variable.type][0]), SCALARS[variable.type][1]
    return form, kind + "[]" * bool(variable.length)


def raw_type(variable: Variable) -> str:
    if variable.pointers or variable.length:
        return "number"
    return {"void": "void", "int64_t": "bigint", "uint64_t": "bigint"}.get(variable.type, "number")


def remark(comment: str) -> str:
    return f"  /** {comment} */\n" if comment else ""


def main() -> None:
    header = read(map(Path, sys.argv[1:]))
    print('// Generated from the C headers.\nimport { Enumeration, Structure } from "./memory.js";\n')
    for name, value in header.constants.items():
        print(f"export const {name.removeprefix('SK_')} = {value};")
    for name, members in header.enums.items():
        print(f"\nexport type {pascal(name)} =")
        print("\n".join(f'{remark(member.comment)}  | "{member.name}"' for member in members) + ";")
        values = json.dumps({member.name: member.value for member in members})
        print(f'export const {pascal(name)} = new Enumeration<{pascal(name)}>("{pascal(name)}", {values});')
    for name, variables in header.structures.items():
        offsets, size, _ = lay_out(header, name)
        fields = []
        print(f"\nexport interface {pascal(name)} {{")
        for variable, offset in zip(variables, offsets):
            form, kind = describe(header, name, variable)
            print(f"{remark(variable.comment)}  {camel(variable.name)}: {kind};")
            fields.append(f'["{camel(variable.name)}", {offset}, {form}, {variable.length}, '
                          f"{measure(header, variable)[0]}]")
        print(f"}}\nexport const {pascal(name)} = new Structure<{pascal(name)}>({size}, [{', '.join(fields)}]);")
    print("\nexport interface Functions {")
    for name, function in header.functions.items():
        parameters = ", ".join(f"{variable.name}_: {raw_type(variable)}" for variable in function.parameters)
        print(f"  {name}: ({parameters}) => {raw_type(function.result)};")
    print("}")


if __name__ == "__main__":
    main()
