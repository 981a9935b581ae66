"""The template file. docs/site-mode.md describes the format."""

import json
import os
import re
from os import PathLike
from pathlib import Path
from typing import Any

from unhusk.errors import UnhuskError
from unhusk.site.index import Place

FORMAT = "unhusk template"
VERSION = 1
MAX_BYTES = 32 * 2**20
_FINGERPRINT = re.compile("[0-9a-f]{10}")


def write(path: str | PathLike[str], fields: dict[str, Any]) -> None:
    """Write a template's fields beside `path`, then move the file into place."""
    head = {"format": FORMAT, "version": VERSION} | {name: value for name, value in fields.items() if name != "places"}
    lines = "".join(f"{_json(name)}: {_json(value)},\n" for name, value in head.items())
    rows = ",\n".join(map(_row, fields["places"]))
    data = f'{{\n{lines}"paths": {{\n{rows}\n}}\n}}\n'.encode()
    try:
        target = Path(path).resolve()
        draft = target.parent / f".{os.urandom(8).hex()}.tmp"
        try:
            with draft.open("xb") as file:
                if target.is_file():
                    draft.chmod(target.stat().st_mode)
                elif target.exists():
                    raise UnhuskError(f"cannot write the template to {path}: it is not a regular file")
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UnhuskError(f"cannot write the template to {path}: {error.strerror}") from error


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _row(place: Place) -> str:
    """A path on a line of its own, with a further line for each repeat."""
    facts = [
        f'"{name}": {_json(value)}' for name, value in place._replace(path="", repeats=())._asdict().items() if value
    ]
    if place.repeats:
        repeats = ",\n".join(f'    "{mark:010x}": {_json(text)}' for mark, text in place.repeats)
        facts.append(f'"repeats": {{\n{repeats}}}')
    return f"  {_json(place.path)}: {{{', '.join(facts)}}}"


def is_template(path: Path) -> bool:
    """Whether a file starts as a template does, even a damaged or a newer one."""
    with path.open("rb") as file:
        return f'"{FORMAT}"'.encode() in file.read(200)


def read(path: str | PathLike[str]) -> dict[str, Any]:
    """A template's fields, checked."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UnhuskError(f"cannot read the template {path}: {error.strerror}") from error
    if len(data) > MAX_BYTES:
        raise UnhuskError(f"{path} is not a template: it is over {MAX_BYTES >> 20} MiB")
    try:
        record = json.loads(data)
        _json(record).encode()  # an escape can make half of a surrogate pair, which no output could hold
    except (ValueError, RecursionError) as error:
        raise UnhuskError(f"{path} is damaged or not a template: it is not valid JSON ({error})") from error
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise UnhuskError(f"{path} is not a template; make one with `unhusk learn`")
    try:
        if (version := _number(record, "version", 1)) > VERSION:
            raise UnhuskError(
                f"{path} has template version {version}, and this unhusk reads up to {VERSION}; upgrade it"
            )
        return _fields(record)
    except ValueError as error:
        raise UnhuskError(f"the template {path} is damaged: {error}") from error


def _fields(record: dict[str, Any]) -> dict[str, Any]:
    _only(record, ("format", "version", "samples", "site_name", "repeats_per_page", "paths"))
    places = []
    for path, row in _typed(record, "paths", dict).items():
        try:
            places.append(_place(path, row))
        except ValueError as error:
            raise ValueError(f"at the path {json.dumps(path[:200])}, {error}") from error
    return {
        "samples": _number(record, "samples", 2),
        "site_name": None if record.get("site_name") is None else _typed(record, "site_name", str),
        "repeats_per_page": _number(record, "repeats_per_page", 0),
        "places": tuple(sorted(places)),
    }


def _place(path: str, row: object) -> Place:
    if not isinstance(row, dict):
        raise ValueError("an object is expected")
    _only(row, Place._fields[1:])
    defaults: dict[str, Any] = Place._field_defaults | {"repeats": {}}
    row = defaults | row
    repeats = _typed(row, "repeats", dict)
    if not all(_FINGERPRINT.fullmatch(mark) and isinstance(text, str) for mark, text in repeats.items()):
        raise ValueError('"repeats" must map fingerprints of ten hexadecimal digits to text')
    return Place(
        path=path,
        varying=_number(row, "varying", 0),
        body=_fraction(row, "body"),
        main=_typed(row, "main", bool),
        author=_typed(row, "author", bool),
        date=_typed(row, "date", bool),
        repeats=tuple(sorted((int(mark, 16), text) for mark, text in repeats.items())),
    )


def _only(record: dict[str, Any], names: tuple[str, ...]) -> None:
    for name in record:
        if name not in names:
            raise ValueError(f"{json.dumps(name[:40])} is not a known key")


def _typed(record: dict[str, Any], name: str, kind: type) -> Any:
    if not isinstance(value := record.get(name), kind):
        expected = {dict: "an object", str: "text", bool: "true or false"}[kind]
        raise ValueError(f'"{name}" must be {expected}')
    return value


def _fraction(record: dict[str, Any], name: str) -> float:
    if type(value := record[name]) not in (int, float) or not 0 <= value <= 1:
        raise ValueError(f'"{name}" must be a number from 0 to 1')
    return float(value)


def _number(record: dict[str, Any], name: str, low: int) -> int:
    value = record.get(name)
    if type(value) is not int or not low <= value <= 10**9:
        raise ValueError(f'"{name}" must be a whole number from {low} to a billion')
    return value
