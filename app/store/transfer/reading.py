"""Read an export into a scratch database, check it, and bring it to the latest schema."""

import io
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import IO, Any

import ijson

from upcard.app.store.database import StoreError
from upcard.app.store.migrations import latest_version, migrate
from upcard.app.store.settings.profiles import list_profiles
from upcard.app.store.transfer.exporting import FORMAT, HEADER, HEADER_KEYS, Checksum
from upcard.app.store.transfer.tables import StoredTable, exported_tables, insertion
from upcard.engine.errors import InputError, quoted

MAX_ROW_MEGABYTES = 32

_NOT_OURS = "This is not a file that Upcard exported. Use the JSON export from the Progress page."
_EDITED = "The file has been edited or damaged since it was exported"
_BAD_VALUES = (sqlite3.IntegrityError, sqlite3.DataError, OverflowError, UnicodeEncodeError)
_END_OF_LIST, _END_OF_OBJECT = ("end_array", None), ("end_map", None)


@contextmanager
def read_export(file: IO[bytes]) -> Iterator[sqlite3.Connection]:
    """SQLite deletes the scratch file when it is closed, or when the process is killed."""
    with closing(sqlite3.connect("", isolation_level=None)) as scratch:
        scratch.row_factory = sqlite3.Row
        scratch.execute("PRAGMA foreign_keys = ON")
        try:
            scratch.execute("BEGIN")
            _ExportReader(file, scratch).read()
            migrate(scratch)
            scratch.execute("COMMIT")
        except sqlite3.OperationalError as error:
            raise StoreError(
                f"The file could not be unpacked in the temporary folder ({error})."
            ) from error
        list_profiles(scratch)  # one that cannot be read is refused before anything is merged
        yield scratch


class _Utf8:
    """The file as the parser wants it, whichever of JSON's encodings it was saved in."""

    def __init__(self, file: IO[bytes]) -> None:
        encoding = json.detect_encoding(file.read(4))
        file.seek(0)
        self._text = io.TextIOWrapper(file, encoding=encoding)
        self.row_bytes, self.has_ended = 0, False

    def read(self, size: int) -> bytes:
        if self.row_bytes > (MAX_ROW_MEGABYTES << 20) + size:
            raise InputError(f"A row of an export holds up to {MAX_ROW_MEGABYTES} MB.")
        more = self._text.read(size).encode()
        self.row_bytes += len(more)
        self.has_ended = bool(size) and not more
        return more


class _ExportReader:
    def __init__(self, file: IO[bytes], scratch: sqlite3.Connection) -> None:
        self.scratch, self.file = scratch, _Utf8(file)
        self.events: Iterator[tuple[str, Any]] = ijson.basic_parse(self.file, use_float=True)
        self.header: dict[str, Any] = {}
        self.checksums: dict[str, str] = {}
        self.place = ""  # the row that is being read

    def read(self) -> None:
        try:
            self._read_parts()
        except (ijson.JSONError, UnicodeDecodeError):
            if not self.header:
                raise InputError(_NOT_OURS) from None
            cause = "it ends too soon" if self.file.has_ended else "it is not valid JSON"
            raise InputError(
                f"{_EDITED}: {cause}{self.place and f', after {self.place}'}."
            ) from None
        stated = self.header.get("checksums")
        if not self.checksums or not stated:
            raise InputError(f'{_NOT_OURS} This one lacks its "tables" or its "checksums".')
        for name in {**stated, **self.checksums}:
            if stated.get(name) != self.checksums.get(name):
                raise InputError(f"{_EDITED}: {quoted(name)} does not match its checksum.")

    def _read_parts(self) -> None:
        self._expect("start_map")
        for part in self._names():
            if part == "tables" and not self.checksums:
                self._read_tables()
            elif part == "checksums":
                self._expect("start_map")
                self.header[part] = {name: self._value() for name in self._names()}
            elif part in HEADER_KEYS:
                self.header[part] = self._value()
            else:
                raise InputError(f"{_NOT_OURS} This one has a part called {quoted(part)}.")
        next(self.events, None)  # the parser refuses anything after the end

    def _read_tables(self) -> None:
        schema = self.header.get("schema")
        if self.header.get("format") != FORMAT or not isinstance(schema, int | float) or schema < 1:
            raise InputError(f'{_NOT_OURS} This one has no "format" or "schema" before "tables".')
        if schema > latest_version():
            raise InputError("A newer version of Upcard exported this file. Upgrade Upcard first.")
        self.checksums[HEADER] = str(Checksum(map(self.header.get, HEADER_KEYS)))
        migrate(self.scratch, int(schema))
        self.scratch.execute("DROP TRIGGER IF EXISTS add_to_totals")  # totals are not merged
        tables = {table.name: table for table in exported_tables(self.scratch)}
        self._expect("start_array")
        for _ in self._items("start_map"):
            name, columns = "", []
            for part in self._names():
                if part == "name":
                    name = self._value()
                elif part == "columns":
                    self._expect("start_array")
                    columns = self._flat_list()
                elif part == "rows" and name in tables:
                    self._read_rows(tables.pop(name), columns)
                else:
                    raise InputError(f"{_EDITED}: a table named {quoted(name)} is not expected.")

    def _read_rows(self, table: StoredTable, columns: list[Any]) -> None:
        if tuple(columns) != table.columns:
            raise InputError(f"{_EDITED}: {table.name} has the wrong columns.")
        try:
            self.scratch.executemany(insertion(table.name, columns), self._rows(table))
        except _BAD_VALUES as error:
            raise InputError(f"{_EDITED}: {self.place} cannot be stored ({error}).") from None

    def _rows(self, table: StoredTable) -> Iterator[list[Any]]:
        checksum, size = Checksum(table.columns), len(table.columns)
        self._expect("start_array")
        for number, _ in enumerate(self._items("start_array"), 1):
            row = self._flat_list()
            self.place, self.file.row_bytes = f"row {number:,} of {table.name}", 0
            if len(row) != size:
                raise InputError(f"{_EDITED}: {self.place} should be a list of {size} values.")
            checksum.add(row)
            yield row
        self.checksums[table.name] = str(checksum)

    def _names(self) -> Iterator[str]:
        """The caller reads each name's value."""
        return (name for _, name in iter(self.events.__next__, _END_OF_OBJECT))

    def _items(self, opening: str) -> Iterator[None]:
        """The caller reads the rest of each item."""
        for event, _ in iter(self.events.__next__, _END_OF_LIST):
            self._check(event == opening)
            yield

    def _flat_list(self) -> list[Any]:
        return [value for _, value in iter(self.events.__next__, _END_OF_LIST)]

    def _value(self) -> Any:
        event, value = next(self.events)
        self._check(not event.startswith("start"))
        return value

    def _expect(self, opening: str) -> None:
        self._check(next(self.events)[0] == opening)

    def _check(self, is_as_written: bool) -> None:
        if not is_as_written:
            raise InputError(f"{_EDITED}: its layout differs." if self.checksums else _NOT_OURS)
